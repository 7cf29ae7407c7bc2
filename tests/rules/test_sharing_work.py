"""A batch writes for each person just what it would if they were the only one."""

import json
import os
from functools import partial
from random import Random

from hypothesis import given, note, settings
from hypothesis import strategies as st
from random_books import VALUES, VARIABLES, RandomBook
from small_books import TODAY, load

from onlyif.batch.by_code import ByCode, Layout
from onlyif.batch.writing.decided import with_its_reason
from onlyif.batch.writing.line_formats import Csv
from onlyif.decider import Decider
from onlyif.errors import InputError

BOOKS = int(os.environ.get("ONLYIF_TEST_BOOKS", "40"))
LAYOUTS = [Layout(Csv().rendered), Layout(with_its_reason, cites=True)]
TIERS = """
format: 3
variables:
  service: {type: number, unit: months, since: true}
  start: {type: date}
  pay: {type: number, unit: £}
  extra: {type: number, unit: £, assume: 0}
conditions:
  served: {text: You have served 6 months., when: service >= 6, quote: served}
  excused: {text: You are excused., quote: excused, assume: false}
values:
  rate:
    cases:
    - {when: "years_between(start, today) >= 5", then: 0.04, quote: high}
    - {when: service > 24, then: 0.04, ruling: The same.}
    - {then: 0, quote: low}
decisions:
  asked:
    question: What?
    answers: [{text: the bonus, rule: served or excused, formula: (pay + extra) * rate, unit: £, quote: q}]
"""
TIER_FACTS = {
    "service": [None, 2, "5", 6, "30", "26 weeks", "3 weeks", "40 weeks", "2024-01-01", "2025-03-01", "6-"],
    "start": [None, "2010-01-01", "2015-05-05", "2024-01-01", "05/07/2020", "03/04/2012"],
    "pay": [None, 0, "100", 2500.5, -40, "£1.500", "lots"],
    "extra": [None, 0, 5],
    "served": [True, False, "7"],
    "excused": [None, True, False],
}


def outcome(work):
    try:
        return work()
    except InputError as error:
        return str(error)


def check(text, people):
    """Gives how many whole results were made for them all, in the last layout."""
    book = load(text)
    decider = Decider(book, "asked", [{"text": "q served excused high low"}], book.names)
    whole, made = decider.result, []
    decider.result = lambda *given, **options: made.append(given) or whole(*given, **options)

    def alone(layout, facts):
        return layout.render(whole("What?", facts, TODAY, explains=False, cites=layout.cites))

    for layout in LAYOUTS:
        made.clear()
        shared = ByCode(decider, "What?", TODAY, book.names, layout, "auto")
        for facts in people:
            assert outcome(partial(shared.answer, facts)) == outcome(partial(alone, layout, facts)), facts
    return len(made)


@settings(max_examples=BOOKS)
@given(st.integers(0, 2**32))
def test_with_any_book(seed):
    drawn = RandomBook(random := Random(seed))
    note(json.dumps(drawn.data))
    people = [drawn.person()]
    for _ in range(12):
        changed = {
            name: random.choice(VALUES[kind]) for name, kind in VARIABLES.items() if random.random() < 0.4
        }
        unknown = {name: None for name in people[0] if random.random() < 0.05}
        people.append(
            {name: e for name, e in (people[0] | changed | unknown).items() if random.random() < 0.95}
        )
    check(json.dumps(drawn.data), people)


def test_with_limits_ranges_verdicts_and_assumptions():
    random, people = Random(0), []
    for _ in range(10 * BOOKS):
        names = [each for each in TIER_FACTS if random.random() < (0.1 if each == "served" else 0.85)]
        people.append({name: random.choice(TIER_FACTS[name]) for name in names})
    check(TIERS, people)


def test_people_who_differ_only_in_their_figures_share_one_result():
    people = [{"service": 30 + n, "start": "2010-01-01", "pay": 100 * n, "extra": 1} for n in range(20)]
    assert check(TIERS, people) == 1


def test_so_do_those_who_lack_the_same_fact():
    people = [{"start": "2010-01-01", "pay": 100 * n, "extra": 1} for n in range(1, 20)]
    assert check(TIERS, people) == 1
    people = [{"service": 9, "pay": 100 * n, "extra": 0} for n in range(20)]
    assert check(TIERS, people) == 2  # on no pay, the start does not matter


def test_a_figure_that_an_open_test_rests_on_keeps_people_apart():
    book = TIERS.replace("served or excused", "(excused and pay > 150) == (service > pay)")
    people = [{"start": "2010-01-01", "pay": pay, "extra": 1, "excused": True} for pay in (100, 200, 300)]
    assert check(book, people) == 3


def test_where_most_differ_the_route_comes_first(monkeypatch):
    monkeypatch.setattr("onlyif.batch.by_code.MOST_DIFFER_AT", -1000)
    random = Random(1)
    check(TIERS, [{name: random.choice(each) for name, each in TIER_FACTS.items()} for _ in range(100)])


def test_a_warning_that_quotes_one_person_is_not_given_to_another():
    facts = {"start": "2010-01-01", "pay": 1, "served": True}
    check(TIERS, [facts | {"service": each} for each in ("3 weeks", 2, "4 weeks")])
