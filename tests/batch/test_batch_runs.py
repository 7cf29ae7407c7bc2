import csv
import json
import signal
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest
from loopback import completion, failure, normal_reply
from policies import CAN_I, GRANT
from scripted import PERMIT


def write_rows(path, rows):
    path.write_text("".join(f"{each if isinstance(each, str) else json.dumps(each)}\n" for each in rows))
    return path


def read_out(path):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))
    return [json.loads(line) for line in path.read_text().splitlines()]


def grant_rows(count):
    return [
        {"id": n, "documents": [GRANT], "question": CAN_I, "facts": {"c3": n % 2 == 0}} for n in range(count)
    ]


def permit_rows(count):
    return [
        {"id": n, "documents": [PERMIT], "question": "Can I get a permit?", "scenario": f"Hello {n}."}
        for n in range(count)
    ]


def test_each_row_gets_its_result_or_its_error(cli, tmp_path):
    good = grant_rows(2)
    bad = [
        "{cut",
        "[1]",
        good[0],
        {"id": "a", "question": CAN_I},
        good[0] | {"id": "b", "facts": {"c9": True}},
        {"id": None},
    ]
    done = cli(
        "batch", write_rows(tmp_path / "in.jsonl", [good[0], *bad, "", good[1]]), "-o", tmp_path / "out.jsonl"
    )
    rows = {row.pop("id"): row for row in read_out(tmp_path / "out.jsonl")}
    assert (done.exit_code, "2 answered and 6 failed" in done.stderr) == (0, True)
    assert [rows.pop(n)["result"]["status"] for n in (0, 1)] == ["conditional", "answered"]
    assert [list(row) for row in rows.values()] == [["error"]] * 6
    assert "documents" in rows["a"]["error"]
    assert "no condition c9" in rows["b"]["error"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('id,scenario,c4\r\na,"I don’t own my home.\nI earn £5, or so.",\r\nb,,No\r\n,,\r\n', "utf-8-sig"),
        ("ID ; Scenario;c4;\r\na;I don’t own my home. I earn £5, or so.;;\r\nb;;FALSE;\r\n", "cp1252"),
        ("id\tscenario\tDo you own your home?\r\na\tI don’t own my home.\r\nb\t\tn\r\n", "utf-16"),
        ("sep=|\rid|scenario|c4\ra|I don’t own my home.|\rb||0", "utf-8"),
        ("Who can claim?\n;;\nid;scenario;c4\na;I don’t own my home, sadly.;\nb;;no\n", "utf-8"),
    ],
)
def test_csv_as_spreadsheets_save_it(cli, grant, tmp_path, text, encoding):
    (tmp_path / "in.CSV").write_bytes(text.encode(encoding))
    cli("batch", tmp_path / "in.CSV", "-o", tmp_path / "out.csv", "-d", grant, "-q", CAN_I)
    assert sorted((row["id"], row["answer"]) for row in read_out(tmp_path / "out.csv")) == [
        ("a", "no"),
        ("b", "no"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('scenario\nfine\n"open\nnext\n', "line 3"),
        ("name,age\nx,1\n", "first row"),
        ("scenario\n", "no rows"),
        ("PK\x03\x04\0\0", "not text"),
    ],
)
def test_an_unusable_csv_is_refused_before_any_work(cli, grant, tmp_path, text, cause):
    (tmp_path / "in.csv").write_text(text)
    refused = cli("batch", tmp_path / "in.csv", "-o", tmp_path / "out.csv", "-d", grant, "-q", CAN_I)
    assert (refused.exit_code, cause in refused.stderr, (tmp_path / "out.csv").exists()) == (2, True, False)


def test_no_cell_becomes_a_formula_and_such_ids_still_resume(cli, tmp_path):
    rows = [
        grant_rows(1)[0] | {"id": name} for name in ("=1+1", "+1", "-1", "@a", "\t=1", "a\n=1", "a;=1", -7)
    ]
    for _ in range(2):
        cli("batch", write_rows(tmp_path / "in.jsonl", rows), "-o", tmp_path / "out.csv")
    written = read_out(tmp_path / "out.csv")
    assert len(written) == len(rows)
    pieces = [
        piece for row in written for cell in row.values() for piece in cell.replace("\n", ";").split(";")
    ]
    assert not any(piece.strip().startswith(("=", "+", "-", "@")) for piece in pieces)
    assert "yes (conditional)" in {row["answer"] for row in written}


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_it_carries_on_from_wherever_the_file_was_cut(cli, tmp_path, name):
    refused = [each | {"facts": {"c3": False}} for each in grant_rows(2)]  # so that nothing is left to verify
    source, out = write_rows(tmp_path / "in.jsonl", refused), tmp_path / name
    cli("batch", source, "-o", out)
    whole = out.read_bytes()
    last = whole.rindex(b"\n", 0, -1) + 1
    for cut in (0, 2, 20, *range(last - 1, last + 36), len(whole) - 2, len(whole) - 1):
        out.write_bytes(whole[:cut])
        assert cli("batch", source, "-o", out).exit_code == 0
        assert sorted(str(row["id"]) for row in read_out(out)) == ["0", "1"]


