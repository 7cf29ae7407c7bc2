"""Proposes candidate answers. `identify` settles their polarity, and finds any others."""

from onlyif.english.questions import is_yes_no
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update
from onlyif.rules.answers import Answer


def suggest(state: State, options: GraphOptions) -> Update:
    if is_yes_no(state.rule_question):
        return {"candidates": [Answer(text="yes")]}
    found = state.reading.answers if state.reading and state.evidence else []
    return {"candidates": [Answer(text=text) for text in found]}
