"""Compiling for the local engine, which writes one question's rule at a time."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from tqdm import tqdm

from onlyif.asking import ask_loaded, make_request
from onlyif.documents.quoting import plain
from onlyif.documents.units import Unit
from onlyif.drafting.naming import as_valid, renamed, shared_names
from onlyif.engines.choice import Model, engine_for
from onlyif.engines.protocol import Topic
from onlyif.english.names import unused
from onlyif.english.units_of_measure import quantity_in, unit_of
from onlyif.errors import InputError
from onlyif.loading import units_in
from onlyif.nodes.graph_options import GraphOptions
from onlyif.review.one_question import book_behind
from onlyif.rules.book import Book, BookCondition, BookVariable, Cited, Decision
from onlyif.rules.book_writing import Data, as_data
from onlyif.rules.citing import for_saving, quoting
from onlyif.rules.dependencies import tested_variable

AT_ONCE = 4
DOUBTED = "The model was not sure of this rule. Check it against the document, then delete this note."

Loaded = list[dict[str, Any]]


class Compiled(NamedTuple):
    topic: Topic
    book: Book
    is_doubted: bool


def compiled(documents: Loaded, model: Model, warnings: list[str]) -> Data:
    book = book_of(topics_in(units_in(documents)[0], model), documents, model, warnings)
    return dict(as_data(book.as_json())) if book else {}


def book_of(topics: Sequence[Topic], documents: Loaded, model: Model, warnings: list[str]) -> Book | None:
    written = _write_rules(documents, topics, model, warnings)
    return _as_one_book(written, units_in(documents)[0]) if written else None


def topics_in(units: Sequence[Unit], model: Model) -> list[Topic]:
    topics: dict[str, Topic] = {}
    for topic in engine_for(model).list_topics(units):
        name = unused(as_valid(topic.name), [each.name for each in topics.values()])
        topics.setdefault(plain(topic.question), topic._replace(name=name))
    return list(topics.values())


def _write_rules(
    loaded: Loaded, topics: Sequence[Topic], model: Model, warnings: list[str]
) -> list[Compiled]:
    """Each is written just as `ask` would write it."""

    def write_one(topic: Topic) -> Compiled | str:
        try:
            result = ask_loaded(
                GraphOptions("auto", model, for_review=True), loaded, make_request(question=topic.question)
            )
        except InputError as error:
            return str(error)
        book = book_behind(result)
        return (
            Compiled(topic, book, result.unsure)
            if book
            else "No rule could be read. Write it by hand if it matters."
        )

    written: dict[object, Compiled] = {}
    with ThreadPoolExecutor(AT_ONCE) as pool:
        outcomes = tqdm(pool.map(write_one, topics), total=len(topics), unit="decision", disable=None)
        for topic, outcome in zip(topics, outcomes, strict=True):
            if isinstance(outcome, str):
                warnings.append(f'"{topic.question}" is left out. {outcome}')
            else:
                written.setdefault(_substance(outcome.book), outcome)
    return list(written.values())


def _substance(book: Book) -> object:
    """The same for two questions that are one decision."""
    answers = book.decision.answers
    quotes = [each.found for each in book.conditions.values()] or [each.found for each in answers]
    return *((each.text, each.rule) for each in answers), *(
        (each.source, each.start) for each in quotes if each
    )


def _as_one_book(written: Sequence[Compiled], units: Sequence[Unit]) -> Book:
    names = shared_names([each.book for each in written])
    decisions, conditions, variables = {}, dict[str, BookCondition](), dict[str, BookVariable]()
    for (topic, book, is_doubted), named in zip(written, names, strict=True):
        for name, variable in book.variables.items():
            shared = variables.setdefault(named[name], variable.model_copy())
            shared.options = list(dict.fromkeys([*shared.options, *variable.options]))
        for name, each in book.conditions.items():
            changes = {"when": renamed(each.when, named), "limit": _limit_in_another_unit(book, name)}
            first = conditions.setdefault(named[name], each.model_copy(update=changes))
            if first.found != each.found:
                first.see = [*first.see, Cited(**quoting(each.found))]
        answers = [
            each.model_copy(
                update={"rule": renamed(each.rule, named), "formula": renamed(each.formula, named)}
            )
            for each in book.decision.answers
        ]
        note = DOUBTED if is_doubted else None
        decisions[topic.name] = Decision(
            question=topic.question, is_burden=topic.is_burden, note=note, answers=answers
        )
    book = Book(variables=variables, conditions=conditions, decisions=decisions)
    return for_saving(book, units)


def _limit_in_another_unit(book: Book, name: str) -> str | None:
    """Any other would only repeat `when`."""
    limit, variable = book.conditions[name].limit, book.variables.get(tested_variable(book, name) or "")
    quantity = quantity_in(limit, variable.unit) if limit and variable and variable.type == "number" else None
    return limit if quantity and variable and unit_of(quantity) != variable.unit else None
