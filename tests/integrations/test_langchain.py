import asyncio
import operator
from dataclasses import dataclass
from typing import Annotated, TypedDict

import pytest
from langchain.agents import create_agent
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from langchain_tests.integration_tests import RetrieversIntegrationTests, ToolsIntegrationTests
from langchain_tests.unit_tests import ToolsUnitTests
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from policies import CAN_I, FEES, GRANT
from scripted import PERMIT, PERMIT_RULE, SILENT, Scripted

import onlyif

THREAD = {"configurable": {"thread_id": "1"}}
PERMIT_ASKED = {"question": "Can I get a permit?", "scenario": "Hello."}


def scripted():
    return Scripted(replies={"identify": PERMIT_RULE, "verify": SILENT})


class GrantTool:
    @property
    def tool_constructor(self):
        return onlyif.as_tool(GRANT)

    @property
    def tool_invoke_params_example(self):
        return {"question": CAN_I}


class TestToolUnit(GrantTool, ToolsUnitTests):
    pass


class TestToolIntegration(GrantTool, ToolsIntegrationTests):
    pass


class TestRetriever(RetrieversIntegrationTests):
    @property
    def retriever_constructor(self):
        return onlyif.as_retriever

    @property
    def retriever_constructor_params(self):
        return {"documents": [GRANT, FEES, PERMIT, "Dogs must be on a lead."]}

    @property
    def retriever_query_example(self):
        return CAN_I


class Caller(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def agent_with(tool):
    call = {"name": "ask_rules", "args": PERMIT_ASKED, "id": "1"}
    return create_agent(Caller(messages=iter([AIMessage("", tool_calls=[call]), AIMessage("Done.")])), [tool])


def test_an_agent_gets_short_text_and_the_result():
    message = agent_with(onlyif.as_tool(PERMIT)).invoke({"messages": ["Hi"]})["messages"][2]
    assert "Unknown: Do you live in the zone?" in message.content
    assert len(message.content) < 500
    assert message.artifact.status == "conditional"


def test_an_agent_with_memory_keeps_none_of_the_tools_state():
    call, saver = {"name": "ask_rules", "args": PERMIT_ASKED, "id": "1"}, InMemorySaver()
    model = Caller(messages=iter([AIMessage("", tool_calls=[call]), AIMessage("Done.")]))
    create_agent(model, [onlyif.as_tool(PERMIT)], checkpointer=saver).invoke({"messages": ["Hi"]}, THREAD)
    kept = [each.checkpoint["channel_values"] for each in saver.list(None)]
    assert any("Do you live in the zone?" in str(each.get("messages")) for each in kept)
    assert not any("documents" in each for each in kept)


def test_an_agent_is_told_of_its_own_bad_question():
    message = onlyif.as_tool(PERMIT).invoke(
        {"type": "tool_call", "id": "1", "name": "x", "args": {"question": " "}}
    )
    assert (message.status, "empty" in message.content) == ("error", True)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    ("build", "given"),
    [
        (lambda model: onlyif.build_graph(model=model), {"documents": [PERMIT], **PERMIT_ASKED}),
        (lambda model: onlyif.as_tool(PERMIT, model=model), PERMIT_ASKED),
        (lambda model: agent_with(onlyif.as_tool(PERMIT, model=model)), {"messages": ["Hi"]}),
        (
            lambda model: onlyif.build_chat_graph(PERMIT, model=model),
            {"messages": ["Hello. Can I get a permit?"]},
        ),
    ],
)
def test_callbacks_tags_and_metadata_reach_every_model_call(build, given, is_async):
    seen = []

    class Watcher(BaseCallbackHandler):
        def on_chat_model_start(self, serialized, messages, *, tags, metadata, **others):
            if metadata["ls_provider"] == "scripted":
                seen.append(("mine" in tags, metadata.get("user")))

    runnable, config = (
        build(scripted()),
        {"callbacks": [Watcher()], "tags": ["mine"], "metadata": {"user": 7}},
    )
    asyncio.run(runnable.ainvoke(given, config)) if is_async else runnable.invoke(given, config)
    assert seen == [(True, 7)] * 3


def test_the_graph_in_a_chain_with_batch_and_streaming():
    chain = (
        RunnableLambda(lambda scenario: {"documents": [GRANT], "question": CAN_I, "scenario": scenario})
        | onlyif.build_graph()
        | (lambda output: output["result"]["answers"][0]["text"])
    )
    scenarios = ["I do not own my home.", "I own my home."]
    assert chain.batch(scenarios) == asyncio.run(chain.abatch(scenarios)) == ["no", "yes"]
    assert (
        list((chain.first | chain.middle[0]).stream(scenarios[0]))[-1]["report"]["result"]["status"]
        == "answered"
    )


def test_the_graph_as_a_subgraph_that_interviews():
    class Theirs(TypedDict):
        documents: list
        question: str
        interactive: bool
        result: dict
        warnings: Annotated[list, operator.add]

    @dataclass
    class Context:
        max_questions: str

    parent = StateGraph(Theirs, Context).add_node("rules", onlyif.build_graph()).add_edge(START, "rules")
    graph = parent.compile(InMemorySaver())
    given = {"documents": [GRANT], "question": CAN_I, "interactive": True, "warnings": ["theirs"]}
    assert "__interrupt__" in graph.invoke(given, THREAD, context=Context("theirs"))
    output = graph.invoke(Command(resume="no"), THREAD)
    assert (output["result"]["answers"][0]["text"], output["warnings"]) == ("no", ["theirs"])


def test_an_edited_prompt_reaches_the_model_and_no_other_run():
    model = scripted()
    graph, given = onlyif.build_graph(model=model), {"documents": [PERMIT], **PERMIT_ASKED}
    usual = graph.get_context_jsonschema()["properties"]["identify_prompt"]["default"]
    for context in ({"identify_prompt": f"Be strict. {usual}"}, None, {"identify_prompt": usual}):
        graph.invoke(given, context=context)
    prompts = [call["messages"][0].content for call in model.calls if call["stage"] == "identify"]
    assert [each.startswith("Be strict.") for each in prompts] == [True, False]
    with pytest.raises(onlyif.InputError, match="chat model"):
        onlyif.build_graph().invoke(given, context={"verify_prompt": "Be strict."})


@pytest.mark.parametrize("remembers", [False, True])
def test_the_messages_graph_interviews_and_can_start_afresh_on_a_new_question(remembers):
    graph, history = onlyif.build_chat_graph(GRANT, checkpointer=InMemorySaver() if remembers else None), []
    turns = [
        ("I own my home.", "What would you like to know?"),
        (CAN_I, "at least 2 years?"),
        ("do not know", "Have you had it before?"),
        ("yes", "**No.**"),
        ("Sorry, I have not had the grant before.", "Do you receive Pension Credit?"),
        ("can I get the grant", "Do you own your home?"),
    ]
    for words, expected in turns:
        given = {"messages": [*([] if remembers else history), words]}
        history = graph.invoke(given, THREAD, context={"remember": False})["messages"]
        assert expected in history[-1].content
    assert history[-1].response_metadata["result"]["status"] == "conditional"


def test_a_chat_front_end_is_streamed_only_the_answer():
    graph = onlyif.build_chat_graph(PERMIT, model=scripted())
    stream = graph.stream(
        {"messages": ["Hello. Can I get a permit?"]}, stream_mode="messages", subgraphs=True
    )
    assert [message.content[:5] for _, (message, _) in stream] == ["**It "]
