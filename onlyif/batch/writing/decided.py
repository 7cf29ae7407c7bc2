"""A result as a sheet holds it: the answer, its reason, and what is missing."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from onlyif.batch.reading.cells import Stored
from onlyif.batch.writing.sheet_writer import Value
from onlyif.english.phrasing import denied
from onlyif.result import Result
from onlyif.rules.amounts import currency_in, decimals_of
from onlyif.rules.answers import Answer, Condition, Reason
from onlyif.rules.evaluator import figure_in
from onlyif.rules.wording import path_in_words
from onlyif.rules.working import Figures
from onlyif.views.summary import expression_in_words, headline, in_passing, one_line, premises
from onlyif.views.sums import sum_in_words

DEPENDS, ERROR = "it depends", "error"
AMOUNT, WORKING = "\U0010fffc", "\U0010fffd"
"""Stand for the figures in what is written, until each person's own are put there."""
QUOTES_SHOWN = 5
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_AMOUNT = re.compile(
    r"(-?)([^\w\s-]|[A-Z]{1,3}\$|)([0-9][0-9,]*(?:\.[0-9]+)?)(%| [\w£$€]+(?: (?:an?|per) \w+)?|)"
)


class Decided(NamedTuple):
    """It is plain JSON, so that a stopped run can keep it."""

    text: str
    figure: str = ""
    """A settled amount as a decimal, or a date."""
    unit: str = ""
    caveat: str = ""
    """Why it is not plain, in a word or two."""
    missing: tuple[str, ...] = ()
    reason: str = ""
    asks: str = ""
    """What is missing, as questions, or else why the answer is not plain."""
    warning: str = ""
    """The first, such as why a cell was not read."""

    @property
    def label(self) -> str:
        return f"{self.text} ({self.caveat})" if self.caveat else self.text

    @property
    def is_an_amount(self) -> bool:
        return bool(_NUMBER.fullmatch(self.figure))

    def filled(self, figures: Figures) -> "Decided":
        text, reason = self.text.replace(AMOUNT, figures.amount), with_figures(self.reason, figures)
        figure = figures.value if self.figure else ""
        return Decided(text, figure, self.unit, self.caveat, self.missing, reason, self.asks, self.warning)

    def cells(self) -> tuple[Value, Value, Value]:
        if not self.figure:
            return self.label, self.reason, self.asks
        note = f'" ({self.caveat})"' if self.caveat else ""  # it shows, and the cell can still be summed
        if _DATE.fullmatch(self.figure):
            cell = Stored(self.figure, date.fromisoformat(self.figure), f"yyyy-mm-dd{note}")
        else:
            cell = Stored(self.figure, Decimal(self.figure), _number_format(self.unit) + note)
        return cell, self.reason, self.asks


def with_figures(text: str, figures: Figures) -> str:
    return text.replace(AMOUNT, figures.amount).replace(WORKING, figures.working)


def outcome_of(result: Result) -> Decided:
    """Without its reason."""
    warning = result.warnings[0] if result.warnings else ""
    if result.unsure or not result.answers:
        return Decided("not sure" if result.unsure else "not covered", warning=warning)
    if result.status == "conditional":
        return Decided(DEPENDS, missing=tuple(_missing(result)), warning=warning)
    text = " | ".join(dict.fromkeys(each.amount or each.text for each in result.answers))
    figure, unit = _figure(result.answers[0], result) if len(result.answers) == 1 else ("", "")
    return Decided(one_line(text), figure, unit, _caveat(result, text), warning=warning)


def with_its_reason(result: Result) -> Decided:
    outcome = outcome_of(result)
    asks = [asked if name == asked else f"{asked} ({name})" for name, asked in _missing(result).items()]
    if outcome.caveat:  # in a CSV, the amount's own cell cannot show it
        assumed = ", ".join(each.name for each in result.assumed)
        asks = [f"Assumed: {assumed}" if assumed else "Not certain: see the reason"]
    return outcome._replace(reason=_reason(result, outcome), asks=" | ".join(map(one_line, asks)))


def amount_in(text: str) -> tuple[str, str]:
    """The figure and the unit of "£1,200 a month". Both are empty for other words."""
    if not (found := _AMOUNT.fullmatch(text)):
        return "", ""
    return found[1] + found[3].replace(",", ""), f"{found[2]}{found[4]}".strip()


