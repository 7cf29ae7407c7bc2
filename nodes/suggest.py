"""Proposes candidate answers. `identify` settles their polarity, and finds any others."""

from onlyif.core.answers import Answer
from onlyif.english.questions import is_yes_no
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update


def suggest(state: State, options: GraphOptions) -> Update:
    if is_yes_no(state.rule_question):
        return {"candidates": [Answer(text="yes")]}
    found = state.reading.answers if state.reading and state.evidence else []
    return {"candidates": [Answer(text=text) for text in found]}
