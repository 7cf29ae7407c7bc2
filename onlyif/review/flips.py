"""Looks for a person whose outcome differs between two versions of a decision. None is no proof."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from onlyif.documents.quoting import plain
from onlyif.english.names import unused
from onlyif.errors import InputError
from onlyif.review.examples import completed, decided, outcome_in_words
from onlyif.rules.book import Book, BookCondition
from onlyif.rules.evaluator import Evaluation, Program
from onlyif.rules.logic import map_leaves, write
from onlyif.rules.people import Sample, differ, for_anyone, on_boundaries, people_where, rules_of
from onlyif.rules.syntax import parse
from onlyif.rules.unknowns import attempt

TRIED_AMOUNTS = (120, 3, 1500, 50_000, 5_000_000)
MOST_PEOPLE = 200
_WORDS = {
    "quote",
    "source",
    "section",
    "occurrence",
    "found",
    "ruling",
    "approved",
    "question",
    "context",
    "limit",
    "see",
    "note",
    "sources",
    "is_burden",
}


class Flip(NamedTuple):
    person: Sample
    before: str
    after: str


def logic_of(book: Book) -> Any:
    """All that can bear on an outcome."""

    def without_words(data: Any, is_named: bool) -> Any:
        if isinstance(data, list):
            return [without_words(each, False) for each in data]
        if not isinstance(data, dict):
            return data
        named = ("variables", "conditions", "values", "options", "fields")
        return {
            key: without_words(each, not is_named and key in named)
            for key, each in data.items()
            if is_named or key not in _WORDS
        }

    data = book.model_dump()
    data["decisions"] = list(data["decisions"].values())
    for condition in (each for each in data["conditions"].values() if each["when"]):
        del condition["text"]
    return without_words(data, False)


def flip_between(old: Book, new: Book) -> Flip | None:
    new = _in_the_names_of(old, new)
    for name in old.variables.keys() & new.variables.keys():
        options = list(dict.fromkeys([*old.variables[name].options, *new.variables[name].options]))
        old.variables[name].options = new.variables[name].options = options
    programs = [Program(old), Program(new)]
    with suppress(InputError):  # too tangled
        for person in islice(_leads(old, new), MOST_PEOPLE):
            for whole in {
                repr(p): p for n in TRIED_AMOUNTS if (p := completed(person, programs, n)) is not None
            }.values():
                with suppress(InputError):
                    before, after = (outcome_in_words(decided(each, whole)) for each in programs)
                    if plain(before) != plain(after):
                        return Flip(whole, before, after)
    return None


def _leads(old: Book, new: Book) -> Iterator[Sample]:
    first = for_anyone(old)
    second, variables = for_anyone(new, first.unknowns), old.variables | new.variables
    unknowns, before, after = first.unknowns, _by_answer(first), _by_answer(second)
    for text in before | after:
        (one, value), (other, changed) = (each.get(text, (False, None)) for each in (before, after))
        yield from people_where(differ(first, one, other), variables)
        if value is not None and changed is not None:
            unequal = unknowns.negated(attempt(first.operators.equal, value, changed))
            yield from people_where(unknowns.joined(False, [one, other, unequal]), variables)
    for run, outcomes in ((first, before), (second, after)):
        for rule, _ in outcomes.values():
            yield from (*people_where(rule, variables), *on_boundaries(run, rule))


def _by_answer(run: Evaluation) -> dict[str, tuple[Any, Any]]:
    """When each outcome holds, and what its formula comes to."""
    outcomes: dict[str, tuple[Any, Any]] = {}
    for answer, rule in zip(run.book.decision.answers, rules_of(run), strict=True):
        text, rule = (
            ("yes", run.unknowns.negated(rule)) if answer.text == "no" else (plain(answer.text), rule)
        )
        value = attempt(run.evaluate, answer.formula) if answer.formula else None
        key = f"amount {sum(each is not None for _, each in outcomes.values())}" if answer.formula else text
        outcomes[key] = run.unknowns.joined(True, [outcomes.get(key, (False,))[0], rule]), value
    return outcomes


def _in_the_names_of(old: Book, new: Book) -> Book:
    """What means the same gets the older name, and what does not gets one of its own."""
    names: dict[str, str] = {}
    taken = [*old.names, *new.names, *new.values]
    for name, own in new.variables.items():
        alike = (
            other
            for other, each in old.variables.items()
            if (each.type, each.unit) == (own.type, own.unit)
            and (other == name or (other not in new.names and each.question == own.question))
        )
        names[name] = next(alike, unused(name, taken) if name in old.names else name)
    for name, condition in new.conditions.items():
        alike = (other for other, each in old.conditions.items() if _is_same(each, condition, other == name))
        names[name] = (
            name if condition.when else next(alike, unused(name, taken) if name in old.names else name)
        )

    def renamed(data: Any, key: str = "") -> Any:
        if isinstance(data, dict):
            return {own: renamed(each, own) for own, each in data.items()}
        if isinstance(data, list):
            return [renamed(each, key) for each in data]
        is_expression = key in ("rule", "formula", "when", "then", "by", "across", "as_of") and isinstance(
            data, str
        )
        return write(map_leaves(parse(data), lambda name: names.get(name, name))) if is_expression else data

    if all(name == other for name, other in names.items()) or len(set(names.values())) < len(names):
        return new
    data = renamed(new.model_dump())
    for section in ("variables", "conditions"):
        data[section] = {names[name]: each for name, each in data[section].items()}
    return Book.model_validate(data)


def _is_same(old: BookCondition, new: BookCondition, is_named_alike: bool) -> bool:
    meanings = [[each.quote for each in condition.see] for condition in (old, new)]
    is_worded_alike = plain(old.text) == plain(new.text) or (is_named_alike and old.quote == new.quote)
    return old.when is None and meanings[0] == meanings[1] and is_worded_alike
