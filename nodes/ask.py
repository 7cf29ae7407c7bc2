"""Pauses to ask the most decisive question, unless the input already holds the reply."""

from contextlib import suppress
from typing import Any

from onlyif.documents.quoting import plain
from onlyif.english.replies import Reply, bare_value, count_in, is_unsure, read_reply
from onlyif.errors import InputError
from onlyif.facts import Finding, Given, Person, as_fact, name_of, unit_of_limit
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.open_points import with_values
from onlyif.nodes.pausing import pause
from onlyif.nodes.schemas import MAX_SCENARIO
from onlyif.nodes.state import LastReply, State, Update
from onlyif.rules.answers import Outcome, Variable
from onlyif.rules.standings import variable_at
from onlyif.solving import is_readable, judged

MOST_ITEMS = 100


def ask(state: State, options: GraphOptions) -> Update:
    outcome = state.outcome or Outcome()
    by_name = {each.name: each for each in outcome.variables}
    if given := state.request.replies[len(state.asked) :]:
        question, reply = given[0]
        is_next = plain(question) == plain(outcome.next_question or "") and outcome.next_condition
        name = outcome.next_condition if is_next else name_of(state.program, question)
        alike = [each for each in outcome.variables if plain(each.asked) == plain(question)]
        variable = max(
            alike, key=lambda each: each.name == outcome.next_variable, default=by_name.get(name or "")
        )
    else:
        name, variable = outcome.next_condition, by_name.get(outcome.next_variable or "")
        asked = {"question": variable.asked, "variable": variable.name} if variable else {}
        reply = pause({"question": outcome.next_question, "condition": name} | asked)
    words = str(reply).encode(errors="replace").decode().strip()[:MAX_SCENARIO]
    if variable:
        return _value_given(state, variable, reply, words)
    condition = next((each for each in outcome.conditions if each.id == name), None)
    if condition and condition.variable and by_name[condition.variable].type != "choice":
        update = _value_given(
            state, by_name[condition.variable], reply, words, unit_of_limit(state.program, condition.id)
        )
        alone = Person(values={key: each for key, each in update["values"].items() if each.because == words})
        if any(
            e.id == name and e.verdict != "not_mentioned"
            for e in judged(state.program, alone, state.inquiry.today)
        ):
            return update
    holds, rest = read_reply(words, condition.text) if condition else Reply(None, words)
    return {
        "findings": {condition.id: Finding.of(holds, words)} if condition and holds is not None else {},
        "asked": [*state.asked, condition.id if condition else ""],
        "reply": LastReply(
            condition=condition.id if condition else None, holds=holds, words=rest, known=outcome.verdicts
        ),
    }


def _value_given(state: State, variable: Variable, reply: Any, words: str, unit: str | None = None) -> Update:
    """A variable is asked for once if its conditions can be asked instead, and otherwise twice."""
    name, said = variable.name, read_reply(words, "")
    given = Given(value=_value_in(state, variable, reply, words, said), because=words, unit=unit)
    is_read = is_readable(state.program, name, given, state.inquiry.today)
    tests = [each for each, tested in state.program.tested.items() if tested == name]
    is_last_try = is_unsure(words) or tests or name in state.asked
    # A yes or no says nothing of "How old are you?".
    for_a_model = said.rest if variable.type == "boolean" else "" if is_read or said.rest != words else words
    return with_values(state, {name: given} if is_read else {}) | {
        "asked": [*state.asked, name],
        "passed": [*state.passed, *([name] if is_last_try else []), *(tests if is_unsure(words) else [])],
        "reply": LastReply(
            condition=None,
            holds=None,
            words=for_a_model,
            known=(state.outcome or Outcome()).verdicts,
            question=variable.question,
            variable=name,
        ),
    }


def _value_in(state: State, variable: Variable, reply: Any, words: str, said: Reply) -> Any:
    if variable.type == "boolean":
        return said.holds
    if variable.type == "list" and (count := count_in(words)) is not None:
        # They may already have spoken of an item, before there was one to hold it. Then nothing is assumed.
        declared = variable_at(state.program.book.variables, variable.name)
        fields = declared.fields if declared and (state.has_told or state.request.scenario.strip()) else {}
        item = {name: None for name, each in fields.items() if each.assume is not None}
        return [dict(item) for _ in range(count)] if count <= MOST_ITEMS else None
    with suppress(ValueError, InputError):
        is_words = isinstance(reply, str | bool)
        return as_fact((words if variable.type == "list" else bare_value(words)) if is_words else reply)
    return None
