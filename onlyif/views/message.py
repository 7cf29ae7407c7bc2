"""A result as a chat message, in Markdown that a document's words cannot add markup to."""

import re
from collections.abc import Sequence

from onlyif.result import Result
from onlyif.views.steps import step_lines
from onlyif.views.summary import (
    WOULD_CHANGE,
    deciding_quotes,
    headline,
    next_to_ask,
    one_line,
    place,
    premises,
    why_not,
)

DEEPEST_STEP = 3
MOST_STEPS = 20


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&$~|#!])", r"\\\1", one_line(text))


def as_paragraphs(lines: Sequence[str]) -> str:
    return "\n\n".join(map(_escaped, lines)).strip()


def as_markdown(result: Result, assumed: Sequence[str] = ()) -> str:
    parts = [f"**{_escaped(headline(result))}**"]
    parts += map(_escaped, [*assumed, *premises(result)])
    steps = [step for step in step_lines(result) if step.depth < DEEPEST_STEP][:MOST_STEPS]
    if steps:
        parts.append(
            "\n".join(
                f"{'  ' * each.depth}- {_escaped(f'{each.label}: {each.sum}{each.since}')}" for each in steps
            )
        )
    if changes := why_not(result):
        parts.append(f"{WOULD_CHANGE} {_escaped('; or '.join(changes))}.")
    parts += [f'> "{_escaped(quote.words)}" ({_escaped(place(quote))})' for quote in deciding_quotes(result)]
    parts += [f"Warning: {_escaped(warning)}" for warning in result.warnings]
    return "\n\n".join([*parts, _escaped(next_to_ask(result) or "")]).strip()


def question_in(message: str) -> str:
    """The last line of a message, if that is a question."""
    line = re.sub(r"\\(.)", r"\1", message.rpartition("\n")[2])
    return line if line.endswith("?") else ""
