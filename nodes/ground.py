"""Checks each piece of evidence against the documents, and drops what is not there."""

from collections.abc import Sequence

from onlyif.core.quoting import Passage, locate
from onlyif.core.sentences import sentences
from onlyif.core.units import Unit
from onlyif.engines.protocol import Citation, Reading
from onlyif.nodes.readings import reading_of
from onlyif.nodes.state import Json, Setup, Work, units_of


def ground(state: Work, setup: Setup) -> Json:
    return grounded(reading_of(state) or Reading([]), units_of(state), "ground")


def grounded(reading: Reading, units: Sequence[Unit], stage: str) -> Json:
    evidence, warnings = set(), []
    for citation in reading.citations:
        passages = _passages(citation, units)
        evidence |= {(each.unit.id, each.start, each.end) for each in map(Passage.whole_sentences, passages)}
        if not passages:
            warnings.append(f'Dropped evidence that is not in the documents: "{citation.words[:200]}"')
    return {"evidence": [list(span) for span in sorted(evidence)], "warnings": {stage: warnings}}


def _passages(citation: Citation, units: Sequence[Unit]) -> list[Passage]:
    """A quotation that runs across units stands only if every sentence of it does."""
    if passage := locate(citation.words, units, citation.unit):
        return [passage]
    parts = [locate(part.lstrip("-*• "), units, citation.unit) for part in sentences(citation.words)]
    return [part for part in parts if part] if all(parts) else []
