"""Made-up people who stand on a rule's boundaries."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from onlyif.core.answers import Condition, Variable
from onlyif.core.facts import Fact
from onlyif.core.figures.numbers import number_text
from onlyif.core.quantities import Quantity
from onlyif.core.rules import Group, Rule, join, map_leaves, negate
from onlyif.core.solver import witness
from onlyif.core.variables import OTHER, Scale, Verdicts, as_rule, edges, number_in, settle, unit_of

Person = dict[str, Fact]


class Sample(NamedTuple):
    value: Fact
    verdicts: Verdicts


class Space:
    """Each fact that a person can give, with values in order that meet every boundary from both sides."""

    def __init__(self, variables: Sequence[Variable], conditions: Sequence[Condition]) -> None:
        self.samples: dict[str, list[Sample]] = {}
        for scale in (Scale.of(each, conditions) for each in variables):
            settled = ((each, settle(scale, each, date.max)) for each in dict.fromkeys(_values(scale)))
            found = [
                Sample(value, own.verdicts)
                for value, own in settled
                if own and len(own.verdicts) == len(scale.tests)
            ]
            self.samples |= {scale.name: found} if found and scale.tests else {}
        for name in (each.id for each in conditions if each.variable not in self.samples):
            self.samples[name] = [Sample(holds, {name: holds}) for holds in (False, True)]

    def person(self, rule: Rule[str], without: str = "") -> Person | None:
        """One for whom the rule holds."""
        samples = {key: each for key, each in self.samples.items() if key != without}
        real = [join("or", (as_rule(each.verdicts) for each in own)) for own in samples.values()]
        if (needed := witness(rule, real)) is None:
            return None
        return {
            key: next(
                each.value
                for each in own
                if all(needed.get(name, holds) == holds for name, holds in each.verdicts.items())
            )
            for key, own in samples.items()
        }


def given(rule: Rule[str], verdicts: Mapping[str, bool]) -> Rule[str]:
    return map_leaves(rule, lambda name: constant(verdicts[name]) if name in verdicts else name)


def constant(holds: bool) -> Rule[str]:
    return Group("and" if holds else "or", ())


def differ(first: Rule[str], second: Rule[str]) -> Rule[str]:
    return join("or", [join("and", [first, negate(second)]), join("and", [negate(first), second])])


def _values(scale: Scale) -> Iterator[str]:
    if scale.type == "choice":
        yield from (*scale.options, OTHER)
        return
    points = sorted(
        (each for limit in scale.limits.values() for each in edges(limit)), key=lambda each: each.low
    )
    near = [
        (edge.low + step * Fraction(1, 10**9), value)
        for edge in points
        for step, value in _around(edge, scale.unit, points[0].low < 0)
    ]
    yield from (value for _, value in sorted(near, key=lambda each: each[0]))


def _around(edge: Quantity, unit: str, may_be_negative: bool) -> Iterator[tuple[int, str]]:
    own = unit_of(edge) if edge.written else unit
    number = number_in(edge, own)
    for step in (-1, 0, 1):
        if edge.kind == "date":
            day = date.fromordinal(int(edge.low) + step)
            yield step, f"{day.day} {day:%B}" if edge.unit else day.isoformat()
        elif number is not None and (may_be_negative or number + step >= 0 or number % 1):
            digits = number_text(number + (step if number % 1 == 0 else Fraction(step, 100))).replace(",", "")
            yield step, digits if own == unit else f"{digits} {own}"
