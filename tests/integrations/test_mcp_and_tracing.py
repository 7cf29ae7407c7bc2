import asyncio
import json
import os
import runpy
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pytest
from books import CLUB, book_file
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.documents import Document
from langchain_core.language_models.fake_chat_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from mcp import Client, StdioServerParameters
from scripted import PERMIT, PERMIT_RULE, Scripted, says

import onlyif

ASKED = {"question": "Can I get a permit?", "scenario": "My flat is central."}


def scripted():
    return Scripted(
        replies={"identify": PERMIT_RULE, "verify": says("c1", "satisfied", "My flat is central")}
    )


async def test_the_mcp_server_gives_structured_results_and_opens_no_other_file(tmp_path):
    (tmp_path / "club.md").write_text(CLUB, encoding="utf-8")
    (tmp_path / "secret.md").write_text("The fee is £999.", encoding="utf-8")
    command = ["-m", "onlyif", "mcp", str(tmp_path / "club.md"), "--rule", str(book_file(tmp_path))]
    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    async with Client(server) as client:
        tool, *others = (await client.list_tools()).tools
        named = dict.fromkeys(("documents", "path", "rule"), str(tmp_path / "secret.md"))
        good, bad = [
            await client.call_tool(tool.name, {"question": "fee", "facts": {"age": age}} | named)
            for age in (70, "old")
        ]
        typed, mistyped = [await client.call_tool("decide_fee", facts) for facts in ({"age": 70}, named)]
    schemas = {each.name: each.input_schema["properties"] for each in others}
    assert schemas["decide_bursary"]["plan"]["enum"] == ["gold", "silver", "other"]
    assert typed.structured_content["answers"] == good.structured_content["answers"]
    assert typed.content[0].text.startswith('Source: "you are 65 or over"')
    assert (mistyped.is_error, "no variable or condition" in mistyped.content[0].text) == (True, True)
    assert list(tool.input_schema["properties"]) == ["question", "scenario", "facts", "today"]
    assert ("How much is the fee?" in tool.description, "status" in tool.output_schema["properties"]) == (
        True,
        True,
    )
    assert (onlyif.Result(**good.structured_content).answers[0].text, good.content[0].text[:5]) == (
        "£170",
        "£170.",
    )
    assert (bad.is_error, "age must be a number" in bad.content[0].text) == (True, True)


@pytest.mark.parametrize("form", [lambda each: each, Document.model_dump])
def test_the_graph_takes_documents_and_gives_back_their_metadata(form):
    metadata = {
        "source": "a.pdf",
        "page": 7,
        "score": np.float32(0.5),
        "on": date(2024, 1, 2),
        "lock": object(),
    }
    documents = [
        Document(PERMIT, metadata=metadata),
        Document("# Bins\n\nMondays.", metadata={"source": "a.pdf"}),
    ]
    given = ASKED | {"documents": [form(each) for each in documents]}
    result = onlyif.build_graph(model=scripted()).invoke(given)["result"]
    assert result["conditions"][0]["quote"]["metadata"] == {
        "source": "a.pdf",
        "page": 7,
        "score": 0.5,
        "on": "2024-01-02",
    }


def test_chunks_of_one_source_each_keep_their_own_metadata():
    chunks = [
        Document(text, metadata={"source": "a", "n": n}) for n, text in enumerate(["Bins go out.", PERMIT])
    ]
    graph = onlyif.build_graph(model=scripted(), checkpointer=InMemorySaver())
    result = graph.invoke(ASKED | {"documents": chunks}, {"configurable": {"thread_id": "1"}})["result"]
    assert [each["quote"]["metadata"]["n"] for each in result["conditions"]] == [1, 1]
    assert onlyif.ask(chunks, **ASKED, model=scripted()).conditions[0].quote.metadata["n"] == 1


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("name", ["auto", "conditions", "messages"])
def test_custom_events_tell_each_step_once(name, is_async):
    if name == "messages":
        graph, given = (
            onlyif.build_chat_graph(PERMIT, model=scripted()),
            {"messages": ["My flat is central. Can I get a permit?"]},
        )
    else:
        graph, given = onlyif.build_graph(model=scripted(), method=name), ASKED | {"documents": [PERMIT]}

    async def gathered():
        return [each async for each in graph.astream(given, stream_mode="custom")]

    events = asyncio.run(gathered()) if is_async else list(graph.stream(given, stream_mode="custom"))
    assert [each["event"] for each in json.loads(json.dumps(events))] == [
        "passage",
        "rule",
        "verdict",
        "verdict",
        "answer",
    ]
    assert events[0]["sections"] == [{"source": "document", "section": "Permits"}]
    assert {each["id"]: each["verdict"] for each in events[2:4]} == {"c1": "satisfied", "c2": "not_mentioned"}
    assert events[-1]["headline"].startswith("It depends")


def test_the_local_engines_calls_show_in_a_trace():
    seen = []

    class Watcher(BaseCallbackHandler):
        def on_llm_start(self, serialized, prompts, *, parent_run_id, tags, **others):
            seen.append((serialized["name"], bool(parent_run_id), "mine" in tags))

    result = onlyif.ask(
        PERMIT, **ASKED, config={"callbacks": [Watcher()], "tags": ["mine"]}, model="local:small"
    )
    assert seen == [("judge", True, True)] * result.usage.model_calls != []


def test_a_folder_is_loaded_once_for_many_questions(tmp_path):
    (tmp_path / "permit.html").write_text(f"<h1>Permits</h1><p>{PERMIT[11:]}", encoding="utf-8")
    loaded = onlyif.load_documents(tmp_path)
    (tmp_path / "permit.html").unlink()
    direct = onlyif.ask(loaded, **ASKED, model=scripted())
    by_graph = onlyif.build_graph(model=scripted()).invoke(ASKED | {"documents": loaded})["result"]
    assert onlyif.Result(**by_graph).conditions == direct.conditions
    assert direct.conditions[0].quote.source.endswith("permit.html")


def test_eval_says_what_was_expected_what_came_and_which_condition_did_it(cli, tmp_path):
    case = {
        "document": PERMIT,
        "question": ASKED["question"],
        "facts": {"c1": False, "c2": True},
        "answers": ["yes"],
        "missing": [],
    }
    (tmp_path / "cases.jsonl").write_text(json.dumps(case))
    said = cli("eval", "cases", tmp_path / "cases.jsonl", "--out", tmp_path).stderr
    assert (
        "Expected: yes\n  Got: No.\n  c1 "
        '"You live in the zone." was false from "c1 No". It passes if that is true.' in said
    )


def test_the_help_desk_example():
    class Talker(FakeMessagesListChatModel):
        def bind_tools(self, tools, **options):
            return self

    def calls(number, **facts):
        asked = {"question": "How much is the broadband payment?", "facts": facts}
        return AIMessage("", tool_calls=[{"id": str(number), "name": "ask_rules", "args": asked}])

    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "help_desk.py"))
    desk = example["help_desk"](
        Talker(
            responses=[calls(1), AIMessage("How many days?"), calls(2, days_at_home=4), AIMessage("Done.")]
        )
    )
    for words in ("What do I get for broadband?", "Four."):
        example["say"](desk, words)
    first, second = (
        each.content for each in desk.get_state(example["THREAD"]).values["messages"] if each.type == "tool"
    )
    assert ("fact days_at_home: How many days a week" in first, second[:4]) == (True, "£30.")
