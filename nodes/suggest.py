"""Proposes the candidate answers."""

from onlyif.core.questions import is_yes_no
from onlyif.core.quoting import locate
from onlyif.core.result import Answer
from onlyif.engines.protocol import Inquiry
from onlyif.nodes.readings import reading_of
from onlyif.nodes.state import Json, Setup, Work, units_of


def suggest(state: Work, setup: Setup) -> Json:
    engine, units, question = setup.engine(state), units_of(state), state["request"]["question"]
    if is_yes_no(question):
        # `identify` settles the polarity, and whether it is covered at all.
        return {"candidates": [Answer(text="yes").model_dump()]}
    if engine.rules_first:
        found = []
    elif reading := reading_of(state):
        found = reading.answers if state["evidence"] else []  # an ungrounded guess suggests nothing
    else:
        found = engine.answerer.generate(units, Inquiry(question), []).answers
    candidates = (Answer(text=text, quote=(place := locate(text, units)) and place.quote()) for text in found)
    return {"candidates": [candidate.model_dump() for candidate in candidates]}
