"""Finds a book's entries in what a model wrote, among its prose and code fences."""

import re
from collections.abc import Iterable
from textwrap import dedent
from typing import Any

from markdown_it import MarkdownIt

from onlyif.errors import InputError
from onlyif.rules.book_file import parse_yaml
from onlyif.rules.book_writing import Data

NAMED_PARTS = ("options", "variables", "conditions", "values", "decisions")
LISTED_PARTS = ("holidays", "weekend", "equivalents", "examples")
MISTAKES_SHOWN = 40
IN_ONE_BLOCK = (
    "Its code blocks do not make one book. Send all of it, as it should finally stand, in a single block."
)

_KEY = rf"""["']?(?:format|sources|{"|".join([*NAMED_PARTS, *LISTED_PARTS])})["']?\s*:"""
_OPENING = re.compile(rf"(?m)^{_KEY}|\{{\s*{_KEY}")
_KEYED = re.compile(r"""[\s{"-]*[a-z_]+"?:(?:\s|$)|\s*- [\[{]""")
_PROSE = re.compile(r"(?m)^(?![\s#}\]-]|[a-z_]+:(?:\s|$)|$)")
_OF_THE_BOOK_ONLY = ("format", "sources", "one_question", "accepted", "reviewed_against")
_NOT_THE_MODELS_TO_SAY = ("approved", "disputed", "found", "context", "refused", "is_set_aside", "line")


class Mistakes(ValueError):
    """What to tell the model."""

    def __init__(self, problems: Iterable[str]) -> None:
        self.problems = list(dict.fromkeys(problems))
        super().__init__("\n".join(f"- {each}" for each in self.problems[:MISTAKES_SHOWN]))


def entries_in(reply: str) -> Data:
    """A reply cannot approve its own rulings, or say what it was reviewed against."""
    blocks = [_parsed(each) for each in _blocks(reply.rpartition("</think>")[2].replace("\xa0", " "))]
    if not blocks:
        raise Mistakes(["It holds no rulebook and no examples. Send them in the form that was asked for."])
    # A corrected book follows the one that it replaces, and a long one may go on in further blocks.
    start = max((n for n, block in enumerate(blocks) if "format" in block), default=0)
    entries: Data = {}
    for block in blocks[start:]:
        _add(entries, block)
    earlier = [each["decisions"] for each in blocks[:start] if isinstance(each.get("decisions"), dict)]
    if any(name not in entries.get("decisions", ()) for each in earlier for name in each):
        raise Mistakes([IN_ONE_BLOCK])
    for line in lines_in(entries):
        for key in _NOT_THE_MODELS_TO_SAY:
            line.pop(key, None)
    return entries


def _add(entries: Data, block: Data) -> None:
    for key, value in block.items():
        if key in _OF_THE_BOOK_ONLY or value is None:
            continue
        if key in NAMED_PARTS and isinstance(value, dict):
            known = entries.setdefault(key, {})
            if any(known.setdefault(name, each) != each for name, each in value.items()):
                raise Mistakes([IN_ONE_BLOCK])
        elif key in LISTED_PARTS and isinstance(value, list):
            entries[key] = entries.get(key, []) + value
        else:
            raise Mistakes([f"{key[:80]}: a book has no such part, or not in this form. Follow the example."])


def lines_in(data: Data) -> list[Data]:
    """The conditions, values, cases, rows, decisions, answers and examples."""

    def with_parts(line: Any) -> list[Data]:
        if isinstance(line, list):
            return [part for each in line for part in with_parts(each)]
        if not isinstance(line, dict):
            return []
        return [line, *with_parts([line.get(key) for key in ("cases", "table", "rows", "answers", "see")])]

    named = [list(data.get(part, {}).values()) for part in ("conditions", "values", "decisions")]
    return with_parts([*named, data.get("examples")])


def _blocks(reply: str) -> list[str]:
    fences = [each for each in MarkdownIt().parse(reply) if each.type == "fence"]
    own = [dedent(each.content) for each in fences if _OPENING.search(dedent(each.content))]
    if own and fences[-1].map and len(fences[-1].content.splitlines()) + 2 > len(range(*fences[-1].map)):
        raise Mistakes(
            ["It is cut short: its code block is never closed. Send all of it, more briefly if need be."]
        )
    # Another block of keys may only show a line again. Otherwise it is a piece that would be lost.
    lines = {line.strip() for each in own for line in each.splitlines()}
    keyed = (line.strip() for each in fences for line in each.content.splitlines() if _KEYED.match(line))
    if own and not lines.issuperset(keyed):
        raise Mistakes([IN_ONE_BLOCK])
    if own or not (opening := _OPENING.search(reply)):
        return own
    text = reply[opening.start() :]
    if text.startswith("{"):
        return [text[: text.rfind("}") + 1] or text]
    prose = _PROSE.search(text)
    if prose and _OPENING.search(text, prose.start()):  # the book goes on, so this is a mistake within it
        return [text]
    return [text[: prose.start()] if prose else text]


def _parsed(block: str) -> Data:
    try:
        data = parse_yaml(block, "The rulebook")[0]
    except InputError as error:
        raise Mistakes([str(error)]) from None
    if not isinstance(data, dict):
        raise Mistakes(["It is not a set of keys such as `variables` and `decisions`. Follow the example."])
    return data
