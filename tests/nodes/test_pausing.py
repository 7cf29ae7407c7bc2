"""An interview nested in someone else's graph."""

import asyncio
from typing import TypedDict

import pytest
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from scripted import PERMIT, PERMIT_RULE, Scripted

import onlyif

THREAD = {"configurable": {"thread_id": "1"}}


class Theirs(TypedDict, total=False):
    result: dict


def nested(depth, method, saver, *, asks_first=False, is_async=False):
    inner = onlyif.build_graph(model=Scripted(replies={"identify": PERMIT_RULE}), method=method)
    given = {"documents": [PERMIT], "question": "Can I get a permit?", "interactive": True}

    def around(graph, saver):
        def call(state):
            asks_first and interrupt({"question": "Shall we start?"})
            return graph.invoke(given)

        async def await_call(state):
            return await graph.ainvoke(given)

        node = await_call if is_async else call
        return StateGraph(Theirs).add_node("call", node).add_edge(START, "call").compile(saver)

    for level in range(1, depth + 1):
        inner = around(inner, saver if level == depth else None)
    return inner


def pending(output):
    return output["__interrupt__"][0].value["question"]


@pytest.mark.parametrize("durability", ["async", "sync", "exit"])
@pytest.mark.parametrize(("depth", "method"), [(1, "auto"), (1, "conditions"), (3, "auto")])
def test_a_reply_answers_one_question_however_deep_the_graph(depth, method, durability):
    with SqliteSaver.from_conn_string(":memory:") as saver:
        graph = nested(depth, method, saver)
        graph.invoke({}, THREAD, durability=durability)
        second = pending(graph.invoke(Command(resume="yes"), THREAD, durability=durability))
        assert [pending(graph.invoke(None, THREAD, durability=durability)) for _ in range(3)] == [second] * 3
        result = graph.invoke(Command(resume="yes"), THREAD, durability=durability)["result"]
    assert (result["status"], result["answers"][0]["text"]) == ("answered", "yes")


def test_a_yes_to_the_callers_own_question_answers_none_of_ours():
    async def run():
        graph = nested(1, "auto", InMemorySaver(), asks_first=True)
        outputs = [await graph.ainvoke(each, THREAD) for each in ({}, Command(resume="yes"), None)]
        return [pending(each) for each in outputs]

    assert asyncio.run(run()) == ["Shall we start?", *["Do you live in the zone?"] * 2]


class AsyncOnlySaver(AsyncSqliteSaver):
    get_tuple = BaseCheckpointSaver.get_tuple
    put = BaseCheckpointSaver.put
    put_writes = BaseCheckpointSaver.put_writes


@pytest.mark.parametrize(
    ("kind", "durability"), [(AsyncOnlySaver, "async"), (AsyncOnlySaver, "exit"), (AsyncSqliteSaver, "sync")]
)
async def test_a_reply_answers_one_question_under_an_async_checkpointer(kind, durability):
    async with kind.from_conn_string(":memory:") as saver:
        graph = nested(2, "auto", saver, is_async=True)
        steps = ({}, Command(resume="yes"), None, Command(resume="yes"))
        first, second, again, last = [await graph.ainvoke(e, THREAD, durability=durability) for e in steps]
    assert pending(first) != pending(second) == pending(again)
    assert last["result"]["answers"][0]["text"] == "yes"
