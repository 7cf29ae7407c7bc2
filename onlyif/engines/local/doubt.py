"""Whether a written rule can be trusted. docs/benchmarks.md shows what the thresholds trade."""

import math
import re
from collections.abc import Sequence

from onlyif.engines.local.drafts import Draft
from onlyif.engines.local.models.decoder import Piece
from onlyif.engines.local.notation import Lines
from onlyif.engines.local.structure import has_if
from onlyif.english.figures import find_quantities
from onlyif.english.phrasing import affirmative
from onlyif.rules.logic import leaves

SURE = 0.25
SURE_OF_NONE = 0.8
_UNBRACKETED = re.compile(r"<=.*(?:\band\b[^()\n]*\bor\b|\bor\b[^()\n]*\band\b)")


def is_sure(pieces: Sequence[Piece], written: Lines, drafts: Sequence[Draft], question: str) -> bool:
    used = {name for _, rule in written.answers if rule for name in leaves(rule)}
    text = "".join(each.text for each in pieces)
    denied = re.findall(r"\bnot (c[0-9]+)", text)
    return (
        [each.text for each in pieces[-1:]] == [""]
        and used == written.conditions.keys()
        and confidence(pieces) >= (SURE_OF_NONE if written.is_none else SURE)
        # The corpus always brackets "and" beside "or", so the model has lost track of them.
        and not _UNBRACKETED.search(text)
        # A statement should be affirmative. One with a "not" that is negated again is seldom meant.
        and not any(
            affirmative(written.conditions[name][1])[1] for name in denied if name in written.conditions
        )
        and not any(_drops_a_condition(each, question) for each in drafts)
    )


def confidence(pieces: Sequence[Piece]) -> float:
    """The model's chance of the tokens that decide: each line's first, a yes or no, and the logic.

    A span's own words are left out, since many ways to cut one are equally right.
    """
    text, chances = "", []
    for piece in pieces:
        line = text.rpartition("\n")[2]
        is_logic = line.startswith("A ") and " <=" in line
        chances += [piece.chance] * (not line or is_logic or (line == "A" and piece.text in (" yes", " no")))
        text += piece.text
    return math.prod(chances)


def _drops_a_condition(draft: Draft, question: str) -> bool:
    """An unconditional yes, from a sentence with an "if" or a limit that the question does not state."""
    if draft.answer != "yes" or draft.rule is not None:
        return False
    limits = sum(each.bounded for each in find_quantities(draft.passage.text))
    return (has_if(draft.passage.text) and not has_if(question)) or limits > len(find_quantities(question))
