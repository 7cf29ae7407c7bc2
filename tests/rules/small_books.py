"""Loads a book from text and decides by it, with no documents and no graph."""

import json
from datetime import date

from onlyif.engines.adoption import unplaced
from onlyif.migrations.books import book_from
from onlyif.rules.book_file import parse_yaml
from onlyif.rules.evaluator import Program
from onlyif.solving import solve_by_code

TODAY = date(2025, 6, 16)


def load(text):
    return book_from(*parse_yaml(text, "book.yaml"))


def with_formula(formula, sections="", *, rule=None, unit=""):
    """The book's text, with a decision `asked` on its last line."""
    answer = {"text": "it", "formula": formula, "unit": unit, "quote": "q"} | ({"rule": rule} if rule else {})
    decisions = {"asked": {"question": "What?", "answers": [answer]}}
    return f"format: 3\n{sections}\ndecisions: {json.dumps(decisions, ensure_ascii=False)}"


def program_of(book, decision=None):
    return Program(unplaced(book, decision or next(iter(book.decisions))))


def decided(book, facts, decision=None, today=TODAY):
    return solve_by_code(program_of(book, decision), facts, today, book.names, explains=True)[1]


def answer_to(formula, sections="", facts=None, **answer):
    (only,) = decided(load(with_formula(formula, sections, **answer)), facts or {}).answers
    return only
