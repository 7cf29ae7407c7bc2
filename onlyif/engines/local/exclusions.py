"""Exclusions that stand apart from a rule. The judge finds them, and the writer reads them alone."""

import re
from collections.abc import Sequence

from onlyif.documents.units import Unit, outline
from onlyif.engines.local.drafts import Draft
from onlyif.engines.local.models.deberta import load_deberta
from onlyif.prompts import judge as prompts
from onlyif.retrievers import ranker
from onlyif.retrievers.references import statements_in
from onlyif.rules.logic import join, leaves, negate

WEIGHED = 6
AGAINST = 0.85
MOST = 3
CHARACTERS = 500
_DENIES = re.compile(r"(?i)\b(?:no|not|never|cannot)\b|n['’]t\b")


def refusals(draft: Draft, units: Sequence[Unit], question: str) -> list[Unit]:
    """The sentences, with their lists, that say no to the question and that the rule leaves out."""
    quoted = [draft.passage, *(each.passage for each in (leaves(draft.rule) if draft.rule else ()))]
    own = [unit for unit in units if unit.document == draft.passage.unit.document]
    others = [each for each in statements_in(own, quoted) if _DENIES.search(each[0].text)]
    texts = [
        prompts.under_heading(" ".join(each[0].headings[-2:]), outline(each)[:CHARACTERS]) for each in others
    ]
    scores = ranker.relevance(question, texts) if texts else []
    nearest = sorted(range(len(texts)), key=lambda n: -scores[n])[:WEIGHED]
    found = sorted([n for n in nearest if load_deberta().weigh(texts[n], question).false >= AGAINST][:MOST])
    return [unit for n in found for unit in others[n]]


def narrowed(draft: Draft, exclusion: Draft) -> Draft:
    """Yes only where both say yes."""
    rules = [
        each.rule if each.answer == "yes" else negate(each.rule) for each in (draft, exclusion) if each.rule
    ]
    return draft._replace(answer="yes", rule=join("and", rules))
