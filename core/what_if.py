"""What a result needs to be solved again with changed facts."""

from collections.abc import Mapping, Sequence

from onlyif.core.answers import Answer, Condition
from onlyif.core.errors import InputError
from onlyif.core.implication import implied
from onlyif.core.outcome import OPPOSITE, ids_by_name
from onlyif.core.quoting import plain
from onlyif.core.rules import negate, parse, write

_VERDICTS = {True: "satisfied", False: "contradicted", None: "not_mentioned"}


def with_facts(conditions: Sequence[Condition], facts: Mapping[str, bool | None]) -> list[Condition]:
    ids, changes = ids_by_name(conditions), dict[str, bool | None]()
    for fact, value in facts.items():
        if (name := ids.get(plain(str(fact)))) is None:
            known = ", ".join(each.id for each in conditions) or "none"
            raise InputError(f"There is no condition {fact!r}. This result's conditions are: {known}.")
        if not isinstance(value, bool | None):
            raise InputError(f"The fact {fact!r} must be True, False or None, not {value!r}.")
        if changes.setdefault(name, value) != value:
            raise InputError(f"Two facts disagree about {name}. Keep one.")
    findings = {name: _finding(value) for name, value in changes.items()}
    settled = [each.model_copy(update=findings[each.id]) for each in conditions if each.id in findings]
    findings = implied(settled, conditions) | findings
    return [each.model_copy(update=findings.get(each.id)) for each in conditions]


def _finding(value: bool | None) -> dict[str, str | None]:
    because = None if value is None else f"What if: {'yes' if value else 'no'}"
    return {"verdict": _VERDICTS[value], "because": because}


def offered_answers(answers: Sequence[Answer], ruled_out: Sequence[Answer]) -> list[Answer]:
    """The outcomes that the document offers, as they were before any was refuted."""
    first = answers[0] if answers else None
    if first and first.by_refutation and first.rule and not ruled_out:
        rule = write(negate(parse(first.rule)))
        return [Answer(text=OPPOSITE[first.text], rule=rule, quote=first.quote, hedge=first.hedge)]
    offered = [each for each in (*answers, *ruled_out) if not each.by_refutation]
    return sorted(offered, key=lambda each: each.quote.start if each.quote else 0)
