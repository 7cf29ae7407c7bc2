"""Exclusions and overrides that stand apart from a rule. The judge finds them."""

import re
from collections.abc import Iterator, Sequence

from onlyif.documents.units import Quote, Unit, outline
from onlyif.engines.local.drafts import Draft
from onlyif.engines.local.models.deberta import load_deberta
from onlyif.prompts import judge as prompts
from onlyif.retrievers import ranker
from onlyif.retrievers.references import statements_in
from onlyif.rules.logic import join, leaves, negate

WEIGHED = 6
AGAINST = 0.85
OUTRANKS = 0.97
BEARS = 0.5
MOST = 3
CHARACTERS = 500
_DENIES = re.compile(r"(?i)\b(?:no|not|never|cannot)\b|n['’]t\b")


def refusals(draft: Draft, units: Sequence[Unit], question: str) -> list[Unit]:
    """The sentences, with their lists, that say no to the question and that the rule leaves out."""
    quoted = [draft.passage, *(each.passage for each in (leaves(draft.rule) if draft.rule else ()))]
    own = [unit for unit in units if unit.document == draft.passage.unit.document]
    others = [each for each in statements_in(own, quoted) if _DENIES.search(each[0].text)]
    weigh = load_deberta().weigh
    found = [n for n, text in _nearest(others, question) if weigh(text, question).false >= AGAINST]
    return [unit for n in sorted(found[:MOST]) for unit in others[n]]


def overrides(draft: Draft, units: Sequence[Unit], question: str) -> Iterator[tuple[str, Quote]]:
    """The sentences that outrank another rule, each after the answer that it speaks for."""
    own = list(statements_in([unit for unit in units if unit.document == draft.passage.unit.document], []))
    weigh = load_deberta().weigh
    for n, text in _nearest(own, question) if len(own) > 1 else ():
        if weigh(own[n][0].text[:CHARACTERS], prompts.OVERRIDES).true >= OUTRANKS:
            weighed = weigh(text, question)
            if max(weighed.true, weighed.false) >= BEARS:
                yield "yes" if weighed.true > weighed.false else "no", own[n][0].quote()


def _nearest(statements: Sequence[list[Unit]], question: str) -> list[tuple[int, str]]:
    texts = [
        prompts.under_heading(" ".join(each[0].headings[-2:]), outline(each)[:CHARACTERS])
        for each in statements
    ]
    scores = ranker.relevance(question, texts) if texts else []
    return sorted(enumerate(texts), key=lambda each: -scores[each[0]])[:WEIGHED]


def narrowed(draft: Draft, exclusion: Draft) -> Draft:
    """Yes only where both say yes."""
    rules = [
        each.rule if each.answer == "yes" else negate(each.rule) for each in (draft, exclusion) if each.rule
    ]
    return draft._replace(answer="yes", rule=join("and", rules))
