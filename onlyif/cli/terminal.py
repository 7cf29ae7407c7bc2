"""The terminal's side of `onlyif chat`: it prints, reads lines, and saves what is unfinished."""

import sys
from typing import Any

import click

from onlyif.asking import make_request
from onlyif.cli.options import show, warn
from onlyif.conversation.driver import Driver
from onlyif.conversation.memory import Memory
from onlyif.conversation.store import Store, Unfinished
from onlyif.errors import InputError
from onlyif.views.summary import next_to_ask, one_line

HOW_TO_REPLY = 'Reply with yes, no, a value, "don\'t know" or a sentence. Type "quit" to go on another time.'


class Terminal:
    def __init__(self, driver: Driver, store: Store, source: dict[str, Any], *, remember: bool) -> None:
        self._driver, self._store, self._source, self._remember = driver, store, source, remember
        self._memory = Memory()

    def resume(self, saved: Unfinished) -> None:
        click.echo(f"Resuming: {one_line(saved.question)}")
        self._memory = saved.memory
        self._conduct(saved)

    def ask(self, question: str, scenario: str) -> None:
        request = make_request(question=question, scenario=scenario)
        self._driver.hear_question(self._memory, request.question, request.scenario, remember=self._remember)
        interview = Unfinished(
            question=request.question, scenario=request.scenario, source=self._source, memory=self._memory
        )
        try:
            self._conduct(interview)
        except InputError:
            if not self._memory.talk.replies:
                self._store.forget()  # resuming could only fail the same way
            raise

    def take_questions(self, scenario: str | None) -> None:
        while words := _read_line("What do you want to know? (Enter to finish)"):
            if move := self._driver.aside_in(self._memory, words):
                _say(self._driver.aside(move, self._memory))
            else:
                self.ask(
                    words,
                    _read_line("What is your situation? (Enter to skip)") if scenario is None else scenario,
                )

    def _conduct(self, interview: Unfinished) -> None:
        memory, driver = self._memory, self._driver
        pending = self._advance(interview)
        _say(driver.carried_over(memory))
        if pending:
            click.echo(f"\n{HOW_TO_REPLY}")
        while pending:
            if words := _read_line(pending):
                move = driver.hear(memory, words, pending, remember=self._remember)
                _say(driver.aside(move, memory))
                pending = self._advance(interview)
                _say(driver.carried_over(memory) if move == "question" else [])
        self._store.forget()
        click.echo()
        if result := memory.answer():
            warn(result.warnings)
            show(result)

    def _advance(self, interview: Unfinished) -> str | None:
        """The next question. What was typed is saved first, in case a model fails."""
        self._store.save(interview)
        self._driver.advance(self._memory, interview.source)
        self._store.save(interview)
        result = self._memory.answer()
        pending = next_to_ask(result) if result and self._memory.takes_replies else None
        warn((self._memory.run or {}).get("warnings", {}).get("reply", ()) if pending else ())
        return pending


def _read_line(prompt: str) -> str:
    click.echo(f"\n{one_line(prompt)}")
    words = input("> ").strip().encode(errors="replace").decode()
    if not sys.stdin.isatty():
        click.echo()
    if words.lower() in ("quit", "exit", "q"):
        raise EOFError
    return words


def _say(lines: list[str]) -> None:
    for line in lines:
        click.echo(line)
