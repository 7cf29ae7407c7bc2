"""What release 34b66d9 wrote, in `stored/34b66d9/`, opens whole."""

import hashlib
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from scripted import PERMIT, Scripted

import onlyif
from onlyif.loading import load_rule
from onlyif.rules.book_writing import as_yaml

STORED = Path(__file__).parents[1] / "stored" / "34b66d9"


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


@pytest.fixture
def saver():
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as connection:
        connection.executescript((STORED / "checkpoints.v1.sql").read_text(encoding="utf-8"))
        yield SqliteSaver(connection)


def texts(result):
    return [each.amount or each.text for each in result.answers]


@pytest.mark.parametrize("book", ["office.v2.yaml", "compiled.v2.yaml"])
def test_a_book_passes_its_own_examples_before_and_after_it_is_written_as_format_3(cli, book):
    Path("again.yaml").write_text(as_yaml(load_rule(book).book), encoding="utf-8")
    for each in (book, "again.yaml"):
        done = cli("check", "office.md", "--rule", each)
        assert (done.exit_code, "examples run: 0" in done.stdout) == (0, False), done.stdout
    assert "\nformat: 3\n" in Path("again.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "stored", "change", "changed"),
    [
        ("amount", ["£9"], {"miles": 200}, ["£50"]),
        ("lacking", ["45p per mile"], {"miles": 10}, ["£4.50"]),
        ("tier", ["£260"], {"age": 70}, ["£170"]),
        ("refused", ["no"], {"income": 100, "plan": "gold"}, ["yes"]),
    ],
)
def test_a_result_is_shown_and_solved_again(name, stored, change, changed):
    result = onlyif.Result.model_validate_json(Path(f"result.{name}.v1.json").read_bytes())
    assert (texts(result), result.reviewed, stored[0] in str(result).lower()) == (stored, True, True)
    assert texts(result.what_if(change)) == changed
    assert onlyif.Result.model_validate_json(result.model_dump_json()) == result


def test_a_stored_result_keeps_its_tree():
    result = onlyif.Result.model_validate_json(Path("result.refused.v1.json").read_bytes())
    assert "✗ your income is under £20,000 a year" in str(result)


@pytest.mark.parametrize("out", ["staff.batch.v1.csv", "staff.batch.v1.jsonl"])
def test_a_batch_carries_on(cli, out):
    with Path("staff.csv").open("a") as rows:
        rows.write("3,no,,,,\n")
    done = cli(
        "batch",
        "staff.csv",
        "-o",
        out,
        "-d",
        "office.md",
        "--rule",
        "office.v2.yaml",
        "-q",
        "equipment_allowance",
    )
    assert "3 answered and 0 failed" in done.stderr
    assert Path(out).read_bytes().startswith((STORED / out).read_bytes())


@pytest.mark.parametrize("method", ["auto", "conditions"])
@pytest.mark.parametrize(
    ("thread", "reply", "answer"),
    [("fee", "70", "£170"), ("mileage", "10", "£4.50"), ("bursary", "yes", "yes")],
)
def test_a_paused_interview_takes_its_reply(saver, method, thread, reply, answer):
    graph = onlyif.build_graph(checkpointer=saver, method=method)
    output = graph.invoke(Command(resume=reply), {"configurable": {"thread_id": f"{method} {thread}"}})
    result = onlyif.Result.model_validate(output["result"])
    assert (result.status, texts(result), result.decision, result.reviewed) == (
        "answered",
        [answer],
        thread,
        True,
    )


def test_a_chat_carries_on(saver):
    with_book = onlyif.build_chat_graph(Path("club.md").read_text(), rule="club.v2.yaml", checkpointer=saver)
    said = with_book.invoke({"messages": ["70"]}, {"configurable": {"thread_id": "messages"}})
    assert said["messages"][-1].content.startswith("**£170.**")
    without = onlyif.build_chat_graph(PERMIT, model=Scripted(replies={}), checkpointer=saver)
    said = without.invoke({"messages": ["yes"]}, {"configurable": {"thread_id": "messages without a book"}})
    assert said["messages"][-1].content.startswith("**Yes.**")


def test_an_unfinished_interview_of_the_command_resumes(cli):
    thread = hashlib.sha256(repr([None, [str(Path("office.md").resolve())]]).encode()).hexdigest()[:32]
    with closing(sqlite3.connect("chats.sqlite")) as connection, connection:
        connection.executescript(Path("interview.v1.sql").read_text(encoding="utf-8"))
        for table in ("checkpoints", "writes"):  # a thread is named after where its files lie
            connection.execute(f"UPDATE {table} SET thread_id = ?", [thread])
    options = ["--rule", "office.v2.yaml", "-q", "equipment_allowance", "--store", "chats.sqlite"]
    said = cli("chat", "office.md", *options, typed="yes\nno\nyes\n").stdout
    assert (said.startswith("Resuming"), "permanent employee?" in said, "\nYes." in said) == (
        True,
        False,
        True,
    )


def test_a_written_rule_is_found_in_the_cache(empty_cache, monkeypatch):
    shutil.copytree(STORED / "rules", empty_cache / "rules")
    monkeypatch.setattr("onlyif.engines.local.rule_writer.load_decoder", None)
    result = onlyif.ask(Path("leave.md").read_text(), "How much holiday do I get?", facts={"c1": True})
    assert texts(result) == ["28 days"]
