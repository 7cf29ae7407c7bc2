"""Makes and combines forks and terms.

Where a fork would grow too large, it is blurred to a term that needs all the same facts: never wrong, only
less sure.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from onlyif.errors import TooTangled
from onlyif.rules import ceilings
from onlyif.rules.amounts import Number
from onlyif.rules.unknowns import (
    Cut,
    Fault,
    Fork,
    Items,
    Loose,
    Record,
    Subject,
    Term,
    attempt,
    end_of,
    forks_and_leaves,
    is_period,
    key_of,
    raising,
)

WIDEST = 128
DEEPEST = 250
SPLIT = object()


class Unknowns:
    """Makes the terms and forks of one evaluation, each only once, and counts the work."""

    def __init__(self) -> None:
        self.steps = 0
        self._levels = 0
        self._made: dict[Any, Any] = {}

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > ceilings.STEPS:
            raise TooTangled(
                f"The rule is too tangled to solve in {ceilings.STEPS:,} steps. Give more of the facts, "
                "use shorter lists, or ask about one part of it at a time."
            )

    def subject(self, needs: Iterable[str], key: Any = None, **known: Any) -> Subject:
        """The same one again for the same key. With no key, a new one."""
        if key is None or (subject := self._made.get(("subject", key))) is None:
            self._levels += 1
            if known.get("is_whole"):
                known |= {end: _whole_cut(known[end]) for end in ("low", "high") if known.get(end)}
            subject = self._made["subject", key] = Subject(self._levels, tuple(needs), **known)
            self.spend(len(subject.needs))
        return subject

    def term(self, weights: Iterable[tuple[Subject, Number]], constant: Number = 0) -> Any:
        kept = tuple(sorted((each for each in weights if each[1]), key=lambda each: each[0].level))
        self.spend(len(kept))
        return self._made.setdefault(("term", kept, constant), Term(kept, constant)) if kept else constant

    def opaque(self, operation: str | None, *given: Any, needs: Iterable[str] = (), **known: Any) -> Any:
        """What an operation gives when nothing can be said of it. With no name, it is like no other."""
        key = None if operation is None else (operation, *map(key_of, given))
        return self.term([(self.subject(dict.fromkeys([*needs, *self.needs(*given)]), key, **known), 1)])

    def blurred(self, fork: Fork) -> Any:
        outcomes = [each for each in forks_and_leaves(fork) if type(each) is not Fork]
        lows, highs = ([end_of(each, side) for each in outcomes] for side in (0, 1))
        return self.opaque(
            "blur",
            fork,
            low=None if None in lows else min(filter(None, lows)),
            high=None if None in highs else max(filter(None, highs)),
            is_period=any(map(is_period, outcomes)),
        )

    def needs(self, *values: Any) -> list[str]:
        """The facts that they turn on. Those that choose between branches come first."""
        subjects, found = list[Subject](), list[str]()
        for each in (each for value in values for each in forks_and_leaves(value)):
            self.spend(1)
            match each:
                case Fork():
                    subjects.append(each.subject)
                case Term():
                    found += (name for subject, _ in each.weights for name in subject.needs)
                case Loose():
                    found += (*each.order, *self.needs(*(part for entry in each.entries for part in entry)))
                case Items() | Record():
                    found += self.needs(*(each.values() if isinstance(each, Record) else each))
        subjects.sort(key=lambda subject: subject.level)
        return list(dict.fromkeys([*(name for each in subjects for name in each.needs), *found]))

    def among(self, subject: Subject, outcomes: Sequence[Any]) -> Any:
        return self.fork(subject, [(n, 0) for n in range(1, len(outcomes))], outcomes)

    def fork(self, subject: Subject, cuts: Sequence[Cut], branches: Sequence[Any]) -> Any:
        """The branches may only fork on later subjects."""
        kept_cuts, kept = list[Cut](), [branches[0]]
        for cut, branch in zip(cuts, branches[1:], strict=True):
            cut = _whole_cut(cut) if subject.is_whole else cut
            if subject.high is not None and cut >= subject.high:
                break
            if subject.low is not None and cut <= subject.low:
                kept = [branch]
                continue
            if kept_cuts and kept_cuts[-1] == cut:  # no value lies between them
                kept_cuts.pop()
                kept.pop()
            if key_of(branch) != key_of(kept[-1]):
                kept_cuts.append(cut)
                kept.append(branch)
        self.spend(len(branches))
        if not kept_cuts:
            return kept[0]
        key = (subject, *kept_cuts, *map(key_of, kept))
        if (made := self._made.get(key)) is None:
            forks = [each for each in kept if type(each) is Fork]
            depth = 1 + max((each.depth for each in forks), default=0)
            size = min(len(kept) + sum(each.size - 1 for each in forks), ceilings.STEPS)
            made = self._made[key] = Fork(subject, tuple(kept_cuts), tuple(kept), depth, size)
        return made

    def lift(self, operate: Callable[..., Any], *values: Any) -> Any:
        """The operation in each branch of the values."""
        if Fork not in map(type, values):
            return operate(*values)
        given = list(values)
        places = sorted(
            (n for n, each in enumerate(given) if type(each) is Fork), key=lambda n: given[n].size
        )
        while len(places) > 1 and math.prod(given[n].size for n in places) > WIDEST:
            widest = places.pop()
            given[widest] = self.blurred(given[widest])

        def at_leaves(*own: Any) -> Any:
            if any(type(each) is Fork for each in own):
                return SPLIT
            return next((each for each in own if type(each) is Fault), None) or attempt(operate, *own)

        return raising(self.merge(at_leaves, *given))

    def merge(self, settle: Callable[..., Any], *values: Any) -> Any:
        """Walks down the values together, until `settle` gives something other than SPLIT."""
        merged = self._merge(settle, values, {})
        return self.blurred(merged) if type(merged) is Fork and merged.depth > DEEPEST else merged

    def _merge(self, settle: Callable[..., Any], values: Sequence[Any], done: dict[Any, Any]) -> Any:
        key = tuple(map(key_of, values))
        if key in done:
            return done[key]
        if (found := settle(*values)) is SPLIT:
            subject, cuts, rows = _side_by_side(values)
            branches = []
            for row in rows:  # a comprehension would double the depth of the recursion
                branches.append(self._merge(settle, row, done))
            found = self._reordered(subject, cuts, branches)
        self.spend(3)
        done[key] = found
        return found

    def _reordered(self, subject: Subject, cuts: Sequence[Cut], branches: Sequence[Any]) -> Any:
        """An operation on a leaf may have forked on an earlier subject."""
        if all(type(each) is not Fork or each.subject.level > subject.level for each in branches):
            return self.fork(subject, cuts, branches)
        half = len(cuts) // 2
        below = self._reordered(subject, cuts[:half], branches[: half + 1]) if half else branches[0]
        rest = branches[half + 1 :]
        above = self._reordered(subject, cuts[half + 1 :], rest) if len(rest) > 1 else rest[0]
        return self._merge(_chosen, (self.fork(subject, [cuts[half]], (True, False)), below, above), {})

    def truth(self, value: Any) -> Any:
        if type(value) is Fork:
            has_terms = any(type(each) not in (Fork, bool, Fault) for each in forks_and_leaves(value))
            return self.lift(self.truth, value) if has_terms else value
        if type(value) is Term:
            return self.among(self.subject(self.needs(value), ("truth", value)), (False, True))
        if type(value) not in (bool, Fault):
            raise Fault("something that is not true or false is used as a test")
        return value

    def choose(self, test: Any, then: Any, otherwise: Any) -> Any:
        def settle(own: Any, *outcomes: Any) -> Any:
            return self.choose(self.truth(own), *outcomes) if type(own) is Term else _chosen(own, *outcomes)

        return self.merge(settle, test, then, otherwise)

    def joined(self, decisive: bool, tests: Sequence[Any]) -> Any:
        """`or` where `decisive` is true, and `and` where it is false."""

        def settle(first: Any, second: Any) -> Any:
            if first is decisive or second is decisive:
                return decisive
            if type(first) is bool or first is second:
                return second
            if type(second) is bool:
                return first
            if Term in (type(first), type(second)):
                return both(self.truth(first), self.truth(second))
            return SPLIT if Fork in (type(first), type(second)) else first

        def both(first: Any, second: Any) -> Any:
            merged = self.merge(settle, first, second)
            return self.truth(merged) if type(merged) is Term else merged

        return in_pairs(both, tests) if tests else not decisive

    def negated(self, test: Any) -> Any:
        return self.choose(test, False, True)

    def given(self, value: Any, premise: Any) -> Any:
        """Agrees with the value wherever the premise holds, and forks no more (Coudert and Madre)."""
        if type(value) is not Fork or type(premise) is not Fork:
            return value
        if (key := ("given", value, premise)) not in self._made:
            if premise.subject.level < value.subject.level:
                found = self.given(value, self.joined(True, premise.branches))
            else:
                subject, cuts, rows = _side_by_side((value, premise))
                starts, branches = [], []
                for start, (part, rest) in zip([None, *cuts], rows, strict=True):
                    if rest is not False:
                        starts.append(start)
                        branches.append(self.given(part, rest))
                found = self.fork(subject, [each for each in starts[1:] if each], branches)
            self._made[key] = found
        return self._made[key]


def in_pairs(combine: Callable[[Any, Any], Any], values: Sequence[Any]) -> Any:
    """One at a time, the work for many tiers would grow with their square."""
    while len(values) > 1:
        pairs = [combine(*pair) for pair in zip(values[::2], values[1::2], strict=False)]
        values = [*pairs, *values[2 * len(pairs) :]]
    return values[0]


def _whole_cut(cut: Cut) -> Cut:
    """Among whole numbers, just above 3 is just below 4."""
    return math.floor(cut[0]) + 1 if cut[1] else math.ceil(cut[0]), 0


def _chosen(test: Any, then: Any, otherwise: Any) -> Any:
    if type(test) is not Fork:
        return test if type(test) is Fault else then if test else otherwise
    return then if key_of(then) == key_of(otherwise) else SPLIT


def _side_by_side(values: Sequence[Any]) -> tuple[Subject, Sequence[Cut], list[tuple[Any, ...]]]:
    """The earliest subject, all the values' cuts of it, and what each value is between them."""
    subject = min((each.subject for each in values if type(each) is Fork), key=lambda each: each.level)
    own = [each for each in values if type(each) is Fork and each.subject is subject]
    cuts = own[0].cuts if len(own) == 1 else sorted({cut for each in own for cut in each.cuts})
    columns = []
    for each in values:
        if type(each) is not Fork or each.subject is not subject:
            columns.append([each] * (len(cuts) + 1))
        elif len(each.cuts) == len(cuts):
            columns.append(list(each.branches))
        else:
            columns.append([each.branches[0], *(each.branches[bisect_right(each.cuts, cut)] for cut in cuts)])
    return subject, cuts, list(zip(*columns, strict=True))
