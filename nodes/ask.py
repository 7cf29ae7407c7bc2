"""Pauses to ask the most decisive question, unless the input already holds the reply."""

from langgraph.types import interrupt

from onlyif.core.outcome import Outcome, ids_by_name, known_values
from onlyif.core.questions import plain
from onlyif.core.replies import Reply, read_reply
from onlyif.nodes.schemas import MAX_SCENARIO
from onlyif.nodes.state import Json, Setup, Work, conditions_of


def ask(state: Work, setup: Setup) -> Json:
    outcome, conditions = Outcome.model_validate(state["outcome"]), conditions_of(state)
    if given := state["request"]["replies"][len(state["asked"]) :]:
        question, words = given[0]
        name = ids_by_name(conditions).get(plain(question))
    else:
        name = outcome.next_condition
        words = interrupt({"question": outcome.next_question, "condition": name})
    words = str(words).encode(errors="replace").decode().strip()[:MAX_SCENARIO]
    text = next((each.text for each in conditions if each.id == name), "")
    holds, rest = read_reply(words, text) if name else Reply(None, words)
    verdict = "satisfied" if holds else "contradicted"
    return {
        "findings": {} if holds is None else {name: {"verdict": verdict, "because": words}},
        "asked": [*state["asked"], name or ""],
        "reply": {"condition": name, "holds": holds, "words": rest, "known": known_values(conditions)},
    }
