"""One decision for many people, by code. What is written for one person serves for all who are like them."""

from collections.abc import Callable, Collection, Mapping
from datetime import date
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from onlyif.batch.likeness import Likeness
from onlyif.batch.writing.decided import AMOUNT, WORKING
from onlyif.decider import Decider
from onlyif.facts import Fact
from onlyif.result import Result
from onlyif.rules.deciding import text_with_amount
from onlyif.rules.working import Figures
from onlyif.views.sums import working_in_words

REMEMBERED = 4096
MOST_DIFFER_AT = 1000


class Fillable(Protocol):
    def filled(self, figures: Figures) -> Self:
        """With the amount and the working in the places of `AMOUNT` and `WORKING`."""


T = TypeVar("T", bound=Fillable)
Keep = Callable[[Callable[[], T | None]], T | None]
"""Gives what an earlier run made, or else makes it and keeps it."""


class Layout(NamedTuple, Generic[T]):
    render: Callable[[Result], T]
    """Unless it `is_whole`, what it makes must echo no figure but an answer's amount and working."""
    is_whole: bool = False
    cites: bool = False
    """It needs a settled answer's reason, and the quotes of its steps."""


class ByCode(Generic[T]):
    def __init__(
        self,
        decider: Decider,
        question: str,
        today: date,
        names: Collection[str],
        layout: Layout[T],
        method: str,
    ) -> None:
        self._decider, self._question, self._today = decider, question.strip(), today
        self._layout, self._method = layout, method
        self._likeness = Likeness(decider.program, today, names)
        self._by_kind: dict[object, T] = {}
        self._by_route: dict[object, T] = {}
        self._lead = 0
        """By how many the people who were the first of their kind outnumber the others."""

    def answer(self, facts: Mapping[str, Fact], kept: Keep[T] | None = None) -> T | None:
        """None where a model has to read some of the facts.

        The quickest way is to find someone of the same kind, and the next to follow a known route. Only the
        slowest, a whole result, is worth passing to `kept`.
        """
        if self._layout.is_whole:
            return self._in_full(facts, kept)
        # Where nearly all differ, as by their salaries, telling a person's kind costs more than it saves.
        most_differ = self._lead > MOST_DIFFER_AT
        if most_differ and (found := self._along_its_route(facts, kept)) is not None:
            return found
        kind = self._likeness.of(facts)
        if (found := self._by_kind.get(kind)) is not None:
            self._lead -= 1
            return found
        if not most_differ and (found := self._along_its_route(facts, kept)) is not None:
            self._lead += 1
        else:
            found = self._in_full(facts, kept)
        return _remember(self._by_kind, kind, found)

    def _in_full(self, facts: Mapping[str, Fact], kept: Keep[T] | None) -> T | None:
        def rendered() -> T | None:
            result = self._result(facts)
            return self._layout.render(result) if result else None

        return kept(rendered) if kept else rendered()

    def _along_its_route(self, facts: Mapping[str, Fact], kept: Keep[T] | None) -> T | None:
        """What was written for the first to take that route, with this person's figures."""
        if (route := self._likeness.route(facts)) is None:
            return None
        key, figures = route
        if figures is None:
            found = self._by_route.get(key)
            return found or _remember(self._by_route, key, self._in_full(facts, kept))
        figures = Figures(figures.value, figures.amount, working_in_words(figures.working))
        if not _is_plain_text(figures):
            return None
        key = key, bool(figures.working)
        if (found := self._by_route.get(key)) is None:
            result = self._result(facts)
            assert result
            for answer in (each for each in result.answers if each.amount):
                answer.amount, answer.text = AMOUNT, text_with_amount(AMOUNT, answer.defined_as or "")
                answer.working = WORKING if figures.working else None
            found = self._layout.render(result)
            _remember(self._by_route, key, found)
        return found.filled(figures)

    def _result(self, facts: Mapping[str, Fact]) -> Result | None:
        layout = self._layout
        result = self._decider.result(
            self._question, facts, self._today, explains=layout.is_whole, cites=layout.cites
        )
        if result:
            result.method = self._method
        return result


def _is_plain_text(figures: Figures) -> bool:
    """Anything that a cell would have to escape is rendered in full."""
    text = f"{figures.amount} {figures.working}".rstrip()
    return text.isprintable() and not (text.startswith("-") or '"' in text or ";" in text or "  " in text)


def _remember(known: dict[object, T], key: object, value: T | None) -> T | None:
    if len(known) >= REMEMBERED:
        known.clear()
    if key is not None and value is not None:
        known[key] = value
    return value
