"""Adds a model's entries to the book so far. What the owner wrote gives way only where it must."""

from collections.abc import Collection
from copy import deepcopy
from typing import Any

from onlyif.drafting.replies import Mistakes, lines_in
from onlyif.rules.book_writing import Data

_OWNERS_KEYS = ("question", "note", "is_burden")


def merged(base: Data, entries: Data, locked: Collection[str] = ()) -> Data:
    """Examples are left to the caller. An entry is named in `locked` as "values.rate"."""
    book: Data = deepcopy(base) | {"format": "3"}
    for part in ("holidays", "weekend", "equivalents"):
        if part in entries:
            book[part] = _joined(book.get(part), entries[part])
    for part in ("options", "variables", "conditions", "values", "decisions"):
        for name, entry in entries.get(part, {}).items():
            own = book[part] = book.get(part) or {}
            if f"{part}.{name}" in locked:
                continue
            if name not in own:
                own.update({} if entry is None else {name: entry})
            elif part == "options":
                own[name] = _joined(own[name], entry)
            elif part == "variables":
                own[name] = _extended(own[name], entry, f"variables.{name}")
            elif isinstance(entry, dict):
                own[name] = _replaced(part, own[name], entry)
            elif part == "decisions" and entry is None:
                del own[name]
                book["examples"] = [each for each in book.get("examples") or [] if each["decision"] != name]
    return book


def approved_rulings(data: Data) -> set[str]:
    return {line["ruling"] for line in lines_in(data) if _is_approved(line)}


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, list) and isinstance(new, list):
        return old + [each for each in new if each not in old]
    return new if old is None else old


def _extended(old: Data, new: Any, where: str) -> Data:
    """Other decisions and people's records rely on a variable, so it can only gain options and fields."""
    if not isinstance(new, dict):
        return old
    if any(key in new and new[key] != old.get(key) for key in ("type", "unit")):
        raise Mistakes(
            [f"{where}: the book has this name, with another type or unit. Use it, or a new name."]
        )
    variable = dict(old)
    if "options" in old:
        variable["options"] = _joined(old["options"], new.get("options"))
    for name, field in (
        new["fields"].items() if "fields" in old and isinstance(new.get("fields"), dict) else ()
    ):
        known = old["fields"].get(name)
        variable["fields"][name] = _extended(known, field, f"{where}.fields.{name}") if known else field
    return variable


def _replaced(part: str, old: Data, new: Data) -> Data:
    """An approved ruling stays on the line with its words or its quote, unless another took its place."""
    entry = deepcopy(new)
    if part == "decisions":
        entry |= {key: old[key] for key in _OWNERS_KEYS if key in old}
    lines = lines_in({part: {"": entry}})
    for approved in filter(_is_approved, lines_in({part: {"": old}})):
        repeated = [line for line in lines if line.get("ruling") == approved["ruling"]]
        bare = [line for line in lines if "ruling" not in line and _is_same_line(line, approved)]
        own = [entry] if approved is old and "ruling" not in entry else []
        for line in (repeated or own or bare)[:1]:
            line |= {"ruling": approved["ruling"], "approved": approved["approved"]}
    return entry


def _is_same_line(one: Data, other: Data) -> bool:
    return any(key in one and one[key] == other.get(key) for key in ("quote", "when", "rule"))


def _is_approved(line: Data) -> bool:
    return bool(line.get("ruling")) and str(line.get("approved")).lower() in (
        "true",
        "yes",
        "on",
        "y",
        "t",
        "1",
    )
