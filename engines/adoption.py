"""One decision of a reviewed rule or rulebook, with its quotes found in the documents."""

from collections.abc import Iterator, Sequence

from onlyif.core.answers import Answer, Condition, Variable
from onlyif.core.book import Book, BookAnswer, BookCondition, Decision
from onlyif.core.errors import InputError
from onlyif.core.review import Cited, ReviewedRule
from onlyif.core.review_quotes import Sources
from onlyif.core.units import Quote, Unit
from onlyif.engines.augmentation import augment
from onlyif.engines.protocol import Rulebook
from onlyif.english.asking import variables_with_questions
from onlyif.english.phrasing import as_question

ONLY_DECISION = "rule"


def as_book(rule: ReviewedRule | Book) -> Book:
    if isinstance(rule, Book):
        return rule
    answers = [BookAnswer(**dict(each)) for each in rule.answers]
    return Book(
        format=2,
        sources=rule.sources,
        conditions={name: BookCondition(**dict(each)) for name, each in rule.conditions.items()},
        decisions={ONLY_DECISION: Decision(question=rule.question, answers=answers)},
    )


def fact_names(rule: ReviewedRule | Book) -> set[str]:
    """Of its conditions and variables."""
    book = as_book(rule)
    derived = () if isinstance(rule, Book) else unplaced(book, book.decisions[ONLY_DECISION]).variables
    return {*book.names, *(each.name for each in derived)}


def citations(book: Book, decision: Decision) -> Iterator[tuple[str, Cited]]:
    yield from ((f"answer {n}", each) for n, each in enumerate(decision.answers, 1))
    for name in decision.condition_names:
        yield name, book.conditions[name]
        yield from ((f"{name}, definition {n}", each) for n, each in enumerate(book.conditions[name].see, 1))


def unplaced(book: Book, decision: Decision) -> Rulebook:
    """The decision's logic alone, for when there is no document."""
    quotes = {
        name: Quote(source="", text=each.quote, start=0, end=0) for name, each in citations(book, decision)
    }
    return _rulebook(book, decision, quotes)


def adopt(book: Book, decision: Decision, units: Sequence[Unit]) -> tuple[Rulebook, list[str]]:
    """And warnings."""
    sources, cited = Sources(book.sources, units), dict(citations(book, decision))
    quotes = {name: passage.quote() for name, each in cited.items() if (passage := sources.find(each))}
    changed = (
        f"{', '.join(sources.changed)} has changed since the rule was saved, or is now read differently."
    )
    if lost := "; ".join(f'{name} "{each.quote}"' for name, each in cited.items() if name not in quotes):
        cause = (
            f"{changed} These quotes no longer match"
            if sources.changed
            else "These quotes of the rule are not in the documents"
        )
        raise InputError(f"{cause}: {lost}. Correct them and their conditions, or save the rule again.")
    rulebook = _rulebook(book, decision, quotes)
    augment(rulebook, units)
    advice = "Its quotes still match, but a condition may have been added. Review it again."
    return rulebook, [f"{changed} {advice}"] * bool(sources.changed) + (
        [decision.note] if decision.note else []
    )


def _rulebook(book: Book, decision: Decision, quotes: dict[str, Quote]) -> Rulebook:
    used = set(decision.condition_names)
    conditions = [
        Condition(
            id=name,
            question=each.question or as_question(each.text),
            quote=quotes[name],
            definitions=[quotes[f"{name}, definition {n + 1}"] for n in range(len(each.see))],
            **each.model_dump(include={"text", "variable", "test"}),
        )
        for name, each in book.conditions.items()
        if name in used
    ]
    answers = [
        Answer(
            quote=quotes[f"answer {n}"],
            **each.model_dump(include={"text", "rule", "hedge", "formula", "unit"}),
        )
        for n, each in enumerate(decision.answers, 1)
    ]
    named = book.variable_names(decision)
    given = [Variable(name=name, **book.variables[name].model_dump(exclude_none=True)) for name in named]
    # In a book, the reviewer says which conditions have a variable.
    is_rule_file = list(book.decisions) == [ONLY_DECISION]
    variables = variables_with_questions(
        [each for each in conditions if each.variable or is_rule_file], given
    )
    return Rulebook(answers=answers, conditions=conditions, variables=variables)
