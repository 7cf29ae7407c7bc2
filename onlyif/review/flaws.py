"""The flaws in a book's logic, found by proof. docs/proofs.md says what counts as each kind."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from onlyif.engines.adoption import unplaced
from onlyif.errors import InputError
from onlyif.review.flaw_reports import Flaw, Reporter, lines_of, unreached
from onlyif.review.replaying import ratio_of
from onlyif.rules.book import OPPOSITE, Book, Where
from onlyif.rules.proofs.anyone import Anyone
from onlyif.rules.proofs.examining import Examination
from onlyif.rules.proofs.limits import LENGTHS, SECONDS, NotProved, TimeLimit, giving_up
from onlyif.rules.proofs.terms import any_of, negated
from onlyif.rules.proofs.tiers import gaps_between, overlaps_between
from onlyif.rules.proofs.translation import Translation

__all__ = ["Flaw", "flaws_in"]

MOST_OF_A_KIND = 10
"""In one decision or value."""
_MEANT = ("no_holidays", "too_long")
"""Any date can lie past the listed holidays, and the error is there to say so."""


def flaws_in(book: Book, seconds: float = SECONDS, today: date | None = None) -> Iterator[Flaw]:
    """`seconds` is the time limit for each decision. One that is refused is passed over."""
    checker = _Checker(seconds, today or date.today())
    for name in book.decisions:
        try:
            own = unplaced(book, name)
        except InputError:
            continue
        yield from checker.flaws_of(own)
    for name, lines in checker.unreached.items():
        # Where none is reached, the cause lies in whatever uses the value.
        if len(lines) < len({line for each in lines_of(name, book.values[name]) for line in each}):
            yield from unreached(name, lines)


class _Checker:
    """Keeps what decisions share, so that a value is translated once and each of its flaws is given once."""

    def __init__(self, seconds: float, today: date) -> None:
        self._seconds, self._today = seconds, today
        self._translations: dict[int, list[Translation]] = {}
        self._crossing: dict[str, list[tuple[int, int]]] = {}
        self._found: set[tuple[str, Where]] = set()
        self.unreached: dict[str, dict[tuple[Where, str], None]] = {}

    def flaws_of(self, book: Book) -> Iterator[Flaw]:
        limit = TimeLimit(self._seconds)
        reporter = Reporter(book, self._today, limit)
        for longest in LENGTHS:
            try:
                with giving_up():
                    own = Examination(self._translation(book, longest), book, limit, self._today)
                    yield from self._errors(own, reporter)
                    yield from self._tiers(own, reporter)
                    if longest == LENGTHS[0]:
                        yield from self._impossible_answers(own, reporter)
                        self._note_reached(own)
                    yield from self._overlapping_cases(own, reporter)
            except NotProved as cause:
                if longest == LENGTHS[0]:
                    self.unreached |= {name: {} for name in book.values}
                    yield reporter.not_proved(str(cause))
                return
            if not (own.has_lists and limit.allows_longer_lists and self._may_have_more(own)):
                return

    def _translation(self, book: Book, longest: int) -> Translation:
        known = self._translations.setdefault(longest, [])
        if not (fitting := next((each for each in known if each.anyone.fits(book)), None)):
            known.append(fitting := Translation(Anyone(longest, ratio_of)))
        return fitting

    def _may_have_more(self, own: Examination) -> bool:
        has_hazards = any(key not in self._found for key in own.hazards)
        return has_hazards or len(own.offers) > 1 or any(self._crossing.get(name) for name in own.uses)

    def _first(self, key: tuple[str, Where], flaws: Iterator[Flaw]) -> Iterator[Flaw]:
        """Nothing more is sought of a kind on a line where another decision, or a shorter list, showed it."""
        if key in self._found:
            return
        for count, flaw in enumerate(islice(flaws, MOST_OF_A_KIND), 1):
            self._found.add(key)
            is_last = count == MOST_OF_A_KIND
            yield flaw._replace(message=f"{flaw.message[:-1]}, and there may be more.") if is_last else flaw

    def _errors(self, own: Examination, reporter: Reporter) -> Iterator[Flaw]:
        for key, places in own.hazards.items():
            hazard = places[0][0]
            if hazard.cause not in _MEANT:
                flaws = (reporter.error(hazard, each) for each in own.people_stopped_by(places))
                yield from self._first(key, flaws)

    def _tiers(self, own: Examination, reporter: Reporter) -> Iterator[Flaw]:
        if len(own.offers) < 2:
            return
        is_left_out = any_of(own.root.failed, negated(own.is_likely()))
        overlaps = overlaps_between(own.search, own.offers, is_left_out)
        yield from self._first(("overlap", reporter.where), (reporter.overlap(*each) for each in overlaps))
        gaps = gaps_between(own.search, own.offers, is_left_out)
        yield from self._first(("gap", reporter.where), map(reporter.gap, gaps))

    def _impossible_answers(self, own: Examination, reporter: Reporter) -> Iterator[Flaw]:
        if own.root.failed is True or not (found := own.rules_of_any_length()):
            return
        search, rules = found
        for n, (answer, rule) in enumerate(zip(own.book.decision.answers, rules, strict=True)):
            if not search.may_be(rule):
                yield reporter.impossible(n, answer.text, "its conditions exclude each other")
            elif answer.rule and answer.text in OPPOSITE and not search.may_be(negated(rule)):
                yield reporter.impossible(n, OPPOSITE[answer.text], "the rule holds for everyone")

    def _note_reached(self, own: Examination) -> None:
        for name in own.uses:
            if self.unreached.get(name) == {}:
                continue
            lines = lines_of(name, own.book.values[name])
            left = self.unreached.setdefault(name, dict.fromkeys(line for each in lines for line in each))
            wanted = (n for n, each in enumerate(lines) if any(line in left for line in each))
            for n in own.branches_taken(name, wanted):
                for line in lines[n]:
                    left.pop(line, None)

    def _overlapping_cases(self, own: Examination, reporter: Reporter) -> Iterator[Flaw]:
        for name in own.uses:
            if name not in self._crossing:
                self._crossing[name] = sorted(islice(own.cases_that_cross(name), 10 * MOST_OF_A_KIND))
            if self._crossing[name]:
                yield from self._first(("overlap", ("values", name)), self._in_both(own, reporter, name))

    def _in_both(self, own: Examination, reporter: Reporter, name: str) -> Iterator[Flaw]:
        lines, shown = lines_of(name, own.book.values[name]), set()
        for earlier, later in self._crossing[name]:
            # Two rows overlap in every column, and two columns in every row.
            pair = next(each for each in zip(lines[earlier], lines[later], strict=True) if each[0] != each[1])
            if pair not in shown and (witness := own.someone_in_both(name, earlier, later)):
                shown.add(pair)
                yield reporter.overlap_of_cases(name, (earlier, later), pair, witness)
