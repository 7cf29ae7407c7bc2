"""The prover's translation means what the evaluator does."""

import json
import random
from datetime import date
from fractions import Fraction

import pytest
import z3
from random_books import RandomBook
from small_books import TODAY, decided, load, program_of, with_formula

from onlyif.errors import InputError
from onlyif.rules.proofs.anyone import Anyone
from onlyif.rules.proofs.limits import TimeLimit
from onlyif.rules.proofs.search import Search
from onlyif.rules.proofs.terms import all_of, compare, negated
from onlyif.rules.proofs.translation import Translation
from onlyif.rules.proofs.values import Day, Items, Text
from onlyif.rules.wording import as_value


def pinned(fact, value):
    if isinstance(value, list):
        items = zip(fact.items, value, strict=False)
        fields = [pinned(own[name], each) for own, item in items for name, each in item.items()]
        return all_of(fact.term == len(value), *fields)
    if fact.options:
        return fact.term == fact.options.index(value)
    if fact.declared.type == "date":
        return fact.term == date.fromisoformat(value).toordinal()
    return compare("==", fact.term, Fraction(str(value)) if isinstance(value, float) else value)


def in_words(search, value):
    if isinstance(value, Items):
        return (
            f"[{', '.join(in_words(search, each) for is_in, each in value.entries if search.holds(is_in))}]"
        )
    if isinstance(value, Text):
        return " and ".join(word for word, is_it in value.words.items() if search.holds(is_it))
    if isinstance(value, Day):
        return date.fromordinal(search.value(value.ordinal).as_long()).isoformat()
    found = search.value(value)
    return as_value(z3.is_true(found) if z3.is_bool(found) else Fraction(str(found)))


def assert_agreement(book, people):
    own, anyone, limit = program_of(book, "asked").book, Anyone(3, lambda *units: None), TimeLimit(120)
    facts, run = anyone.meet(own), Translation(anyone)
    use, (offer,) = run.begin(own, limit), run.offers()
    search = Search(anyone, facts, [use], limit, TODAY)
    for person in people:
        try:
            (answer,) = decided(book, person, "asked").answers
            expected = answer.value or answer.text
        except InputError:
            expected = "error"
        pins = [pinned(each, person[each.name]) for each in facts]
        given = [negated(each.flag) for each in search.omissions]
        assert search.is_possible(anyone.today.term == TODAY.toordinal(), *pins, *given), person
        if any(search.holds(test) for each, test in use.every_hazard() if each.cause == "too_long"):
            continue
        if search.holds(use.failed):
            assert expected == "error", person
        else:
            assert expected == (in_words(search, offer.value) if search.holds(offer.holds) else "none"), (
                person
            )


@pytest.mark.parametrize("seeds", [range(30), pytest.param(range(30, 400), marks=pytest.mark.slow)])
def test_random_books_come_to_the_same_for_random_people(seeds):
    for seed in seeds:
        drawn = RandomBook(random.Random(seed))
        print(seed)
        assert_agreement(load(json.dumps(drawn.data)), [drawn.person() for _ in range(4)])


SECTIONS = """
options: {zones: [home, europe, world]}
holidays: [2024-12-25, 2024-12-28, 2025-01-01, 2027-01-01]
variables:
  n: {type: number}
  w: {type: number, whole: true}
  d: {type: date}
  e: {type: date}
  b: {type: boolean}
  zone: {type: choice, options: zones, optional: true}
  xs: {type: list, fields: {n: {type: number}, b: {type: boolean}}}
values:
  levy:
    as_of: d
    quote: q
    cases: [{until: 2024-12-24, then: 10}, {from: 2024-12-28, when: b, then: 12}]
  postage:
    quote: q
    table:
      by: [n]
      across: zone
      columns: [home, [europe, world]]
      rows: [["<= 2", 3, 8], ["> 2 and <= 10", 6, 1 / w]]
  pair: {of: [x], formula: '[x.b, -x.n]', quote: q}
  share: {of: [whole, parts], formula: whole / parts, quote: q}
"""
OTHER_DECISIONS = {
    "closed": [{"text": "no", "rule": "b"}],
    "figures": [{"text": "£1,200", "rule": "n > 0"}, {"text": "£5", "rule": "n < 0 or b"}],
    "words": [{"text": "low", "rule": "n < 2"}, {"text": "high", "rule": "n > 2"}],
    "amounts": [
        {"text": "a", "formula": f, "rule": r} for f, r in (("w", "b"), ("1 / n", "True"), ("1", "w > 0"))
    ],
}
DAYS = [
    "2023-12-29",
    "2023-12-31",
    "2024-01-01",
    "2024-02-29",
    "2024-12-24",
    "2024-12-28",
    "2025-12-31",
    "2027-01-04",
]
FORMULAS = [
    "levy",
    "postage",
    "share(parts=w, whole=n)",
    "[round(n / 8, 2), round(n * 100, -2), round(-n), floor(-n), ceil(-n), w / 2]",
    "d + working_days(w)",
    "d - working_days(1)",
    "working_days_between(d, e)",
    "d + (days(n) if b else years(n))",
    "date(d.year + w, e.month, d.day)",
    "[1, 2, 3, 4, 5][w::2] + [1, 2, 3, 4, 5][w:0:-2] + [x.n for x in xs][-2:w]",
    "range(w, 2) + range(2, w, -2)",
    '{"home": {"home": 1}, "world": {"home": 2, "world": 3}, "europe": {"home": 4}}[zone][zone]',
    '{1: "one", 2: "two"}[w]',
    'sorted([zone, "g", "i"], reverse=b) + [k for k in {"home": 1} if k == zone] + zones[:w]',
    "[x.n for x in sorted(xs, key=pair)]",
    "[at_least(n, [x.b for x in xs]), zone in zones, w in {1: 0}]",
    "sum(i * x.n for i, x in enumerate([x for x in xs if x.b], start=n))",
    'min(xs, key="n").b',
    "b and 1 / w > 0 or 0 < n < 1 / n",
    *OTHER_DECISIONS,
]


@pytest.mark.parametrize("count", [8, pytest.param(100, marks=pytest.mark.slow)])
@pytest.mark.parametrize("formula", FORMULAS)
def test_what_random_books_lack_comes_to_the_same_too(formula, count):
    others = {
        name: {"question": f"{name}?", "answers": [each | {"quote": "q"} for each in answers]}
        for name, answers in OTHER_DECISIONS.items()
    }
    book = load(f"{with_formula(formula, SECTIONS)[:-1]}, {json.dumps(others, ensure_ascii=False)[1:]}")
    drawn, numbers = random.Random(formula), [-2.5, -1, 0, 0.5, 1, 2, 2.5, 10, 11]

    def person():
        xs = [{"n": drawn.choice([0, 1, 2]), "b": drawn.random() < 0.5} for _ in range(drawn.randint(0, 3))]
        facts = {"n": drawn.choice(numbers), "w": drawn.randint(-3, 3), "b": drawn.random() < 0.5, "xs": xs}
        zone = drawn.choice(["home", "europe", "world", "other"])
        return facts | {"d": drawn.choice(DAYS), "e": drawn.choice(DAYS), "zone": zone}

    assert_agreement(book, [person() for _ in range(count)])
