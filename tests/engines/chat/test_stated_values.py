"""A chat model reads a person's words into a book's variables, and code checks each."""

import json
from datetime import date

import pytest
from scripted import SILENT, Scripted, says
from trips import TRIPS, trips_book

import onlyif
from onlyif.engines.chat.shapes import Stated
from onlyif.engines.chat.stated_values import checked_values
from onlyif.engines.protocol import Wanted
from onlyif.english.values import read_value
from onlyif.rules.book import BookVariable

TODAY = date(2026, 6, 15)


def stating(*values, verdicts=SILENT):
    return verdicts | {
        "values": [dict(zip(("name", "words", "value"), each, strict=True)) for each in values]
    }


def test_one_call_fills_a_list_and_judges_the_conditions(tmp_path):
    scenario = "I'm permanent. I drove 10 miles to Leeds, and cycled 8.04672 km."
    reply = stating(
        ("trips", "I drove 10 miles to Leeds, and cycled", "2"),
        ("trips[0].miles", "10 miles", "10 miles"),
        ("trips[0].by_bike", "I drove", False),
        ("trips[1].miles", "8.04672 km", "8.04672 km"),
        ("trips[1].by_bike", "cycled", True),
        verdicts=says("permanent", "satisfied", "I'm permanent"),
    )
    model = Scripted(replies={"verify": reply})
    result = onlyif.ask(TRIPS, "mileage", rule=trips_book(tmp_path), scenario=scenario, model=model)
    assert (result.answers[0].value, result.usage.model_calls) == ("5.5", 1)
    assert list(model.given("verify")[0]["wanted"]) == ["trips", "trips[n].miles", "trips[n].by_bike"]
    assert result.person.values["trips[1].miles"].because == "8.04672 km"


@pytest.mark.parametrize(
    ("values", "facts", "missing", "assumed"),
    [
        ([], None, ["grade", "start_date"], ["carried_over"]),
        ([("grade", "a manager", "manager")], None, [], ["carried_over"]),
        ([("grade", "a manager", "manager")], {"grade": "staff"}, ["start_date"], ["carried_over"]),
        ([("grade", "a manager", "director")], None, ["grade", "start_date"], ["carried_over"]),
        (
            [("grade", "a manager", "manager"), ("carried_over", "a few days", None)],
            None,
            ["carried_over"],
            [],
        ),
        (
            [("grade", "a manager", "manager"), ("carried_over", "a few days", "3")],
            None,
            ["carried_over"],
            [],
        ),
    ],
)
def test_what_was_not_said_or_cannot_be_checked_is_unknown(tmp_path, values, facts, missing, assumed):
    model = Scripted(
        replies={"verify": lambda given: stating(*(each for each in values if each[0] in given["wanted"]))}
    )
    scenario = "I am a manager, and carried over a few days."
    result = onlyif.ask(
        TRIPS, "leave", rule=trips_book(tmp_path), scenario=scenario, facts=facts, model=model
    )
    assert (result.answers[0].missing, [each.name for each in result.assumed]) == (missing, assumed)


@pytest.mark.parametrize("value", [("grade", "I run the place", "manager"), ("salary", "Hello", "1")])
def test_words_that_are_not_theirs_are_sent_back_and_then_an_error(tmp_path, value):
    model = Scripted(replies={"verify": stating(value)})
    with pytest.raises(onlyif.ModelError):
        onlyif.ask(TRIPS, "leave", rule=trips_book(tmp_path), scenario="Hello.", model=model)
    assert len(model.calls) == 2


@pytest.mark.parametrize(
    ("unit", "words", "value", "expected"),
    [
        ("inches", "22 x 13 x 6 inches", "13 inches", 13),
        ("inches", "22x13x6 in", "13", 13),
        ("inches", "254 x 50 x 20 cm", "254", 100),
        ("inches", "22 x 13 x 6 inches", "41", None),
        ("miles", "16.09344 km", "10", 10),
        ("miles", "I drove 16.09344 km in 2 hours", "16.09344", 10),
        ("£ a year", "I get £500 a week after tax", "500", 26_000),
        ("£ a year", "I get £500 a week after tax", "26000", None),
        ("£", "paid $180 for it", "180", None),
        ("£", "I am £250 overdrawn", "-250", None),
        ("children", "we have no children", "0", 0),
        ("children", "my two boys and a girl", "3", None),
        ("date", "on 3 May 2001", "2001-05-03", date(2001, 5, 3)),
        ("date", "on 3 May 2001", "2001-03-05", None),
        ("date", "back on 3 March", "2026-03-03", date(2026, 3, 3)),
        ("date", "it was 3 days ago", "2026-06-12", date(2026, 6, 12)),
        ("date", "a while back", "2026-01-01", None),
    ],
)
def test_a_figure_is_read_from_the_words_and_never_from_the_models_sums(unit, words, value, expected):
    variable = BookVariable(type="date") if unit == "date" else BookVariable(type="number", unit=unit)
    given = checked_values(
        [Stated(name="x", words=words, value=value)], [Wanted("x", variable)], words, TODAY
    )
    assert read_value("x", variable, given["x"].value, TODAY).value == expected


def test_with_a_local_judge_their_words_never_reach_the_chat_model(tmp_path, server):
    scenario = "My grade is manager. I keep ferrets."
    result = onlyif.ask(TRIPS, "leave", rule=trips_book(tmp_path), scenario=scenario, model="local:openai:m")
    assert (result.answers[0].value, "ferrets" in json.dumps(server.requests)) == ("30", False)
