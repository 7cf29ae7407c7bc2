"""The local engine fills the variables that it safely can, and leaves the rest to be asked."""

from types import SimpleNamespace

import pytest
from trips import TRIPS, trips_book

import onlyif
from onlyif.engines.local import filling
from onlyif.engines.protocol import Inquiry, Wanted
from onlyif.rules.book import BookVariable


@pytest.mark.parametrize(
    ("decision", "scenario", "value", "missing"),
    [
        ("leave", "I am a manager.", "30", []),
        ("leave", "My grade is staff, and my start date was 3 May 2001.", "28", []),
        ("leave", "My sister is a manager.", None, ["grade", "start_date"]),
        ("leave", "I am a manager. I carried over 3 days.", "33", []),
        ("leave", "I am a manager. I carried over 3 days and bought 2 days.", None, ["carried_over"]),
        ("leave", "I am a manager. I took 12 days off last year.", None, ["carried_over"]),
        ("mileage", "I am a permanent employee, and I drove 10 miles.", None, ["trips"]),
        ("parking", "I hold a permit.", None, []),
        ("parking", "I like cars.", None, ["has_permit"]),
        ("porter", "My bag weighs 30 kg.", None, []),
        ("porter", "My dog weighs 30 kg.", None, ["weight"]),
    ],
)
def test_it_fills_only_what_is_plainly_said(tmp_path, decision, scenario, value, missing):
    result = onlyif.ask(TRIPS, decision, rule=trips_book(tmp_path), scenario=scenario, model="local:small")
    assert (result.answers[0].value, result.answers[0].missing) == (value, missing)


@pytest.mark.parametrize(
    ("question", "decision"),
    [
        ("How much leave do I get in total this year according to the handbook?", "leave"),
        ("How much sick leave do I get?", None),
        ("How much leave can I carry over?", None),
    ],
)
def test_a_wordier_question_finds_its_decision_and_a_narrower_one_does_not(tmp_path, question, decision):
    assert (
        onlyif.ask(TRIPS, question, rule=trips_book(tmp_path), facts={"grade": "manager"}).decision
        == decision
    )


@pytest.mark.parametrize(
    ("assumed", "chances", "is_asked"),
    [("false", (0.0, 0.6), False), ("false", (0.6, 0.0), True), ("true", (0.0, 0.6), True)],
)
def test_only_a_leaning_against_an_assumption_stops_it(monkeypatch, assumed, chances, is_asked):
    weighed = SimpleNamespace(true=chances[0], false=chances[1], open=0.4)
    monkeypatch.setattr(filling, "load_deberta", lambda: SimpleNamespace(weigh=lambda *_: weighed))
    wanted = [Wanted("is_return", BookVariable(type="boolean", assume=assumed))]

    assert ("is_return" in filling.values_in(["What is the fare?"], wanted, Inquiry("Fare?"))) == is_asked
