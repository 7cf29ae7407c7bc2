"""Verdicts. The model says whether words settle a condition, and which; code compares any figures in them."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from onlyif.core.answers import Condition
from onlyif.core.figures import find_quantities
from onlyif.core.numbers import number_value
from onlyif.core.quantities import Quantity, comparable, meets
from onlyif.core.sentences import Span, sentence_spans, trim
from onlyif.engines.local.models.deberta import Entailment, load_deberta
from onlyif.engines.protocol import FactLink, Finding, Inquiry, Note, Notes
from onlyif.retrievers.embeddings import similarity
from onlyif.retrievers.lexical import meaning, terms

SURE = 0.85
BEARS = 0.3
WINDOW_CHARACTERS = 900
CONDITIONS_FOR_A_FACT = 8


class Decision(NamedTuple):
    holds: bool | None
    words: Span
    bears: bool


class LocalJudge:
    def verify(self, condition: Condition, inquiry: Inquiry, note: Note | None = None) -> Finding:
        findings = {}
        for part in _windows(inquiry.scenario):
            opening = f"{inquiry.in_reply_to} ".lstrip()
            text = f"{opening}{part} {inquiry.question[:WINDOW_CHARACTERS]}".strip()
            holds, words, _ = decide(text, condition.text, start=len(opening))
            if holds is not None:
                findings[holds] = _whole_clauses(text, words, len(opening), len(opening + part))
        if len(findings) != 1:
            return Finding()
        return Finding.of(*findings.popitem())

    def read_person(
        self,
        inquiry: Inquiry,
        facts: Mapping[str, bool],
        conditions: Sequence[Condition],
        to_verify: Sequence[Condition],
    ) -> Notes:
        denied = meaning(" ".join(fact for fact in facts if not facts[fact]))
        links = (_links(fact, facts[fact], _nearest(fact, conditions), denied) for fact in facts)
        return Notes([link for each in links for link in each], {})


def _links(fact: str, value: bool, conditions: Sequence[Condition], denied: set[str]) -> list[FactLink]:
    def said(reply: bool, condition: Condition) -> Decision:
        return decide(f"{fact} {'Yes' if reply else 'No'}", condition.text, reply=reply)

    links, left_open = [], []
    for condition in conditions:
        holds, _, bears = said(value, condition)
        if holds is False and not value and not _rules_out_all(denied, condition.text):
            holds = None
        links += [FactLink(fact, None if holds is None else "not " * (not holds) + condition.id)] * bears
        left_open += [condition] * (holds is None)
    # "A or B? Yes" and "A and B? No" settle neither. The other reply shows which conditions are meant.
    if joints := fact.count(" or " if value else " and "):
        meant = [each.id for each in left_open if said(not value, each).holds is (not value)]
        if len(meant) > joints:
            links.append(FactLink(fact, " or ".join("not " * (not value) + each for each in meant)))
    return links


def _rules_out_all(denied: set[str], condition: str) -> bool:
    """ "In Wales? No" leaves "in Wales or Scotland" open, until Scotland is denied too."""
    for figure in reversed(find_quantities(condition)):  # "18 or over" offers no choice
        condition = condition[: figure.start] + condition[figure.end :]
    options = [set(terms(each)[-1:]) for each in re.findall(r"[^,]+?(?=, | or )", condition)]
    options += [set(terms(condition.rpartition(" or ")[2])[:2])]
    named = [bool(words & denied) for words in options if words]
    # A denial that names none of them is of what they share.
    return " or " not in condition or all(named) or not any(named)


def _nearest(fact: str, conditions: Sequence[Condition]) -> Sequence[Condition]:
    if len(conditions) <= CONDITIONS_FOR_A_FACT:
        return conditions
    return sorted(conditions, key=lambda each: -similarity(fact, each.text))[:CONDITIONS_FOR_A_FACT]


def _windows(scenario: str) -> Iterator[str]:
    """Whole sentences where it can, and nothing left out."""
    start, ends = 0, [end for _, end in sentence_spans(scenario)]
    while len(scenario) - start > WINDOW_CHARACTERS:
        limit = start + WINDOW_CHARACTERS
        end = max((each for each in ends if start < each <= limit), default=limit)
        yield scenario[start:end].strip()
        start = end
    yield scenario[start:].strip()


def decide(text: str, condition: str, *, start: int = 0, reply: bool | None = None) -> Decision:
    """The deciding words are sought from `start`. With `reply`, the text is a fact and its yes or no."""
    claim = _as_trained(condition)
    weighed = load_deberta().weigh(text, claim)
    words = (0, len(text)) if reply is not None else _deciding_words(text, weighed, start)
    holds = True if weighed.true >= SURE else False if weighed.false >= SURE else None
    bears = weighed.open <= 1 - BEARS
    limits = [each for each in find_quantities(claim) if each.bounded]
    figures = [each for each in find_quantities(text) if each.start < words[1] and each.end > words[0]]
    if limits and figures and bears:
        holds = _by_figures(text, claim, limits, figures, holds, reply)
    return Decision(holds, words, bears)


def _by_figures(
    text: str,
    claim: str,
    limits: list[Quantity],
    figures: list[Quantity],
    holds: bool | None,
    reply: bool | None,
) -> bool | None:
    if all(each.kind == "number" for each in limits):
        figures = [_as_counted(each, text, claim) for each in figures]
    pairs = [(figure, limit) for figure in figures for limit in limits if comparable(figure, limit)]
    if reply is not None and any((a.low, a.high) == (b.low, b.high) for a, b in pairs):
        return holds  # the fact repeats the limit, so there is nothing to compare
    values = [meets(_denied(figure) if reply is False else figure, limit) for figure, limit in pairs]
    if holds is not None and holds in values and (not holds or False not in values or len(limits) > 1):
        return holds
    if len(pairs) != 1 or values[0] is None:
        return None
    # The model is poor at sums. With their figure in place of the limit, it only says what that is of.
    figure, limit = pairs[0]
    restated = f"{claim[: limit.start]}{text[figure.start : figure.end]}{claim[limit.end :]}"
    affirmed = f"{text.removesuffix('No')}Yes" if reply is False else text
    return values[0] if load_deberta().weigh(affirmed, restated).true >= SURE else None


def _as_counted(figure: Quantity, text: str, claim: str) -> Quantity:
    """Under "Days at home: 4 or more", whose unit stands apart, "5 days a week" is just 5."""
    number, _, unit = text[slice(*figure.figure)].rpartition(" ")
    if figure.bounded or not meaning(unit) & meaning(claim) or not (value := number_value(number)):
        return figure
    return replace(figure, kind="number", low=value, high=value, unit="", per="")


def _denied(figure: Quantity) -> Quantity:
    if math.isinf(figure.low) != math.isinf(figure.high):
        return figure.complement()
    return Quantity(figure.kind, -math.inf, math.inf, unit=figure.unit, per=figure.per)


def _as_trained(condition: str) -> str:
    text = condition.rstrip(".")
    return text[0].lower() + text[1:] if re.match(r"(?:You|Your|The|It|Its|They|There|An?)\b", text) else text


def _whole_clauses(text: str, words: Span, start: int, end: int) -> str:
    """Widened for showing, so that a "not" just outside the deciding words is not lost."""
    breaks = [each.span() for each in re.finditer(r"[,;] (?:and |but )?| (?:and|but) ", text)]
    opens = [start, *(a for a, _ in sentence_spans(text)), *(b for _, b in breaks)]
    closes = [end, len(text), *(b for _, b in sentence_spans(text)), *(a for a, _ in breaks)]
    first, last = (
        max(each for each in opens if each <= max(words[0], start)),
        min(each for each in closes if each >= words[1]),
    )
    return text[slice(*trim(text, first, last, ",.;:!"))]


def _deciding_words(text: str, weighed: Entailment, start: int) -> Span:
    """From the first to the last token that the model points at, within one sentence, as whole words."""
    tokens = [(span, chance) for span, chance in weighed.words if span[1] > start]
    if not tokens:
        return start, len(text)
    (_, peak), best = max(tokens, key=lambda each: each[1])
    opens, closes = next(((a, b) for a, b in sentence_spans(text) if a < peak <= b), (0, len(text)))
    marked = [(a, b) for (a, b), chance in tokens if chance >= best * 0.6 and opens < b <= closes]
    first, last = trim(text, max(marked[0][0], start), marked[-1][1])
    first -= len(re.findall(r"\S*$", text[start:first])[0])
    return trim(text, first, last + len(re.findall(r"^\S*", text[last:])[0]), ",.;:!")
