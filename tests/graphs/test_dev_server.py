"""The graphs on the real `langgraph dev`, and what a stranger's input can make them do."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from langgraph_sdk import get_sync_client
from policies import CAN_I, GRANT

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
OFFLINE = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
    "ONLYIF_MODEL": "local",
}
ASKED = {"documents": [GRANT], "question": CAN_I}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    shutil.copy(ROOT / "langgraph.json", folder)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [
        Path(sys.executable).with_name("langgraph"),
        "dev",
        "--no-browser",
        "--no-reload",
        "--port",
        str(port),
    ]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=os.environ | OFFLINE, stdout=log, stderr=log)
    try:
        url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 180
        while True:
            assert server.poll() is None, (folder / "log").read_text()
            assert time.monotonic() < deadline
            with suppress(httpx.TransportError):
                if httpx.get(f"{url}/ok").is_success:
                    break
            time.sleep(0.3)
        yield get_sync_client(url=url, api_key=None)
    finally:
        server.terminate()
        server.wait()


def test_studio_gets_a_described_form_settings_and_prompts(client):
    assistants = {each["graph_id"]: each["assistant_id"] for each in client.assistants.search()}
    assert set(assistants) == {"auto", "conditions", "evidence", "messages"}
    for name in ("auto", "conditions", "evidence"):
        schemas = client.assistants.get_schemas(assistants[name])
        assert set(schemas["input_schema"]["required"]) == {"documents", "question"}
        assert all(field["description"] for field in schemas["input_schema"]["properties"].values())
        assert schemas["context_schema"]["properties"]["max_questions"]["type"] == "integer"
    drawn = {
        node["id"].split(":")[-1]
        for name in ("auto", "conditions")
        for node in client.assistants.get_graph(assistants[name], xray=True)["nodes"]
    }
    prompts = [
        each
        for each in schemas["context_schema"]["properties"].values()
        if each.get("langgraph_type") == "prompt"
    ]
    assert len(prompts) == 7
    assert {node for each in prompts for node in each["langgraph_nodes"]} <= drawn


@pytest.mark.parametrize("name", ["auto", "conditions", "evidence"])
def test_a_streamed_run_shows_each_stage(client, name):
    parts = client.runs.stream(
        None, name, input=ASKED | {"scenario": "I own my home."}, stream_mode="updates", stream_subgraphs=True
    )
    updates = [update for part in parts if part.event.startswith("updates") for update in part.data.items()]
    assert [node for node, _ in updates].count("verify") == (0 if name == "evidence" else 5)
    assert updates[-1][1]["result"]["method"] == name


def test_interrupt_and_resume(client):
    thread = client.threads.create()["thread_id"]
    paused = client.runs.wait(thread, "auto", input=ASKED | {"interactive": True})
    assert paused["__interrupt__"][0]["value"]["question"] == "Do you own your home?"
    assert client.runs.wait(thread, "auto", command={"resume": "no"})["result"]["answers"][0]["text"] == "no"


def test_the_messages_graph_answers_from_its_settings(client):
    thread = client.threads.create()["thread_id"]
    for words in (CAN_I, "no"):
        given = {"messages": [{"role": "user", "content": words}]}
        output = client.runs.wait(thread, "messages", input=given, context={"documents": [GRANT]})
    assert output["messages"][-1]["content"].startswith("**No.**")


WATCHED_RUN = """
import json, sys
from contextlib import suppress
import onlyif
from onlyif.graphs import served

secret, runs = sys.argv[1], json.load(sys.stdin)
served.auto.invoke({"documents": ["Room one has a desk. " * 400], "question": "What is in room one?"})
touched, outputs = [], []

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "subprocess.Popen") or (
        event in ("open", "os.listdir", "os.scandir") and secret in str(arguments[0])
    ):
        touched.append([event, str(arguments)])

sys.addaudithook(watch)
for name, given, context in runs:
    with suppress(onlyif.InputError, ValueError):
        outputs.append(str(getattr(served, name).invoke(given, {"configurable": context}, context=context)))
caught = list(touched)
open(secret + "/rules.md").close()
print(json.dumps({"touched": caught, "watching": len(touched) > len(caught), "outputs": outputs}))
"""


@pytest.mark.writer
def test_no_input_or_context_reaches_a_file_a_model_folder_or_a_host(tmp_path, server):
    (secret := tmp_path / "rules.md").write_text("You can get the grant if you know the password.")
    names = ["model", "path", "file", "base_url", "embeddings", "api_key", "source", "title", "checkpointer"]
    runs = []
    for lure in (str(secret), secret.as_uri(), f"local:{tmp_path}", server.url, "openai:m"):
        extras = dict.fromkeys(names, lure)
        markup = (
            f'<!DOCTYPE html [<!ENTITY x SYSTEM "{lure}">]><p>&x;<img src="{lure}"><iframe '
            f'src="{lure}"></iframe>'
        )
        for documents in (
            [lure],
            [{"text": GRANT, **extras}],
            [markup + "<p>No grants."],
            [f"![a]({lure}) {GRANT}"],
        ):
            runs.append(("auto", {"documents": documents, "question": CAN_I, **extras}, extras))
        rule = {
            "format": 1,
            "question": CAN_I,
            "sources": {lure: "0"},
            "answers": [{"text": "yes", "quote": "grant"}],
        }
        runs += [("conditions", ASKED | {"rule": each}, extras) for each in (lure, rule)]
        runs.append(("evidence", {"documents": [lure], "question": lure, **extras}, extras))
        runs.append(("messages", {"messages": [CAN_I]}, extras | {"documents": [lure]}))
    report = json.loads(
        subprocess.check_output(
            [sys.executable, "-c", WATCHED_RUN, str(tmp_path)], input=json.dumps(runs), text=True
        )
    )
    assert (report["touched"], report["watching"], server.requests) == ([], True, [])
    assert len(report["outputs"]) == len(runs) - 10  # a rule that is only a name, or is of another text
    assert "password" not in str(report["outputs"])
