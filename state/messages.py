"""What a chat keeps between turns, and its next message."""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from pydantic import BaseModel

from onlyif.core.result import Result
from onlyif.engines.protocol import Engine
from onlyif.state.talk import Move, Talk
from onlyif.views.conversation import assumptions, explanation, recollection
from onlyif.views.message import as_markdown, as_paragraphs, question_in
from onlyif.views.summary import next_to_ask

GREETING = "What would you like to know? Ask a question, and tell me your situation."

Json = dict[str, Any]


class Memory(BaseModel):
    talk: Talk = Talk()
    heard: str | None = None
    """The id of the last message in `talk`."""
    source: str = ""
    """A digest of the documents and the rule that `run` read."""
    run: Json | None = None
    """The graph's state after the present question."""
    result: Json | None = None

    @property
    def has_new_replies(self) -> bool:
        """That could change anything."""
        run = self.run or {}
        has_rule = run.get("candidates") and not (run.get("doubt") or run.get("only_facts"))
        return bool(has_rule and len(self.talk.replies) > len(run["request"]["replies"]))

    def keep(self, state: Json) -> None:
        self.result = state.pop("result")
        self.run = state | {"units": state["units"] if state.get("evidence") else []}


def catch_up(
    stored: Json | None, messages: Sequence[BaseMessage], source: Json, engine: Engine, *, remember: bool
) -> tuple[Memory, Move]:
    """Hears the messages that are new. The move is the last one's."""
    memory, ids = Memory.model_validate(stored or {}), [each.id for each in messages]
    memory = memory if memory.heard and memory.heard in ids[:-1] else Memory()
    digest = hashlib.sha256(json.dumps(source, sort_keys=True, default=str).encode()).hexdigest()[:16]
    memory.run, memory.source = memory.run if memory.source == digest else None, digest
    move: Move = "reply" if memory.talk.question else "greet"
    pending = ""
    for message in messages[ids.index(memory.heard) + 1 if memory.heard else 0 :]:
        if message.type == "ai":
            pending = question_in(message.text.strip())
        elif message.type == "human":
            move, pending = memory.talk.hear(message.text.strip(), pending, engine, remember=remember), ""
            memory.run = None if move == "question" else memory.run
        memory.heard = message.id
    return memory, move


def message_for(move: Move, memory: Memory) -> AIMessage:
    if memory.result is None:
        return AIMessage(GREETING)
    result, assumed = Result.model_validate(memory.result), [str(each) for each in memory.talk.assumed()]
    result.warnings = without_idle_facts(result.warnings)
    if move in ("explain", "recall"):
        lines = (
            explanation(result)
            if move == "explain"
            else recollection([str(each) for each in memory.talk.said])
        )
        text = as_paragraphs([*lines, next_to_ask(result) or ""])
    else:
        text = as_markdown(result, assumptions(result, assumed, memory.talk.completed, memory.talk.about))
    return AIMessage(text, response_metadata={"result": result.model_dump(mode="json")})


def without_idle_facts(warnings: Sequence[str]) -> list[str]:
    """Most of what is remembered has nothing to do with any one question."""
    return [
        each for each in warnings if not each.endswith(("so it decided nothing.", "so they decided nothing."))
    ]
