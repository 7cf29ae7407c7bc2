"""What changed between two versions of a policy, and for whom."""

from collections.abc import Iterator, Sequence
from datetime import date
from fractions import Fraction
from typing import Literal, NamedTuple

from onlyif.core.book import Book, BookCondition, Decision
from onlyif.core.facts import Fact
from onlyif.core.figures import find_quantities
from onlyif.core.formulas import read_formula, renamed
from onlyif.core.names import as_name, unused
from onlyif.core.outcome import OPPOSITE
from onlyif.core.quoting import passage_of, plain
from onlyif.core.result import Result
from onlyif.core.rules import Rule, join, map_leaves, negate, parse, write
from onlyif.core.units import Unit
from onlyif.documents import units_in
from onlyif.engines.adoption import citations
from onlyif.engines.choice import Model
from onlyif.graphs.decider import Decider
from onlyif.rulebooks.compiling import Loaded, Written, as_book, topics_in, write_rules
from onlyif.rulebooks.examples import decided, outcome_in_words
from onlyif.rulebooks.naming import shared_names
from onlyif.rulebooks.people import Person, Space, constant, differ

Effect = Literal["gains", "loses", "goes up", "goes down", "changes"]
TRIED_AMOUNTS = ("120", "3", "1500", "50000", "5000000")


class Flip(NamedTuple):
    person: Person
    before: str
    after: str


class Change(NamedTuple):
    question: str
    old: str | None
    new: str | None
    """The decision's name in each book, where it has it."""
    old_words: list[str]
    new_words: list[str]
    flip: Flip | None = None


def books_of(old: Loaded, new: Loaded, model: Model, warnings: list[str]) -> tuple[Book, Book]:
    """Both versions are asked the same questions, and share their names."""
    units = [units_in(each)[0] for each in (old, new)]
    topics = topics_in(units, model)
    before, after = (write_rules(each, topics, model, warnings) for each in (old, new))
    names = shared_names([each.rule for each in (*before, *after)], model)
    books = as_book(before, names[: len(before)], units[0]), as_book(after, names[len(before) :], units[1])
    # A model may word one rule in two ways. Where neither reading stands on changed words, none changed.
    touched = _on_changed_words(before, *units) | _on_changed_words(after, *reversed(units))
    for book in books:
        book.decisions = {name: each for name, each in book.decisions.items() if name in touched}
    return books


def _on_changed_words(written: Sequence[Written], own: Sequence[Unit], other: Sequence[Unit]) -> set[str]:
    kept, by_id, names = {(unit.section, unit.text) for unit in other}, {unit.id: unit for unit in own}, set()
    for topic, rule, _ in written:
        quotes = [quote for each in rule.conditions for quote in (each.quote, *each.definitions)]
        homes = [
            found.unit
            for each in (*quotes, *(each.quote for each in rule.answers))
            if each and (found := passage_of(each, own))
        ]
        homes += [by_id[unit.parent] for unit in homes if unit.parent is not None]
        names |= {topic.name for unit in homes if (unit.section, unit.text) not in kept}
    return names


def changes(old: Book, new: Book) -> Iterator[Change]:
    matched = {
        name: name if name in new.decisions else new.decision_for(each.question)
        for name, each in old.decisions.items()
    }
    for name, other in matched.items():
        before = _words(old, old.decisions[name])
        after = _words(new, new.decisions[other]) if other else []
        flip = _flip(old, name, new, other) if other else None
        if flip or before != after:
            gone, added = (
                [each for each in own if each not in rest] for own, rest in ((before, after), (after, before))
            )
            yield Change(old.decisions[name].question, name, other, gone, added, flip)
    for name, decision in new.decisions.items():
        yield from [Change(decision.question, None, name, [], _words(new, decision))] * (
            name not in matched.values()
        )


def _words(book: Book, decision: Decision) -> list[str]:
    return list(dict.fromkeys(each.quote for _, each in citations(book, decision)))


def _flip(old: Book, name: str, new: Book, other: str) -> Flip | None:
    joint = _joined(old, old.decisions[name], new, new.decisions[other])
    before, after = Decider.of_book(joint, "old"), Decider.of_book(joint, "new")
    conditions = {each.id: each for decider in (before, after) for each in decider.state.conditions}
    variables = {each.name: each for decider in (before, after) for each in decider.state.variables}
    space = Space([*variables.values()], [*conditions.values()])
    first, second = (_outcomes(joint.decisions[each]) for each in ("old", "new"))
    inputs = [name for _, formula in first | second if formula for name in read_formula(formula).names]
    for text, formula in first | second:
        rules = (each.get((text, formula), constant(False)) for each in (first, second))
        if (person := space.person(differ(*rules))) is None:
            continue
        for amount in TRIED_AMOUNTS:
            whole: Person = {
                **dict.fromkeys(inputs, amount),
                **person,
            }
            outcomes = [outcome_in_words(decided(each, whole)) for each in (before, after)]
            if plain(outcomes[0]) != plain(outcomes[1]):
                return Flip(whole, *outcomes)
    return None