@pytest.mark.slow
def test_after_kill_9_each_id_appears_once_and_no_row_is_paid_for_twice(cli, server, tmp_path):
    out, held = tmp_path / "out.jsonl", threading.Event()
    arguments = ["batch", write_rows(tmp_path / "in.jsonl", permit_rows(8)), "-o", out, "-m", "openai:m"]

    def respond(request):
        if "Hello 5." in request["messages"][-1]["content"]:
            held.wait()
        return completion(normal_reply(request))

    server.respond = respond
    running = subprocess.Popen([Path(sys.executable).with_name("onlyif"), *arguments])
    try:
        while not out.exists() or out.read_text().count("\n") < 7:
            assert running.poll() is None
            time.sleep(0.05)
        assert "Another batch" in cli(*arguments).stderr
    finally:
        running.kill()
        running.wait()
        held.set()
    server.requests.clear()
    assert cli(*arguments).exit_code == 0
    assert sorted(row["id"] for row in read_out(out)) == list(range(8))
    assert len(server.requests) == 2


@pytest.mark.slow
def test_ctrl_c_ends_a_batch_whose_server_hangs(server, tmp_path):
    server.respond = lambda request: server.stopping.wait() and None
    arguments = ["batch", write_rows(tmp_path / "in.jsonl", permit_rows(3)), "-o", tmp_path / "o.jsonl"]
    command = [Path(sys.executable).with_name("onlyif"), *arguments, "-m", "openai:m"]
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal) as running:
        while not server.requests:
            assert running.poll() is None
            time.sleep(0.05)
        running.send_signal(signal.SIGINT)
        try:
            said = running.communicate(timeout=30)[1]
        finally:
            running.kill()
    assert (running.returncode, said.split()[-1]) == (1, "Aborted!")


def test_failed_rows_are_retried_only_when_asked(cli, tmp_path):
    rows, arguments = grant_rows(2), ["batch", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl"]
    write_rows(tmp_path / "in.jsonl", [rows[0] | {"question": ""}, rows[1]])
    cli(*arguments)
    write_rows(tmp_path / "in.jsonl", rows)
    assert "1 answered and 1 failed" in cli(*arguments).stderr
    cli(*arguments, "--retry-failed")
    assert [(row["id"], "result" in row) for row in read_out(tmp_path / "out.jsonl")] == [
        (1, True),
        (0, True),
    ]


def test_a_bad_key_stops_the_run_at_once(cli, server, tmp_path):
    server.respond = lambda request: failure(401, "no")
    stopped = cli(
        "batch",
        write_rows(tmp_path / "in.jsonl", permit_rows(50)),
        "-o",
        tmp_path / "o.jsonl",
        "-m",
        "openai:m",
    )
    assert (stopped.exit_code, "OPENAI_API_KEY" in stopped.stderr, read_out(tmp_path / "o.jsonl")) == (
        1,
        True,
        [],
    )
    assert len(server.requests) <= 4


def test_concurrency_is_bounded(cli, server, tmp_path):
    active, most = [], []

    def respond(request):
        active.append(person := json.loads(request["messages"][-1]["content"]).get("situation"))
        time.sleep(0.2)
        most.append(len(set(active)))
        active.remove(person)
        return completion(normal_reply(request))

    server.respond = respond
    cli(
        "batch",
        write_rows(tmp_path / "in.jsonl", permit_rows(6)),
        "-o",
        tmp_path / "o.jsonl",
        "-m",
        "openai:m",
        "--concurrency",
        2,
    )
    assert max(most) == 2


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
@pytest.mark.parametrize(
    "theirs",
    ["notes", "a,b\n1,2\n", '{"id": 0, "note": 1}', '{"id": 0, "result": 5}\n', '"error": "x"', "\n"],
)
def test_a_file_that_is_not_its_own_is_left_alone(cli, tmp_path, name, theirs):
    (tmp_path / name).write_text(theirs)
    refused = cli(
        "batch", write_rows(tmp_path / "in.jsonl", grant_rows(1)), "-o", tmp_path / name, "--retry-failed"
    )
    assert (refused.exit_code, (tmp_path / name).read_text()) == (2, theirs)


def test_results_for_other_input_are_not_passed_off_as_done(cli, tmp_path):
    source, out = write_rows(tmp_path / "in.jsonl", grant_rows(1)), tmp_path / "out.jsonl"
    cli("batch", source, "-o", out)
    write_rows(source, [grant_rows(1)[0] | {"scenario": "I rent."}])
    assert "other rows" in cli("batch", source, "-o", out).stderr
    assert "is the input" in cli("batch", source, "-o", source).stderr


def test_a_tsv_has_tabs_and_resumes(cli, grant, tmp_path):
    (tmp_path / "in.csv").write_text("id,c3\na,no\n")
    command = ["batch", tmp_path / "in.csv", "-o", tmp_path / "out.tsv", "-d", tmp_path, "-q", CAN_I]
    cli(*command)
    (tmp_path / "in.csv").write_text("id,c3\na,no\nb,yes\n")
    assert "2 answered" in cli(*command).stderr  # though both files lie in the documents' folder
    rows = csv.DictReader((tmp_path / "out.tsv").read_text(encoding="utf-8-sig").splitlines(), delimiter="\t")
    assert [(row["id"], row["answer"]) for row in rows] == [("a", "no"), ("b", "yes (conditional)")]
