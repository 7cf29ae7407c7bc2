import sqlite3
from itertools import product

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from policies import CAN_I, FEES, GRANT
from scripted import PERMIT, PERMIT_RULE, SILENT, Scripted

import onlyif
from onlyif.english.replies import read_reply

THREAD = {"configurable": {"thread_id": "1"}}


def interview(reply, document=GRANT, question=CAN_I, context=None, **options):
    """The ids asked about, and the result. `reply` is a list, or a function of the id."""
    graph, asked = onlyif.build_graph(checkpointer=InMemorySaver(), **options), []
    output = graph.invoke(
        {"documents": [document], "question": question, "interactive": True}, THREAD, context=context
    )
    while "__interrupt__" in output:
        asked.append(output["__interrupt__"][0].value["condition"])
        words = reply(asked[-1]) if callable(reply) else reply[len(asked) - 1]
        output = graph.invoke(Command(resume=words), THREAD)
    return asked, onlyif.Result.model_validate(output["result"])


def answers(result):
    return [(each.text, each.missing) for each in result.answers]


@pytest.mark.parametrize("method", ["auto", "conditions"])
@pytest.mark.parametrize(
    ("replies", "asked", "answer", "missing"),
    [
        (["yes", "Yes."], "c1 c2", "yes", []),
        (["no"], "c1", "no", []),
        ([False], "c1", "no", []),
        (["don't know", "yes"], "c1 c2", "yes", ["c1"]),
        (["I live in the zone and I earn £9,000 a year."], "c1", "yes", []),
        (["yes", "Sorry, I do not live in the zone."], "c1 c2", "no", []),
        (["I earn £9,000 a year.", "I do"], "c1 c1", "yes", []),
        (["yes", "£2,000 a month"], "c1 c2", "no", []),
        (["yes", "Yes, I earn £90,000 a year."], "c1 c2", "yes", ["c2"]),
        (["banana", "banana"], "c1 c2", "yes", ["c1", "c2"]),
    ],
)
def test_it_asks_until_the_answer_is_settled(replies, asked, answer, missing, method):
    names, result = interview(replies, PERMIT, "Can I get a permit?", method=method)
    assert (names, answers(result)) == (asked.split(), [(answer, missing)])


def test_every_person_gets_the_right_answer_and_no_needless_question():
    def entitled(truth):
        return (truth["c1"] or truth["c2"]) and truth["c3"] and truth["c4"] and not truth["c5"]

    people = [
        dict(zip(["c1", "c2", "c3", "c4", "c5"], each, strict=True))
        for each in product([True, False], repeat=5)
    ]
    for truth in people:
        asked, result = interview(lambda name, truth=truth: "yes" if truth[name] else "no")
        assert answers(result) == [("yes" if entitled(truth) else "no", [])]
        assert asked[0] == "c3"  # not c1, which comes first but has an alternative
        for count, name in enumerate(asked):
            alike = [
                each for each in people if all(each[before] == truth[before] for before in asked[:count])
            ]
            assert name not in asked[:count]
            assert any(entitled(each | {name: True}) != entitled(each | {name: False}) for each in alike)


def test_a_caller_that_only_says_yes_or_no_is_asked_each_tier_after_the_figure():
    asked, result = interview(lambda name: "yes", FEES, "How much is the fee?")
    assert (asked, answers(result)) == (["c1", "c1"], [("£2", [])])


def test_it_ends_even_if_every_reply_changes_something_else():
    flips = iter(["I receive Pension Credit.", "I do not receive Pension Credit."] * 10)
    asked, _ = interview(lambda name: next(flips))
    assert max(map(asked.count, asked)) == 2


def test_the_limit_on_questions_outlasts_a_resume():
    assert interview(lambda name: "yes", context={"max_questions": 2})[0] == ["c3", "c4"]


