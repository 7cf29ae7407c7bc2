"""Proposes the candidate answers."""

from onlyif.nodes.readings import reading_of
from onlyif.nodes.state import Json, Setup, Work, inquiry_of, units_of


def suggest(state: Work, setup: Setup) -> Json:
    reading = reading_of(state)
    if reading is not None and not state["evidence"]:
        reading.answers = []  # an ungrounded guess suggests nothing
    candidates = setup.engine(state).suggest(units_of(state), inquiry_of(state), reading)
    return {"candidates": [candidate.model_dump() for candidate in candidates]}
