"""What a release stored still opens. Files in `stored/` are never rewritten: a new format adds its own."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command
from scripted import SILENT, Scripted, says

import onlyif

STORED = Path(__file__).parents[1] / "stored"


def test_a_result():
    result = onlyif.Result.model_validate_json((STORED / "result.v1.json").read_bytes())
    assert result.what_if({"c1": False}).answers[0].why_not == [["c1"]]
    assert str(result).startswith("It depends: yes if you live in the zone; otherwise no.")
    assert not result.unsure


def test_a_rule_file():
    result = onlyif.ask(STORED / "permit.md", "Can I get a permit?", rule=STORED / "rule.v1.yaml")
    assert (result.answers[0].missing, result.warnings) == (["c1", "c2"], [])


def test_a_rulebook(cli):
    book = STORED / "book.v2.yaml"
    assert cli("check", STORED / "club.md", "--rule", book).stdout.endswith("errors: 0, warnings: 0\n")
    result = onlyif.ask(STORED / "club.md", "mileage", rule=book, facts={"miles": 10})
    assert result.answers[0].amount == "£4.50"


def test_a_batch_whose_variable_column_was_once_not_used(cli, tmp_path):
    for name in ("permit.md", "rule.v1.yaml"):
        text = (STORED / name).read_text(encoding="utf-8")
        (tmp_path / name).write_text(text.replace("own a car", "earn under £90"), encoding="utf-8")
    cli("check", tmp_path / "permit.md", "--rule", tmp_path / "rule.v1.yaml", "--accept")
    rule, out = ["-d", tmp_path / "permit.md", "--rule", tmp_path / "rule.v1.yaml"], tmp_path / "out.csv"
    for rows in ("id,c1\na,no\n", "id,c1,earn\na,no,5\n"):  # a release read these two alike
        (tmp_path / "rows.csv").write_text(rows)
        said = cli("batch", tmp_path / "rows.csv", "-o", out, *rule).stderr
        assert ("1 answered and 0 failed" in said, "not used" in said) == (True, False)


@pytest.mark.parametrize("name", ["batch.v1.jsonl", "batch.v1.csv"])
def test_a_batch_output(cli, tmp_path, name):
    out = Path(shutil.copy(STORED / name, tmp_path))
    assert "1 answered and 1 failed" in cli("batch", STORED / "rows.jsonl", "-o", out).stderr
    assert out.read_bytes() == (STORED / name).read_bytes()


def test_a_paused_interview():
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as connection:
        connection.executescript((STORED / "checkpoint.v1.sql").read_text(encoding="utf-8"))
        graph = onlyif.build_graph(checkpointer=SqliteSaver(connection))
        result = graph.invoke(Command(resume="yes"), {"configurable": {"thread_id": "1"}})["result"]
    assert (result["status"], result["answers"][0]["text"]) == ("answered", "yes")


@pytest.mark.parametrize(
    "thread",
    ["conditions ask", "auto verify", "conditions verify", "auto weigh_reply", "conditions weigh_reply"],
)
def test_a_run_that_stopped_at_any_node_that_waits(thread):
    central = says("c1", "satisfied", "My flat is central")
    model = Scripted(replies={"verify": lambda given: central if "c1" in given["conditions"] else SILENT})
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as connection:
        connection.executescript((STORED / "checkpoints.v1.sql").read_text(encoding="utf-8"))
        graph = onlyif.build_graph(
            model=model, checkpointer=SqliteSaver(connection), method=thread.split()[0]
        )
        given = Command(resume="yes") if thread.endswith("ask") else None
        result = graph.invoke(given, {"configurable": {"thread_id": thread}})["result"]
    assert (result["status"], result["answers"][0]["text"]) == ("answered", "yes")


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Each hall.* is read differently now than when its rule and batch were made. plain.html is not."""
    monkeypatch.chdir(shutil.copytree(STORED / "files", tmp_path / "files"))


@pytest.mark.parametrize("name", ["hall.html", "hall.docx", "hall.pdf", "plain.html"])
def test_a_rule_made_from_extracted_text_answers_once_its_owner_has_accepted_the_new_reading(
    cli, files, name
):
    given = (name, "--rule", f"{name}.rule.v1.yaml")
    ask = ("ask", *given, "-f", "c1=yes", "-f", "c2=yes")
    assert ("read differently" in cli(*ask).stderr) == name.startswith("hall")
    assert cli("check", *given, "--accept").exit_code == 0
    assert (cli(*ask).stdout.startswith("Yes."), cli(*ask).stderr) == (True, "")


@pytest.mark.parametrize("out", sorted(path.name for path in STORED.glob("files/*.batch.*")))
def test_a_batch_made_from_extracted_text_resumes_unless_the_document_is_another(cli, files, out):
    name, before = out.partition(".batch")[0], Path(out).read_bytes()
    command = ["batch", "rows.csv", "-d", name, "--rule", f"{name}.rule.v1.yaml", "-o", out]
    Path("rows.csv").write_text("id,c1\na,no\nb,yes\n")
    cli("check", name, "--rule", f"{name}.rule.v1.yaml", "--accept")
    said = cli(*command).stderr
    assert ("2 answered and 0 failed" in said, "earlier onlyif" in said) == (
        True,
        "hall" in out and ".v1." in out,
    )
    assert Path(out).read_bytes().startswith(before)
    assert "2 answered" in cli(*command).stderr
    Path(out).write_bytes(before)
    Path("other.html").write_text("<p>Boats are for hire.")
    assert "other rows, documents" in cli(*command[:3], "other.html", *command[4:]).stderr
