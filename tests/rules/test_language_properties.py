"""What holds of any book. Set ONLYIF_TEST_BOOKS to try more of them."""

import copy
import json
import os
import re
from datetime import date
from fractions import Fraction
from random import Random
from unittest.mock import patch

from hypothesis import given, note, settings
from hypothesis import strategies as st
from random_books import LISTS, RESULTS, RandomBook, by_python
from small_books import TODAY, load, program_of

from onlyif.errors import InputError
from onlyif.rules import forks, lists
from onlyif.rules.book_writing import as_yaml
from onlyif.rules.logic import write
from onlyif.rules.syntax import parse
from onlyif.solving import solve_by_code

BOOKS = int(os.environ.get("ONLYIF_TEST_BOOKS", "70"))
PEOPLE = 3
books = st.integers(0, 2**32).map(lambda seed: RandomBook(Random(seed)))


class Case:
    def __init__(self, drawn):
        note(json.dumps(drawn.data))
        self.book, self.random = load(json.dumps(drawn.data)), drawn.random
        self.program = program_of(self.book)

    def solved(self, facts):
        """What the answer comes to, and what it lacks."""
        note(facts)
        try:
            _, outcome = solve_by_code(self.program, facts, TODAY, self.book.names, explains=True)
        except InputError as error:
            if "cannot be worked out" not in str(error):
                raise
            return "error", []
        (answer,) = outcome.answers
        assert answer.missing or answer.value is not None or answer.by_refutation
        return "none" if answer.by_refutation else answer.value, answer.missing

    def hiding(self, person):
        share = self.random.choice([0.1, 0.3, 0.6])

        def hidden(facts):
            return {name: None if self.random.random() < share else each for name, each in facts.items()}

        return hidden(person | {name: [hidden(item) for item in person[name]] for name in LISTS})


def agrees(value, expected):
    if isinstance(expected, bool | date | str) or value in ("none", "error"):
        return value == str(expected).lower()
    return abs(Fraction(value) - expected) < Fraction(1, 10**9)


@settings(max_examples=BOOKS)
@given(books)
def test_with_every_fact_it_agrees_with_plain_python(drawn):
    case = Case(drawn)
    for person in (drawn.person() for _ in range(PEOPLE)):
        value, missing = case.solved(person)
        assert not missing
        assert agrees(value, by_python(drawn.data, person))


@settings(max_examples=BOOKS)
@given(books)
def test_hiding_facts_never_gives_another_plain_answer(drawn):
    case = Case(drawn)
    for person in (drawn.person() for _ in range(PEOPLE)):
        if (expected := by_python(drawn.data, person)) != "error":
            value, missing = case.solved(case.hiding(person))
            assert missing or agrees(value, expected)


@settings(max_examples=BOOKS)
@given(books)
def test_giving_what_is_missing_settles_it(drawn):
    settles(drawn)


@settings(max_examples=BOOKS)
@given(books)
def test_it_settles_it_too_when_forks_are_blurred(drawn):
    with patch.multiple(forks, WIDEST=4, DEEPEST=2), patch.object(lists, "MOST_COUNTED", 2):
        settles(drawn)


def settles(drawn):
    case = Case(drawn)
    for person in (drawn.person() for _ in range(PEOPLE)):
        facts = copy.deepcopy(case.hiding(person))
        for name in case.solved(facts)[1]:
            if path := re.fullmatch(r"(\w+)\[(\d+)\]\.(\w+)", name):
                facts[path[1]][int(path[2])][path[3]] = person[path[1]][int(path[2])][path[3]]
            elif name in person:
                facts[name] = person[name]
            else:
                asked = {"asked": {"answers": [{"formula": name}]}}
                facts[name] = by_python(drawn.data | {"decisions": asked}, person)
        if (expected := by_python(drawn.data, person)) != "error":
            value, missing = case.solved(facts)
            assert not missing
            assert agrees(value, expected)


@settings(max_examples=BOOKS // 2)
@given(books)
def test_silence_comes_to_the_same_as_stating_what_is_assumed(drawn):
    case, person = Case(drawn), drawn.person()
    declared = drawn.data["variables"] | drawn.data["conditions"]

    def stated(facts, entries):
        return facts | {name: each["assume"] for name, each in entries.items() if "assume" in each}

    def unsaid(facts, entries):
        return {name: each for name, each in facts.items() if "assume" not in entries[name]}

    silent, spoken = (
        way(person | {n: [way(item, declared[n]["fields"]) for item in person[n]] for n in LISTS}, declared)
        for way in (unsaid, stated)
    )
    assert case.solved(silent) == case.solved(spoken)


@settings(max_examples=BOOKS // 4)
@given(books)
def test_what_is_written_reads_back_the_same(drawn):
    for kind in RESULTS:
        tree = parse(drawn.expression(kind, 4))
        assert parse(write(tree)) == tree
    book = Case(drawn).book
    assert load(as_yaml(book)) == book
