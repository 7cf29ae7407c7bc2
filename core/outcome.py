"""From rules and verdicts to the answers that still stand."""

from collections.abc import Sequence

from pydantic import BaseModel

from onlyif.core.answers import Answer, Condition, JointFact, Status
from onlyif.core.quoting import plain
from onlyif.core.rules import join, negate, parse, write
from onlyif.core.solver import smallest_changes, solve

OPPOSITE = {"yes": "no", "no": "yes"}


class Outcome(BaseModel):
    answers: list[Answer] = []
    ruled_out: list[Answer] = []
    next_question: str | None = None
    next_condition: str | None = None

    @property
    def status(self) -> Status:
        if any(answer.missing for answer in self.answers):
            return "conditional"
        return "answered" if self.answers else "not_covered"


def ids_by_name(conditions: Sequence[Condition]) -> dict[str, str]:
    """Each condition's id, by the plain form of its question, its text and the id itself."""
    return {plain(name): each.id for each in conditions for name in (each.question, each.text, each.id)}


def known_values(conditions: Sequence[Condition]) -> dict[str, bool]:
    return {each.id: each.verdict == "satisfied" for each in conditions if each.verdict != "not_mentioned"}


def decide(
    candidates: Sequence[Answer],
    conditions: Sequence[Condition],
    joint_facts: Sequence[JointFact] = (),
    passed: Sequence[str] = (),
) -> Outcome:
    """`passed` are conditions that the person could not settle, so they are not asked again."""
    known, outcome, influence = known_values(conditions), Outcome(), dict[str, float]()
    for candidate in candidates:
        if candidate.rule is None:
            outcome.answers.append(candidate)
            continue
        solution = solve(parse(candidate.rule), known, [parse(each.rule) for each in joint_facts])
        solved = candidate.model_copy(update={"missing": solution.missing, "why_not": []})
        (outcome.ruled_out if solution.value is False else outcome.answers).append(solved)
        for name, weight in solution.influence.items():
            influence[name] = influence.get(name, 0) + weight
    if outcome.ruled_out and not outcome.answers:
        outcome = _all_refuted(outcome.ruled_out)
    for answer in outcome.answers:
        if answer.text in ("no", "none") and answer.rule and not answer.missing:
            answer.why_not = smallest_changes(negate(parse(answer.rule)), known)
    if open_names := [name for name in influence if name not in passed]:
        decisive = outcome.next_condition = max(open_names, key=lambda name: round(influence[name], 12))
        outcome.next_question = next(each.question for each in conditions if each.id == decisive)
    return outcome


def _all_refuted(refuted: list[Answer]) -> Outcome:
    rule = write(negate(join("or", (parse(answer.rule) for answer in refuted if answer.rule))))
    opposite = OPPOSITE.get(refuted[0].text) if len(refuted) == 1 else None
    answer = refuted[0].model_copy(update={"text": opposite or "none", "rule": rule, "by_refutation": True})
    return Outcome(answers=[answer], ruled_out=[] if opposite else refuted)
