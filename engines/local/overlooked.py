"""Conditions that the parser missed, but that a fact names in the document's own words."""

import re
from collections.abc import Sequence

from onlyif.core.quoting import Passage, sentences_of
from onlyif.core.result import Answer, Condition
from onlyif.core.rules import Rule, join, negate, write
from onlyif.core.units import Unit
from onlyif.engines.local.grammar.wording import affirmative, as_question, as_statement, sentence
from onlyif.engines.local.grammar.words import GENERIC, meaning
from onlyif.engines.local.polarity import says_yes
from onlyif.engines.protocol import Rulebook

SHARED = 0.6


def overlooked_rule(facts: Sequence[str], units: Sequence[Unit], question: str) -> Rulebook:
    """For a yes/no question that no rule was found for."""
    passages, conditions, rules = sentences_of(units), list[Condition](), list[Rule[str]]()
    home = None
    for fact in facts:
        wanted = meaning(fact) - GENERIC
        # "Everyone, including part-time staff" sets no condition, so asides are left out.
        shares = [(wanted & meaning(_without_asides(each.text)), each) for each in passages]
        shared, passage = max(shares, key=lambda each: len(each[0]), default=(frozenset(), None))
        if passage is None or not shared - meaning(question) or len(shared) < SHARED * len(wanted):
            continue
        if home is None or says_yes(home.text, question) == says_yes(passage.text, question):
            home, name = home or passage, f"c{len(conditions) + 1}"
            text, negated = affirmative(as_statement(fact))
            quote = _stretch(passage, shared).quote()
            conditions.append(
                Condition(id=name, text=sentence(text), question=as_question(text), quote=quote)
            )
            rules.append(negate(name) if negated else name)
    if home is None:
        return Rulebook()
    text = "yes" if says_yes(home.text, question) else "no"
    return Rulebook(
        answers=[Answer(text=text, rule=write(join("and", rules)), quote=home.quote())], conditions=conditions
    )


def _without_asides(text: str) -> str:
    return re.split(r"(?i)\b(?:including|regardless|whether|even|also)\b", text)[0]


def _stretch(passage: Passage, terms: frozenset[str]) -> Passage:
    """The shortest run of words that holds all the terms."""
    words = [
        (each.span(), meaning(each[0]) & terms)
        for each in re.finditer(r"(?:[^\s,;:()]|,(?=[0-9]))+(?<!\.)", passage.text)
    ]
    runs = [(0, len(passage.text))]
    for first, ((start, _), _) in enumerate(words):
        seen: set[str] = set()
        for (_, end), own in words[first:]:
            seen |= own
            if seen == terms:
                runs.append((start, end))
                break
    start, end = min(runs, key=lambda run: run[1] - run[0])
    return Passage(passage.unit, passage.start + start, passage.start + end)
