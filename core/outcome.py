"""From rules and verdicts to the answers that still stand."""

from collections.abc import Sequence

from pydantic import BaseModel

from onlyif.core.result import Answer, Condition
from onlyif.core.rules import join, negate, parse, write
from onlyif.core.solver import solve

OPPOSITE = {"yes": "no", "no": "yes"}


class Outcome(BaseModel):
    answers: list[Answer] = []
    ruled_out: list[Answer] = []
    next_question: str | None = None
    next_condition: str | None = None


def known_values(conditions: Sequence[Condition]) -> dict[str, bool]:
    return {each.id: each.verdict == "satisfied" for each in conditions if each.verdict != "not_mentioned"}


def decide(
    candidates: Sequence[Answer], conditions: Sequence[Condition], asked: Sequence[str] = ()
) -> Outcome:
    """`asked` are conditions that the person could not settle, so they are not asked again."""
    known, outcome, influence = known_values(conditions), Outcome(), dict[str, float]()
    for candidate in candidates:
        if candidate.rule is None:
            outcome.answers.append(candidate)
            continue
        solution = solve(parse(candidate.rule), known)
        solved = candidate.model_copy(update={"missing": solution.missing})
        (outcome.ruled_out if solution.value is False else outcome.answers).append(solved)
        for name, weight in solution.influence.items():
            influence[name] = influence.get(name, 0) + weight
    if outcome.ruled_out and not outcome.answers:
        return _all_refuted(outcome.ruled_out)
    if open_names := [name for name in influence if name not in asked]:
        decisive = outcome.next_condition = max(open_names, key=lambda name: round(influence[name], 12))
        outcome.next_question = next(each.question for each in conditions if each.id == decisive)
    return outcome


def _all_refuted(refuted: list[Answer]) -> Outcome:
    rule = write(negate(join("or", (parse(answer.rule) for answer in refuted if answer.rule))))
    if len(refuted) == 1 and refuted[0].text in OPPOSITE:
        return Outcome(answers=[Answer(text=OPPOSITE[refuted[0].text], rule=rule, quote=refuted[0].quote)])
    return Outcome(answers=[Answer(text="none", rule=rule, quote=refuted[0].quote)], ruled_out=refuted)
