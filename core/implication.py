"""What one verdict says of conditions that differ from it only in a limit, as the rows of a table do."""

import re
from collections.abc import Iterable, Sequence

from onlyif.core.answers import Condition
from onlyif.core.figures import find_quantities
from onlyif.core.quantities import Quantity, meets


def implied(settled: Iterable[Condition], others: Sequence[Condition]) -> dict[str, dict[str, str | None]]:
    """The verdict and reason for each of `others` that the settled ones decide."""
    findings: dict[str, dict[str, str | None]] = {}
    limits = {each.id: limit for each in others if (limit := _limit(each.text))}
    for source in settled:
        if source.verdict == "not_mentioned" or not (own := _limit(source.text)):
            continue
        words, span = own
        if source.verdict == "contradicted":
            # Its failing may be no figure at all: one who does not "work over 30 hours" may not work.
            ruled_out = [
                name for name, (same, bound) in limits.items() if same == words and meets(bound, span)
            ]
            findings |= {name: {"verdict": "contradicted", "because": source.because} for name in ruled_out}
            continue
        for name, (same, bound) in limits.items():
            if same == words and (holds := meets(span, bound)) is not None:
                findings[name] = {
                    "verdict": "satisfied" if holds else "contradicted",
                    "because": source.because,
                }
    return findings


def _limit(text: str) -> tuple[str, Quantity] | None:
    """The words around the one limit. "A child under 5" has none, since there may be another child."""
    if len(limits := find_quantities(text)) != 1 or not limits[0].bounded:
        return None
    words = f"{text[: limits[0].start]}#{text[limits[0].end :]}".lower()
    return None if re.search(r"\b(?:an?|any|one|not|no|or|children)\b", words) else (words, limits[0])
