"""Judges one condition against the scenario. One of these runs for each condition, in parallel."""

from onlyif.core.result import Condition
from onlyif.nodes.state import Check, Json, Setup, inquiry_of


def verify(state: Check, setup: Setup) -> Json:
    condition = Condition.model_validate(state["condition"])
    return {"findings": {condition.id: setup.engine(state).verify(condition, inquiry_of(state)).model_dump()}}
