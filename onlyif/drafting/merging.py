"""Adds a model's entries to the book so far."""

import re
from copy import deepcopy
from typing import Any

from pydantic import TypeAdapter

from onlyif.drafting.replies import NAMED_PARTS, Mistakes, lines_in
from onlyif.rules.book_file import EXPRESSION_KEYS
from onlyif.rules.book_writing import Data

SHARED_LISTS = ("holidays", "weekend", "equivalents")
_OWNERS_KEYS = {"decisions": ("question", "note", "is_burden"), "variables": ("question",)}


def merged(base: Data, entries: Data) -> Data:
    """Each takes the place of any with its name. Examples are left to the caller."""
    book: Data = (
        deepcopy(base) | {"format": "3"} | {key: entries[key] for key in SHARED_LISTS if key in entries}
    )
    for part in NAMED_PARTS:
        for name, entry in entries.get(part, {}).items():
            own = book[part] = book.get(part) or {}
            if isinstance(own.get(name), dict) and isinstance(entry, dict):
                own[name] = _replaced(part, own[name], entry)
            elif entry is not None:
                own[name] = entry
            elif part == "decisions" and own.pop(name, None):
                book["examples"] = [each for each in book.get("examples") or [] if each["decision"] != name]
    return book


def only_extending(base: Data, entries: Data) -> Data:
    """The entries, changed so that they add to the base's lists and variables and take nothing from them."""
    kept = entries | {key: _joined(base.get(key), entries[key]) for key in SHARED_LISTS if key in entries}
    options, variables = base.get("options") or {}, base.get("variables") or {}
    kept["options"] = {
        name: _joined(options.get(name), each) for name, each in entries.get("options", {}).items()
    }
    kept["variables"] = {
        name: _extended(variables.get(name), each, f"variables.{name}")
        for name, each in entries.get("variables", {}).items()
    }
    return kept


def approved_rulings(data: Data) -> set[str]:
    return {line["ruling"] for line in lines_in(data) if _is_approved(line)}


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, list) and isinstance(new, list):
        return old + [each for each in new if each not in old]
    return new if old is None else old


def _extended(old: Data | None, new: Any, where: str) -> Any:
    if old is None or not isinstance(new, dict):
        return old or new
    if any(key in new and new[key] != old.get(key) for key in ("type", "unit")):
        raise Mistakes(
            [f"{where}: the book has this name, with another type or unit. Use it, or a new name."]
        )
    variable = deepcopy(old)
    if "options" in old:
        variable["options"] = _joined(old["options"], new.get("options"))
    if "fields" in old and isinstance(new.get("fields"), dict):
        for name, field in new["fields"].items():
            variable["fields"][name] = _extended(old["fields"].get(name), field, f"{where}.fields.{name}")
    return variable


def _replaced(part: str, old: Data, new: Data) -> Data:
    """An approved ruling that the new entry omits is put back: as a draft, unless only figures changed."""
    entry = deepcopy(new) | {key: old[key] for key in _OWNERS_KEYS.get(part, ()) if key in old}
    lines = lines_in({part: {"": entry}})
    for earlier in filter(_is_approved, lines_in({part: {"": old}})):
        repeated = [line for line in lines if line.get("ruling") == earlier["ruling"]]
        alike = [entry] if earlier is old else [line for line in lines if _is_same_line(line, earlier)]
        for line in (repeated or [each for each in alike if "ruling" not in each])[:1]:
            line["ruling"] = earlier["ruling"]
            if repeated or _shape_of(line) == _shape_of(earlier):
                line["approved"] = earlier["approved"]
    return entry


def _is_same_line(one: Data, other: Data) -> bool:
    return any(key in one and one[key] == other.get(key) for key in ("quote", "when", "rule"))


def _shape_of(line: Data) -> list[str]:
    parts = lines_in({"values": {"": line}})
    return [
        re.sub(r"\b[0-9][0-9._]*|\s", "", str(each[key]))
        for each in parts
        for key in EXPRESSION_KEYS
        if key in each
    ]


def _is_approved(line: Data) -> bool:
    return bool(line.get("ruling")) and TypeAdapter(bool).validate_python(line.get("approved", False))
