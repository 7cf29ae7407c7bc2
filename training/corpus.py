"""Reads the labelled rules in corpus/ and the labelled claims in pairs/. See docs/training.md."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent


class Person(NamedTuple):
    scenario: str
    verdicts: dict[str, tuple[str, str]]
    """By condition: + or -, and the deciding words."""


@dataclass
class Question:
    text: str
    conditions: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By id: the quote and the statement."""
    answers: list[str] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)


class Document(NamedTuple):
    text: str
    questions: list[Question]


class Pair(NamedTuple):
    text: str
    claim: str
    label: str
    """+, - or ?"""
    words: str = ""


def documents_in(path: Path) -> Iterator[Document]:
    for block in re.split(r"(?m)^=== .*\n", path.read_text(encoding="utf-8"))[1:]:
        text, *questions = re.split(r"(?m)^--- ", block)
        yield Document(text, [_question(*each.splitlines()) for each in questions])


def _question(text: str, *lines: str) -> Question:
    question = Question(text)
    for line in filter(None, lines):
        kind, rest = line.split(" ", 1)
        if kind == "A":
            question.answers.append(rest)
        elif kind == "P":
            scenario, *labels = rest.split(" || ")
            marks = (label.split(" ", 1) for label in labels)
            question.people.append(Person(scenario, {mark[:-1]: (mark[-1], words) for mark, words in marks}))
        else:
            quote, _, statement = rest.partition(" => ")
            question.conditions[kind] = (quote, statement or quote)
    return question


def pairs_in(path: Path) -> Iterator[Pair]:
    for line in path.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("# "):
            text, *rest = line.split(" || ")
            for claim, label in zip(rest[::2], rest[1::2], strict=True):
                yield Pair(text, claim, label[0], label[1:].strip())
