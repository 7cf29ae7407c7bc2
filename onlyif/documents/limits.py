"""Limits on what is read, set well above real use."""

from onlyif.errors import InputError

MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_CHARACTERS = 20_000_000
MAX_PAGES = 5_000
MAX_FILES = 20_000
MAX_LIST_DEPTH = 20
MAX_CELLS = 2_000_000


def check(amount: int, limit: int, what: str, source: str) -> None:
    if amount > limit:
        raise InputError(f"{source} has more than {limit:,} {what}. Pass only the part that you need.")
