"""Whom to ask before a large download. Only the command line names anyone, so a program never waits."""

from collections.abc import Callable

ask: Callable[[str], bool] | None = None
