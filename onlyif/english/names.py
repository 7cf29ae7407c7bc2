"""Names in words, for variables, conditions and decisions."""

import re
from collections.abc import Collection
from functools import lru_cache

from onlyif.rules.syntax import is_name

_SMALL_WORDS = "a an the i my me we you your it its is are am was were be been have has had do does did"
_LEFT_OUT = frozenset(f"{_SMALL_WORDS} can will of for at on in to by s how what much".split())


def name_for(text: str, most: int = 7, *, whole: bool = False) -> str:
    """`whole` keeps the small words, as for a table's header."""
    found = re.findall(r"at (?:least|most)|up to|[a-z0-9]+", text.lower().replace(",", ""))
    words = [each.replace(" ", "_") for each in found if whole or each not in _LEFT_OUT]
    name = "_".join(words[:most])[:60].rstrip("_").removesuffix("_and").removesuffix("_or") or "value"
    return name if is_name(name) and not re.fullmatch(r"c[0-9]+", name) else f"is_{name}"


def unused(name: str, taken: Collection[str]) -> str:
    return next(
        each for each in (name, *(f"{name}_{n}" for n in range(2, len(taken) + 2))) if each not in taken
    )


@lru_cache(maxsize=4096)
def as_name(key: str) -> str:
    """A column's header or a fact's key, as a name would be spelt."""
    return re.sub(r"[\s-]+", "_", key.strip().lower())
