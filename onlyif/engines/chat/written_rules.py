"""A chat model's rule as a book, held to the document's own words and figures."""

import re
from collections.abc import Collection, Sequence

from onlyif.documents.quoting import Passage, find_words, locate
from onlyif.documents.units import Unit
from onlyif.engines.chat.caller import PartlyUsable
from onlyif.engines.chat.shapes import (
    Amount,
    AnswerWithAmount,
    Identified,
    ListedCondition,
    RuledAnswer,
    Tested,
)
from onlyif.engines.closed_answers import checked_answers
from onlyif.engines.numbering import number_conditions
from onlyif.engines.protocol import Inquiry, Written
from onlyif.english.derived_variables import add_test, as_told, variable_for
from onlyif.english.figures import find_quantities
from onlyif.english.invented_figures import figures_of, numbers_of
from onlyif.english.limit_words import gives_another_limit
from onlyif.english.names import as_name
from onlyif.english.units_of_measure import are_alike, one_of
from onlyif.english.worked_examples import is_in_example
from onlyif.rules.book import (
    OPPOSITE,
    Book,
    BookAnswer,
    BookCondition,
    BookVariable,
    Cited,
    book_of_one_question,
)
from onlyif.rules.citing import quoting
from onlyif.rules.inference import Inference
from onlyif.rules.logic import leaves, map_leaves, parse_logic, write
from onlyif.rules.syntax import Expression, RuleError, is_name, parse


def checked_rule(reply: Identified, units: Sequence[Unit], question: str) -> Written:
    if reply.only_facts and not reply.conditions:
        return Written(book_of_one_question(question, []), only_facts=True)
    listed = {each.id.lower(): each for each in reply.conditions}
    if len(listed) < len(reply.conditions):
        raise ValueError("two conditions have the same id")
    rules = [logic_of(answer.rule, listed.keys()) if answer.rule else None for answer in reply.answers]
    if unused := sorted(listed.keys() - {name for rule in rules if rule for name in leaves(rule)}):
        raise ValueError(f"no rule uses {', '.join(unused)}")
    for answer in reply.answers:
        (answer.text,) = checked_answers([answer.text], Inquiry(question)) or [""]
        if answer.text in OPPOSITE and len(reply.answers) > 1:
            raise ValueError('a yes/no question takes one answer, "yes" or "no"')
    passages = {}
    for name, condition in listed.items():
        if (passage := locate(condition.quote, units, condition.unit)) is None:
            raise ValueError(f"the quote of {name} is not in the document, letter for letter")
        passages[name] = passage
    ids = number_conditions(rules, passages)
    answers = [
        _answer(answer, write(map_leaves(rule, ids.__getitem__)) if rule else None, units, question)
        for answer, rule in zip(reply.answers, rules, strict=True)
    ]
    conditions = {new: _condition(listed[old], passages[old], units) for old, new in ids.items()}
    book = book_of_one_question(question, answers, conditions)
    for old, new in ids.items():
        if tested := listed[old].variable:
            _add_test(book, book.conditions[new], tested)
    leading = {each.unit for each in reply.answers}
    side = [
        new
        for old, new in ids.items()
        if listed[old].is_side and not _is_listed_under(leading, passages[old].unit, units)
    ]
    written = Written(book, reply.summary or "", True, reply.question_has_facts, side_conditions=side)
    problems = []
    for given, checked in zip(reply.answers, book.decision.answers, strict=True):
        try:
            if isinstance(given, AnswerWithAmount) and given.amount:
                _add_amount(book, checked, given.amount, units)
        except ValueError as error:
            problems.append(str(error))
    if problems:  # with no formula, an answer is still right in the document's words
        raise PartlyUsable("; ".join(dict.fromkeys(problems)), written)
    return written


def _is_listed_under(leading: Collection[int | None], unit: Unit, units: Sequence[Unit]) -> bool:
    """The list that an answer leads in says who is eligible, however rare one of its entries is."""
    parent = next((each for each in units if each.id == unit.parent), None)
    return parent is not None and (parent.id in leading or _is_listed_under(leading, parent, units))


