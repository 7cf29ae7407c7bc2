"""The interview asks for numbers, dates, choices and lists, by each way of holding one."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from trips import TRIPS, TRIPS_BOOK, trips_book

import onlyif
from onlyif.loading import rule_content

THREAD = {"configurable": {"thread_id": "1"}}
GRADE, START = "What is your grade (staff, manager)?", "When did you start?"
PERMANENT, HOW_MANY = "Are you a permanent employee?", "Which trips did you make? First, how many are there?"
CYCLED, FAR = "Trips no. {}: Did you cycle?", "Trips no. {}: How far was it (miles)?"


def by_interrupt(book, decision, replies):
    graph, asked, left = onlyif.build_graph(checkpointer=InMemorySaver()), [], iter(replies)
    given = {"documents": [TRIPS], "question": decision, "rule": rule_content(book), "interactive": True}
    output = graph.invoke(given, THREAD)
    while "__interrupt__" in output:
        asked.append(output["__interrupt__"][0].value["question"])
        output = graph.invoke(Command(resume=next(left)), THREAD)
    return asked, onlyif.Result.model_validate(output["result"])


def by_messages(book, decision, replies):
    graph, asked = onlyif.build_chat_graph(TRIPS, rule=book), []
    messages = graph.invoke({"messages": [rule_content(book)["decisions"][decision]["question"]]})["messages"]
    for reply in replies:
        asked.append(messages[-1].content.splitlines()[-1])
        messages = graph.invoke({"messages": [*messages, reply]})["messages"]
    return asked, onlyif.Result.model_validate(messages[-1].response_metadata["result"])


@pytest.mark.parametrize("hold", [by_interrupt, by_messages])
@pytest.mark.parametrize(
    ("decision", "turns", "answer"),
    [
        ("leave", [(GRADE, "Manager")], "30 days"),
        ("leave", [(GRADE, "staff"), (START, "3 May 2001")], "28 days"),
        ("leave", [(GRADE, "yes"), (GRADE, "staff"), (START, "don't know")], None),
        ("parking", [("Do you hold a permit?", "I do")], "yes"),
        ("porter", [("What does the bag weigh (lbs)?", "23 kg")], "no"),
        ("mileage", [(PERMANENT, "no")], "none"),
        ("mileage", [(PERMANENT, "yes"), (HOW_MANY, "none")], "£0"),
        (
            "mileage",
            [
                (PERMANENT, "yes"),
                (HOW_MANY, "two"),
                (CYCLED.format(1), "no"),
                (CYCLED.format(2), "yes"),
                (FAR.format(1), "10"),
                (FAR.format(2), "5 miles"),
            ],
            "£5.50",
        ),
    ],
)
def test_it_asks_only_for_what_can_still_matter(tmp_path, hold, decision, turns, answer):
    asked, result = hold(trips_book(tmp_path), decision, [reply for _, reply in turns])
    assert asked == [question for question, _ in turns]
    got = result.answers[0].amount or result.answers[0].text
    assert (got if result.status == "answered" else None) == answer


def test_a_program_may_reply_with_a_whole_list(tmp_path):
    _, result = by_interrupt(trips_book(tmp_path), "mileage", [True, [{"miles": 10, "by_bike": False}]])
    assert result.answers[0].value == "4.5"


def test_the_command_resumes_in_the_middle_of_a_list(cli, tmp_path):
    (tmp_path / "trips.md").write_text(TRIPS, encoding="utf-8")
    command = [
        "chat",
        tmp_path / "trips.md",
        "--rule",
        trips_book(tmp_path),
        "-q",
        "mileage",
        "--store",
        tmp_path / "s",
    ]
    assert "Saved." in cli(*command, typed="yes\n1\nno\nquit\n").stdout
    assert "\n£4.50 (the mileage due)." in cli(*command, typed="10\n").stdout


TOLLS = TRIPS_BOOK.replace("for t in trips)", "+ t.tolls for t in trips)").replace(
    "      by_bike:",
    '      tolls: {type: number, unit: £, assume: 0, question: "Any tolls?"}\n      by_bike:',
)


@pytest.mark.parametrize(
    ("replies", "total"),
    [
        (["yes", "1", "no", "10"], "4.5"),
        (["yes", "1", "no", "I drove 10 miles and paid £6 in tolls.", "6"], "10.5"),
        (["Yes, and I paid £6 in tolls.", "1", "no", "10", "6"], "10.5"),
    ],
)
def test_a_field_is_not_assumed_once_they_may_have_spoken_of_it(tmp_path, replies, total):
    asked, result = by_interrupt(trips_book(tmp_path, TOLLS), "mileage", replies)
    assert (len(asked), result.answers[0].value) == (len(replies), total)


def test_nor_where_the_list_is_a_fact_and_the_scenario_says_more(tmp_path):
    told = {
        "facts": {"permanent": True, "trips": [{"miles": 10, "by_bike": False}]},
        "scenario": "I paid £6 in tolls.",
    }
    result = onlyif.ask(TRIPS, "mileage", rule=trips_book(tmp_path, TOLLS), **told)
    assert (result.answers[0].value in ("10.5", None), result.assumed) == (True, [])


def test_a_date_that_settles_nothing_is_asked_again_with_the_reason(cli, tmp_path):
    (tmp_path / "trips.md").write_text(TRIPS, encoding="utf-8")
    options = [
        "--rule",
        trips_book(tmp_path),
        "-q",
        "leave",
        "--store",
        tmp_path / "s",
        "--today",
        "2026-06-01",
    ]
    done = cli("chat", tmp_path / "trips.md", *options, typed="staff\n11/05/2021\n11 May 2021\n")
    assert ("\n28 days" in done.stdout, "Give a date, such as" in done.stderr) == (True, True)
