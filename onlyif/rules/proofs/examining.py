"""One decision, translated and ready for `check`'s questions."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property

from onlyif.rules.book import Book, Where
from onlyif.rules.dependencies import every_expression
from onlyif.rules.logic import nodes_in
from onlyif.rules.proofs.in_isolation import InIsolation
from onlyif.rules.proofs.limits import NotProved, TimeLimit
from onlyif.rules.proofs.ordinary import someone
from onlyif.rules.proofs.search import Search
from onlyif.rules.proofs.shapes import region_of
from onlyif.rules.proofs.terms import Test, all_of, any_of, negated
from onlyif.rules.proofs.tiers import crossing_cases
from onlyif.rules.proofs.translation import Translation
from onlyif.rules.proofs.uses import Failed, Hazard, Use
from onlyif.rules.proofs.values import equal
from onlyif.rules.proofs.witness import Witness
from onlyif.rules.syntax import Node

EARLIEST, LATEST = date(1900, 1, 1), date(2200, 1, 1)
OLDEST = 130


class Examination:
    def __init__(self, run: Translation, book: Book, limit: TimeLimit, today: date) -> None:
        """`book` is one decision's."""
        self.book, self._run, self._limit, self._today = book, run, limit, today
        self._facts = run.anyone.meet(book)
        self.root, self.offers = run.begin(book, limit), run.offers()
        self.search = self._search_in(self.root)
        self.hazards: dict[tuple[str, Where], list[tuple[Hazard, Test]]] = {}
        """By their cause and their line."""
        for hazard, test in self.root.every_hazard():
            self.hazards.setdefault((hazard.cause, hazard.where), []).append((hazard, test))
        has_ranges = any(cause == "too_long" for cause, _ in self.hazards)
        self.has_lists = has_ranges or any(each.items for each in self._facts)

    def is_likely(self, *, may_be_negative: bool = False) -> Test:
        """Whether someone is worth a warning. A count is never negative, unless the book has such figures."""
        is_signed, first_day = self._signs_and_dates
        tests = [negated(each.flag) for each in self.search.omissions]
        tests += [self._run.anyone.today.term >= first_day.toordinal(), *self.search.conversions()]
        for fact in self.search.facts:
            variable, term = fact.declared, fact.term
            if variable.type == "date":
                tests += [term >= EARLIEST.toordinal(), term < LATEST.toordinal()]
            elif variable.type == "number" and not is_signed and (variable.whole or not may_be_negative):
                tests.append(term >= 0)
            if variable.since and variable.unit.startswith("years"):
                tests.append(term < OLDEST)
        return all_of(*tests)

    def people_stopped_by(self, places: Sequence[tuple[Hazard, Test]]) -> Iterator[Witness]:
        """`places` are the uses of one line. A gap gives a person for each stretch, and an error just one."""
        is_a_gap, search = places[0][0].cause == "gap", self.search
        if not search.may_be(question := any_of(*(test for _, test in places))):
            return
        is_likely = self.is_likely(may_be_negative=not is_a_gap)
        while witness := someone(search, is_likely, question):
            hazard, test = next(each for each in places if search.holds(each[1]))
            elsewhere = negated(region_of(hazard.test, search.holds)) if is_a_gap else False
            question, places = all_of(question, test, elsewhere), [(hazard, test)]
            yield witness

    @cached_property
    def uses(self) -> dict[str, list[tuple[Use, Test]]]:
        """Of each value that has several cases or rows, with the test under which each is reached."""
        found: dict[str, list[tuple[Use, Test]]] = {}
        for use, is_reached in reversed(list(self.root.reaching())):  # as the evaluator meets them
            if (
                use is not self.root
                and use.name in self.book.values
                and len(self._run.branches(use.name)) > 1
            ):
                found.setdefault(use.name, []).append((use, is_reached))
        return found

    def branches_taken(self, name: str, wanted: Iterable[int]) -> Iterator[int]:
        """Any that is not given is proved to be taken by nobody, with lists of any length."""
        if not self.has_lists:
            for n in wanted:
                ways = (all_of(is_reached, use.taken.get(n, False)) for use, is_reached in self.uses[name])
                if self.search.may_be(any_of(*ways)):
                    yield n
        elif isolated := self._isolated(name):
            search, tests, _ = isolated
            yield from (n for n in wanted if search.may_be(tests[n], negated(any_of(*tests[:n]))))
        else:
            yield from wanted

    def rules_of_any_length(self) -> tuple[Search, list[Test]] | None:
        """Each answer's rule, in a form that covers lists of any length."""
        if not self.has_lists:
            return self.search, [each.holds for each in self.offers]
        run = InIsolation(self._run.anyone)
        try:
            root, rules = run.begin(self.book, self._limit), run.rules()
        except (NotProved, Failed):
            self._limit.check()
            return None
        return self._search_in(root), rules

    def cases_that_cross(self, name: str) -> Iterator[tuple[int, int]]:
        if isolated := self._isolated(name):
            search, tests, unknowns = isolated
            scales = [each.term for each in search.facts if each.declared.type != "boolean"]
            yield from crossing_cases(search, tests, [*scales, *unknowns])

    def someone_in_both(self, name: str, earlier: int, later: int) -> Witness | None:
        """Who takes the earlier branch, and would get something else by the later one."""
        run, branches = self._run, self._run.branches(name)
        for use, is_reached in self.uses[name]:
            aside = run.begin(self.book, self._limit)
            try:
                holds = run.test(branches[later].when, use.scope)
                differ = negated(
                    equal(*(run.evaluate(branches[n].then, use.scope) for n in (earlier, later)))
                )
            except Failed:
                continue
            is_in_both = all_of(is_reached, use.taken.get(earlier, False), holds, negated(aside.failed))
            if witness := someone(self._search_in(self.root, aside), self.is_likely(), is_in_both, differ):
                return witness
        return None

    def _isolated(self, name: str) -> tuple[Search, list[Test], list[object]] | None:
        run = InIsolation(self._run.anyone)
        try:
            root, tests = run.begin(self.book, self._limit), run.tests_of(self.uses[name][0][0])
        except (NotProved, Failed):
            self._limit.check()
            return None
        return self._search_in(root), tests, run.unknowns

    def _search_in(self, *roots: Use) -> Search:
        return Search(self._run.anyone, self._facts, roots, self._limit, self._today)

    @cached_property
    def _signs_and_dates(self) -> tuple[bool, date]:
        """Whether it has a negative figure, and the first day on which it is likely to be asked."""
        is_signed, days = False, [self._today]
        for node in (node for each in every_expression(self.book) for node in nodes_in(each)):
            match node:
                case Node("compare", parts) if any(getattr(e, "operator", "") == "negative" for e in parts):
                    is_signed = True
                case Node("call", (Node(value=int(y)), Node(value=int(m)), Node(value=int(d))), "date"):
                    days.append(date(y, m, d))
        return is_signed, min(days)
