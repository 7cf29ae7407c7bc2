"""Pauses to ask the most decisive question, unless the input already holds the reply."""

from langgraph.types import interrupt

from onlyif.core.outcome import Outcome, ids_by_name, known_values
from onlyif.core.quoting import plain
from onlyif.engines.protocol import Finding
from onlyif.english.replies import Reply, read_reply
from onlyif.state.options import GraphOptions
from onlyif.state.schemas import MAX_SCENARIO
from onlyif.state.state import LastReply, State, Update


def ask(state: State, options: GraphOptions) -> Update:
    outcome, conditions = state.outcome or Outcome(), state.judged
    if given := state.request.replies[len(state.asked) :]:
        question, words = given[0]
        name = ids_by_name(conditions).get(plain(question))
    else:
        name = outcome.next_condition
        words = interrupt({"question": outcome.next_question, "condition": name})
    words = str(words).encode(errors="replace").decode().strip()[:MAX_SCENARIO]
    text = next((each.text for each in conditions if each.id == name), "")
    holds, rest = read_reply(words, text) if name else Reply(None, words)
    return {
        "findings": {name: Finding.of(holds, words)} if name and holds is not None else {},
        "asked": [*state.asked, name or ""],
        "reply": LastReply(condition=name, holds=holds, words=rest, known=known_values(conditions)),
    }
