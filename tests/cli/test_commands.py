import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from loopback import failure
from scripted import PERMIT

import onlyif
from onlyif.cli.main import main

QUESTION = ["-q", "Can I get a permit?"]


@pytest.fixture(autouse=True)
def _permit_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("permit.md").write_text(PERMIT, encoding="utf-8")


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def in_new_process(code, **variables):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | variables, check=False
    )


def test_json_is_a_result_and_warnings_go_to_stderr():
    outcome = run("ask", "permit.md", *QUESTION, "-f", "c1=yes", "-f", "Is it raining?=no", "--json")
    assert onlyif.Result.model_validate(json.loads(outcome.stdout)).answers[0].missing == ["c2"]
    assert (outcome.exit_code, "raining" in outcome.stderr) == (0, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["permit.md", "-q", " "], "question is empty"),
        (["nowhere.md", *QUESTION], "nowhere.md does not exist"),
        (["permit.md", *QUESTION, "--model", "gpt"], "Unknown model"),
        (["permit.md", *QUESTION, "--model", "openai:m"], "OPENAI_API_KEY"),
        (["permit.md", *QUESTION, "--fact", "c1"], "c2=yes"),
        (["permit.md", *QUESTION, "--task", "multiple_choice"], "needs options"),
        (["permit.md", *QUESTION, "-s", "x" * 30_000], "Shorten"),
        (["permit.md", *QUESTION, "--method", "direct", "--model", "local:."], "model folder"),
    ],
)
def test_bad_input_gets_one_line_and_exit_code_2(arguments, message):
    outcome = run("ask", *arguments)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert message in outcome.stderr.splitlines()[-1]


def test_a_service_failure_gets_exit_code_1(server):
    server.respond = lambda request: failure(401, "no")
    outcome = run("ask", "permit.md", *QUESTION, "--model", "openai:m")
    assert (outcome.exit_code, outcome.stdout, outcome.stderr.count("\n")) == (1, "", 1)


ASK = (
    "from onlyif.cli.main import main; main(['ask', 'permit.md', '-q', 'Can I get a permit?', "
    "'--method', 'conditions'])"
)


def test_a_failed_download_leaves_nothing_behind(tmp_path):
    outcome = in_new_process(
        ASK, ONLYIF_CACHE=str(tmp_path / "c"), HF_HOME=str(tmp_path / "h"), HF_HUB_OFFLINE="1"
    )
    assert (outcome.returncode, "Could not download" in outcome.stderr, "Traceback" in outcome.stderr) == (
        1,
        True,
        False,
    )
    assert [entry for entry in (tmp_path / "c" / "models").iterdir() if entry.is_dir()] == []


@pytest.mark.slow
def test_after_the_first_use_no_network_is_needed(tmp_path):
    run("ask", "permit.md", *QUESTION)
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{unlistening.getsockname()[1]}"
        assert in_new_process(ASK, HF_ENDPOINT=hub, HF_HOME=str(tmp_path / "h")).returncode == 0


def test_help_loads_no_model_and_no_langchain():
    code = (
        "import sys; from onlyif.cli.main import main; main(['--help'], "
        "standalone_mode=False); print(*sys.modules)"
    )
    loaded = set(in_new_process(code).stdout.split())
    assert "onlyif.cli.ask" in loaded
    assert not loaded & {"langchain_core", "langgraph", "ctranslate2", "onnxruntime", "numpy"}


def test_a_documents_text_stays_text_in_the_terminal_and_in_html():
    result = onlyif.ask(
        "You can get a permit if you own a \x1b[2J red van &lt;img src=x&gt;.", "Can I get a permit?"
    )
    assert "\x1b" not in str(result)
    assert "&lt;img" in result._repr_html_()
    assert "<img" not in result._repr_html_()


def test_warns_of_a_language_that_the_local_engine_cannot_read():
    assert (
        "only English"
        in onlyif.ask(
            "Разрешение выдаётся жителям района.", "Can I get a permit?", model="local:small"
        ).warnings[0]
    )


def test_cache_shows_and_clears_the_index_alone(empty_cache):
    onlyif.as_retriever(PERMIT)
    assert "index: 1 entries" in run("cache").stdout
    cleared = run("cache", "--clear").stdout
    assert ("index: 0 entries" in cleared, "models: 0 entries" in cleared) == (True, False)


def test_json_escapes_what_a_terminal_would_obey():
    printed = run(
        "ask", "permit.md", "-q", "Can I get a permit\x9b\u202e?", "--json", "-m", "local:small"
    ).stdout
    assert ("\x9b" in printed, "\u202e" in printed) == (False, False)
    assert json.loads(printed)["question"] == "Can I get a permit\x9b\u202e?"


ONLYIF = [sys.executable, "-m", "onlyif", "ask", "permit.md", *QUESTION, "-f", "c1=no"]  # needs no judge


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.slow
def test_a_full_disk_gets_one_line():
    with Path("/dev/full").open("w") as full:
        outcome = subprocess.run(ONLYIF, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (outcome.returncode, outcome.stderr.count("\n"), "No space left" in outcome.stderr) == (1, 1, True)


@pytest.mark.slow
def test_a_closed_pipe_keeps_the_page():
    reading, writing = os.pipe()
    os.close(reading)
    outcome = subprocess.run(
        [*ONLYIF, "--html", "a.html"], stdout=writing, stderr=subprocess.PIPE, check=False
    )
    os.close(writing)
    assert ("in the zone" in Path("a.html").read_text(encoding="utf-8"), outcome.stderr) == (True, b"")