def test_a_reply_neither_reads_the_document_nor_identifies_again():
    model = Scripted(replies={"identify": PERMIT_RULE, "verify": SILENT})
    interview(["yes", "It varies."], PERMIT, "Can I get a permit?", model=model)
    assert [call["stage"] for call in model.calls] == ["identify", "verify"]
    assert {given["situation"] for given in model.given("verify")} == {"It varies."}
    assert model.given("verify")[0]["they were asked"] == "Do you earn under £20,000 a year?"


@pytest.mark.parametrize("method", ["auto", "conditions"])
def test_waking_a_paused_thread_does_not_reuse_the_last_reply(method):
    graph = onlyif.build_graph(checkpointer=InMemorySaver(), method=method)
    graph.invoke({"documents": [GRANT], "question": CAN_I, "interactive": True}, THREAD)
    pending = graph.invoke(Command(resume="yes"), THREAD)["__interrupt__"][0].value
    assert graph.invoke(None, THREAD)["__interrupt__"][0].value == pending


def test_a_new_question_in_mid_interview_inherits_nothing():
    graph, given = onlyif.build_graph(checkpointer=InMemorySaver()), {"documents": [GRANT], "question": CAN_I}
    graph.invoke(given | {"interactive": True}, THREAD)
    graph.invoke(Command(resume="yes"), THREAD)
    assert {each["verdict"] for each in graph.invoke(given, THREAD)["result"]["conditions"]} == {
        "not_mentioned"
    }


@pytest.mark.parametrize(
    ("words", "holds", "rest"),
    [
        ("Y", True, ""),
        ("Yes I have", True, ""),
        ("I haven’t.", False, ""),
        ("no, I have", None, ""),
        ("No idea", None, ""),
        ("I do not know", None, ""),
        ("No one told me", None, "No one told me"),
        ("I have a dog", None, "I have a dog"),
        ("Yes, I think", None, "I think"),
        ("Yes, and I own it", True, "and I own it"),
        ("for 8 months", True, ""),
        ("Yes, 2 months", None, ""),
        ("My wife has, for 8 months", None, "My wife has, for 8 months"),
    ],
)
def test_what_code_reads_in_a_reply(words, holds, rest):
    assert read_reply(words, "You have worked here for at least 6 months.") == (holds, rest)


def test_chat_can_be_left_and_resumed_and_then_keeps_nothing(cli, grant, tmp_path):
    command = ["chat", grant, "--store", tmp_path / "chats.sqlite"]
    left = cli(*command, typed=f"{CAN_I}\nI own my home.\nyes\nquit\n")
    assert "Saved." in left.stdout
    assert b"I own my home" in (tmp_path / "chats.sqlite").read_bytes()
    resumed = cli(*command, typed="no\nyes\n")
    assert resumed.stdout.index("Resuming") < resumed.stdout.index("before?") < resumed.stdout.index("\nYes.")
    assert "2 years?" not in resumed.stdout
    assert b"I own my home" not in (tmp_path / "chats.sqlite").read_bytes()


def test_chat_never_drops_or_mixes_an_unfinished_interview(cli, grant, tmp_path):
    command = ["chat", grant, "--store", tmp_path / "chats.sqlite", "-q"]
    cli(*command, CAN_I, typed="yes\n")
    assert "--new" in cli(*command, "Is it taxed?").stderr
    assert "Resuming" not in cli(*command, CAN_I, "--thread", "aunt").stdout
    grant.write_text(GRANT.replace("2 years", "3 years"))
    assert cli(*command, CAN_I).exit_code == 2
    assert "Do you own your home?" in cli(*command, CAN_I, "--new").stdout


def test_chat_leaves_other_files_alone(cli, grant, tmp_path):
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE t (a)").connection.close()
    for store in (grant, tmp_path / "other.db"):
        before, refused = store.read_bytes(), cli("chat", grant, "--store", store)
        assert (refused.exit_code, "--store" in refused.stderr, store.read_bytes()) == (2, True, before)
