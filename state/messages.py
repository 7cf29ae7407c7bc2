"""A chat's messages as a graph's input, and a result as the next message."""

from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from onlyif.core.result import Result
from onlyif.core.sentences import sentences
from onlyif.english.questions import is_well_formed
from onlyif.english.replies import is_unsure
from onlyif.views.message import as_markdown, question_in

GREETING = "What would you like to know? Ask a question, and tell me your situation."


def _questions(text: str) -> list[str]:
    return [
        each
        for each in sentences(text)
        if not is_unsure(each) and (is_well_formed(each) or each.endswith("?")) and len(each.split()) > 2
    ]


def request_in(messages: Sequence[BaseMessage]) -> dict[str, Any] | None:
    """The last question, with the words that came with it and the replies since. None before any question."""
    request: dict[str, Any] | None = None
    before, asked = list[str](), ""
    for message in messages:
        text = message.text.strip()
        if message.type == "ai":
            asked = question_in(text)
        elif message.type != "human":
            continue
        elif questions := _questions(text):
            told = [*before, *(each for each in sentences(text) if each != questions[-1])]
            request, before = {"question": questions[-1], "scenario": " ".join(told), "replies": []}, []
        elif request:
            request["replies"].append((asked, text))
        else:
            before.append(text)
        asked = asked if message.type == "ai" else ""
    return request


def message_for(result: dict[str, Any] | None) -> AIMessage:
    if result is None:
        return AIMessage(GREETING)
    return AIMessage(as_markdown(Result.model_validate(result)), response_metadata={"result": result})
