"""A value as a result shows it."""

import re
from datetime import date
from fractions import Fraction
from typing import Any

from onlyif.rules.amounts import as_amount, decimals_of, exact_text, number_text
from onlyif.rules.unknowns import Items, Period, Record

MOST_SHOWN = 20
_NUMBERS = (int, Fraction)


def as_value(value: Any, unit: str = "") -> str:
    """For programs. Money is rounded where its unit is given."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, _NUMBERS):
        places = decimals_of(unit)
        return exact_text(value) if places is None else number_text(value, places, thousands="")
    if isinstance(value, Items):
        return f"[{', '.join(map(as_value, value))}]"
    if isinstance(value, Record):
        return value.path or f"{{{', '.join(f'{as_value(k)}: {as_value(v)}' for k, v in value.items())}}}"
    return f"{value.size} {value.unit}" if isinstance(value, Period) else str(value)


def shown(value: Any, unit: str = "", *, is_final: bool = False) -> str:
    """For people."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, _NUMBERS):
        return as_amount(value, unit, is_final=is_final) if unit else number_text(value, 4)
    if isinstance(value, Items):
        members = [shown(each, unit) for each in value[:MOST_SHOWN]]
        if len(value) > MOST_SHOWN:
            members.append(f"and {len(value) - MOST_SHOWN:,} more")
        return ", ".join(members) or "none"
    if isinstance(value, Record) and value.path:
        return path_in_words(value.path)
    if isinstance(value, Record):
        return f"({'; '.join(f'{shown(key)}: {shown(each)}' for key, each in value.items())})"
    return value.isoformat() if isinstance(value, date) else as_value(value)


def path_in_words(path: str) -> str:
    """People count from 1: `trips[1].miles` is "trips no. 2, miles"."""
    counted = re.sub(r"\[([0-9]+)\]", lambda found: f" no\0 {int(found[1]) + 1}", path)
    return counted.replace("_", " ").replace(".", ", ").replace("\0", ".")
