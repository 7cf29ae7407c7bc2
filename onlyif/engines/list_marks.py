"""One form for every list, so that how it is marked cannot change what a model makes of it."""

import re
from collections.abc import Sequence
from itertools import groupby

from onlyif.documents.units import Unit
from onlyif.english.figures import find_quantities
from onlyif.retrievers.references import numbers_cited

_COUNTER = re.compile(r"\w+(?:\.\w+)*")
_BRACKETED = re.compile(r"(?<![^\s(\d)])(\w{1,4})\)")


def with_plain_marks(units: Sequence[Unit]) -> list[Unit]:
    """A list keeps its numbers or letters only where the text refers to one of them."""
    if not any(unit.label for unit in units):
        return list(units)
    cited = {each for unit in units for each in numbers_cited(unit.text)}
    # A clause is cited from anywhere, and an entry such as (b) from its own section or through its clause.
    far = " ".join(unit.text for unit in units if numbers_cited(unit.text))
    cited |= set(_BRACKETED.findall(far))
    marked = []
    for _, group in groupby(units, key=lambda unit: (unit.document, unit.headings)):
        section = list(group)
        named = cited | _named_in(section)
        kept = {unit.parent for unit in section if named.intersection(_COUNTER.findall(unit.label))}
        marked += [
            unit.model_copy(update={"label": ""}) if unit.label and unit.parent not in kept else unit
            for unit in section
        ]
    return marked


def _named_in(section: Sequence[Unit]) -> set[str]:
    """Bracketed counters, and bare numbers. One in a lead-in says how many entries are needed."""
    lead_ins = {unit.parent for unit in section}
    bare = (
        unit.text[slice(*each.figure)]
        for unit in section
        if unit.id not in lead_ins and unit.kind != "heading"
        for each in find_quantities(unit.text)
        if each.kind in ("number", "count") and not each.bounded
    )
    bracketed = {each for unit in section for each in _BRACKETED.findall(unit.text)}
    return bracketed | {each.split()[0] for each in bare}
