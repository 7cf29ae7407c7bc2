"""The terminal's side of `onlyif chat`: it asks, listens, and remembers from one question to the next."""

import sys
from typing import Any

import click

from onlyif.asking import make_request
from onlyif.cli.interview import Interview
from onlyif.cli.options import show, warn
from onlyif.core.result import Result
from onlyif.core.sentences import sentences
from onlyif.engines.protocol import Engine
from onlyif.english.turns import question_in
from onlyif.state.messages import without_idle_facts
from onlyif.state.talk import Move, Talk, aside_in
from onlyif.views.conversation import assumptions, explanation, recollection
from onlyif.views.summary import one_line

HOW_TO_REPLY = 'Reply with yes, no, "don\'t know" or a sentence. Type "quit" to go on another time.'


def read_line(prompt: str) -> str:
    click.echo(f"\n{one_line(prompt)}")
    words = input("> ").strip()
    if not sys.stdin.isatty():
        click.echo()
    if words.lower() in ("quit", "exit", "q"):
        raise EOFError
    return words


class Dialogue:
    def __init__(
        self, interview: Interview, engine: Engine, given: dict[str, Any], *, remember: bool
    ) -> None:
        """`given` goes into every request."""
        self._interview, self._engine, self._given, self._remember = interview, engine, given, remember
        self._talk, self._last = Talk(), Result(status="not_covered")

    def resume(self, question: str, scenario: str) -> None:
        click.echo(f"Resuming: {one_line(question)}")
        self._talk.hear_question(question, sentences(scenario), self._engine)
        self._conduct(self._interview.resume())

    def ask(self, words: str, scenario: str) -> None:
        """`words` may hold statements beside the question."""
        self._conduct(self._start(words, scenario))

    def answers_aside(self, words: str, *, is_open: bool = False) -> bool:
        asking = question_in(words, awaits_reply=is_open) if self._talk.question else None
        move: Move | None = aside_in(asking, self._engine) if asking else None
        if move == "recall":
            self._talk.drop_corrected(self._engine)
            _say(recollection([str(each) for each in self._talk.said]))
        elif move:
            _say(explanation(self._interview.so_far() if is_open else self._last))
        return bool(move)

    def _start(self, words: str, scenario: str) -> str | Result:
        asking = question_in(words, awaits_reply=False) or words
        told = [each for each in (*sentences(words), *sentences(scenario)) if each not in asking]
        is_first = not self._talk.question
        self._talk.hear_question(asking, told, self._engine, remember=self._remember)
        # As given, so that the same command finds this interview again.
        request = {"question": words, "scenario": scenario} if is_first else self._talk.request(self._engine)
        step = self._interview.start(make_request(**request, **self._given))
        result = self._interview.so_far() if isinstance(step, str) else step
        _say(
            assumptions(
                result, [str(each) for each in self._talk.assumed()], self._talk.completed, self._talk.about
            )
        )
        return step

    def _conduct(self, step: str | Result) -> None:
        if isinstance(step, str):
            click.echo(f"\n{HOW_TO_REPLY}")
        while isinstance(step, str):
            if (words := read_line(step)) and not self.answers_aside(words, is_open=True):
                self._talk.hear_reply(words, step)
                step = self._interview.reply(words)
        click.echo()
        warn(without_idle_facts(step.warnings))
        show(step)
        self._last = step


def _say(lines: list[str]) -> None:
    for line in lines:
        click.echo(line)
