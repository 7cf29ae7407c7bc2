"""Carries a conversation on, for the terminal and for the `messages` graph alike."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig

from onlyif.conversation.memory import Json, Memory
from onlyif.conversation.talk import Move, aside_in
from onlyif.documents.sentences import sentences
from onlyif.engines.protocol import Engine
from onlyif.english.turns import question_in
from onlyif.views.asides import assumptions, explanation, recollection


class Driver:
    def __init__(
        self,
        asking: Runnable[Any, Any],
        replying: Runnable[Any, Any],
        fields: Sequence[str],
        engine: Callable[[], Engine],
    ) -> None:
        """`asking` answers a new question. `replying` carries its state, which has these `fields`, on."""
        self._asking, self._replying, self._kept, self._engine = asking, replying, [*fields, "result"], engine

    def hear(self, memory: Memory, words: str, pending: str, *, remember: bool) -> Move:
        """`pending` is the question that they were last asked, if it is still open."""
        move = memory.talk.hear(words, pending, self._engine(), remember=remember)
        memory.run = None if move == "question" else memory.run
        return move

    def aside_in(self, memory: Memory, words: str) -> Move | None:
        asking = question_in(words, awaits_reply=False) if memory.talk.question else None
        return aside_in(asking, self._engine()) if asking else None

    def hear_question(self, memory: Memory, words: str, scenario: str, *, remember: bool) -> None:
        """Where the words are known to be a question, whatever their form."""
        asking = question_in(words, awaits_reply=False) or words
        told = [each for each in (*sentences(words), *sentences(scenario)) if each not in asking]
        memory.talk.hear_question(asking, told, self._engine(), remember=remember)
        memory.run = None

    def advance(self, memory: Memory, source: Json, config: RunnableConfig | None = None) -> None:
        """Answers what has been heard. `source` is the graph's input that every question shares."""
        digest = _digest(source)
        memory.run, memory.source = memory.run if memory.source in ("", digest) else None, digest
        replies = list(memory.talk.replies)
        if memory.talk.question and memory.run is None:
            given = memory.talk.request(self._engine()) | source
            memory.keep(self._asking.invoke(given, config, output_keys=self._kept))
        elif memory.run and (
            not memory.result
            or (memory.takes_replies and len(replies) > len(memory.run["request"]["replies"]))
        ):
            fresh = {
                "request": memory.run["request"] | {"replies": replies},
                "usage": {},
                "started": time.time(),
            }
            memory.keep(self._replying.invoke(memory.run | fresh, config, output_keys=self._kept))

    def aside(self, move: Move, memory: Memory) -> list[str]:
        """What to say, where the question was about the conversation and not of the documents."""
        if move == "recall":
            memory.talk.drop_corrected(self._engine())
            return recollection([str(each) for each in memory.talk.said])
        return explanation(result) if move == "explain" and (result := memory.answer()) else []

    def carried_over(self, memory: Memory) -> list[str]:
        """What this answer took from earlier turns."""
        talk, result = memory.talk, memory.answer()
        return (
            assumptions(result, [str(each) for each in talk.assumed()], talk.completed, talk.about)
            if result
            else []
        )


def _digest(source: Json) -> str:
    """A file that is saved again with the same text leaves a conversation where it was."""
    documents = [
        {key: value for key, value in each.items() if key != "origin"} if isinstance(each, dict) else each
        for each in source["documents"]
    ]
    covered = json.dumps(source | {"documents": documents}, sort_keys=True, default=str)
    return hashlib.sha256(covered.encode()).hexdigest()[:16]