def _figure(answer: Answer, result: Result) -> tuple[str, str]:
    if answer.value is not None:
        is_a_figure = _NUMBER.fullmatch(answer.value) or _DATE.fullmatch(answer.value)
        return (answer.value, answer.unit) if is_a_figure else ("", "")
    tiers = [each for each in result.book.decision.answers if not each.formula] if result.book else []
    # Tiers of "2 weeks" and "1 month" must not become 2 and 1 in one column.
    units = {amount_in(each.text)[1].removesuffix("s") for each in tiers if figure_in(each) is not None}
    is_a_tier = any(each.text == answer.text and figure_in(each) is not None for each in tiers)
    return amount_in(answer.text) if is_a_tier and len(units) == 1 else ("", "")


def _caveat(result: Result, text: str) -> str:
    """What keeps a yes from being plain does so for any answer."""
    if result.assumed:
        return "assumed"
    # "You may be eligible if" leaves no doubt about someone who fails the test.
    is_hedged = any(each.hedge and not each.by_refutation for each in result.answers)
    has_note = bool(result.book and any(each.note for each in result.book.decisions.values()))
    has_draft = any(each.is_draft for each in result.steps)
    is_a_mixed_yes = "yes" in text.split(" | ") and not result.is_yes
    is_doubted = result.doubts or result.outside_book or is_hedged or has_note or has_draft or is_a_mixed_yes
    return "not certain" if is_doubted else ""


def _missing(result: Result) -> dict[str, str]:
    """The question for each fact. A condition that compares something lacks its variable."""
    names = dict.fromkeys(name for answer in result.answers for name in answer.missing)
    conditions, variables = {e.id: e for e in result.conditions}, {e.name: e for e in result.variables}
    missing = {}
    for name in names:
        condition = conditions.get(name)
        if variable := variables.get(condition.variable or "" if condition else name):
            asked = variable.question if variable.type == "list" else variable.asked
            missing[variable.name if result.reviewed else asked] = asked
        elif condition:
            missing[name if result.decision else condition.question] = condition.question
    return missing


def _reason(result: Result, outcome: Decided) -> str:
    opening = headline(result)
    if outcome.caveat and not opening.startswith("Not certain"):
        opening = f"{'Assumed' if result.assumed else 'Not certain'}: {opening}"
    conditions = {each.id: each for each in result.conditions}
    is_none = [each.text for each in result.answers] == ["none"]
    reasons = [each.reason for each in (result.ruled_out if is_none else result.answers) if each.reason]
    leaves = [leaf for each in reasons for leaf in _deciding(each) if leaf.text != "True"]
    parts = [opening]
    if settled := dict.fromkeys(_in_words(each, conditions) for each in leaves if each.holds is not None):
        parts.append(f"Because {'; '.join(settled)}.")
    result.understood_as = result.today = None  # the heading and the summary say those, once for all
    parts += (f"{line.removesuffix('.')}." for line in premises(result))
    quotes = [each.quote for each in result.steps if not each.is_aside]
    quotes += [conditions[each.text].quote for each in leaves if each.kind == "condition"]
    quotes += [each.quote for each in result.answers]
    if words := list(dict.fromkeys(f'"{each.words}"' for each in [*quotes, *result.evidence[:1]] if each)):
        rest = f", and {len(words) - QUOTES_SHOWN:,} more" if words[QUOTES_SHOWN:] else ""
        parts.append(f"The policy says: {'; '.join(words[:QUOTES_SHOWN])}{rest}.")
    parts += dict.fromkeys(f"Ruling: {e.ruling}" for e in result.steps if e.ruling and not e.is_draft)
    return one_line(" ".join([*parts, *result.warnings]))


def _deciding(reason: Reason) -> Iterator[Reason]:
    """The conditions and tests that made a rule come out as it did, or that leave it open."""
    if not reason.parts:
        yield reason
    for part in reason.parts:
        if part.matters or (
            reason.holds is not None and (reason.kind == "not" or part.holds == reason.holds)
        ):
            yield from _deciding(part)


def _in_words(leaf: Reason, conditions: dict[str, Condition]) -> str:
    if leaf.kind == "condition":
        text = in_passing(conditions[leaf.text])
        return text if leaf.holds else denied(text)
    if leaf.text.isidentifier():
        return f"{path_in_words(leaf.text)}: {'yes' if leaf.holds else 'no'}"
    test = expression_in_words(sum_in_words(leaf.text))
    return test if leaf.holds else f"it is not so that {test}"


@lru_cache(maxsize=64)
def _number_format(unit: str) -> str:
    if (places := decimals_of(unit)) is None:
        return "General"
    return f"[${currency_in(unit)}]#,##0" + f".{'0' * places}".rstrip(".")
