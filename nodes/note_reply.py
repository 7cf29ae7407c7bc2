"""Reads a reply's words once, for the values in them and a chat model's note on each condition."""

from onlyif.engines.protocol import Inquiry, Wanted
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.open_points import conditions_to_judge, wanted_in, with_values
from onlyif.nodes.state import State, Update
from onlyif.rules.standings import variable_at


def note_reply(state: State, options: GraphOptions) -> Update:
    assert state.reply
    reply, conditions = state.reply, conditions_to_judge(state)
    asked = next((each.question for each in conditions if each.id == reply.condition), reply.question)
    inquiry = Inquiry(
        "", reply.words, in_reply_to=asked if reply.holds is None else "", today=state.inquiry.today
    )
    wanted = [
        each._replace(was_asked=each.name == reply.variable and not each.is_only_tested)
        for each in wanted_in(state)
    ]
    if state.program.book.one_question:  # in a reply to another question, "30 miles" may be any distance
        wanted = [each for each in wanted if each.was_asked]
    if (
        reply.variable
        and "[" in reply.variable
        and (field := variable_at(state.program.book.variables, reply.variable))
    ):
        wanted = [Wanted(reply.variable, field, was_asked=True)]
    notes = options.engine(state).judge.read_person(inquiry, {}, conditions, conditions, wanted)
    values = {
        name: each
        for name, each in notes.values.items()
        if each.value is not None or name not in state.values
    }
    return with_values(state, values) | {"notes": notes.by_condition}
