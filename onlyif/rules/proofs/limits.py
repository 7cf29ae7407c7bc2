"""When a proof gives up."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import ArgumentError

from onlyif.errors import InputError

SECONDS = 10.0
"""For one decision."""
LENGTHS = (2, 4, 7, 12)
"""Lists are tried up to each of these in turn, since a short one is far quicker."""


class NotProved(Exception):
    """Says why, in words that can follow a colon."""


class OutOfTime(NotProved):
    """Or past what the solver can do in any time."""


@contextmanager
def giving_up() -> Iterator[None]:
    """On a book that is within the limits of the language, yet too much for a proof or its replay."""
    try:
        yield
    except (RecursionError, ArgumentError, InputError):  # ctypes gives the first as the second
        raise NotProved("it is too tangled") from None


class TimeLimit:
    def __init__(self, seconds: float) -> None:
        self.seconds, self._end = seconds, time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self._end - time.monotonic()

    @property
    def allows_longer_lists(self) -> bool:
        """Each length takes several times as long as the last."""
        return self.left > self.seconds * 0.75

    @contextmanager
    def paused(self) -> Iterator[None]:
        left = self.left
        try:
            yield
        finally:
            self._end = time.monotonic() + left

    def check(self) -> None:
        if self.left <= 0:
            raise OutOfTime(f"the time limit of {self.seconds:g} s ran out")
