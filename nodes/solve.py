"""Works out, in code, which answers stand and what each still lacks."""

from onlyif import solving
from onlyif.engines.grounding import book_of
from onlyif.engines.protocol import Reading
from onlyif.english.values import wanted
from onlyif.facts import Finding, Given, Person
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import LastReply, State, Update
from onlyif.rules.answers import Answer, Outcome
from onlyif.rules.deciding import CONFLICT
from onlyif.rules.standings import variable_at


def solve(state: State, options: GraphOptions) -> Update:
    if not state.has_rule:
        return {"outcome": Outcome()}
    person, passed, reply, today = state.person, state.passed, state.reply, state.inquiry.today
    outcome = solving.solve(state.program, person, today, passed)
    if reply and (
        corrected := [
            n for n in outcome.torn if n in person.values and person.values[n].because not in reply.words
        ]
    ):
        person.values |= dict.fromkeys(corrected, Given())  # a reply outranks a figure from before it
        outcome = solving.solve(state.program, person, today, passed)
    if reply and reply.condition and _is_given_up(state, reply, outcome):
        outcome = solving.solve(state.program, person, today, passed := [*passed, reply.condition])
    update: Update = {"outcome": outcome, "passed": passed, "values": person.values}
    if reply:
        again = (
            variable_at(state.program.book.variables, reply.variable)
            if reply.variable and reply.variable == outcome.next_variable
            else None
        )
        update["warnings"] = {
            "reply": [f"That reply does not settle it. Give {wanted(again)}."] if again else []
        }
    if outcome.torn:  # so that asking again can settle them
        update["findings"] = {
            each: Finding(is_unclear=True) for each in outcome.torn if each in person.findings
        }
        update["values"] = person.values | {each: Given() for each in outcome.torn if each in person.values}
        update["warnings"] = update.get("warnings", {}) | {
            "solve": [CONFLICT.format(", ".join(outcome.torn))]
        }
    return update


def _is_given_up(state: State, reply: LastReply, outcome: Outcome) -> bool:
    """A reply that spoke only of other conditions earns the question one more try."""
    known, tries = outcome.verdicts, state.asked.count(reply.condition or "")
    return reply.condition not in known and (known == reply.known or tries > 1)


def outcome_of(reading: Reading, state: State) -> Update:
    """Where a model answered by reading, with no rule."""
    if (book := book_of(reading, state.request.question, state.units)) is None:
        return {"book": None, "outcome": Outcome(answers=[Answer(text=each) for each in reading.answers])}
    return {"book": book, "outcome": solving.solve(solving.program_for(book), Person(), state.inquiry.today)}
