"""The kinds of thing that an expression can give, as loading works them out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal

from onlyif.rules.book import BookVariable

Name = Literal["number", "date", "truth", "text", "period", "list", "record", "any"]
_IN_WORDS = {"number": "a number", "date": "a date", "truth": "true or false", "text": "text"}
_IN_WORDS |= {"period": "a period", "list": "a list", "record": "a record or table", "any": "anything"}
DEEPEST = 12


class KindError(ValueError):
    """The cause and the fix. Whoever catches it knows the line."""


@dataclass(frozen=True, eq=False)
class Kind:
    name: Name
    unit: str = ""
    options: frozenset[str] | None = None
    """Of a choice, or of a value that only ever gives certain words."""
    literals: frozenset[str] = frozenset()
    """The words in quotation marks that it may be. Of a table, its keys."""
    member: "Kind | None" = None
    """Of a list or a table."""
    parts: "dict[object, Kind] | None" = None
    """By field or position, where the members differ."""
    depth: int = 0

    def __str__(self) -> str:
        return _IN_WORDS[self.name]

    @property
    def likeness(self) -> tuple[object, ...]:
        """Equal for kinds that are alike, so that a value is checked once for them all."""
        return self.name, self.unit, self.options, self.literals, self.member, *(self.parts or {}).items()

    def fits(self, *names: Name) -> bool:
        return self.name == "any" or self.name in names


ANY, NUMBER, DATE, TRUTH = Kind("any"), Kind("number"), Kind("date"), Kind("truth")
PERIOD, TEXT = Kind("period"), Kind("text")


def holding(name: Name, members: list[Kind], parts: dict[object, Kind] | None = None) -> Kind:
    """A list or a record."""
    depth = 1 + max((each.depth for each in members), default=0)
    if depth > DEEPEST:
        raise KindError(f"lists and tables are nested more than {DEEPEST} deep. Use a flatter table")
    return Kind(name, member=either(members, strict=False) if members else None, parts=parts, depth=depth)


def kind_of(variable: BookVariable) -> Kind:
    if variable.type == "list":
        fields: dict[object, Kind] = {name: kind_of(each) for name, each in variable.fields.items()}
        return holding("list", [holding("record", list(fields.values()), fields)])
    if variable.type == "choice":
        return Kind("text", options=frozenset(variable.choices))
    return {"number": Kind("number", variable.unit), "date": DATE, "boolean": TRUTH}[variable.type]


def either(kinds: list[Kind], *, strict: bool = True) -> Kind:
    """What something is that may be any one of them."""
    kinds = list(dict.fromkeys(kinds))
    names = {each.name for each in kinds} - {"any"}
    if len(names) > 1 and strict:
        first, second = sorted(_IN_WORDS[each] for each in names)[:2]
        raise KindError(f"it gives {first} in one case and {second} in another. Make them alike")
    if len(kinds) == 1 or len(names) != 1 or any(each.name == "any" for each in kinds):
        return kinds[0] if len(kinds) == 1 else ANY
    units = {each.unit for each in kinds} - {""}
    literals = frozenset[str]().union(*(each.literals for each in kinds))
    is_closed = any(each.options for each in kinds) and all(each.options or each.literals for each in kinds)
    members = [each.member for each in kinds if each.member]
    by_key: dict[object, list[Kind]] = {}
    for key, part in (pair for each in kinds for pair in (each.parts or {}).items()):
        by_key.setdefault(key, []).append(part)
    return replace(
        kinds[0],
        unit=units.pop() if len(units) == 1 else "",
        options=literals.union(*(each.options or () for each in kinds)) if is_closed else None,
        literals=literals,
        member=either(members, strict=False) if members else None,
        parts={key: either(own, strict=False) for key, own in by_key.items()}
        if all(each.parts is not None for each in kinds)
        else None,
        depth=max(each.depth for each in kinds),
    )


def keys_of(table: Kind) -> Kind:
    keys = list(table.parts or ())
    if keys and all(isinstance(each, str) for each in keys):
        return Kind("text", literals=frozenset(map(str, keys)))
    return ANY if not keys else TRUTH if isinstance(keys[0], bool) else NUMBER


def field_of(whole: Kind, name: str) -> Kind:
    fields = dict.fromkeys(("year", "month", "day"), NUMBER) if whole.name == "date" else whole.parts
    if whole.name == "any" or (whole.name == "record" and fields is None):
        return ANY
    if whole.name not in ("record", "date") or not fields:
        fix = f"Loop over it: x.{name} for x in the list" if whole.name == "list" else "Take it out"
        raise KindError(f"{whole} has no .{name}. {fix}")
    if name not in fields:
        known = list(map(str, fields))
        raise KindError(
            f"there is no field {name}. {suggestion(name, known, 'Use one of: ' + ', '.join(known))}"
        )
    return fields[name]


def suggestion(word: str, known: Iterable[str], otherwise: str) -> str:
    near = get_close_matches(word[:80], list(known), 1)
    return f"Did you mean {near[0]}? If not, {otherwise[0].lower()}{otherwise[1:]}" if near else otherwise
