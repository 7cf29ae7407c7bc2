"""What is wrong with a book, or may be. No model is used."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple

from onlyif.documents.quoting import Passage, sentences_of
from onlyif.documents.units import Unit
from onlyif.engines.adoption import unplaced
from onlyif.english.figures import find_quantities
from onlyif.english.figures.numbers import numbers_in
from onlyif.english.invented_figures import figures_of, numbers_of
from onlyif.english.limit_words import limit_as_test
from onlyif.english.provisions import may_state_a_rule
from onlyif.english.units_of_measure import are_alike
from onlyif.english.worked_examples import is_in_example
from onlyif.errors import InputError
from onlyif.review.examples import described, outcome_of
from onlyif.rules.amounts import number_text
from onlyif.rules.book import OPPOSITE, Book, BookAnswer, BookCondition, Cited, Line
from onlyif.rules.book_file import Lines
from onlyif.rules.branches import branches_of
from onlyif.rules.citing import Sources
from onlyif.rules.dependencies import every_expression, only, tested_variable
from onlyif.rules.evaluator import Evaluation, Program
from onlyif.rules.logic import write
from onlyif.rules.people import ends_of, for_anyone, people_where, rules_of, stretches
from onlyif.rules.syntax import Expression, parse
from onlyif.rules.unknowns import Fork, attempt, forks_and_leaves
from onlyif.rules.vetting import vet


class Report(NamedTuple):
    errors: list[str]
    warnings: list[str]
    unused: list[Passage]
    """Sentences that seem to state a rule, and that no decision quotes."""


def check_book(book: Book, units: Sequence[Unit], lines: Lines | None = None) -> Report:
    sources, report, programs = Sources(book.sources, units), Report([], [], []), dict[str, Program]()
    report.warnings.extend(f"{each} has changed since the book was saved." for each in sources.changed)
    found = {id(line): sources.find(line) for _, line in book.lines()}
    used: set[str] = set()
    for name, decision in book.decisions.items():
        own = only(book, name)
        used |= {*own.conditions, *own.values}
        gone = ((label, line) for label, line in own.lines() if line.quote and not found[id(line)])
        report.errors.extend(f'{name}: the quote of {label} is gone: "{line.quote}"' for label, line in gone)
        try:
            programs[name] = Program(unplaced(book, name))
        except InputError as error:
            report.errors.append(f"{name}: {error}")
            continue
        report.warnings.extend(
            f"{name}: {each}" for each in (decision.note, *_of_the_logic(programs[name])) if each
        )
    report.warnings.extend(_figures_astray(book, units, found))
    report.warnings.extend(_limits_at_odds(book))
    report.warnings.extend(_mixed_units(book, lines or Lines("The book")))
    drafts = ((label, each) for label, each in book.lines() if isinstance(each, Line) and not each.approved)
    report.warnings.extend(
        f"{label} has a draft ruling: {each.ruling}" for label, each in drafts if each.ruling
    )
    for kind, names in (("condition", book.conditions), ("value", book.values)):
        report.warnings.extend(f"No decision uses the {kind} {each}." for each in names if each not in used)
    report.errors.extend(_failing_examples(book, programs))
    in_formulas = {number for each in every_expression(book) for number in numbers_of(each)}
    for sentence in _unused(units, [each for each in found.values() if each]):
        sums = {each.high for each in find_quantities(sentence.text) if each.kind == "money"}
        if not sums or not sums <= in_formulas:  # a cap is quoted by its figure
            report.unused.append(sentence)
    return report


def _failing_examples(book: Book, programs: dict[str, Program]) -> Iterator[str]:
    for number, example in enumerate(book.examples, 1):
        passes, got = (
            outcome_of(example, programs[example.decision]) if example.decision in programs else (True, "")
        )
        if not passes:
            where = f"line {example.line}" if example.line else f"example {number}"
            yield (
                f"{example.decision}: the example at {where} fails. "
                f"For {described(example.facts)}, it expects {example.expect} and gets {got}."
            )


def _limits_at_odds(book: Book) -> Iterator[str]:
    """A scenario is judged by a condition's text, and a typed fact by its `when`."""
    for name, condition in book.conditions.items():
        limits = [each for each in find_quantities(condition.text) if each.bounded] if condition.when else []
        if len(limits) != 1 or not (tested := tested_variable(book, name)):
            continue
        said = limit_as_test(condition.text[limits[0].start : limits[0].end], tested, book.variables[tested])
        run = for_anyone(
            Book(
                variables={tested: book.variables[tested]}, decisions=dict(islice(book.decisions.items(), 1))
            )
        )
        tests = [attempt(run.test, each) for each in (condition.when, said and write(said))]
        is_comparable = said and len({each for test in tests for each in _subjects(test)}) == 1
        if is_comparable and tests[0] is not tests[1] and tests[0] is not run.unknowns.negated(tests[1]):
            yield f"{name}: its `text` gives another limit than its `when`. Change both."


