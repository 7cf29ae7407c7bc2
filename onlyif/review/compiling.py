"""Writes every decision of a document into one book."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import Any, NamedTuple

from tqdm import tqdm

from onlyif.asking import ask_loaded, make_request
from onlyif.documents.quoting import plain
from onlyif.documents.units import Unit, word_count
from onlyif.engines.choice import Model, engine_for
from onlyif.engines.protocol import Topic
from onlyif.english.names import unused
from onlyif.english.units_of_measure import quantity_in, unit_of
from onlyif.errors import InputError
from onlyif.nodes.graph_options import GraphOptions
from onlyif.review.naming import Names, as_valid, renamed
from onlyif.review.one_question import book_behind
from onlyif.rules.book import Book, BookCondition, BookVariable, Cited, Decision
from onlyif.rules.citing import for_saving, quoting
from onlyif.rules.dependencies import tested_variable
from onlyif.rules.revisions import review_of

AT_ONCE = 4
DOUBTED = "The model was not sure of this rule. Check it against the document, then delete this note."

Loaded = list[dict[str, Any]]


class Compiled(NamedTuple):
    topic: Topic
    book: Book
    is_doubted: bool


def topics_in(versions: Sequence[Sequence[Unit]], model: Model) -> list[Topic]:
    """Of a later version, only the sections that differ are read."""
    engine, topics, seen = engine_for(model), dict[str, Topic](), set[tuple[str, ...]]()
    for units in versions:
        sections = [list(each) for _, each in groupby(units, key=lambda unit: (unit.document, unit.headings))]
        new = [each for each in sections if tuple(unit.text for unit in each) not in seen]
        earlier, seen = (
            [each.question for each in topics.values()],
            seen | {tuple(unit.text for unit in each) for each in sections},
        )
        for part in _parts(new, engine.context_words):
            for topic in engine.writer.list_topics(part):
                is_known = plain(topic.question) in (plain(each.question) for each in topics.values())
                if not (
                    is_known or (earlier and engine.judge.same_question(topic.question, earlier) is not None)
                ):
                    name = unused(as_valid(topic.name), topics)
                    topics[name] = topic._replace(name=name)
    return list(topics.values())


def _parts(sections: Sequence[list[Unit]], words: int) -> Iterator[list[Unit]]:
    part: list[Unit] = []
    for piece in (
        piece
        for each in sections
        for piece in ([each] if word_count(each) <= words else ([unit] for unit in each))
    ):
        if part and word_count(part + piece) > words:
            yield part
            part = []
        part = part + piece
    yield from [part] * bool(part)


def write_rules(loaded: Loaded, topics: Sequence[Topic], model: Model, warnings: list[str]) -> list[Compiled]:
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


def as_one_book(written: Sequence[Compiled], names: Sequence[Names], units: Sequence[Unit]) -> Book:
    if not written:
        raise InputError(
            "No decision could be read from the documents. Try a capable chat model, with --model."
        )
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
    book = Book(variables=variables, conditions=conditions, decisions=decisions, **review_of(units))
    return for_saving(book, units)


def _limit_in_another_unit(book: Book, name: str) -> str | None:
    """Any other would only repeat `when`."""
    limit, variable = book.conditions[name].limit, book.variables.get(tested_variable(book, name) or "")
    quantity = quantity_in(limit, variable.unit) if limit and variable and variable.type == "number" else None
    return limit if quantity and variable and unit_of(quantity) != variable.unit else None
