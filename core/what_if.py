"""Solves a result again with changed facts."""

from collections.abc import Mapping

from onlyif.core.errors import InputError
from onlyif.core.implication import implied
from onlyif.core.outcome import OPPOSITE, decide, ids_by_name
from onlyif.core.questions import plain
from onlyif.core.result import Answer, Result
from onlyif.core.rules import negate, parse, write
from onlyif.core.usage import Usage

_VERDICTS = {True: "satisfied", False: "contradicted", None: "not_mentioned"}


def solved_again(result: Result, facts: Mapping[str, bool | None]) -> Result:
    ids, changes = ids_by_name(result.conditions), dict[str, bool | None]()
    for fact, value in facts.items():
        if (name := ids.get(plain(str(fact)))) is None:
            known = ", ".join(each.id for each in result.conditions) or "none"
            raise InputError(f"There is no condition {fact!r}. This result's conditions are: {known}.")
        if not isinstance(value, bool | None):
            raise InputError(f"The fact {fact!r} must be True, False or None, not {value!r}.")
        if changes.setdefault(name, value) != value:
            raise InputError(f"Two facts disagree about {name}. Keep one.")
    findings = {name: _finding(value) for name, value in changes.items()}
    settled = [each.model_copy(update=findings[each.id]) for each in result.conditions if each.id in findings]
    findings = implied(settled, result.conditions) | findings
    conditions = [each.model_copy(update=findings.get(each.id)) for each in result.conditions]
    outcome = decide(offered_answers(result), conditions)
    changed = {
        "status": outcome.status,
        "answers": outcome.answers,
        "ruled_out": outcome.ruled_out,
        "conditions": conditions,
        "next_question": outcome.next_question,
        "usage": Usage(),
        "fingerprint": None,
    }
    return result.model_copy(update=changed).model_copy(deep=True)


def _finding(value: bool | None) -> dict[str, str | None]:
    because = None if value is None else f"What if: {'yes' if value else 'no'}"
    return {"verdict": _VERDICTS[value], "because": because}


def offered_answers(result: Result) -> list[Answer]:
    """The outcomes that the document offers, as they were before any was refuted."""
    first = result.answers[0] if result.answers else None
    if first and first.by_refutation and first.rule and not result.ruled_out:
        return [Answer(text=OPPOSITE[first.text], rule=write(negate(parse(first.rule))), quote=first.quote)]
    offered = [each for each in (*result.answers, *result.ruled_out) if not each.by_refutation]
    return sorted(offered, key=lambda each: each.quote.start if each.quote else 0)
