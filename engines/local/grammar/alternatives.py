"""Spreads "A or B" inside a clause into a clause for each."""

import re

from onlyif.core.figures import find_quantities
from onlyif.engines.local.grammar.lexicon import WORDS
from onlyif.engines.local.grammar.words import verb_position


def alternatives(claim: str) -> list[str]:
    """Reads "I live in England or Wales" as two claims. Examples in brackets are dropped."""
    claim = re.sub(
        r" ?\([^()]*\)|(?:,| [-–—])? (?:for example|such as|including|e\.g\.).*(?=\.$)| [-–—] .*(?=\.$)",
        "",
        claim,
    )
    words = claim.rstrip(".").split()
    position = verb_position(words)
    if (
        position is None
        or "or" not in words[position:]
        or any(" or " in claim[each.start : each.end] for each in find_quantities(claim))
    ):
        return [claim]
    first_joint = next(
        n for n in range(position, len(words)) if words[n].endswith(",") or words[n + 1] == "or"
    )
    options = [
        option.split() for option in re.split(r",? or |, ", " ".join(words[position + 1 :])) if option.strip()
    ]
    if len(options) < 2:
        return [claim]
    left, following = words[: first_joint + 1], options[1]
    markers = WORDS["determiners"] if following[0] in WORDS["determiners"] else WORDS["prepositions"]
    marks = [n for n in range(position + 1, len(left)) if left[n] in markers]
    if following[0] in markers and marks:
        cut = marks[-1]
    else:
        joints = [
            n + 1
            for n in range(position, len(left) - 1)
            if n == position or left[n] in WORDS["prepositions"] | WORDS["determiners"]
        ]
        cut = joints[-1] if joints else position + 1
    heads = [left[cut:], *options[1:]]
    # "a bus or train ticket": the last option's tail belongs to them all.
    tail = (
        heads[-1][1:]
        if all(len(head) == 1 for head in heads[:-1])
        and heads[-1][0][0].islower()
        and heads[-1][0] not in WORDS["determiners"] | {"other"}
        else []
    )
    return [
        " ".join([*left[:cut], *head, *(tail if head is not heads[-1] else [])]).replace(",", "") + "."
        for head in heads
    ]
