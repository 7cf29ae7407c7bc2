"""What is still worth looking for in a person's words."""

from collections.abc import Iterator, Mapping
from typing import Any

from onlyif.engines.protocol import Wanted
from onlyif.facts import Finding, Given, Person
from onlyif.nodes.state import State, Update
from onlyif.rules.answers import Condition
from onlyif.rules.book import Book, BookVariable
from onlyif.rules.dependencies import expressions_in, reached_from
from onlyif.rules.evaluator import Evaluation
from onlyif.rules.given import Facts
from onlyif.rules.standings import conditions_of
from onlyif.rules.syntax import parse
from onlyif.solving import judged, solve, with_items


def conditions_to_judge(state: State) -> list[Condition]:
    """All of them, with no verdicts."""
    return conditions_of(Evaluation(state.program, Facts(state.inquiry.today)), {})


def to_verify(state: State) -> list[Condition]:
    """None where the person has said nothing, or where the facts have settled the outcome."""
    if not _may_tell(state):
        return []
    if _is_all_unknown(state):
        book = state.program.book  # one that turns on no fact, such as a closing date, is for code alone
        return [e for e in conditions_to_judge(state) if not book.names.isdisjoint(_facts_behind(book, e.id))]
    outcome = solve(state.program, state.person, state.inquiry.today, explains=False, assumes=False)
    still_open = [each for each in outcome.conditions if each.verdict == "not_mentioned"]
    is_open = outcome.next_condition or (
        outcome.status == "conditional" and not state.program.book.one_question
    )
    return [each for each in still_open if is_open and each.id not in state.findings]


def to_weigh(state: State) -> list[Condition]:
    """A reply may correct any condition, but not one that a value in that very reply has settled."""
    words = state.reply.words if state.reply else ""
    own = {name: each for name, each in state.values.items() if each.because and each.because in words}
    return [
        each
        for each in judged(state.program, Person(values=own), state.inquiry.today)
        if each.verdict == "not_mentioned"
    ]


def with_values(state: State, values: Mapping[str, Given]) -> Update:
    """Each replaces what was said of its variable before, and of the conditions that it settles."""
    kept = {
        key: each for key, each in state.values.items() if not key.startswith(tuple(f"{n}[" for n in values))
    }
    settled = judged(state.program, Person(values=dict(values)), state.inquiry.today)
    stale = [each.id for each in settled if each.verdict != "not_mentioned" and each.id in state.findings]
    return {"values": kept | dict(values), "findings": dict.fromkeys(stale, Finding())}


def to_read(state: State) -> list[Wanted]:
    if not _may_tell(state):
        return []
    if _is_all_unknown(state):
        return wanted_in(state)
    outcome = solve(state.program, state.person, state.inquiry.today, explains=False, assumes=False)
    given = {path.partition("[")[0] for path in state.values}
    wanted = [*(each for each in wanted_in(state) if each.name not in given), *unsaid_fields(state)]
    return wanted if outcome.status == "conditional" else []


def unsaid_fields(state: State, *, or_unknown: bool = False) -> list[Wanted]:
    """Of the items that are known to exist."""

    def within(path: str, variable: BookVariable, items: Any) -> Iterator[Wanted]:
        for n, item in enumerate(items if isinstance(items, list) else ()):
            for name, field in variable.fields.items() if isinstance(item, dict) else ():
                own = f"{path}[{n}].{name}"
                yield from (
                    within(own, field, item[name])
                    if name in item and not (or_unknown and item[name] is None)
                    else [Wanted(own, field)]
                )

    variables, values = state.program.book.variables, with_items(state.values)
    return [
        each
        for name in values
        if name in variables
        for each in within(name, variables[name], values[name].value)
    ]


def wanted_in(state: State) -> list[Wanted]:
    """A model's own rule needs only what its amounts are worked out from."""
    book = state.program.book
    direct = reached_from(book, expressions_in(book.decision), stop_at=state.program.tested)
    wanted = [Wanted(name, each, name not in direct) for name, each in book.variables.items()]
    return [each for each in wanted if not (book.one_question and each.is_only_tested)]


def _facts_behind(book: Book, condition: str) -> list[str]:
    when = book.conditions[condition].when
    return [condition] if when is None else reached_from(book, [parse(when)])


def _is_all_unknown(state: State) -> bool:
    """Then a rulebook's every fact is worth reading, and solving a large one to learn that takes seconds."""
    return not state.program.book.one_question and state.person == Person()


def _may_tell(state: State) -> bool:
    has_rule = state.has_rule and not (state.doubt and not state.program.book.conditions)
    return has_rule and bool(state.request.scenario.strip() or state.question_has_facts)
