"""For a settled "no": the smallest changes that would make the outcome possible."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import accumulate, combinations, islice
from operator import xor
from typing import Any

from onlyif.rules.dependencies import reached_from
from onlyif.rules.evaluator import Evaluation, Program
from onlyif.rules.forks import Unknowns
from onlyif.rules.given import Facts
from onlyif.rules.syntax import Expression, Node
from onlyif.rules.unknowns import Cut, Fork, Subject, attempt, forks_and_leaves

MAX_CHANGES = 10
MOST_TRIES = 64


def smallest_changes(
    program: Program, facts: Facts, wanted: Expression, verdicts: Mapping[str, bool]
) -> list[list[str]]:
    """Sets of conditions to reverse and variables to alter. Only what one value of a variable can do."""
    _, variables = _names_below(program, wanted)
    if not variables:
        shared = _by_verdicts_alone(program, facts.today, wanted, frozenset(verdicts.items()))
        return [list(each) for each in shared]
    return _smallest(program, facts, wanted, verdicts)


@lru_cache(maxsize=256)
def _names_below(program: Program, wanted: Expression) -> tuple[list[str], list[str]]:
    """All of them, and the variables that it reaches through no condition."""
    book = program.book
    direct = reached_from(book, [wanted], stop_at=book.conditions)
    return reached_from(book, [wanted]), [each for each in direct if each in book.variables]


@lru_cache(maxsize=256)
def _by_verdicts_alone(
    program: Program, today: date, wanted: Expression, verdicts: frozenset[tuple[str, bool]]
) -> list[list[str]]:
    """In a batch, many people have the same verdicts."""
    return _smallest(program, Facts(today), wanted, dict(verdicts))


def _smallest(
    program: Program, facts: Facts, wanted: Expression, verdicts: Mapping[str, bool]
) -> list[list[str]]:
    book, unknowns = program.book, Unknowns()
    names, variables = _names_below(program, wanted)
    bits = {name: 1 << n for n, name in enumerate(names)}
    held = _for_anyone(program, facts, [each for each in names if each in book.conditions], unknowns)
    known = [(held[name], verdicts[name], bits[name]) for name in held if name in verdicts]
    costs = _costs([each for each in known if type(each[0]) is Fork])

    def ways(hidden: Sequence[str]) -> tuple[list[int], Evaluation]:
        values = {key: each for key, each in facts.values.items() if key.partition(" ")[0] not in hidden}
        own = replace(facts, values=values | dict.fromkeys(hidden))
        run = Evaluation(program, own, held=held, unknowns=unknowns)
        unknowns.steps = 0
        outcome = unknowns.truth(attempt(program.closure(wanted), run, {}))
        return [mask | sum(bits[each] for each in hidden) for mask in _cheapest(outcome, costs)], run

    found, run = ways(())
    movable = [each for each in variables if facts.values.get(each) is not None or each in run.assumed]
    needed = [each for each in _failing_alone(run, wanted) if each in movable]
    others = [each for each in movable if each not in needed]
    sets = ((*needed, *more) for size in range(len(others) + 1) for more in combinations(others, size))
    for hidden in islice(filter(None, sets), MOST_TRIES):
        mask = sum(bits[each] for each in hidden)
        if all(each & mask != each for each in found):
            found += ways(hidden)[0]
    return [[name for name in names if mask & bits[name]] for mask in _minimal(found) if mask]


def _failing_alone(run: Evaluation, wanted: Expression) -> list[str]:
    """The names that every change must include, since a required test of nothing else fails."""
    required = wanted.parts if isinstance(wanted, Node) and wanted.operator == "and" else ()
    failing = (each for each in required if attempt(run.program.closure(each), run, {}) is False)
    below = (_names_below(run.program, each)[0] for each in failing)
    return list(dict.fromkeys(names[0] for names in below if len(names) == 1))


def _for_anyone(program: Program, facts: Facts, names: Iterable[str], unknowns: Unknowns) -> dict[str, Any]:
    """Each condition as a fork on one subject, which tiers of one quantity share."""
    blank, held = Evaluation(program, Facts(facts.today), assumes=False, unknowns=unknowns), {}
    for name in names:
        when = program.book.conditions[name].when
        test = blank.free(name) if when is None else attempt(blank.test, when)
        is_simple = type(test) is bool or (type(test) is Fork and {*map(type, test.branches)} == {bool})
        held[name] = test if is_simple else blank.free(name)
    return held


def _costs(known: Sequence[tuple[Fork, bool, int]]) -> dict[Subject, tuple[list[Cut], list[int]]]:
    """For each stretch of each subject, the conditions that would be reversed there."""
    first: dict[Subject, int] = {}
    turning: dict[Subject, dict[Cut, int]] = {}
    for test, holds, bit in known:
        first[test.subject] = first.get(test.subject, 0) | (0 if test.branches[0] == holds else bit)
        own = turning.setdefault(test.subject, {})
        for cut in test.cuts:
            own[cut] = own.get(cut, 0) | bit
    return {
        subject: (
            cuts := sorted(own),
            list(accumulate(map(own.__getitem__, cuts), xor, initial=first[subject])),
        )
        for subject, own in turning.items()
    }


def _cheapest(outcome: Any, costs: Mapping[Subject, tuple[list[Cut], list[int]]]) -> list[int]:
    ways: dict[Any, list[int]] = {True: [0]}
    forks = [each for each in forks_and_leaves(outcome) if type(each) is Fork]
    for fork in sorted(forks, key=lambda each: -each.subject.level):
        cuts, masks = costs.get(fork.subject, ([], [0]))
        starts = sorted({*cuts, *fork.cuts})
        stretches = [(0, 0), *((bisect_right(fork.cuts, each), bisect_right(cuts, each)) for each in starts)]
        ways[fork] = _minimal(way | masks[m] for n, m in stretches for way in ways.get(fork.branches[n], ()))
    return ways.get(outcome, [])


def _minimal(masks: Iterable[int]) -> list[int]:
    """None holds another, and the smallest come first."""
    kept: list[int] = []
    for mask in sorted(set(masks), key=lambda each: (each.bit_count(), each)):
        if len(kept) < MAX_CHANGES and all(mask & each != each for each in kept):
            kept.append(mask)
    return kept
