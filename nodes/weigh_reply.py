"""Judges one condition against a reply's sentence, which may settle it or correct its verdict."""

from onlyif.engines.protocol import Inquiry
from onlyif.facts import Finding
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import Check, Update


def weigh_reply(state: Check, options: GraphOptions) -> Update:
    assert state.reply
    condition, reply = state.condition, state.reply
    asked = condition.question if reply.condition == condition.id and reply.holds is None else reply.question
    inquiry = Inquiry("", reply.words, in_reply_to=asked, today=state.inquiry.today)
    finding = options.engine(state).judge.verify(condition, inquiry, state.note)
    if finding.verdict == "not_mentioned":
        return {}
    if reply.condition == condition.id and reply.holds not in (None, finding.verdict == "satisfied"):
        finding = Finding(is_unclear=True)  # "Yes, I earn £90,000", of a limit of £20,000, decides nothing
    return {"findings": {condition.id: finding}}
