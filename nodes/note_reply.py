"""Reads a reply's words once, for the figure that was asked and a chat model's note on each condition."""

from onlyif.core.facts import with_words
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
    # In a reply to another question, "30 miles" may be any distance.
    wanted = [each for each in state.unknown_inputs if each.question == state.reply.question != ""]
    notes = options.engine(state).judge.read_person(inquiry, {}, state.conditions, state.conditions, wanted)
    variables, by_today = with_words(state.variables, notes.values, inquiry.today)
    return {"notes": notes.by_condition, "variables": variables, "by_today": state.by_today or by_today}
