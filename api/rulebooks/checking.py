"""What is wrong with a book, or may be. No model is used."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby
from operator import itemgetter
from typing import NamedTuple

from onlyif.core.answers import Answer
from onlyif.core.book import Book, BookAnswer, BookCondition
from onlyif.core.errors import InputError
from onlyif.core.facts import as_words
from onlyif.core.figures import find_quantities
from onlyif.core.figures.numbers import number_text, numbers_in
from onlyif.core.formulas import invented_figures, read_formula
from onlyif.core.outcome import OPPOSITE
from onlyif.core.quoting import Passage, plain, sentences_of
from onlyif.core.review import Cited
from onlyif.core.review_quotes import Sources
from onlyif.core.rules import Rule, join, leaves, negate, parse
from onlyif.core.solver import witness
from onlyif.core.units import Unit
from onlyif.core.variables import premises
from onlyif.engines.adoption import citations
from onlyif.engines.examples import is_in_example
from onlyif.english.provisions import may_state_a_rule
from onlyif.graphs.decider import Decider
from onlyif.rulebooks.examples import decided, outcome_in_words
from onlyif.rulebooks.people import Person, Space, constant, given
from onlyif.state.state import State


class Report(NamedTuple):
    errors: list[str]
    warnings: list[str]
    unused: list[Passage]
    """Sentences that seem to state a rule, and that no decision quotes."""


def check_book(book: Book, units: Sequence[Unit]) -> Report:
    sources, report, quoted = Sources(book.sources, units), Report([], [], []), []
    report.warnings.extend(f"{each} has changed since the book was saved." for each in sources.changed)
    deciders = {name: Decider.of_book(book, name) for name in book.decisions}
    for name, decision in book.decisions.items():
        for label, cited in citations(book, decision):
            quoted += [passage] if (passage := sources.find(cited)) else []
            report.errors.extend([f'{name}: the quote of {label} is gone: "{cited.quote}"'] * (not passage))
            if passage and (figure := _figure_astray(cited, passage, units)):
                report.warnings.append(
                    f"{name}: {label} has {figure}, which is not in the document where it is quoted."
                )
        state = deciders[name].state
        findings = (*filter(None, [decision.note]), *_impossible(state), *_overlaps(state), *_gaps(state))
        report.warnings.extend(f"{name}: {each}" for each in findings)
    used = {each for decision in book.decisions.values() for each in decision.condition_names}
    report.warnings.extend(
        f"No decision uses the condition {each}." for each in book.conditions if each not in used
    )
    for number, example in enumerate(book.examples, 1):
        try:
            got = outcome_in_words(decided(deciders[example.decision], example.facts, example.today))
        except InputError as error:
            got = f"an error: {error}".rstrip(".")
        if plain(example.expect) not in (plain(got), re.sub(r"[£$€,]", "", got)):
            where = f"line {example.line}" if example.line else f"example {number}"
            person = described(dict(example.facts))
            report.errors.append(
                f"{example.decision}: the example at {where} fails. "
                f"For {person}, it expects {example.expect} and gets {got}."
            )
    formulas = (each.formula for decision in book.decisions.values() for each in decision.answers)
    in_formulas = {number for each in formulas if each for number in read_formula(each).numbers}
    for sentence in _unused(units, quoted):
        sums = {each.high for each in find_quantities(sentence.text) if each.kind == "money"}
        report.unused.extend(
            [sentence] * (not sums or not sums <= in_formulas)
        )  # a cap is quoted by its figure
    return report


def described(person: Person) -> str:
    words = (
        f"{key}={as_words(value).lower() if isinstance(value, bool) else value}"
        for key, value in person.items()
    )
    return ", ".join(words) or "anyone"


def _figure_astray(cited: Cited, passage: Passage, units: Sequence[Unit]) -> str | None:
    """One that an edit has brought in. A formula may draw on the whole document."""
    if isinstance(cited, BookAnswer) and cited.formula:
        figures = invented_figures(cited.formula, " ".join(unit.text for unit in units))
        if figures:
            return f"{number_text(figures[0])} in its formula"
    words = (
        cited.text
        if isinstance(cited, BookAnswer)
        else cited.test
        if isinstance(cited, BookCondition)
        else ""
    )
    astray = numbers_in(words or "") - numbers_in(passage.whole_sentences().text)
    return number_text(min(astray)) if astray else None


def _rule(answer: Answer) -> Rule[str]:
    return parse(answer.rule) if answer.rule else constant(True)


def _impossible(state: State) -> Iterator[str]:
    always = [parse(each) for each in premises(state.variables, state.conditions)]
    for answer in (each for each in state.candidates if each.rule):
        if witness(_rule(answer), always) is None:
            yield f'"{answer.text}" can never happen: its conditions exclude each other.'
        elif answer.text in OPPOSITE and witness(negate(_rule(answer)), always) is None:
            yield f'"{OPPOSITE[answer.text]}" can never happen: the rule holds for everyone.'


def _overlaps(state: State) -> Iterator[str]:
    """Only of tiers, which test one variable. Other answers may well apply together."""
    space, tested = (
        Space(state.variables, state.conditions),
        {each.id: each.variable for each in state.conditions},
    )
    for first, second in combinations(state.candidates, 2):
        own = [{tested[name] for name in leaves(_rule(each))} - {None} for each in (first, second)]
        if own[0] & own[1] and (person := space.person(join("and", [_rule(first), _rule(second)]))):
            yield f'the tiers "{first.text}" and "{second.text}" overlap: both apply to {described(person)}.'


def _gaps(state: State) -> Iterator[str]:
    """Values that get no answer, though some on either side do."""
    space, any_answer = Space(state.variables, state.conditions), join("or", map(_rule, state.candidates))
    for variable in (each for each in state.variables if each.type != "choice" and len(state.candidates) > 1):
        samples = space.samples.get(variable.name, [])
        unanswered = [
            (space.person(given(any_answer, each.verdicts), variable.name) is None, each.value)
            for each in samples
        ]
        runs = [
            [value for _, value in run] * has_none for has_none, run in groupby(unanswered, itemgetter(0))
        ]
        for run in filter(None, runs[1:-1]):
            span = f"{run[0]}" if len(run) == 1 else f"{run[0]} to {run[-1]}"
            yield f"the tiers leave a gap: none applies to {variable.name}={span}."


def _unused(units: Sequence[Unit], quoted: Sequence[Passage]) -> Iterator[Passage]:
    parents = {unit.id: unit.parent for unit in units}
    lead_ins = {each.unit.parent for each in quoted}
    for unit in reversed(units):
        lead_ins |= {unit.parent} if unit.id in lead_ins else set()
    ruling = {
        unit.id
        for unit in units
        if unit.kind != "heading" and (unit.id in lead_ins or may_state_a_rule(unit.text))
    }
    has_entries = set(parents.values())
    for sentence in sentences_of(units):
        unit, is_last = sentence.unit, sentence.end == len(sentence.unit.text)
        is_used = any(
            each.unit.id == unit.id and each.start < sentence.end and each.end > sentence.start
            for each in quoted
        )
        is_header = unit.cells and not unit.header
        if not (is_used or is_header or (is_last and unit.id in has_entries) or is_in_example(sentence)):
            yield from [sentence] * (unit.parent in ruling or may_state_a_rule(sentence.text))
