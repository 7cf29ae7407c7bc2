"""Makes a `Flaw` of what the prover found, once the evaluator has confirmed it."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from onlyif.review.replaying import UNCONFIRMED, in_words, replayed, with_fewest_facts
from onlyif.rules.answers import Outcome
from onlyif.rules.book import Book, Value, Where
from onlyif.rules.branches import branches_of
from onlyif.rules.evaluator import Evaluation, Program, Worked
from onlyif.rules.missing import standing
from onlyif.rules.people import Sample
from onlyif.rules.proofs.limits import TimeLimit
from onlyif.rules.proofs.tiers import Gap
from onlyif.rules.proofs.uses import Hazard
from onlyif.rules.proofs.witness import Witness
from onlyif.rules.unknowns import Fault, attempt

Kind = Literal["gap", "overlap", "unreachable", "division_by_zero", "missing_key", "error", "not_proved"]
Named = tuple[Where, str]
"""A line of a value, and what an owner calls it."""


class Flaw(NamedTuple):
    kind: Kind
    where: Where
    message: str
    """A whole sentence, which opens with the name of the decision or value."""
    person: Sample | None = None
    """Facts that show it. Nobody can show what is unreachable, or not proved."""
    decision: str | None = None
    """The one to ask for that person."""
    today: date | None = None
    """The day to ask it on, where today will not do."""


def lines_of(name: str, value: Value) -> list[list[Named]]:
    """For each branch, its case, or else its row and its column."""
    if not value.table:
        return [[(("values", name, "cases", n), f"case {n + 1}")] for n in range(len(value.cases))]
    where = ("values", name, "table")
    rows: list[Named] = [((*where, "rows", n), f"row {n + 1}") for n in range(len(value.table.rows))]
    columns: list[Named] = [
        ((*where, "columns", n), f"column {n + 1}") for n in range(len(value.table.columns))
    ]
    return [[row, column] for row in rows for column in columns] or [[row] for row in rows]


def unreached(name: str, lines: Iterable[Named]) -> Iterator[Flaw]:
    for where, label in lines:
        cause = "nobody meets it, or an earlier one always comes first"
        yield Flaw("unreachable", where, f"{name}: {label} can never be reached, since {cause}.")


class Reporter:
    def __init__(self, book: Book, today: date, limit: TimeLimit) -> None:
        """`book` is one decision's."""
        self._book, self._today, self._name = book, today, next(iter(book.decisions))
        self._limit = limit
        self.where: Where = ("decisions", self._name)

    def not_proved(self, cause: str, where: Where | None = None) -> Flaw:
        where = where or self.where
        return Flaw("not_proved", where, f"{where[1]}: its logic is not proved sound: {cause}.")

    def impossible(self, place: int, text: str, cause: str) -> Flaw:
        where = (*self.where, "answers", place)
        return Flaw("unreachable", where, f'{self._name}: "{text}" can never happen: {cause}.')

    def gap(self, gap: Gap) -> Flaw:
        witness, name = gap.witness, gap.fact.name
        ends: list[int | str] = list(dict.fromkeys(gap.ends))
        if gap.fact.declared.type == "date":
            ends = [date.fromordinal(int(each)).isoformat() for each in ends]

        def shows(person: Sample) -> bool:
            found = (
                replayed(self._program, person, witness.today)
                if name in person or not gap.is_stated
                else None
            )
            return isinstance(found, Outcome) and all(each.by_refutation for each in found.answers)

        is_a_stretch = (
            len(ends) > 1 and gap.is_stated and all(shows(witness.person | {name: e}) for e in ends)
        )
        stretch = {name: " to ".join(map(str, ends))} if is_a_stretch else {}
        return self._flaw(
            "gap", self.where, "the tiers leave a gap: none applies to {}", witness, shows, stretch
        )

    def overlap(self, earlier: int, later: int, witness: Witness) -> Flaw:
        first, second = (self._book.decision.answers[n] for n in (earlier, later))

        def shows(person: Sample) -> bool:
            run = self._evaluation(person, witness)
            return all(attempt(run.test, each.rule) is True for each in (first, second))

        words = f'the tiers "{first.text}" and "{second.text}" overlap: both apply to {{}}'
        return self._flaw("overlap", (*self.where, "answers", later), words, witness, shows)

    def overlap_of_cases(
        self, name: str, places: tuple[int, int], lines: tuple[Named, Named], witness: Witness
    ) -> Flaw:
        value = self._book.values[name]
        taken, passed_over = (branches_of(name, value)[n] for n in places)
        assert passed_over.when is not None
        holds = self._program.closure(passed_over.when, frozenset(value.of))

        def shows(person: Sample) -> bool:
            run = self._evaluation(person, witness)
            attempt(standing, run, self._book.decision.answers)
            uses = (each for each in _every_use(run) if each.name == name and each.branches == [taken])
            return any(attempt(holds, run, each.scope) is True for each in uses)

        (_, first), (where, second) = lines
        words = f"{first} and {second} overlap: both apply to {{}}, and {first} is taken"
        return self._flaw("overlap", where, words, witness, shows)

    def error(self, hazard: Hazard, witness: Witness) -> Flaw:
        fault = attempt(standing, self._evaluation(witness.person, witness), self._book.decision.answers)
        if not isinstance(fault, Fault) or (fault.place or self._name) != hazard.where[1]:
            return self.not_proved(UNCONFIRMED, hazard.where)

        def shows(person: Sample) -> bool:
            found = replayed(self._program, person, witness.today)
            return isinstance(found, str) and found.startswith(f"{hazard.where[1]} ") and str(fault) in found

        if hazard.cause == "gap":
            parts = "rows" if self._book.values[str(hazard.where[1])].table else "cases"
            return self._flaw(
                "gap", hazard.where, f"the {parts} leave a gap: none applies to {{}}", witness, shows
            )
        kind: Kind = hazard.cause if hazard.cause in ("division_by_zero", "missing_key") else "error"
        return self._flaw(kind, hazard.where, f"for {{}}, {fault}", witness, shows)

    def _flaw(
        self,
        kind: Kind,
        where: Where,
        words: str,
        witness: Witness,
        shows: Callable[[Sample], bool],
        shown_as: Sample | None = None,
    ) -> Flaw:
        if not shows(witness.person):
            return self.not_proved(UNCONFIRMED, where)
        with self._limit.paused():
            person = with_fewest_facts(witness.person, shows)
        today = witness.today if witness.today != self._today else None
        message = words.replace("{}", in_words(person | (shown_as or {}), today))
        return Flaw(kind, where, f"{where[1]}: {message}.", person, self._name, today)

    @cached_property
    def _program(self) -> Program:
        return Program(self._book)

    def _evaluation(self, person: Sample, witness: Witness) -> Evaluation:
        return Evaluation(self._program, witness.typed(self._book, person))


def _every_use(run: Evaluation) -> Iterator[Worked]:
    seen, waiting = set[Worked](), list(run.used)
    while waiting:
        if (worked := waiting.pop()[0]) not in seen:
            seen.add(worked)
            waiting += worked.parts
            yield worked
