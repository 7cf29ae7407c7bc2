"""Reads a reply's words once, for the values in them and a chat model's note on each condition."""

from onlyif.engines.protocol import Inquiry
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.open_points import conditions_to_judge, unsaid_fields, wanted_in, with_values
from onlyif.nodes.state import State, Update


def note_reply(state: State, options: GraphOptions) -> Update:
    assert state.reply
    reply, conditions = state.reply, conditions_to_judge(state)
    asked = next((each.question for each in conditions if each.id == reply.condition), reply.question)
    inquiry = Inquiry(
        "", reply.words, in_reply_to=asked if reply.holds is None else "", today=state.inquiry.today
    )
    wanted = [*wanted_in(state), *unsaid_fields(state, or_unknown=True)]
    if reply.variable and "[" in reply.variable:  # the list is settled, and this is about one of its items
        item = reply.variable.rpartition(".")[0]
        wanted = [
            each
            for each in wanted
            if each.name.startswith(item) or not (each.variable.fields or "[" in each.name)
        ]
    wanted = [
        each._replace(was_asked=each.name == reply.variable and not each.is_only_tested) for each in wanted
    ]
    if state.program.book.one_question:  # in a reply to another question, "30 miles" may be any distance
        wanted = [each for each in wanted if each.was_asked]
    notes = options.engine(state).judge.read_person(inquiry, {}, conditions, conditions, wanted)
    values = {
        name: each
        for name, each in notes.values.items()
        if each.value is not None or name not in state.values
    }
    told = [*state.told, f"{inquiry.in_reply_to} {reply.words}".strip()]
    return with_values(state, values) | {"notes": notes.by_condition, "has_told": True, "told": told}
