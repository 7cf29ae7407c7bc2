"""A book's YAML: read with the line of every key."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from onlyif.documents.decoding import decode
from onlyif.errors import InputError
from onlyif.rules import ceilings
from onlyif.rules.book import Mistake, Where

EXPRESSION_KEYS = ("rule", "formula", "when", "then")
_WORKED_OUT = ("conditions", "values", "decisions")
_CAUSES = {
    "missing": "it is missing. Add it",
    "extra_forbidden": "there is no such key. Check its spelling and indentation, and inside { } put text "
    "that holds a comma in quotation marks",
    "string_type": "it must be text. Put it in quotation marks",
    "model_type": "it must be a set of keys such as `text` and `quote`. Check the indentation",
    "dict_type": "it must be a set of names, each with a colon. Check the indentation",
    "list_type": "it must be a list. Open each entry with a dash, or write [a, b]",
    "bool_parsing": "write true or false",
    "date_from_datetime_parsing": "write a date as 2024-03-31",
}
_MOVED = {"variable", "test"}


class Lines:
    """Words a mistake with its file and line, where those are known."""

    def __init__(self, name: str = "rule") -> None:
        self._name, self.numbers = name, dict[Where, int]()
        self.opening_of_quoted: dict[int, int] = {}
        """By its last line. A quotation mark that is left open is closed by the next, far below."""

    def of(self, where: Where) -> int | None:
        found = (self.numbers[where[:end]] for end in range(len(where), 0, -1) if where[:end] in self.numbers)
        return next(found, 1 if self.numbers else None)

    def message(self, where: Where, cause: str) -> str:
        keys = ".".join(step[:80] for step in where if isinstance(step, str) and "[" not in step)
        line = f", line {number}" if (number := self.of(where)) else ""
        return f"{self._name}{line}: {keys}{': ' if keys else ''}{cause}."

    def error(self, problem: Mistake | ValidationError) -> InputError:
        first = problem if isinstance(problem, Mistake) else mistakes_behind(problem)[0]
        return InputError(self.message(first.where, str(first)))


def mistakes_behind(problem: ValidationError) -> list[Mistake]:
    mistakes = []
    # A misspelt key is also a missing one, and the spelling is the cause.
    for error in sorted(problem.errors(), key=lambda each: each["type"] != "extra_forbidden"):
        raised, where = error.get("ctx", {}).get("error"), error["loc"]
        cause = str(raised) if isinstance(raised, ValueError) else _CAUSES.get(error["type"])
        if error["type"] == "extra_forbidden" and where[0] == "conditions" and where[-1] in _MOVED:
            cause = "format 3 has `when` in place of `variable` and `test`. Write it as `when: age >= 18`"
        own = Mistake(cause or f"{error['msg']}. Correct it", *where)
        mistakes.append(raised if isinstance(raised, Mistake) else own)
    return mistakes


def read_book_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(ceilings.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"The rule file {path} cannot be opened ({error.strerror}). Check the path."
        ) from error
    if len(data) > ceilings.FILE_BYTES:
        raise InputError(f"{path} is too large for a rule file. Keep it under {ceilings.FILE_BYTES:,} bytes.")
    return decode(data, str(path))


def parse_yaml(text: str, name: str) -> tuple[Any, Lines]:
    """Every scalar is kept as text, so that `yes` and `10.50` stay as they were written."""
    lines = Lines(name)
    try:
        return _Tree(text, lines).data, lines
    except Mistake as mistake:
        raise lines.error(mistake) from None
    except yaml.MarkedYAMLError as error:
        unclosed = error.context and re.search("quoted|flow|simple key", error.context)
        mark = error.context_mark if unclosed else error.problem_mark
        line = lines.opening_of_quoted.get(mark.line, mark.line) + 1 if mark else 1
        raise InputError(
            f"{name}, line {line}: {error.problem}. Check the indentation, "
            "and put text that holds a colon in quotation marks."
        ) from None
    except yaml.YAMLError:
        raise InputError(f"{name} is not YAML. Pass a file that `onlyif rules` wrote.") from None


class _Tree:
    """Built from the parser's events, so that a file past a limit is refused before the rest is read."""

    def __init__(self, text: str, lines: Lines) -> None:
        self._text, self._lines = re.split(r"\r\n|[\r\n\x85\u2028\u2029]", text), lines
        self._events: Iterator[Any] = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        self._anchors: dict[str | None, Any] = {}
        self._size = 0
        roots: Iterator[Any] = (each for each in self._events if isinstance(each, yaml.NodeEvent))
        self.data = self._value(root, ()) if (root := next(roots, None)) else None
        if (second := next(roots, None)) and getattr(second, "value", True):
            lines.numbers["---",] = second.start_mark.line + 1
            raise Mistake("a second document starts here. Keep one book in a file", "---")

    def _value(self, event: Any, where: Where) -> Any:
        """An alias counts towards the limits as if it were written out."""
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise Mistake("it is an alias of nothing that stands above it. Write the value out", *where)
            self._count(self._anchors[event.anchor], where)
            return self._anchors[event.anchor]
        self._count(getattr(event, "value", ""), where)
        value = self._written(event, where)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _count(self, value: Any, where: Where) -> None:
        self._size += max(len(value) if isinstance(value, str) else 0, ceilings.BYTES_OF_AN_ENTRY)
        if self._size > ceilings.FILE_BYTES:
            raise Mistake(f"the book comes to more than {ceilings.FILE_BYTES:,} bytes. Split it", *where)
        if len(where) > ceilings.FILE_NESTING:
            raise Mistake(f"it is nested more than {ceilings.FILE_NESTING} deep. Flatten it", *where)
        if isinstance(value, dict | list):
            for key, each in value.items() if isinstance(value, dict) else enumerate(value):
                self._count(each, (*where, key))

    def _written(self, event: Any, where: Where) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            if event.style in ("'", '"') and event.start_mark and event.end_mark:
                self._lines.opening_of_quoted.setdefault(event.end_mark.line, event.start_mark.line)
            is_null = not event.style and event.value in ("", "~", "null", "Null", "NULL")
            return None if is_null else event.value
        is_list, entries = isinstance(event, yaml.SequenceStartEvent), dict[str | int, Any]()
        while not isinstance(opening := next(self._events), yaml.CollectionEndEvent):
            assert opening.start_mark
            key = len(entries) if is_list else getattr(opening, "value", "?")
            self._lines.numbers[*where, key] = opening.start_mark.line + 1
            if not (is_list or isinstance(opening, yaml.ScalarEvent)):
                raise Mistake("a key must be a plain name. Put the text in quotation marks", *where, key)
            if key in entries:
                raise Mistake("it is given twice. Rename or delete one", *where, key)
            entries[key] = self._value(opening if is_list else next(self._events), (*where, key))
        is_expression = len(where) > 2 and where[0] in _WORKED_OUT and where[-1] in EXPRESSION_KEYS
        if is_expression and event.flow_style:
            return self._as_written(event.start_mark, opening.end_mark)
        return list(entries.values()) if is_list else entries

    def _as_written(self, start: Any, end: Any) -> str:
        """`formula: {"a": 1}` is an expression, though YAML takes it for its own."""
        lines = self._text[start.line : end.line + 1]
        lines[-1] = lines[-1][: end.column]
        return " ".join(lines)[start.column :]
