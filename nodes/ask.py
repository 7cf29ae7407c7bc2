"""Pauses to ask the most decisive question, unless the input already holds the reply."""

from onlyif.core.answers import Variable
from onlyif.core.facts import with_value
from onlyif.core.outcome import Outcome, ids_by_name, known_values
from onlyif.core.quoting import plain
from onlyif.core.variables import Scale, in_unit, settle, unit_of
from onlyif.engines.protocol import Finding
from onlyif.english.asking import as_asked
from onlyif.english.replies import Reply, bare_value, is_unsure, read_reply
from onlyif.state.options import GraphOptions
from onlyif.state.pausing import pause
from onlyif.state.schemas import MAX_SCENARIO
from onlyif.state.state import LastReply, State, Update


def ask(state: State, options: GraphOptions) -> Update:
    outcome, conditions = state.outcome or Outcome(), state.judged
    if given := state.request.replies[len(state.asked) :]:
        question, words = given[0]
        name = ids_by_name(conditions).get(plain(question))
        variable = next((each for each in state.variables if plain(as_asked(each)) == plain(question)), None)
    else:
        name = outcome.next_condition
        variable = next((each for each in state.variables if each.name == outcome.next_variable), None)
        asked = {"question": as_asked(variable), "variable": variable.name} if variable else {}
        words = pause({"question": outcome.next_question, "condition": name} | asked)
    words = str(words).encode(errors="replace").decode().strip()[:MAX_SCENARIO]
    if variable:
        return _value_given(state, variable, words)
    condition = next((each for each in conditions if each.id == name), None)
    tested = next((each for each in state.variables if condition and each.name == condition.variable), None)
    if condition and tested and (limit := in_unit(condition.test or "", tested.unit)):
        update = _value_given(state, tested, words, unit_of(limit))
        if name in update["findings"]:
            return update
    holds, rest = read_reply(words, condition.text) if condition else Reply(None, words)
    return {
        "findings": {name: Finding.of(holds, words)} if name and holds is not None else {},
        "asked": [*state.asked, name or ""],
        "reply": LastReply(condition=name, holds=holds, words=rest, known=known_values(conditions)),
    }


def _value_given(state: State, variable: Variable, words: str, unit: str | None = None) -> Update:
    """A variable is asked for once. What its value leaves open is then asked as a yes or no."""
    scale = Scale.of(variable, state.conditions)
    settled = settle(scale, bare_value(words), state.inquiry.today, unit)
    is_read = bool(settled and (settled.verdicts or settled.number is not None))
    # A yes or no says nothing of "How old are you?".
    for_a_model = "" if is_read or read_reply(words, "").rest != words else words
    unknown = [name for name, _ in scale.tests if is_unsure(words)]
    return {
        "findings": {
            name: Finding.of(holds, words) for name, holds in (settled.verdicts if settled else {}).items()
        },
        "variables": [
            with_value(each, settled, words) if each is variable and settled and is_read else each
            for each in state.variables
        ],
        "by_today": state.by_today or bool(settled and is_read and settled.by_today),
        "asked": [*state.asked, variable.name],
        "passed": [*state.passed, variable.name, *unknown],
        "reply": LastReply(
            condition=None,
            holds=None,
            words=for_a_model,
            known=known_values(state.judged),
            question=variable.question,
        ),
    }
