"""What is wrong with a book, or may be. No model is used."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeGuard

from onlyif.documents.doubts import doubts_about, unread_in
from onlyif.documents.quoting import Passage, sentences_of
from onlyif.documents.units import Unit
from onlyif.engines.adoption import unplaced
from onlyif.engines.drift import Change, changes_since_review
from onlyif.english.figures import find_quantities
from onlyif.english.figures.numbers import numbers_in
from onlyif.english.invented_figures import figures_of, numbers_of
from onlyif.english.limit_words import limit_as_test
from onlyif.english.provisions import may_state_a_rule
from onlyif.english.units_of_measure import are_alike
from onlyif.english.worked_examples import is_in_example
from onlyif.errors import InputError
from onlyif.review.examples import described, outcome_of
from onlyif.review.findings import Finding, Remark, entry_and_all_below
from onlyif.rules.amounts import number_text
from onlyif.rules.book import Book, BookAnswer, BookCondition, Cited, Example, Line, Where
from onlyif.rules.book_file import Lines
from onlyif.rules.branches import branches_of
from onlyif.rules.citing import Sources
from onlyif.rules.dependencies import every_expression, only, tested_variable
from onlyif.rules.evaluator import Program
from onlyif.rules.logic import write
from onlyif.rules.people import for_anyone
from onlyif.rules.places import places_in
from onlyif.rules.syntax import Expression, parse
from onlyif.rules.unknowns import Fork, attempt, forks_and_leaves
from onlyif.rules.vetting import vet
from onlyif.views.summary import place

if TYPE_CHECKING:
    from onlyif.review.flaws import Flaw

NAMES_SHOWN = 10


@dataclass
class Report:
    changes: list[Change]
    faults: list[Remark]
    """Quotes and figures that are gone, and examples that fail."""
    refusals: list[Remark]
    drafts: list[Remark]
    findings: list[Finding]
    accepted: list[Finding]

    @property
    def errors(self) -> list[str]:
        refused = (
            f"{e.words} Not answered until it is reviewed: {_listed(e.decisions)}." for e in self.changes
        )
        return [*refused, *(each.message for each in (*self.faults, *self.refusals))]


def check_book(
    book: Book, units: Sequence[Unit], lines: Lines | None = None, flaws: "Iterable[Flaw] | None" = None
) -> Report:
    """`flaws` are those of its logic, where they have been sought already. That is the slow part."""
    sources, places = Sources(book.sources, units), places_in(book)
    found = {id(line): sources.find(line) for _, line in book.lines()}
    faults, refusals, used = list[Remark](), list[Remark](), set[str]()
    for name in book.decisions:
        own = only(book, name)
        used |= {*own.conditions, *own.values}
        for label, line in own.lines():
            if line.quote and not found[id(line)]:
                faults.append(
                    Remark(f'{name}: the quote of {label} is gone: "{line.quote}"', places[id(line)])
                )
            if isinstance(line, BookCondition) and line.refused:
                refusals.append(Remark(f"{name}: {line.refused}", places[id(line)]))
    changes = changes_since_review(book, units)
    faults += _figures_dropped(book, units, changes, places)
    findings = [
        *_of_the_logic(book, flaws),
        *_figures_astray(book, units, found, places),
        *_limits_at_odds(book),
        *_mixed_units(book, lines or Lines("The book")),
        *_loose_ends(book, used),
        *_misreadings(units, found.values()),
    ]
    for number, message in failing_examples(book):
        if (example := book.examples[number]).disputed:
            about = [example, message.rpartition(" gets ")[2]]
            findings.append(Finding("disputed", message, about, ("examples", number)))
        else:
            faults.append(Remark(message, ("examples", number)))
    findings = list({each.message: each for each in findings}.values())  # as for each column of a table
    findings += map(_as_finding, _unused_rules(book, units, found.values()))
    drafts = [
        Remark(f"{label} has a draft ruling: {line.ruling}", places[id(line)])
        for label, line in book.lines()
        if _is_draft(line)
    ]
    return Report(
        changes,
        faults,
        refusals,
        drafts,
        [each for each in findings if each.id not in book.accepted],
        [each for each in findings if each.id in book.accepted],
    )


def outcomes_in(book: Book, examples: Sequence[Example]) -> list[tuple[bool, str]]:
    """Whether each is as it expects, and what it gets. That is empty where its decision is refused."""
    programs: dict[str, Program] = {}
    for name in {each.decision for each in examples}:
        with suppress(InputError):  # a refused decision is reported as such
            programs[name] = Program(unplaced(book, name))
    return [outcome_of(e, programs[e.decision]) if e.decision in programs else (True, "") for e in examples]


def failing_examples(book: Book) -> Iterator[tuple[int, str]]:
    """Each by its place among the examples, with what went wrong."""
    for number, (passes, got) in enumerate(outcomes_in(book, book.examples)):
        if passes:
            continue
        example = book.examples[number]
        where = f"the example at line {example.line}" if example.line else "an example"
        verdict = f"a second reader disagrees in {where}" if example.disputed else f"{where} fails"
        about = f" ({example.about})" if example.about else ""
        person = described(example.facts)
        yield (
            number,
            f"{example.decision}: {verdict}. For {person}{about}, "
            f"it expects {example.expect} and gets {got}.",
        )


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN:,} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(names[:NAMES_SHOWN]) + more


def _is_draft(line: Cited) -> TypeGuard[Line]:
    return isinstance(line, Line) and bool(line.ruling) and not line.approved


def _loose_ends(book: Book, used: Collection[str]) -> Iterator[Finding]:
    for name, decision in book.decisions.items():
        if decision.note:
            yield Finding("note", f"{name}: {decision.note}", [name, decision], ("decisions", name))
    for kind, entries in (("condition", book.conditions), ("value", book.values)):
        for name, entry in entries.items():
            if name not in used:
                yield Finding(
                    "spare", f"No decision uses the {kind} {name}.", [name, entry], (f"{kind}s", name)
                )


def _misreadings(units: Sequence[Unit], found: Iterable[Passage | None]) -> Iterator[Finding]:
    for doubt in doubts_about([each.quote() for each in found if each], unread_in(units)):
        yield Finding("layout", f"Answers that rest on it are not plain, since {doubt}.", doubt)


def _as_finding(sentence: Passage) -> Finding:
    words = "a row of a sheet" if sentence.unit.in_sheet else f'"{sentence.text}"'  # it may list people
    message = f"no decision uses {words} ({place(sentence.quote())})"
    return Finding("unused", message, [sentence.unit.section, sentence.text], passage=sentence)


def _unused_rules(book: Book, units: Sequence[Unit], found: Iterable[Passage | None]) -> Iterator[Passage]:
    in_formulas = {number for each in every_expression(book) for number in numbers_of(each)}
    for sentence in _unused(units, [each for each in found if each]):
        sums = {each.high for each in find_quantities(sentence.text) if each.kind == "money"}
        if not sums or not sums <= in_formulas:  # a cap is quoted by its figure
            yield sentence


def _limits_at_odds(book: Book) -> Iterator[Finding]:
    """A scenario is judged by a condition's text, and a typed fact by its `when`."""
    for name, condition in book.conditions.items():
        limits = [each for each in find_quantities(condition.text) if each.bounded] if condition.when else []
        if len(limits) != 1 or not (tested := tested_variable(book, name)):
            continue
        beside = numbers_in(condition.text[: limits[0].start] + condition.text[limits[0].end :])
        if beside.intersection(numbers_of(parse(condition.when or ""))):  # as in "48 knots (55 mph)"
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
            message = f"{name}: its `text` gives another limit than its `when`. Change both."
            yield Finding("limit", message, [name, condition], ("conditions", name))


