"""Compares the amount in "can I carry over 8 days?" with the most that a sentence allows."""

import re
from dataclasses import replace

from onlyif.core.figures import find_quantities
from onlyif.core.quantities import comparable, meets
from onlyif.engines.local.grammar.words import is_negated, meaning
from onlyif.engines.local.provisions import Provision
from onlyif.engines.local.relevance import own_terms


def within_its_cap(provision: Provision, question: str) -> bool | None:
    """None unless the question asks for an amount of the very thing that is capped."""
    asked, caps = find_quantities(question), find_quantities(provision.outcome)
    if provision.entries or len(asked) != 1 or len(caps) != 1 or not re.match(r"(?i)can|may|could", question):
        return None
    amount, cap = asked[0], caps[0] if asked[0].per else replace(caps[0], per="")
    around = provision.outcome[: cap.start] + provision.outcome[cap.end :]
    if is_negated(around):  # "cannot exceed"
        if cap.high != float("inf"):
            return None
        cap = cap.complement()
    if amount.bounded or cap.low != float("-inf") or not comparable(amount, cap):
        return None
    subject = own_terms(question[: amount.start] + question[amount.end :])
    if not subject <= meaning(" ".join([around, *provision.passage.unit.headings])):
        return None
    within = meets(amount, cap)
    return None if within is False and provision.rule is not None else within  # others may get more
