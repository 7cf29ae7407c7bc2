"""Bullets and numbering such as (a)(i), and the nesting that they imply."""

import re

BULLETS = "•●▪■‣·∙◦○▫□➢►✓\uf0b7\uf0a7\uf0d8"
_COUNTER = r"(?:[0-9]{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})"
MARKER = re.compile(
    rf"(?:(?P<bullet>[{BULLETS}](?=\s*\S)|[-*+–—](?=\s)|o(?=\t| {{2}}))"
    rf"|(?P<label>(?:\({_COUNTER}\) ?)*\({_COUNTER}\)|[0-9]{{1,2}}(?:\.[0-9]{{1,2}})+\.?(?=\s+[A-Z(\"“‘*])"
    rf"|{_COUNTER}(?:\.?\)|\.))(?:(?=\s)|(?<=\))(?=[a-zA-Z])))\s*"
)
_ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def counter(number: int, style: str) -> str:
    """`style` is named as in Word: lowerLetter, upperRoman and so on."""
    written = str(number)
    if style.endswith("Letter"):
        written = chr(ord("a") + (number - 1) % 26)
    elif style.endswith("Roman"):
        written = ""
        for letters, size in _ROMAN:
            written, number = written + letters * min(number // size, 10), number % size
    return written.upper() if style.startswith("upper") else written


class Nesting:
    """Follows a list down the page: a deeper indent or a new style of marker opens a level."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance = tolerance
        self._levels: list[tuple[float, str, str]] = []

    def close(self) -> None:
        self._levels.clear()

    def depth(self, indent: float, marker: str) -> int:
        for part in re.findall(r"\([^)]*\)", marker) or [marker]:
            self._enter(indent, self._style(part), part.strip("()."))
        return len(self._levels)

    def _enter(self, indent: float, style: str, counter: str) -> None:
        levels = self._levels
        # Numbers are often aligned on their right, so their style says more than their indent.
        tolerance = self._tolerance * (1 if style in ("-", "◦") else 2.5)
        same = [
            n for n, level in enumerate(levels) if level[1] == style and abs(level[0] - indent) <= tolerance
        ]
        if same:
            del levels[same[-1] :]
        while levels and not same and levels[-1][0] > indent + self._tolerance:
            levels.pop()
        if levels and not same and "◦" in (style, levels[-1][1]) and abs(levels[-1][0] - indent) < tolerance:
            del levels[len(levels) - (style != "◦") :]
        levels.append((indent, style, counter))

    def _style(self, marker: str) -> str:
        counter = marker.strip("().")
        if not counter[:1].isalnum() or marker == "o":
            return "◦" if marker and marker in "◦○▫□o" else "-"
        if counter[0].isdigit():
            return re.sub(r"[0-9]+", "1", marker)
        follows_letter = len(counter) == 1 and any(
            last == chr(ord(counter) - 1) and "a" in style.lower() for _, style, last in self._levels
        )
        name = "i" if set(counter.lower()) <= set("ivx") and not follows_letter else "a"
        return marker.replace(counter, name.upper() if counter.isupper() else name)


def looks_like_heading(line: str) -> bool:
    """A short line with no stop that names a topic and does not state a rule."""
    words = line.split()
    if (
        not 0 < len(words) <= 10
        or line[-1] in ".,;:!"
        or not line[0].isupper()
        or re.search(r"[£$€|]|: ", line)
    ):
        return False
    if re.match(r"(?:who|what|when|where|why|how)\b", line, re.IGNORECASE) or line.isupper():
        return True
    statement = (
        r"\b(?:you|we|must|can|may|will|is|are|has|have|if|unless|should)\b|\b(?:and|or|the|an?|of|to|for)$"
    )
    return not re.search(statement, line, re.IGNORECASE)
