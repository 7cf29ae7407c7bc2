"""From rules and verdicts to the answers that still stand."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from pydantic import BaseModel

from onlyif.core.answers import Answer, Condition, JointFact, Status, Variable
from onlyif.core.formulas import read_formula, worked
from onlyif.core.quoting import plain
from onlyif.core.rules import join, negate, parse, write
from onlyif.core.solver import Solution, smallest_changes, solve
from onlyif.core.variables import premises

OPPOSITE = {"yes": "no", "no": "yes"}
SHORT_ANSWER_WORDS = 10


class Outcome(BaseModel):
    answers: list[Answer] = []
    ruled_out: list[Answer] = []
    next_question: str | None = None
    next_condition: str | None = None
    next_variable: str | None = None
    """Better to ask than `next_condition`: it settles several, or an amount needs it."""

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
    variables: Sequence[Variable] = (),
) -> Outcome:
    """`passed` are conditions and variables that the person could not settle, so they are not asked again."""
    known, outcome, influence = known_values(conditions), Outcome(), dict[str, float]()
    verdicts = tuple(known.items())
    given = (*(each.rule for each in joint_facts), *premises(variables, conditions))
    values = {each.name: Fraction(each.value) for each in variables if each.value}
    for candidate in candidates:
        solution = _solved(candidate.rule, verdicts, given) if candidate.rule else Solution(True, [], {})
        solved = candidate.model_copy(update={"missing": [*solution.missing], "why_not": []})
        if solution.value is False:
            outcome.ruled_out.append(solved)
        else:
            outcome.answers.append(_with_amount(solved if candidate.rule else candidate, values))
        for name, weight in solution.influence.items():
            influence[name] = influence.get(name, 0) + weight
    if outcome.ruled_out and not outcome.answers:
        outcome = _all_refuted(outcome.ruled_out)
    for answer in outcome.answers:
        if answer.text in ("no", "none") and answer.rule and not answer.missing:
            answer.why_not = [[*each] for each in _why_not(answer.rule, verdicts)]
    wanted = [name for each in outcome.answers if each.formula for name in read_formula(each.formula).names]
    if open_ones := [each for each in conditions if each.id in influence and each.id not in passed]:
        decisive = max(
            sorted(open_ones, key=lambda each: [*influence].index(each.id)),
            key=lambda each: round(influence[each.id], 12),
        )
        outcome.next_condition, outcome.next_question = decisive.id, decisive.question
        # One yes or no is easier to give than a figure, and tells less.
        is_shared = sum(each.variable == decisive.variable for each in open_ones) > 1
        wanted = (
            [decisive.variable] if decisive.variable and (is_shared or decisive.variable in wanted) else []
        )
    asked = {each.name for each in variables if each.question and not each.because} - {*passed}
    outcome.next_variable = next((name for name in wanted if name in asked), None)
    return outcome


# The people in a list fall into few kinds.
@lru_cache(maxsize=8192)
def _solved(rule: str, known: tuple[tuple[str, bool], ...], given: tuple[str, ...]) -> Solution:
    return solve(parse(rule), dict(known), [parse(each) for each in given])


@lru_cache(maxsize=8192)
def _why_not(rule: str, known: tuple[tuple[str, bool], ...]) -> list[list[str]]:
    return smallest_changes(negate(parse(rule)), dict(known))


def _with_amount(answer: Answer, values: Mapping[str, Fraction]) -> Answer:
    if not (answer.formula and (found := worked(answer.formula, answer.unit, values))):
        return answer
    amount, working = found
    text = f"{amount} ({answer.text})" if len(answer.text.split()) <= SHORT_ANSWER_WORDS else amount
    return answer.model_copy(
        update={"text": text, "amount": amount, "working": working, "defined_as": answer.text}
    )


def without_amount(answer: Answer) -> Answer:
    blank = dict.fromkeys(("amount", "working", "defined_as"))
    return answer.model_copy(update={"text": answer.defined_as or answer.text, **blank})


def _all_refuted(refuted: list[Answer]) -> Outcome:
    rule = write(negate(join("or", (parse(answer.rule) for answer in refuted if answer.rule))))
    opposite = OPPOSITE.get(refuted[0].text) if len(refuted) == 1 else None
    changes = {"text": opposite or "none", "rule": rule, "by_refutation": True, "formula": None, "unit": ""}
    answer = refuted[0].model_copy(update=changes)
    return Outcome(answers=[answer], ruled_out=[] if opposite else refuted)
