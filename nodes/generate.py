"""Gives the answer in the light of the verdicts. Where a rule decides, no model is asked."""

from onlyif.core.outcome import OPPOSITE, Outcome
from onlyif.core.result import Answer
from onlyif.nodes.ground import grounded
from onlyif.nodes.readings import stored
from onlyif.nodes.state import Json, Setup, Work, conditions_of, told_everything, units_of


def generate(state: Work, setup: Setup) -> Json:
    outcome = Outcome.model_validate(state["outcome"] or {})
    undecided = [
        answer for answer in outcome.answers if answer.text in OPPOSITE and not (answer.rule or answer.quote)
    ]
    blind = setup.ablation == "no_verdicts" and bool(outcome.answers)
    if not (undecided or blind or state.get("only_facts")):
        return {"outcome": outcome.model_dump()}
    if setup.method == "auto" and not blind:
        return {"outcome": None}  # left to the evidence graph
    units = units_of(state)
    reading = setup.engine(state).answerer.generate(
        units, told_everything(state), [] if blind else conditions_of(state)
    )
    update = grounded(reading, units, "generate")
    # Without verdicts the model picks the answer, and the solver only says what it lacks.
    solved = {answer.text: answer for answer in outcome.answers if answer.rule}
    answers = [solved.get(text, Answer(text=text)) for text in reading.answers if update["evidence"]]
    return update | {"reading": stored(reading), "outcome": Outcome(answers=answers).model_dump()}
