"""What a result needs to be solved again with changed facts."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from onlyif.core.answers import Answer, Condition, Variable
from onlyif.core.derived_variables import derive_variables
from onlyif.core.errors import InputError
from onlyif.core.facts import Fact, as_words, sort_facts
from onlyif.core.outcome import OPPOSITE, ids_by_name, without_amount
from onlyif.core.quoting import plain
from onlyif.core.rules import is_name, negate, parse, write
from onlyif.core.variables import implied

_VERDICTS = {True: "satisfied", False: "contradicted", None: "not_mentioned"}


class Changed(NamedTuple):
    conditions: list[Condition]
    variables: list[Variable]
    by_today: bool
    warnings: list[str]


def with_facts(
    conditions: Sequence[Condition],
    variables: Sequence[Variable],
    facts: Mapping[str, Fact | date | None],
    today: date,
) -> Changed:
    conditions = [each.model_copy() for each in conditions]
    variables = derive_variables(conditions, variables)  # a stored result may have none
    ids, changes = ids_by_name(conditions), dict[str, tuple[bool | None, str | None]]()
    by_name, by_today = {each.name: each for each in variables}, False
    stale, warnings = set[str](), list[str]()
    for fact, value in facts.items():
        name = ids.get(plain(str(fact)))
        if name is None and fact not in by_name:
            known = ", ".join([*(each.id for each in conditions), *by_name]) or "none"
            raise InputError(f"There is no condition {fact!r}. This result's conditions are: {known}.")
        of = next((each.variable for each in conditions if each.id == name), fact) or ""
        own: dict[str, bool | None] = {name: value} if name and isinstance(value, bool | None) else {}
        if of in by_name:
            by_name[of] = by_name[of].model_copy(update={"value": None, "because": None})
        if own and (old := next(each.because for each in conditions if each.id == name)):
            # What was said of the variable is no longer so, for its other tests too.
            stale |= {each.id for each in conditions if of and (each.variable, each.because) == (of, old)}
        if not own:
            own = dict.fromkeys(each.id for each in conditions if each.variable == of)
        if value is not None and not (name and isinstance(value, bool)):
            found = sort_facts({fact: as_words(value)}, conditions, list(by_name.values()), today)
            if found.free:
                raise InputError(f"The fact {fact!r} takes a value, not {value!r}.")
            by_name, by_today = {each.name: each for each in found.variables}, by_today or found.by_today
            warnings += found.warnings
            follows = [each.follows or "" for each in found.links]
            own |= {
                each.removeprefix("not "): is_name(each)
                for each in follows
                if is_name(each.removeprefix("not "))
            }
        for each, holds in own.items():
            because = None if holds is None or value is None else f"What if: {as_words(value).lower()}"
            if changes.setdefault(each, (holds, because))[0] != holds:
                raise InputError(f"Two facts disagree about {each}. Keep one.")
    known_now = {name: holds for name, (holds, _) in changes.items() if holds is not None}
    following = implied(variables, conditions, known_now)
    changes = (
        dict.fromkeys(stale, (None, None))
        | changes
        | {
            name: (holds, None if holds is None else changes[source][1])
            for name, (holds, source) in following.items()
        }
    )
    updates = {name: {"verdict": _VERDICTS[holds], "because": why} for name, (holds, why) in changes.items()}
    return Changed(
        [each.model_copy(update=updates.get(each.id)) for each in conditions],
        [*by_name.values()],
        by_today,
        warnings,
    )


def offered_answers(answers: Sequence[Answer], ruled_out: Sequence[Answer]) -> list[Answer]:
    """The outcomes that the document offers, as they were before any was refuted."""
    first = answers[0] if answers else None
    if first and first.by_refutation and first.rule and not ruled_out:
        rule = write(negate(parse(first.rule)))
        return [Answer(text=OPPOSITE[first.text], rule=rule, quote=first.quote, hedge=first.hedge)]
    offered = [without_amount(each) for each in (*answers, *ruled_out) if not each.by_refutation]
    return sorted(offered, key=lambda each: each.quote.start if each.quote else 0)
