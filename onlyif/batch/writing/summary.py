"""How a batch came out: how many of each outcome, the totals, and the facts most worth finding."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from onlyif.batch.writing.decided import ERROR, Decided
from onlyif.rules.amounts import as_amount

OUTCOMES_SHOWN, FACTS_SHOWN, QUESTIONS_SHOWN = 8, 5, 30
KEPT_APART = 1000


class Tally:
    """Of one decision. Its size does not grow with the list."""

    def __init__(self) -> None:
        self._waiting = dict[Decided, int]()
        self._words, self._figures, self._kinds = Counter[str](), Counter[str](), Counter[str]()
        self._totals: dict[str, Decimal] = defaultdict(Decimal)
        self._doubted: dict[str, Decimal] = defaultdict(Decimal)
        """The part of each total that is assumed or not certain."""
        self._units: dict[str, str] = {}
        self._lacking, self._only = Counter[str](), Counter[str]()
        self._first_error = self._first_warning = ""
        self._warned = 0

    def add(self, decided: Decided) -> None:
        self._waiting[decided] = self._waiting.get(decided, 0) + 1
        if len(self._waiting) > KEPT_APART:
            self._count()

    def _count(self) -> None:
        for decided, count in self._waiting.items():
            if decided.figure:
                self._count_figure(decided, count)
            else:
                is_new = decided.label not in self._words and len(self._words) > KEPT_APART
                self._words["other" if is_new else decided.label] += count
            if decided.text == ERROR:
                self._first_error = self._first_error or decided.reason
            if decided.warning:
                self._first_warning = self._first_warning or decided.warning
                self._warned += count
            if decided.missing:
                self._count_missing(decided.missing, count)
        self._waiting.clear()

    def _count_missing(self, missing: tuple[str, ...], count: int) -> None:
        names = dict.fromkeys(re.sub(r"\[[0-9]+\]", "", each) for each in missing)
        for name in names:
            self._lacking[name] += count
            self._only[name] += count if len(names) == 1 else 0

    def _count_figure(self, decided: Decided, count: int) -> None:
        is_an_amount = decided.is_an_amount
        kind = "an amount" if is_an_amount else "a date"
        if decided.caveat:
            kind = f"{kind} ({decided.caveat})"
        self._kinds[kind] += count
        if len(self._figures) <= OUTCOMES_SHOWN:
            self._figures[decided.label if is_an_amount else kind] += count
        if is_an_amount:
            key = decided.unit.removesuffix("s")  # "1 day" and "2 days" are summed
            amount = Decimal(decided.figure) * count
            self._totals[key] += amount
            if decided.caveat:
                self._doubted[key] += amount
            self._units[key] = max(self._units.get(key, ""), decided.unit)

    def lines(self) -> Iterator[str]:
        self._count()
        outcomes = self._words + (self._kinds if len(self._figures) > OUTCOMES_SHOWN else self._figures)
        ranked = outcomes.most_common()
        shown = [f"{label}: {count:,}" for label, count in ranked[: 2 * OUTCOMES_SHOWN]]
        if rest := sum(count for _, count in ranked[2 * OUTCOMES_SHOWN :]):
            shown.append(f"other answers: {rest:,}")
        yield "; ".join(shown)
        if self._totals:
            left_out = ", without the rows that have no amount" if self._words.keys() - {"none"} else ""
            yield f"Total: {self._in_words(self._totals)}{left_out}"
        if self._doubted:
            yield f"Of that, {self._in_words(self._doubted)} is assumed or not certain"
        by_worth = sorted(self._lacking, key=lambda name: (-self._only[name], -self._lacking[name], name))
        for name in by_worth[:FACTS_SHOWN]:
            alone = f", and alone would settle {self._only[name]:,}" if self._only[name] else ""
            yield f"Missing: {name} is needed by {_rows(self._lacking[name])}{alone}"
        if self._warned:
            yield f"Warnings on {_rows(self._warned)}, such as: {self._first_warning}"
        if self._first_error:
            yield f"First error: {self._first_error}"

    def _in_words(self, totals: dict[str, Decimal]) -> str:
        return " and ".join(as_amount(Fraction(total), self._units[key]) for key, total in totals.items())


class Summary:
    def __init__(self) -> None:
        self.answered = self.failed = 0
        self.tallies: dict[str, Tally] = defaultdict(Tally)
        self.refused: dict[str, str] = {}
        """Why a decision was made for nobody."""
        self.notes: list[str] = []
        """How the list was read, and which date was taken for today."""
        self.asked: list[str] = []
        """What the list's owner still has to say."""

    def tally(self, question: str) -> Tally:
        """Each row may bring a question of its own, and only so many are told apart."""
        is_one_too_many = question not in self.tallies and len(self.tallies) >= QUESTIONS_SHOWN
        return self.tallies["Other questions" if is_one_too_many else question]

    def lines(self) -> Iterator[str]:
        yield from self.notes
        for name, tally in self.tallies.items():
            yield name
            yield from (f"  {line}" for line in tally.lines())
        for name, cause in self.refused.items():
            yield name
            yield f"  Not decided for anyone: {cause}"
        yield from self.asked


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"
