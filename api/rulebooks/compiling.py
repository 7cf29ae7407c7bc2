"""Writes every decision of a document into one book."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import Any, NamedTuple

from tqdm import tqdm

from onlyif.asking import ask_loaded, make_request
from onlyif.core.book import Book, BookAnswer, BookCondition, BookVariable, Decision
from onlyif.core.errors import InputError
from onlyif.core.formulas import renamed
from onlyif.core.names import unused
from onlyif.core.quoting import plain
from onlyif.core.review import Cited
from onlyif.core.review_quotes import Placer
from onlyif.core.rules import map_leaves, parse, write
from onlyif.core.units import Unit, word_count
from onlyif.core.what_if import offered_answers
from onlyif.documents import units_in
from onlyif.engines.choice import Model, engine_for
from onlyif.engines.protocol import Rulebook, Topic
from onlyif.rulebooks.checking import check_book
from onlyif.rulebooks.examples import examples_for
from onlyif.rulebooks.naming import Names, as_valid, shared_names
from onlyif.state.options import GraphOptions

AT_ONCE = 4
DOUBTED = "The model was not sure of this rule. Check it against the document, then delete this note."

Loaded = list[dict[str, Any]]


class Written(NamedTuple):
    topic: Topic
    rule: Rulebook
    is_doubted: bool


def compile_book(loaded: Loaded, model: Model = None) -> tuple[Book, list[str]]:
    """The book, and warnings."""
    units, warnings = units_in(loaded)
    written = write_rules(loaded, topics_in([units], model), model, warnings)
    book = as_book(written, shared_names([each.rule for each in written], model), units)
    book.examples = [each for name in book.decisions for each in examples_for(book, name)]
    if count := len(check_book(book, units).unused):
        warnings.append(
            f"{count} sentences may state a rule that no decision uses. `onlyif check` lists them."
        )
    return book, warnings + [f"{name}: {each.note}" for name, each in book.decisions.items() if each.note]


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


def write_rules(loaded: Loaded, topics: Sequence[Topic], model: Model, warnings: list[str]) -> list[Written]:
    """Each is written just as `ask` would write it."""

    def write_one(topic: Topic) -> Written | str:
        try:
            result = ask_loaded(
                GraphOptions("auto", model, for_review=True), loaded, make_request(question=topic.question)
            )
        except InputError as error:
            return str(error)
        answers = [
            each for each in offered_answers(result.answers, result.ruled_out) if each.quote or each.rule
        ]
        if not answers:
            return "No rule could be read. Write it by hand if it matters."
        rule = Rulebook(answers=answers, conditions=result.conditions, variables=result.variables)
        return Written(topic, rule, result.unsure)

    written: dict[object, Written] = {}
    with ThreadPoolExecutor(AT_ONCE) as pool:
        outcomes = tqdm(pool.map(write_one, topics), total=len(topics), unit="decision", disable=None)
        for topic, outcome in zip(topics, outcomes, strict=True):
            if isinstance(outcome, str):
                warnings.append(f'"{topic.question}" is left out. {outcome}')
            else:
                written.setdefault(_substance(outcome.rule), outcome)
    return list(written.values())


def _substance(rule: Rulebook) -> object:
    """The same for two questions that are one decision."""
    quotes = [each.quote for each in rule.conditions] or [each.quote for each in rule.answers if each.quote]
    return (
        *((each.text, each.rule) for each in rule.answers),
        *((each.source, each.start) for each in quotes),
    )


def as_book(written: Sequence[Written], names: Sequence[Names], units: Sequence[Unit]) -> Book:
    if not written:
        raise InputError(
            "No decision could be read from the documents. Try a capable chat model, with --model."
        )
    placed, decisions = Placer(units), {}
    conditions, variables = dict[str, BookCondition](), dict[str, BookVariable]()
    for (topic, rule, is_doubted), named in zip(written, names, strict=True):
        for variable in rule.variables:
            entry = BookVariable(**variable.model_dump(include={"type", "unit", "question"}))
            entry = variables.setdefault(named.variables[variable.name], entry)
            entry.options = list(dict.fromkeys([*entry.options, *variable.options]))
        for each in rule.conditions:
            own = BookCondition(
                **each.model_dump(include={"text", "question", "test"}),
                **placed(each.quote),
                variable=named.variables.get(each.variable or ""),
                see=[Cited(**placed(quote)) for quote in each.definitions],
            )
            first = conditions.setdefault(named.conditions[each.id], own)
            if (first.quote, first.section) != (own.quote, own.section):
                first.see = [*first.see, Cited(**placed(each.quote))]
        answers = [
            BookAnswer(
                **each.model_dump(include={"text", "hedge", "unit"}),
                **placed(each.quote or rule.conditions[0].quote),
                rule=each.rule and write(map_leaves(parse(each.rule), named.conditions.__getitem__)),
                formula=each.formula and renamed(each.formula, named.variables),
            )
            for each in rule.answers
        ]
        decisions[topic.name] = Decision(
            question=topic.question,
            is_burden=topic.is_burden,
            note=DOUBTED if is_doubted else None,
            answers=answers,
        )
    return Book(
        format=2, sources=placed.sources, variables=variables, conditions=conditions, decisions=decisions
    )
