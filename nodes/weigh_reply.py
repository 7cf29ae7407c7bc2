"""Judges one condition against a reply's sentence, which may settle it or correct its verdict."""

from onlyif.core.result import Condition
from onlyif.engines.protocol import Finding, Inquiry
from onlyif.nodes.state import Check, Json, Setup


def weigh_reply(state: Check, setup: Setup) -> Json:
    condition, reply = Condition.model_validate(state["condition"]), state["reply"] or {}
    asked = condition.question if reply["condition"] == condition.id and reply["holds"] is None else ""
    finding = setup.engine(state).judge.verify(condition, Inquiry("", reply["words"], in_reply_to=asked))
    if finding.verdict == "not_mentioned":
        return {}
    if reply["condition"] == condition.id and reply["holds"] not in (None, finding.verdict == "satisfied"):
        finding = Finding()  # "Yes, I earn £90,000", of a limit of £20,000, decides nothing
    return {"findings": {condition.id: finding.model_dump()}}
