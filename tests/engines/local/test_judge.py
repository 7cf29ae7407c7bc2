"""The real local judge."""

import tomllib
from pathlib import Path

import pytest

import onlyif
from onlyif.documents.units import Quote
from onlyif.engines.local.judge import LocalJudge
from onlyif.engines.protocol import Inquiry
from onlyif.rules.answers import Condition

CASES = tomllib.loads(Path(__file__).with_name("verdicts.toml").read_text(encoding="utf-8"))


def verify(text, scenario, question="Do I qualify?", **more):
    condition = Condition(id="c1", text=text, question="", quote=Quote(source="", text="", start=0, end=0))
    return LocalJudge().verify(condition, Inquiry(question, scenario, **more))


@pytest.mark.parametrize(
    ("condition", "scenario", "verdict"),
    [(*pair, verdict) for verdict, pairs in CASES.items() for pair in pairs],
)
def test_everyday_wording(condition, scenario, verdict):
    finding = verify(condition, scenario)
    assert finding.verdict == verdict
    assert finding.because is None if verdict == "not_mentioned" else finding.because in scenario


@pytest.mark.parametrize(
    ("scenario", "verdict", "figure"),
    [
        ("I earn £1,666 a month.", "satisfied", "£1,666"),
        ("I earn £1,667 a month.", "contradicted", "£1,667"),
        ("I earn £20,000 a year.", "contradicted", "£20,000"),
        ("My rent is £9,000 a year and I earn £390 a week.", "contradicted", "£390"),
    ],
)
def test_code_compares_the_figure_that_the_model_points_at(scenario, verdict, figure):
    finding = verify("You earn less than £20,000 a year.", scenario)
    assert (finding.verdict, figure in finding.because, "rent" in finding.because) == (verdict, True, False)


def test_a_figure_in_another_currency_decides_nothing():
    assert verify("You earn less than £20,000 a year.", "I earn $19,000 a year.").verdict == "not_mentioned"


def test_the_end_of_a_long_scenario_is_read():
    finding = verify("You own a car.", "The weather has been fine this week. " * 120 + "I do not own a car.")
    assert (finding.verdict, finding.because) == ("contradicted", "I do not own a car")


def test_a_reply_is_read_with_its_question():
    reply = "Have done for years."
    finding = verify("You work from home.", reply, "", in_reply_to="Do you work from home?")
    assert (finding.verdict, finding.because in reply) == ("satisfied", True)


def test_a_length_is_not_held_against_a_limit_on_height():
    result = onlyif.ask(
        "You may use the car park if your vehicle is no taller than 2.1 metres.",
        "Can I use the car park?",
        scenario="My van is 4.9 m long and 1.95 m high.",
        model="local:small",
    )
    assert result.conditions[0].verdict != "contradicted"
