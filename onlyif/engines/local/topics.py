"""The questions that each section decides: from its structure where that is plain, else from the model."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from onlyif.documents.units import Unit, outline
from onlyif.engines.local.models.deberta import load_deberta
from onlyif.engines.local.models.decoder import Prompt, load_decoder
from onlyif.engines.local.rule_cache import kept
from onlyif.engines.local.structure import Clarity, provisions_in, stated_outcome
from onlyif.engines.protocol import Topic
from onlyif.english.names import name_for
from onlyif.english.phrasing import affirmative, as_own_question
from onlyif.english.provisions import may_state_a_rule
from onlyif.prompts import rule_writer as prompts
from onlyif.prompts.judge import BURDENS

MAX_TOKENS = 64
PART_WORDS = 250
SURE = 0.85


def topics_in(units: Sequence[Unit], model: str | None) -> Iterator[Topic]:
    for _, group in groupby(units, key=lambda unit: (unit.document, unit.headings)):
        section = list(group)
        questions, is_plain = _spelled(section)
        if model and not is_plain and any(may_state_a_rule(unit.text) for unit in section):
            words = outline(section).split(" ")
            parts = (" ".join(words[n : n + PART_WORDS]) for n in range(0, len(words), PART_WORDS))
            questions = [each for part in parts for each in _written(model, part)]
        for question in dict.fromkeys(questions):
            yield Topic(name_for(question, most=4), question, _is_burden(question))


def _is_burden(question: str) -> bool | None:
    """Not known where the question does not say who pays: "How much is the broadband payment?"."""
    if not re.search(r"\bI\b", question):
        return None
    return any(load_deberta().weigh(question, each).true >= SURE for each in BURDENS)


def _spelled(section: Sequence[Unit]) -> tuple[list[str], bool]:
    provisions = list(provisions_in(section))
    if header := next((unit.header for unit in section if unit.header), None):
        return [f"How much is the {(section[0].section or header[-1]).lower()}?"], len(header) == 2 and len(
            provisions
        ) <= 1
    outcomes = [affirmative(stated_outcome(each)) for each in provisions if each.rule and each.clarity]
    granted = [text for text, is_denied in outcomes if not is_denied] or [text for text, _ in outcomes]
    questions = [own for each in granted if (own := as_own_question(each))]
    return questions, bool(questions) and all(each.clarity == Clarity.PLAIN for each in provisions)


def _written(model: str, passage: str) -> list[str]:
    prompt = Prompt(prompts.LIST_QUESTIONS, prompts.passage(passage), prompts.QUESTIONS)
    pieces = kept(model, prompt, lambda: load_decoder(model).write(prompt, MAX_TOKENS))
    return re.findall(r"(?m)^[-*\d. ]*([A-Z].{8,150}?\?)", "".join(each.text for each in pieces))
