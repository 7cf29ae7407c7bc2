"""Word's equations on one line, as in "(salary + bonus) / 260"."""

import re
from collections.abc import Callable
from typing import Any

from onlyif.documents.symbols import UNREAD_EQUATION

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_ONE_TERM = re.compile(r"[\w£$€%.,' ]*|\([^()]*\)")
_NUMERIC_FRACTION = re.compile(r"[0-9]+/[0-9]+")
_GROUPS = {"oMathPara", "oMath", "box", "borderBox", "e", "num", "den", "sub", "sup", "deg", "fName", "lim"}


class Equation:
    def __init__(self, words_in: Callable[[Any], str]) -> None:
        """`words_in` reads a run, or a tracked change, as the rest of the document is read."""
        self._words_in = words_in

    def line(self, element: Any) -> str:
        name = element.tag.removeprefix(M)
        if name == "r" or not element.tag.startswith(M):
            return self._words_in(element)
        if name.endswith("Pr"):
            return ""
        if name in _GROUPS:
            return self._in_a_row(element)
        if (line := self._structure(name, element)) is not None:
            return line
        return " ".join([UNREAD_EQUATION, *(self.line(child) for child in element)])

    def _in_a_row(self, element: Any) -> str:
        parts = [(child, words) for child in element if (words := self.line(child))]
        line = ""
        for child, words in parts:
            if child.tag != f"{M}f" or len(parts) == 1:
                line += words
            elif _NUMERIC_FRACTION.fullmatch(words) and line[-1:].isdigit():  # as in 1 1/2
                line += f" {words}"
            else:
                line += f"({words})"
            line += " " if child.tag == f"{M}oMath" else ""
        return line

    def _structure(self, name: str, element: Any) -> str | None:
        def part(tag: str) -> str:
            return "".join(self.line(each) for each in element.findall(M + tag)).strip()

        def term(tag: str) -> str:
            words = part(tag)
            return words if _ONE_TERM.fullmatch(words) else f"({words})"

        def setting(tag: str, default: str) -> str:
            found = element.find(f"{M}{name}Pr/{M}{tag}")
            return default if found is None else str(found.get(f"{M}val", ""))

        entries = element.findall(f"{M}e")
        match name:
            case "f" if setting("type", "bar") != "noBar":
                above, below = term("num"), term("den")
                return f"{above}/{below}" if (above + below).isdigit() else f"{above} / {below}"
            case "d":
                inside = setting("sepChr", "|").join(self.line(each) for each in entries)
                return setting("begChr", "(") + inside + setting("endChr", ")")
            case "sSup":
                return f"{term('e')}^{_script(part('sup'))}"
            case "sSub":
                return f"{term('e')}_{_script(part('sub'))}"
            case "sSubSup":
                return f"{term('e')}_{_script(part('sub'))}^{_script(part('sup'))}"
            case "rad":
                return f"({part('e')})^(1/{term('deg')})" if part("deg") else f"√({part('e')})"
            case "func":
                argument = part("e")
                return part("fName") + (argument if argument.startswith("(") else f"({argument})")
            case "limLow" if not part("lim"):  # Word's own "min" and "max"
                return part("e")
            case "eqArr":
                return "; ".join(self.line(each).replace("&", " ") for each in entries)
        return None


def _script(words: str) -> str:
    """In brackets unless it is a name, so that a figure after it cannot run into it."""
    return words if words.isalpha() else f"({words})"
