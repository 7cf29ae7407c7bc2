"""Worked examples, whose figures are someone else's and so never an answer."""

import re

from onlyif.documents.quoting import Passage
from onlyif.documents.sentences import sentence_spans
from onlyif.documents.units import Unit
from onlyif.english.figures import find_quantities

_LABEL = re.compile(
    r"(?:[\w-]+ ){0,3}?(?:example|illustration)s?(?: [\w.]{1,4})? *(?:[:,.–—-]|$)", re.IGNORECASE
)
_TITLE = re.compile(
    r"[0-9. ]*(?:worked )?(?:example|illustration)s?(?: [\w.]{1,4})? *(?:[:–—-].*)?", re.IGNORECASE
)


def example_start(unit: Unit) -> int | None:
    """Where the document's own label opens one. It runs to the end of the unit."""
    if unit.section and _TITLE.fullmatch(unit.section):
        return 0
    starts = (start for start, _ in sentence_spans(unit.text) if _LABEL.match(unit.text, start))
    # "For example, a passport" only names a thing.
    return next((start for start in starts if len(find_quantities(unit.text[start:])) > 1), None)


def is_in_example(passage: Passage) -> bool:
    start = example_start(passage.unit)
    return start is not None and passage.start >= start and bool(find_quantities(passage.text))


def without_examples(units: list[Unit]) -> list[Unit]:
    kept, dropped = [], set[int | None]()
    for unit in units:
        start = 0 if unit.parent in dropped else example_start(unit)
        if start is None:
            kept.append(unit)
        elif start:
            kept.append(unit.piece(0, start - 1))
        else:
            dropped.add(unit.id)
    return kept or units
