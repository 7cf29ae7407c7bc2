"""A person's facts, typed, as the evaluator takes them."""

from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction
from typing import Any, NamedTuple

from onlyif.rules.book import BookVariable
from onlyif.rules.unknowns import Cut

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


class Span(NamedTuple):
    """A number, or a date's ordinal, of which only the ends are known."""

    low: Cut | None
    high: Cut | None


@dataclass
class Facts:
    today: date
    values: dict[str, Any] = field(default_factory=dict)
    """A number, date, option, boolean or `Span`, or a list of dicts of them. None is unknown for certain,
    and so takes no `assume`. A variable's value in another unit is keyed by `in_unit`."""
    verdicts: dict[str, bool] = field(default_factory=dict)
    joint: list[str] = field(default_factory=list)
    """Rules that are known to hold."""
    because: dict[str, str] = field(default_factory=dict)


def in_unit(name: str, unit: str) -> str:
    return f"{name} in {unit}"


def assumption(variable: BookVariable, written: Any, today: date) -> Any:
    """What a book's `assume` says. Raises `ValueError` unless it is a plain value of the variable."""
    text = str(written).strip()
    match variable.type:
        case "number" if len(text) < 40 and not text.strip("-.0123456789"):
            return Fraction(text)
        case "date":
            return today if text == "today" else date.fromisoformat(text)
        case "boolean" if text.lower() in _TRUTHS:
            return _TRUTHS[text.lower()]
        case "choice" if text in variable.choices:
            return text
        case "list" if isinstance(written, list) and all(
            isinstance(item, dict) and item.keys() <= variable.fields.keys() for item in written
        ):
            fields = variable.fields
            return [
                {key: assumption(fields[key], each, today) for key, each in item.items()} for item in written
            ]
    raise ValueError(text)