def _outcomes(decision: Decision) -> dict[tuple[str, str | None], Rule[str]]:
    outcomes: dict[tuple[str, str | None], Rule[str]] = {}
    for answer in decision.answers:
        key, rule = (
            (plain(answer.text), answer.formula),
            parse(answer.rule) if answer.rule else constant(True),
        )
        key, rule = (("yes", None), negate(rule)) if answer.text == "no" else (key, rule)
        outcomes[key] = join("or", [outcomes.get(key, constant(False)), rule])
    return outcomes


def _joined(old: Book, before: Decision, new: Book, after: Decision) -> Book:
    """One book with both decisions, in which what means the same has the older name."""
    variables, conditions, names = dict(old.variables), dict(old.conditions), dict[str, str]()
    for name in new.variable_names(after):
        own = new.variables[name]
        same = (
            other
            for other, each in old.variables.items()
            if (each.type, each.unit) == (own.type, own.unit)
            and (other == name or (own.question and each.question == own.question))
        )
        names[name] = next(same, unused(name, [*variables, *conditions]))
        options = [*variables.get(names[name], own).options, *own.options]
        variables[names[name]] = own.model_copy(update={"options": list(dict.fromkeys(options))})
    for name in after.condition_names:
        condition = new.conditions[name].model_copy(
            update={"variable": names.get(new.conditions[name].variable or "")}
        )
        alike = (
            other
            for other in before.condition_names
            if _is_same(old.conditions[other], condition, other == name)
        )
        names[name] = next(alike, unused(name, [*variables, *conditions]))
        conditions.setdefault(names[name], condition)
    answers = [
        each.model_copy(
            update={
                "rule": each.rule and write(map_leaves(parse(each.rule), names.__getitem__)),
                "formula": each.formula and renamed(each.formula, names),
            }
        )
        for each in after.answers
    ]
    decisions = {"old": before, "new": after.model_copy(update={"answers": answers})}
    return Book.model_construct(format=2, variables=variables, conditions=conditions, decisions=decisions)


def _is_same(old: BookCondition, new: BookCondition, is_named_alike: bool) -> bool:
    if old.variable or new.variable:
        return (old.variable, plain(old.test or "")) == (new.variable, plain(new.test or ""))
    meanings = [[each.quote for each in condition.see] for condition in (old, new)]
    return meanings[0] == meanings[1] and (
        plain(old.text) == plain(new.text) or (is_named_alike and old.quote == new.quote)
    )


class Impact:
    """What one changed decision does to each person in a list."""

    def __init__(self, old: Book, new: Book, change: Change) -> None:
        assert change.old
        assert change.new
        self._deciders = [
            (book, Decider.of_book(book, name)) for book, name in ((old, change.old), (new, change.new))
        ]
        self._is_burden = new.decisions[change.new].is_burden

    def on(self, facts: dict[str, Fact], today: date | None) -> tuple[Effect | None, str, str]:
        """And the outcome before and after."""
        before, after = (
            decided(
                decider, {key: value for key, value in facts.items() if as_name(key) in book.names}, today
            )
            for book, decider in self._deciders
        )
        said = outcome_in_words(before), outcome_in_words(after)
        old, new = _worth(before), _worth(after)
        if plain(said[0]) == plain(said[1]):
            return None, *said
        if old is None or new is None or old[0] == new[0] or len({old[1], new[1]} - {None}) > 1:
            return "changes", *said
        if self._is_burden is None and "yes" not in said:
            return "goes up" if new[0] > old[0] else "goes down", *said
        return "gains" if (new[0] > old[0]) != bool(self._is_burden) else "loses", *said


def _worth(result: Result) -> tuple[Fraction | float, object] | None:
    """A size, and what it is a size of."""
    if result.status != "answered" or len(result.answers) != 1:
        return None
    text = result.answers[0].amount or result.answers[0].text
    if text in (*OPPOSITE, "none"):
        return int(text == "yes"), None
    figures = find_quantities(text)
    return (figures[0].high, (figures[0].kind, figures[0].per)) if len(figures) == 1 else None
