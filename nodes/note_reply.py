"""Has a chat model read a reply's words once, and leave a note for each condition."""

from onlyif.engines.protocol import Inquiry
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update


def note_reply(state: State, options: GraphOptions) -> Update:
    assert state.reply
    asked = next(
        (each.question for each in state.conditions if each.id == state.reply.condition), state.reply.question
    )
    inquiry = Inquiry(
        "",
        state.reply.words,
        in_reply_to=asked if state.reply.holds is None else "",
        today=state.inquiry.today,
    )
    notes = options.engine(state).judge.read_person(inquiry, {}, state.conditions, state.conditions)
    return {"notes": notes.by_condition}
