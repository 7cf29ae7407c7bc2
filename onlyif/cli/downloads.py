"""Asks whoever is at the terminal before a large download."""

import os
import sys
from functools import cache

import click


def is_at_a_terminal() -> bool:
    """A job in the background has a terminal too, but reading from it would stop the job."""
    try:
        is_seen = sys.stdin.isatty() and sys.stderr.isatty()
        return is_seen and (os.name != "posix" or os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp())
    except (AttributeError, OSError, ValueError):  # a stream is closed or absent
        return False


@cache  # a batch's other rows must not ask again
def agrees(question: str) -> bool:
    if not is_at_a_terminal():
        return True
    # Not click.confirm, which writes part of its prompt to stdout.
    click.echo(f"{question} [y/N] ", err=True, nl=False)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
