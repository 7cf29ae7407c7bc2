"""Why a typed value was not read as one exact value, and what to write in its place."""

from typing import NamedTuple


class Doubt(NamedTuple):
    cause: str
    fix: str = "Give {wanted}."


class Unread(ValueError):
    """It has a figure, but not all of it is understood."""

    def __init__(self, doubt: Doubt) -> None:
        super().__init__(doubt.cause)
        self.doubt = doubt


def inexact_in(unit: str) -> Doubt:
    return Doubt(f"it is no exact figure in {unit}", "Give it in that unit.")


_AS_ISO = "Write the date as 2024-03-31."

NOT_UNDERSTOOD = Doubt("it is not one figure with nothing else beside it")
RANGE = Doubt("it stands for a range")
TWO_OPTIONS = Doubt("it fits more than one option")
OTHER_UNIT = Doubt("its unit, currency or period does not convert exactly")
COMMA = Doubt("its comma may mark decimals or thousands", "Write it with a decimal point and no commas.")
POINT = Doubt(
    "its point may mark decimals or thousands",
    "Leave out a point that marks thousands, or add a fourth decimal.",
)
SHARE = Doubt("a bare 0.5 may be 0.5% or 50%", "Write it with a % sign.")
SLASH = Doubt("it may be a fraction, a score or a date")
SHORT_UNIT = Doubt("its last letter may stand for more than one thing")
IMPOSSIBLE = Doubt(
    "no age or length of service is that figure", "Give {wanted}, or a date such as 2024-03-31."
)
YEAR_OR_COUNT = Doubt("it may be a year", "Write its unit too, or give a date such as 2024-03-31.")
NOT_COUNTED = Doubt("a date counts up to today only for an age or a length of service (`since`)")
FUTURE = Doubt("that date is after today")
CENTURY = Doubt("its year has two digits, which do not show the century", "Write the year in full.")
PLACEHOLDER = Doubt("systems write that where they have no date", "Give the real date, or leave it blank.")
NO_SUCH_DAY = Doubt("there is no such date", _AS_ISO)
NO_YEAR = Doubt("it has no year", _AS_ISO)
ORDER = Doubt("its day and month can be read in more than one order", _AS_ISO)
SERIAL = Doubt("it may be a spreadsheet's serial number for a date", "Format the cell as a date.")
MIDNIGHT = Doubt("it may be the next day's midnight, written in UTC", _AS_ISO)
