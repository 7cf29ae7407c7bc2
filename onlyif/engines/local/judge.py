"""Verdicts. The model says whether words settle a condition, and which; code compares any figures in them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from onlyif.documents.sentences import Span, sentence_spans, trim
from onlyif.engines.figure_choice import among_limits, by_figures, may_be_negative
from onlyif.engines.local.filling import values_in
from onlyif.engines.local.models.deberta import Entailment, load_deberta
from onlyif.engines.protocol import Inquiry, Note, Notes, Wanted
from onlyif.english.figures import find_quantities, has_unread_figure
from onlyif.english.questions import asking_sentence, is_yes_no
from onlyif.facts import FactLink, Finding
from onlyif.prompts import judge as prompts
from onlyif.retrievers.embeddings import similarity
from onlyif.retrievers.lexical import meaning, terms
from onlyif.retrievers.references import defined, term_in
from onlyif.rules.answers import Condition

SURE = 0.85
CERTAIN = 0.99
AS_SPEECH = 0.35
AS_TEXT = 0.75
BEARS = 0.3
WINDOW_CHARACTERS = 900
MOST_PAIRS = 40
DEFINITION_WORDS = 40
RIVAL_QUESTIONS = 4
ALIKE = 0.75


class Decision(NamedTuple):
    holds: bool | None
    words: Span
    bears: bool
    by_today: bool


class LocalJudge:
    def verify(self, condition: Condition, inquiry: Inquiry, note: Note | None = None) -> Finding:
        findings, claim = {}, _spelt_out(condition, f"{inquiry.in_reply_to} {inquiry.scenario}")
        is_unclear = False
        for part in _windows(inquiry.scenario):
            opening = f"{inquiry.in_reply_to} ".lstrip()
            text = f"{opening}{part} {inquiry.question[:WINDOW_CHARACTERS]}".strip()
            holds, words, bears, by_today = decide(text, claim, inquiry.today, start=len(opening))
            is_unclear |= bears
            if holds is not None:
                because = _whole_clauses(text, words, len(opening), len(opening + part))
                findings[holds] = Finding.of(holds, because, by_today)
        return findings.popitem()[1] if len(findings) == 1 else Finding(is_unclear=is_unclear)

    def read_person(
        self,
        inquiry: Inquiry,
        facts: Mapping[str, bool],
        conditions: Sequence[Condition],
        to_verify: Sequence[Condition],
        to_read: Sequence[Wanted] = (),
    ) -> Notes:
        denied, near = (
            meaning(" ".join(fact for fact in facts if not facts[fact])),
            _nearest(facts, conditions),
        )
        links = [link for fact in near for link in _links(fact, facts[fact], near[fact], denied)]
        parts = [
            f"{part} {inquiry.question[:WINDOW_CHARACTERS]}".strip() for part in _windows(inquiry.scenario)
        ]
        return Notes(links, {}, values_in(parts, to_read, inquiry))

    def same_question(self, question: str, questions: Sequence[str]) -> int | None:
        asked = asking_sentence(question)
        alike = [n for n, each in enumerate(questions) if is_yes_no(each) == is_yes_no(question)]
        nearest = sorted(alike, key=lambda n: -similarity(asked, questions[n]))[:RIVAL_QUESTIONS]
        return next((n for n in nearest if _is_the_same(asked, questions[n])), None)


def _is_the_same(asked: str, listed: str) -> bool:
    """A wordier question leaves the judge in doubt one way. A narrower one, as of a "late fee", does not."""
    weigh = load_deberta().weigh
    if (chance := weigh(f"{listed} Yes", asked).true) >= SURE:
        return True
    is_near = chance >= BEARS and not is_yes_no(asked) and similarity(asked, listed) >= ALIKE
    return is_near and weigh(f"{asked} Yes", listed).true >= SURE


def _spelt_out(condition: Condition, said: str) -> str:
    """With the document's meaning in place of a defined term, unless the person uses the term too."""
    text = condition.text
    for term, sense in filter(None, (defined(each.words, "means?|is|are") for each in condition.definitions)):
        if (
            (found := term_in(term, text))
            and not term_in(term, said)
            and len(sense.split()) < DEFINITION_WORDS
        ):
            text = (
                re.sub(r"(?i)\b(?:an?|the|your) $", "", text[: found.start()]) + sense + text[found.end() :]
            )
    return text


def _links(fact: str, value: bool, conditions: Sequence[Condition], denied: set[str]) -> list[FactLink]:
    def said(reply: bool, condition: Condition) -> Decision:
        return decide(f"{fact} {'Yes' if reply else 'No'}", condition.text, date.today(), reply=reply)

    links, left_open = [], []
    for condition in conditions:
        holds, _, bears, _ = said(value, condition)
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


def _nearest(facts: Collection[str], conditions: Sequence[Condition]) -> dict[str, list[Condition]]:
    """The conditions to weigh each fact against. Of very many pairs, only the likeliest are weighed."""
    pairs = [(fact, each) for fact in facts for each in conditions]
    if len(pairs) > MOST_PAIRS:
        pairs.sort(key=lambda pair: -similarity(pair[0], pair[1].text))
    chosen: dict[str, list[Condition]] = {}
    for fact, condition in pairs[: max(MOST_PAIRS * (len(facts) < MOST_PAIRS), 3 * len(conditions))]:
        chosen.setdefault(fact, []).append(condition)
    return chosen


def _windows(scenario: str) -> Iterator[str]:
    """Whole sentences where it can, and nothing left out."""
    start, ends = 0, [end for _, end in sentence_spans(scenario)]
    while len(scenario) - start > WINDOW_CHARACTERS:
        limit = start + WINDOW_CHARACTERS
        end = max((each for each in ends if start < each <= limit), default=limit)
        yield scenario[start:end].strip()
        start = end
    yield scenario[start:].strip()


def decide(text: str, condition: str, today: date, *, start: int = 0, reply: bool | None = None) -> Decision:
    """The deciding words are sought from `start`. With `reply`, the text is a fact and its yes or no."""
    claim, weigh = _as_trained(condition), load_deberta().weigh
    weighed = weigh(text, claim)
    words = (0, len(text)) if reply is not None else _deciding_words(text, weighed, start)
    holds = True if weighed.true >= SURE else False if weighed.false >= SURE else None
    bears, by_today = weighed.open <= 1 - BEARS, False
    limits = [each for each in find_quantities(claim) if each.bounded]
    figures = [each for each in find_quantities(text, today) if each.start < words[1] and each.end > words[0]]
    if limits and not figures and has_unread_figure(text, *words, today):
        holds = None
    elif len(limits) == 1 and figures and reply is None and (bears or figures[0].kind == "date"):
        holds, by_today = by_figures(
            weigh, text, claim, limits[0], today, holds, range(figures[0].start, words[1])
        )
    elif limits and figures and bears:
        holds = among_limits(weigh, text, claim, limits, figures, holds, reply)
    elif holds is not None and reply is None and not start and max(weighed.true, weighed.false) < CERTAIN:
        holds = holds if _is_said(text, condition, holds) else None
    if holds is not None and figures and may_be_negative(weigh, text, claim, limits):
        holds = None
    return Decision(holds, words, bears, by_today)


def _is_said(text: str, condition: str, holds: bool) -> bool:
    """The adapter takes a permanent contract for a passed probation. The model beneath it does not."""
    forms = [(prompts.as_speech(text), condition, AS_SPEECH), (text, _as_trained(condition), AS_TEXT)]
    readings = ((load_deberta().weigh(said, claim, literally=True), least) for said, claim, least in forms)
    return any((each.true if holds else each.false) >= least for each, least in readings)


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