def logic_of(text: str, ids: Collection[str]) -> Expression:
    try:
        rule = parse_logic(text)
    except RuleError as error:
        raise ValueError(f"a rule is not a valid expression: {error}") from error
    if unknown := sorted(set(leaves(rule)) - set(ids)):
        raise ValueError(f"a rule uses {', '.join(unknown)}, which is not among the conditions")
    return rule


def _condition(listed: ListedCondition, passage: Passage, units: Sequence[Unit]) -> BookCondition:
    see = [
        Cited(**quoting(unit.quote())) for unit in units if unit.id in listed.see and unit is not passage.unit
    ]
    return BookCondition(
        text=listed.text, question=listed.question or None, see=see, **quoting(passage.quote())
    )


def _answer(answer: RuledAnswer, rule: str | None, units: Sequence[Unit], question: str) -> BookAnswer:
    """A yes, a no or one of the question's options stands on the cited unit, and any other on its words."""
    passage = None if answer.text in OPPOSITE else locate(answer.text, units, answer.unit)
    if not (passage or answer.text in OPPOSITE or find_words(answer.text, question)):
        raise ValueError(f"the answer {answer.text!r} is not a span of the document")
    if passage and is_in_example(passage):
        raise ValueError(f"the answer {answer.text!r} is from a worked example, not from the rule")
    cited = next((unit.quote() for unit in units if unit.id == answer.unit), None)
    if not (passage or cited or rule):
        raise ValueError(f'the answer {answer.text!r} needs the "unit" that gives it')
    if answer.hedge and not locate(answer.hedge, units):
        raise ValueError('"hedge" is not in the document, letter for letter')
    quote = passage.quote() if passage else cited
    return BookAnswer(text=answer.text, rule=rule, hedge=answer.hedge or None, **quoting(quote))


def _may_name_a_variable(name: str) -> bool:
    return is_name(name) and not re.fullmatch(r"c[0-9]+", name)


def _add_test(book: Book, condition: BookCondition, tested: Tested) -> None:
    """One that does not fit is left out, and the condition is then a plain yes or no."""
    name, limits = as_name(tested.name), find_quantities(tested.test)
    if not (_may_name_a_variable(name) and find_words(tested.test, condition.text)):
        return
    if len(limits) > 1 or any(each.kind == "time" for each in limits):
        return
    is_figure = limits and (limits[0].bounded or (limits[0].start, limits[0].end) == (0, len(tested.test)))
    new = variable_for(name, limits[0]) if is_figure else as_told(BookVariable(type="choice"))
    if gives_another_limit(condition.text, tested.test, book.variables.get(name, new)):
        return
    if add_test(book, condition, tested.test, name, new):
        book.variables[name].question = book.variables[name].question or tested.question or None


def _add_amount(book: Book, answer: BookAnswer, amount: Amount, units: Sequence[Unit]) -> None:
    """Raises `ValueError` unless the formula can be worked out from its inputs and the document."""
    formula, inputs, variables = parse(amount.formula), {each.name: each for each in amount.inputs}, {}
    allowed = figures_of(" ".join(unit.text for unit in units))
    for invented in (each for each in numbers_of(formula) if each not in allowed):
        raise ValueError(f"{float(invented):g} in a formula is not a figure of the document")
    for name in leaves(formula):
        if name not in inputs or not _may_name_a_variable(name):
            raise ValueError(f"{name} in a formula is not a lower-case name among its inputs")
        unit, known = inputs[name].unit, book.variables.get(name)
        if not (like := one_of(unit)) or (unit and like.kind == "number"):
            raise ValueError(f'the unit {unit!r} is not written as "miles", "£", "£ a month" or ""')
        if known and (known.type != "number" or not _is_in(known.unit, unit)):
            raise ValueError(
                f"{name} is in {unit} in a formula, but not in a condition. Give it another name"
            )
        variables[name] = as_told(
            BookVariable(type="number", unit=unit, question=inputs[name].question or None)
        )
    if Inference(book.model_copy(update={"variables": variables})).at((), formula, {}).name != "number":
        raise ValueError("a formula must give a number")
    book.variables |= variables
    answer.formula, answer.unit = amount.formula.strip(), amount.unit


def _is_in(known: str, unit: str) -> bool:
    periods = [getattr(one_of(each), "per", "") for each in (known, unit)]
    return not known or (are_alike(known, unit) and periods[0] == periods[1])
