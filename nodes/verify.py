"""Judges one condition against the scenario. One of these runs for each condition, in parallel."""

from onlyif.core.result import Condition
from onlyif.nodes.state import Check, Json, Setup, inquiry_of


def verify(state: Check, setup: Setup) -> Json:
    condition = Condition.model_validate(state["condition"])
    finding = setup.engine(state).judge.verify(condition, inquiry_of(state))
    return {"findings": {condition.id: finding.model_dump()}}