def _mixed_units(book: Book, lines: Lines) -> Iterator[str]:
    for where, first, second in vet(book):
        if not are_alike(first, second):
            yield lines.message(
                where, f"it mixes two units, {first} and {second}. Convert one, or correct its `unit`"
            )


def _figures_astray(book: Book, units: Sequence[Unit], found: dict[int, Passage | None]) -> Iterator[str]:
    """As an edit may bring in. A formula may draw on the whole document, and a ruling on anything."""
    figures = figures_of(" ".join(unit.text for unit in units))
    worked: dict[int, list[Expression]] = {}
    for branch in (each for name, value in book.values.items() for each in branches_of(name, value)):
        worked.setdefault(id(branch.line), []).extend(filter(None, (branch.when, branch.then)))
    for label, line in book.lines():
        if not (passage := found[id(line)]) or getattr(line, "ruling", None):
            continue
        words, expressions = _figures_of(line)
        invented = [
            n for each in worked.get(id(line), expressions) for n in numbers_of(each) if n not in figures
        ]
        if invented:
            yield f"{label} has {number_text(invented[0])} in its formula, which is not in the document."
        elif astray := numbers_in(words) - numbers_in(passage.whole_sentences().text):
            yield f"{label} has {number_text(min(astray))}, which is not in the document where it is quoted."


def _figures_of(line: Cited) -> tuple[str, list[Expression]]:
    """Words whose figures should stand in the line's own sentence, and expressions."""
    if isinstance(line, BookAnswer):
        return line.text, [parse(line.formula)] if line.formula else []
    if isinstance(line, BookCondition) and line.when:
        return (line.limit, []) if line.limit else ("", [parse(line.when)])
    return "", []


def _of_the_logic(program: Program) -> list[str]:
    try:
        run = for_anyone(program.book)
        rules = rules_of(run)
        return [*_impossible(run, rules), *_overlaps(run, rules), *_gaps(run, rules)]
    except InputError:
        return ["it is too tangled to check for gaps and overlaps."]


def _impossible(run: Evaluation, rules: Sequence[Any]) -> Iterator[str]:
    for answer, rule in zip(run.book.decision.answers, rules, strict=True) if not run.by_today else ():
        if rule is False:
            yield f'"{answer.text}" can never happen: its conditions exclude each other.'
        elif rule is True and answer.rule and answer.text in OPPOSITE:
            yield f'"{OPPOSITE[answer.text]}" can never happen: the rule holds for everyone.'


def _subjects(rule: Any) -> list[Any]:
    return list(dict.fromkeys(each.subject for each in forks_and_leaves(rule) if type(each) is Fork))


def _overlaps(run: Evaluation, rules: Sequence[Any]) -> Iterator[str]:
    """Only of tiers, which test one variable. Other answers may well apply together."""
    variables = run.book.variables
    scales = {name for name, each in variables.items() if each.type != "boolean"}
    tiers = [
        (answer, rule, {name for each in _subjects(rule) for name in each.needs} & scales)
        for answer, rule in zip(run.book.decision.answers, rules, strict=True)
        if all(each.fact for each in _subjects(rule))
    ]
    for (first, one, own), (second, other, theirs) in combinations(tiers, 2):
        both = run.unknowns.joined(False, [one, other]) if own & theirs else False
        run.unknowns.steps = 0
        for person in list(people_where(both, variables))[:1]:
            if all(each.fact in variables or each.fact in run.book.conditions for each in _subjects(both)):
                pair = f'"{first.text}" and "{second.text}"'
                yield f"the tiers {pair} overlap: both apply to {described(person)}."


def _gaps(run: Evaluation, rules: Sequence[Any]) -> Iterator[str]:
    """Values that get no answer, though some on either side do."""
    any_answer, variables = run.unknowns.joined(True, rules) if len(rules) > 1 else True, run.book.variables
    for subject in _subjects(any_answer):
        if subject.fact in variables and variables[subject.fact].type in ("number", "date"):
            along = stretches(run, any_answer, subject)
            for n in range(1, len(along.cuts)) if type(along) is Fork else ():
                if along.branches[n] is False and (ends := ends_of(along, n, variables)):
                    span = " to ".join(map(str, ends))
                    yield f"the tiers leave a gap: none applies to {subject.fact}={span}."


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
