"""Signs that a sentence limits something. They only ever raise a doubt or a warning."""

import re
from functools import lru_cache

from onlyif.english.figures import find_quantities

_LIMITING = re.compile(
    r"(?i)\b(?:only|if|unless|when|once|while|until|except|provided|subject to|discretion)\b"
)
_BINDING = re.compile(r"(?i)\b(?:must|shall|may|can|cannot|not|no|entitled|eligible)\b|n['’]t\b")


@lru_cache(maxsize=256)
def may_limit(sentence: str, question: str) -> bool:
    """In a way that the question does not already state."""
    limits = sum(each.bounded for each in find_quantities(sentence))
    return bool(_LIMITING.search(sentence)) or limits > len(find_quantities(question))


def may_state_a_rule(sentence: str) -> bool:
    has_sum = any(each.kind in ("money", "percent") for each in find_quantities(sentence))
    return has_sum or may_limit(sentence, "") or bool(_BINDING.search(sentence))
