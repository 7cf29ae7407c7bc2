"""Candidate answers to a question that asks for a span, and the conditions of each."""

import re
from collections.abc import Sequence

from onlyif.core.figures import find_quantities
from onlyif.core.questions import wanted_kinds
from onlyif.core.quoting import Passage, find_words, locate, passage_of
from onlyif.core.result import Answer
from onlyif.core.rules import leaves
from onlyif.core.units import Unit
from onlyif.engines.local.grammar.clauses import Clause
from onlyif.engines.local.grammar.entries import first_sentence
from onlyif.engines.local.grammar.words import meaning
from onlyif.engines.local.provisions import Provision
from onlyif.engines.local.tiers import Tier, tier_sets, with_default
from onlyif.engines.local.yes_no import Draft
from onlyif.engines.protocol import Reading

MAX_LISTED = 10


def candidate_spans(units: Sequence[Unit], question: str, reading: Reading) -> list[Answer]:
    """The span that was read, with its rivals if it is one tier of several or one entry of a list."""
    if not reading.answers:
        return []
    found = _find(reading.answers[0], reading, units) or _find(
        reading.answers[0].split(";")[0], reading, units
    )
    if found is None:
        return [Answer(text=reading.answers[0])]
    found = _with_its_unit(found)
    for tiers in tier_sets(units, question):
        if any(_holds_same_figure(tier.value, found) for tier in tiers):
            named = [tier for tier in tiers if _is_named(tier, question)]
            return [Answer(text=tier.value.text, quote=tier.value.quote()) for tier in named or tiers]
    siblings = _list_around(found, units)
    if (
        1 < len(siblings) <= MAX_LISTED
        and not wanted_kinds(question)
        and re.search(r"(?i)\b(?:what|which|where|how (?:do|can))\b", question)
    ):
        entries = [_head(first_sentence(item)) for item in siblings if item.kind == "item"]
        return [Answer(text=entry.text, quote=entry.quote()) for entry in entries]
    return [Answer(text=found.text, quote=found.quote())]


def span_rules(
    units: Sequence[Unit], provisions: Sequence[Provision], question: str, candidates: Sequence[Answer]
) -> list[Draft]:
    tiers = [
        tier
        for group in tier_sets(units, question)
        for tier in with_default(group)
        if not _is_named(tier, question)
    ]
    drafts = []
    for candidate in candidates:
        passage = passage_of(candidate.quote, units) if candidate.quote else None
        rule = next((tier.rule for tier in tiers if tier.value.quote() == candidate.quote), None)
        for provision in provisions if rule is None and passage else ():
            if (
                passage
                and provision.rule is not None
                and not provision.entries
                and _overlap(provision.passage, passage)
            ):
                in_outcome = not any(_overlap(clause.passage, passage) for clause in leaves(provision.rule))
                rule = provision.rule if in_outcome else None
        drafts.append(Draft(candidate.text, rule, passage))
    return drafts


def _find(answer: str, reading: Reading, units: Sequence[Unit]) -> Passage | None:
    for citation in reading.citations:
        cited = locate(citation.words, units, citation.unit)
        if cited and (span := find_words(answer, cited.text)):
            return Passage(cited.unit, cited.start + span[0], cited.start + span[1])
    return locate(answer, units)


def _is_named(tier: Tier, question: str) -> bool:
    """Whether the question itself picks the tier, as "the fee for students" does."""
    return isinstance(tier.rule, Clause) and find_words(tier.rule.passage.text, question) is not None


def _list_around(found: Passage, units: Sequence[Unit]) -> list[Unit]:
    """The list that the span is in, or that its sentence introduces."""
    unit = found.unit
    introduces = (
        unit.text.endswith(":") and ". " not in unit.text[found.start :] and unit.text[found.end :] == ":"
    )
    owner = unit.id if introduces else unit.parent if unit.kind == "item" else None
    return [each for each in units if owner is not None and each.parent == owner and each.kind == "item"]


def _with_its_unit(found: Passage) -> Passage:
    """A bare "12" as the document's "12 weeks"."""
    for quantity in find_quantities(found.unit.text):
        start, end = quantity.figure
        if start <= found.start and found.end <= end and quantity.kind != "date":
            return Passage(found.unit, start, end)
    return found


def _head(entry: Passage) -> Passage:
    """An entry without its aside or its proviso."""
    aside = re.search(r" [-–—] |,? (?:if|for example|such as)\b| \(", entry.text)
    return Passage(entry.unit, entry.start, entry.start + aside.start()) if aside else entry


def _overlap(first: Passage, second: Passage) -> bool:
    return first.unit.id == second.unit.id and first.start < second.end and second.start < first.end


def _holds_same_figure(value: Passage, found: Passage) -> bool:
    if value.unit.id != found.unit.id:
        return False
    return (
        value.unit.kind != "paragraph"
        or _overlap(value, found)
        or bool(find_quantities(found.text) and meaning(value.text) & meaning(found.text))
    )
