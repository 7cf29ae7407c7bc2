"""One decision for many people, by code. What is written for one person serves for all who are like them."""

from collections.abc import Callable, Collection, Mapping
from datetime import date
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from onlyif.batch.likeness import Likeness
from onlyif.decider import Decider
from onlyif.facts import Fact
from onlyif.result import Result
from onlyif.rules.deciding import text_with_amount
from onlyif.rules.working import Figures
from onlyif.views.sums import working_in_words

REMEMBERED = 4096
AMOUNT, WORKING = "\U0010fffc", "\U0010fffd"
"""Stand for the figures in what is written, until each person's own are put there."""


class Fillable(Protocol):
    def filled(self, figures: Figures) -> Self:
        """With the amount and the working in the places of `AMOUNT` and `WORKING`."""


T = TypeVar("T", bound=Fillable)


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

    def answer(
        self, facts: Mapping[str, Fact], kept: Callable[[Callable[[], T | None]], T | None] | None = None
    ) -> T | None:
        """None where a model has to read some of the facts. Any evaluation goes through `kept`."""
        kind = None if self._layout.is_whole else self._likeness.of(facts)
        if (found := self._by_kind.get(kind)) is not None:
            return found
        found = kept(lambda: self._evaluated(facts)) if kept else self._evaluated(facts)
        if kind is not None and found is not None:
            _remember(self._by_kind, kind, found)
        return found

    def _evaluated(self, facts: Mapping[str, Fact]) -> T | None:
        route = None if self._layout.is_whole else self._likeness.route(facts)
        figures = route.figures if route else None
        if figures:
            figures = Figures(figures.value, figures.amount, working_in_words(figures.working))
        if route is None or (figures and not _is_plain_text(figures)):
            result = self._result(facts)
            return self._layout.render(result) if result else None
        key = route.key, bool(figures and figures.working)
        if (found := self._by_route.get(key)) is None:
            result = self._result(facts)
            assert result
            for answer in (each for each in result.answers if figures and each.amount):
                answer.amount, answer.text = AMOUNT, text_with_amount(AMOUNT, answer.defined_as or "")
                answer.working = WORKING if key[1] else None
            found = _remember(self._by_route, key, self._layout.render(result))
        return found.filled(figures) if figures else found

    def _result(self, facts: Mapping[str, Fact]) -> Result | None:
        layout = self._layout
        result = self._decider.result(
            self._question, facts, self._today, explains=layout.is_whole, cites=layout.cites
        )
        if result:
            result.method = self._method
        return result


def with_figures(text: str, figures: Figures) -> str:
    return text.replace(AMOUNT, figures.amount).replace(WORKING, figures.working)


def _is_plain_text(figures: Figures) -> bool:
    """Anything that a cell would have to escape is rendered in full."""
    text = f"{figures.amount} {figures.working}".rstrip()
    return text.isprintable() and not (text.startswith("-") or '"' in text or ";" in text or "  " in text)


def _remember(known: dict[object, T], key: object, value: T) -> T:
    if len(known) >= REMEMBERED:
        known.clear()
    known[key] = value
    return value
