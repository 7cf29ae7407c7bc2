"""What two versions of a decision mean by a fact. A proof takes it that one name means one thing in both."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from onlyif.documents.quoting import plain
from onlyif.english.units_of_measure import one_of
from onlyif.facts import unit_of_limit
from onlyif.rules.book import Book, BookCondition, BookVariable
from onlyif.rules.dependencies import every_expression
from onlyif.rules.evaluator import Program
from onlyif.rules.logic import nodes_in

_WORDS = {"quote", "source", "section", "occurrence", "found", "ruling", "approved", "question", "note"}
_WORDS |= {"context", "limit", "see", "is_burden"}


def logic_of(book: Book) -> Any:
    """All of one decision's book that the evaluator works with. Where it is equal, no proof is needed."""
    functions = (
        node.value for e in every_expression(book) for node in nodes_in(e) if node.operator == "call"
    )
    calendar = [book.holidays, book.weekend] if any(e.startswith("working_days") for e in functions) else None
    decision, *others = book.decisions.items()
    return _without_words(
        [book.variables, book.conditions, book.values, book.options, decision[1], dict(others), calendar]
    )


def _without_words(data: Any) -> Any:
    if isinstance(data, BaseModel):
        words = _WORDS | {"text"} if isinstance(data, BookCondition) else _WORDS
        return {key: _without_words(each) for key, each in data if key not in words}
    if isinstance(data, dict):
        return {key: _without_words(each) for key, each in data.items()}
    return [_without_words(each) for each in data] if isinstance(data, list) else data


def renamed_facts(old: Book, new: Book) -> dict[str, str]:
    """The older name of each fact that is declared in the same words under a new one."""
    renamed = dict[str, str]()
    for before, after in ((old.variables, new.variables), (old.conditions, new.conditions)):
        gone = {name: _declaration(each) for name, each in before.items() if name not in new.names}
        for name in (each for each in after if each not in old.names):
            own = _declaration(after[name])
            if alike := next((other for other, each in gone.items() if own and each == own), None):
                renamed[name] = alike
                del gone[alike]
    return renamed


def _declaration(fact: BookVariable | BookCondition) -> object:
    """None where it does not say what the fact means."""
    if isinstance(fact, BookVariable):
        return fact if fact.question and not fact.optional else None
    return None if fact.when else (plain(fact.text), fact.assume, [each.quote for each in fact.see])


def changed_wordings(old: Book, new: Book) -> Iterator[str]:
    """Of books as they were written, with no question filled in."""
    for name in (each for each in old.conditions if each in new.conditions):
        before, after = old.conditions[name], new.conditions[name]
        yield from _reworded(f"the text of {name}", before.text, after.text)
        yield from _reworded(f"the question for {name}", before.question, after.question)
        if [each.quote for each in before.see] != [each.quote for each in after.see]:
            yield f"the definitions of {name} changed"
    for name, first, second in _in_both(old.variables, new.variables):
        yield from _reworded(f"the question for {name}", first.question, second.question)
    for name in sorted(old.names & new.names):
        if (name in old.variables) != (name in new.variables):
            yield f"{name} is a variable in one book and a condition in the other"


def _reworded(what: str, before: str | None, after: str | None) -> Iterator[str]:
    if before and after and plain(before) != plain(after):
        yield f'{what} was "{before}" and is now "{after}"'


def changed_readings(old: Program, new: Program) -> Iterator[str]:
    """Where one thing that a person types could come to two different figures."""
    shared = list(_in_both(old.book.variables, new.book.variables))
    for name, first, second in shared:
        if first.unit != second.unit:
            before, after = (each.unit or "not given" for each in (first, second))
            yield f"the unit of {name} was {before} and is now {after}"
        elif first.since != second.since or (first.since and first.whole != second.whole):
            yield f"a date that is given for {name} is counted in another way"
    for name in (each for each in old.tested if each in new.tested):
        if unit_of_limit(old, name) != unit_of_limit(new, name):
            yield f"a bare number for {name} is taken in another unit"
    has_measures = any(getattr(one_of(each.unit), "kind", "") == "measure" for _, each, _ in shared)
    if has_measures and set(old.book.equivalents) != set(new.book.equivalents):
        yield "the equivalents changed, by which a fact in another unit is converted"


def _in_both(
    old: Mapping[str, BookVariable], new: Mapping[str, BookVariable], within: str = ""
) -> Iterator[tuple[str, BookVariable, BookVariable]]:
    for name in (each for each in old if each in new):
        yield within + name, old[name], new[name]
        yield from _in_both(old[name].fields, new[name].fields, f"{within}{name}.")
