"""Word's automatic numbers, as it shows them."""

import re
from typing import Any

from onlyif.documents.markers import counter
from onlyif.documents.symbols import CROSSES, TICK, TICKS, from_font

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def value(element: Any, path: str, attribute: str = "val") -> str | None:
    found = element.find("/".join(W + tag for tag in path.split("/")))
    return None if found is None else str(found.get(W + attribute, ""))


def bullet_sign(level: Any) -> str:
    """The tick or cross that a list has for its bullet, if it has one."""
    if value(level, "numFmt") != "bullet":
        return ""
    sign = from_font(value(level, "lvlText") or "", value(level, "rPr/rFonts", "ascii"))
    if sign in TICKS:
        return TICK
    return sign if sign in CROSSES else ""


class Numbering:
    def __init__(self, definitions: Any) -> None:
        self.levels: dict[str, dict[int, Any]] = {}
        self._families: dict[str, str | None] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: dict[str | None, dict[int, int]] = {}
        abstract = {each.get(f"{W}abstractNumId"): each for each in definitions.iter(f"{W}abstractNum")}
        for number in definitions.iter(f"{W}num"):
            name = number.get(f"{W}numId")
            self._families[name] = value(number, "abstractNumId")
            owners = [abstract.get(self._families[name], number), number]
            self.levels[name] = {
                int(level.get(f"{W}ilvl")): level for owner in owners for level in owner.iter(f"{W}lvl")
            }
            for override in number.iter(f"{W}lvlOverride"):
                if start := value(override, "startOverride"):
                    self._restarts[name, int(override.get(f"{W}ilvl"))] = int(start)

    def next_label(self, list_id: str, level: int) -> str:
        """Lists made from one definition count on from each other, unless one is told to start again."""
        levels, family = self.levels[list_id], self._families[list_id]
        if value(levels[level], "numFmt") in ("bullet", "none"):
            return ""

        def first(n: int) -> int:
            return int(value(levels.get(n, levels[level]), "start") or 1)

        counts = {n: count for n, count in self._counts.get(family, {}).items() if n <= level}
        counts[level] = self._restarts.pop((list_id, level), counts.get(level, first(level) - 1) + 1)
        self._counts[family] = counts

        def fill(slot: re.Match[str]) -> str:
            n = int(slot[1]) - 1
            return counter(counts.get(n, first(n)), value(levels.get(n, levels[level]), "numFmt") or "")

        return re.sub(r"%([1-9])", fill, value(levels[level], "lvlText") or "")
