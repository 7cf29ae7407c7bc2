"""Reads and writes rule files. A mistake is reported with its line."""

import re
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from onlyif.core.book import Book
from onlyif.core.errors import InputError
from onlyif.core.review import Mistake, ReviewedRule
from onlyif.readers.decoding import decode

MAX_BYTES = 5_000_000
MAX_NESTING = 6
HEADER = """\
# An onlyif rule, for review. Correct each `text`, `question` and `rule`.
# A `quote` must stay in the document's own words.
# A rule uses and, or, not, brackets and at_least(2, c1, c2, c3).
"""
BOOK_HEADER = """\
# An onlyif rulebook, for review. Read the examples first: each is a person on one of a rule's boundaries.
# A `quote` must stay in the document's own words. After an edit, run `onlyif check`.
# A rule uses the conditions' names, and, or, not, brackets and at_least(2, a, b, c).
"""
_ORDER = (
    "text",
    "rule",
    "formula",
    "unit",
    "hedge",
    "question",
    "variable",
    "test",
    "quote",
    "source",
    "section",
    "occurrence",
    "see",
)
_CAUSES = {
    "missing": "it is missing. Add it",
    "extra_forbidden": "there is no such key. Check its spelling and indentation",
    "string_pattern_mismatch": "a condition's id is a c and a number, such as c7",
    "string_type": "it must be text. Put it in quotation marks",
    "model_type": "it must be a set of keys such as `text` and `quote`. Check the indentation",
}

Where = tuple[str | int, ...]


def _ordered(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: entry[key] for key in _ORDER if key in entry}


def book_as_yaml(book: Book) -> str:
    data = book.model_dump(exclude_defaults=True)
    data["conditions"] = {name: _ordered(each) for name, each in data.get("conditions", {}).items()}
    for decision in data["decisions"].values():
        decision["answers"] = [_ordered(each) for each in decision["answers"]]
    whole = {key: data.get(key, {}) for key in ("format", "sources", "variables", "conditions", "decisions")}
    text = yaml.safe_dump(whole, sort_keys=False, allow_unicode=True, width=1000)
    # Each person's facts on one line.
    text += yaml.safe_dump(
        {"examples": data.get("examples", [])},
        sort_keys=False,
        allow_unicode=True,
        width=1000,
        default_flow_style=None,
    )
    return BOOK_HEADER + re.sub(r"(?m)^(?=(?:variables|conditions|decisions|examples):)", "\n", text)


def rule_as_yaml(rule: ReviewedRule) -> str:
    data = rule.model_dump(exclude_defaults=True)
    data["answers"] = [_ordered(each) for each in data["answers"]]
    data["conditions"] = {name: _ordered(each) for name, each in data.get("conditions", {}).items()}
    text = yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=1000)
    return HEADER + re.sub(r"(?m)^(?=answers:|conditions:)", "\n", text)


def read_rule_file(path: Path) -> ReviewedRule | Book:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"The rule file {path} cannot be opened ({error.strerror}). Check the path."
        ) from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is too large for a rule file. Pass one that `onlyif rules` wrote.")
    tree = _Tree(decode(data, str(path)), path)
    if not isinstance(tree.data, dict) or "format" not in tree.data:
        raise InputError(
            f"{path}, line 1: it has no `format`, so it is not a rule file. Make one with `onlyif rules`."
        )
    if tree.data["format"] not in ("1", "2"):
        raise tree.mistake(
            ("format",), "this onlyif reads formats 1 and 2. Upgrade onlyif, or restore the line"
        )
    try:
        if tree.data["format"] == "1":
            return ReviewedRule.model_validate(tree.data | {"format": 1})
        book = Book.model_validate(tree.data | {"format": 2})
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is the cause.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raised = problem.get("ctx", {}).get("error")
        where = raised.where if isinstance(raised, Mistake) else problem["loc"]
        raise tree.mistake(where, str(raised or _CAUSES.get(problem["type"], problem["msg"]))) from None
    for number, example in enumerate(book.examples):
        example.line = tree.line(("examples", number))
    return book


class _Tree:
    """YAML with every scalar kept as text, so that `yes` and `10.50` stay as they were written."""

    def __init__(self, text: str, path: Path) -> None:
        self._path, self._lines, self._seen = path, dict[Where, int](), set[int]()
        try:
            root = yaml.compose(text, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            unclosed = error.context and re.search("quoted|flow|simple key", error.context)
            mark = error.context_mark if unclosed else error.problem_mark
            raise InputError(
                f"{path}, line {mark.line + 1 if mark else 1}: {error.problem}. Check the indentation, "
                "and put text that holds a colon in quotation marks."
            ) from None
        except (yaml.YAMLError, RecursionError):
            raise InputError(f"{path} is not YAML. Pass a file that `onlyif rules` wrote.") from None
        self.data = None if root is None else self._value(root, ())

    def line(self, where: Where) -> int:
        return next(
            (self._lines[where[:end]] for end in range(len(where), 0, -1) if where[:end] in self._lines), 1
        )

    def mistake(self, where: Where, cause: str) -> InputError:
        name = ".".join(step for step in where if isinstance(step, str) and step != "[key]")
        return InputError(f"{self._path}, line {self.line(where)}: {name}: {cause}.")

    def _value(self, node: yaml.Node, where: Where) -> Any:
        if id(node) in self._seen or len(where) > MAX_NESTING:
            raise self.mistake(where, "aliases and deep nesting are not read. Write the value out")
        self._seen.add(id(node))
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else node.value
        is_list, entries = isinstance(node, yaml.SequenceNode), dict[str | int, Any]()
        for number, entry in enumerate(node.value):
            opening, child = (entry, entry) if is_list else entry
            key = number if is_list else opening.value if isinstance(opening, yaml.ScalarNode) else "?"
            self._lines[*where, key] = opening.start_mark.line + 1
            if key in entries:
                raise self.mistake((*where, key), "it is given twice. Rename or delete one")
            entries[key] = self._value(child, (*where, key))
        return list(entries.values()) if is_list else entries