def _mixed_units(book: Book, lines: Lines) -> Iterator[Finding]:
    for where, first, second in vet(book):
        if not are_alike(first, second):
            cause = f"it mixes two units, {first} and {second}. Convert one, or correct its `unit`"
            entry = getattr(book, str(where[0]))[where[1]]
            yield Finding("units", lines.message(where, cause), [where, cause, entry], where)


def _figures_astray(
    book: Book, units: Sequence[Unit], found: dict[int, Passage | None], places: dict[int, Where]
) -> Iterator[Finding]:
    """As an edit may bring in. A formula may draw on the whole document, and a ruling on anything."""
    figures = figures_of(" ".join(unit.text for unit in units))
    worked = _expressions_by_line(book)
    for label, line in book.lines():
        if not (passage := found[id(line)]) or getattr(line, "ruling", None):
            continue
        words, expressions = _figures_of(line)
        invented = [
            n for each in worked.get(id(line), expressions) for n in numbers_of(each) if n not in figures
        ]
        if invented:
            message = f"{label} has {number_text(invented[0])} in its formula, which is not in the document."
            yield Finding("figure", message, [label, line], places[id(line)])
        elif astray := numbers_in(words) - numbers_in(passage.whole_sentences().text):
            message = (
                f"{label} has {number_text(min(astray))}, which is not in the document where it is quoted."
            )
            yield Finding("figure", message, [label, line], places[id(line)])


def _figures_dropped(
    book: Book, units: Sequence[Unit], changes: Sequence[Change], places: dict[int, Where]
) -> Iterator[Remark]:
    """A rate can change while the words that its line quotes, such as a table's header, stay."""
    earlier = " ".join(unit.text for each in changes if each.edit for unit in each.edit.before)
    if not earlier:
        return
    dropped = figures_of(earlier) - figures_of(" ".join(unit.text for unit in units))
    worked = _expressions_by_line(book)
    for label, line in book.lines():
        expressions = worked.get(id(line), _figures_of(line)[1])
        if stale := dropped.intersection(n for each in expressions for n in numbers_of(each)):
            yield Remark(
                f"{label} has {number_text(min(stale))}, which the policy no longer has.", places[id(line)]
            )


def _expressions_by_line(book: Book) -> dict[int, list[Expression]]:
    worked: dict[int, list[Expression]] = {}
    for branch in (each for name, value in book.values.items() for each in branches_of(name, value)):
        worked.setdefault(id(branch.line), []).extend(filter(None, (branch.when, branch.then)))
    return worked


def _figures_of(line: Cited) -> tuple[str, list[Expression]]:
    """Words whose figures should stand in the line's own sentence, and expressions."""
    if isinstance(line, BookAnswer):
        return line.text, [parse(line.formula)] if line.formula else []
    if isinstance(line, BookCondition) and line.when:
        return (line.limit, []) if line.limit else ("", [parse(line.when)])
    return "", []


def _of_the_logic(book: Book, flaws: "Iterable[Flaw] | None") -> Iterator[Finding]:
    """Not told apart by their people, since the solver may find another next time."""
    from onlyif.review.flaws import flaws_in  # z3 is slow to load

    for flaw in flaws_in(book) if flaws is None else flaws:
        section, name = map(str, flaw.where[:2])
        about = [flaw.where, entry_and_all_below(book, section, name)]
        yield Finding(flaw.kind, flaw.message, about, flaw.where)


def _subjects(rule: Any) -> list[Any]:
    return list(dict.fromkeys(each.subject for each in forks_and_leaves(rule) if type(each) is Fork))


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
