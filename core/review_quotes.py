"""Turns a result's rule into a reviewed rule, and a reviewed rule's words back into quotes."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from onlyif.core.answers import Answer, Condition
from onlyif.core.quoting import Passage, occurrences, passage_of
from onlyif.core.review import Cited, ReviewedRule, fingerprints
from onlyif.core.units import Quote, Unit


class Placer:
    """Names a quote by its words and section, and keeps the fingerprint of each document that it meets."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self._units, self._prints, self.sources = units, fingerprints(units), dict[str, str]()

    def __call__(self, quote: Quote) -> dict[str, Any]:
        passage = passage_of(quote, self._units)
        assert passage, "a quote is always its document's own words"
        unit = passage.unit
        self.sources[unit.source] = self._prints[unit.document]
        section = [
            each for each in self._units if (each.document, each.section) == (unit.document, unit.section)
        ]
        earlier = [
            each
            for each in _matches(passage.text, section)
            if (each.unit.id, each.start) < (unit.id, passage.start)
        ]
        return {
            "quote": passage.text,
            "source": unit.source if len(self._prints) > 1 else None,
            "section": unit.section,
            "occurrence": len(earlier) + 1,
        }


def for_review(
    question: str, answers: Sequence[Answer], conditions: Sequence[Condition], units: Sequence[Unit]
) -> ReviewedRule:
    """Every answer must have a quote, or a condition whose quote can stand for it."""
    placed = Placer(units)
    sources = placed.sources
    listed = {
        each.id: {"text": each.text, "question": each.question, **placed(each.quote)} for each in conditions
    }
    offered = [
        {"text": each.text, "rule": each.rule, **placed(each.quote or conditions[0].quote)}
        for each in answers
    ]
    for each in [*offered, *listed.values()] if len(sources) == 1 else ():
        del each["source"]
    return ReviewedRule.model_validate(
        {"format": 1, "question": question, "sources": sources, "answers": offered, "conditions": listed}
    )


class Sources:
    """The documents that a reviewed rule was written from, among those given."""

    def __init__(self, sources: Mapping[str, str], units: Sequence[Unit]) -> None:
        prints, self._units = fingerprints(units), units
        names = {unit.document: _file_name(unit.source) for unit in units}
        self.changed = [source for source, mark in sources.items() if mark not in prints.values()]
        self._documents = {
            source: {number for number in prints if prints[number] == mark}
            or {number for number in names if names[number] == _file_name(source)}
            for source, mark in sources.items()
        }

    def find(self, quoted: Cited) -> Passage | None:
        named = [quoted.source] if quoted.source else list(self._documents)
        documents = {number for source in named for number in self._documents.get(source, ())}
        units = [unit for unit in self._units if unit.document in documents] or self._units
        # The same words under another heading are another rule's, unless the heading was renamed.
        section = [unit for unit in units if quoted.section and unit.section == quoted.section]
        unheaded = [unit for unit in units if quoted.section is None and unit.section is None]
        found = _matches(quoted.quote, unheaded) or _matches(quoted.quote, section or units)
        return found[min(quoted.occurrence, len(found)) - 1] if found else None


def _file_name(source: str) -> str:
    return re.split(r"[/\\]", source)[-1]


def _matches(words: str, units: Sequence[Unit]) -> list[Passage]:
    return [Passage(unit, *span) for unit in units for span in occurrences(words, unit.text)]
