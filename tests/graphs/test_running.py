import asyncio
import json
import threading

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langgraph.checkpoint.memory import InMemorySaver
from scripted import PERMIT, PERMIT_RULE, SILENT, Scripted

import onlyif
from onlyif.engines.chat.skills import ChatSkills
from onlyif.engines.local.models.batcher import Batcher
from onlyif.engines.protocol import Finding

ASKED = {"documents": [PERMIT], "question": "Can I get a permit?"}
THREAD = {"configurable": {"thread_id": "1"}}


def scripted(**replies):
    return Scripted(replies={"identify": PERMIT_RULE, "verify": SILENT, **replies})


def nodes_run(graph, given):
    return [name for _, update in graph.stream(given, subgraphs=True) for name in update]


def test_invoke_ainvoke_and_stream_agree():
    graph, given = onlyif.build_graph(), ASKED | {"scenario": "I live in the zone."}
    outputs = [
        graph.invoke(given),
        asyncio.run(graph.ainvoke(given)),
        list(graph.stream(given))[-1]["report"],
    ]
    assert [list(output) for output in outputs] == [["result"]] * 3
    assert [output["result"]["answers"][0]["missing"] for output in outputs] == [["c2"]] * 3


def test_ask_and_aask_work_inside_a_running_loop():
    async def both():
        return onlyif.ask(PERMIT, ASKED["question"]), await onlyif.aask(PERMIT, ASKED["question"])

    first, second = asyncio.run(both())
    assert first.status == "conditional"
    assert first.conditions == second.conditions


def test_each_stage_and_each_verification_is_a_node():
    graph = onlyif.build_graph(model=scripted(), method="conditions")
    expected = [
        "read",
        "suggest",
        "identify",
        "apply_facts",
        "verify",
        "verify",
        "solve",
        "generate",
        "confirm",
        "report",
    ]
    assert nodes_run(graph, ASKED | {"scenario": "Hello."}) == expected


def test_a_long_document_goes_through_retrieval_and_keeps_its_rule():
    filler = "".join(
        f"\n\n# Room {n}\n\nRoom {n} has {'a desk, a lamp, a chair, ' * 8}and a window." for n in range(40)
    )
    graph, given = onlyif.build_graph(), ASKED | {"documents": [filler + "\n\n" + PERMIT]}
    assert "retrieve" in nodes_run(graph, given)
    assert graph.invoke(given)["result"]["answers"][0]["rule"] == "c1 and c2"


@pytest.mark.parametrize(
    "run", [lambda graph, given: graph.invoke(given), lambda graph, given: asyncio.run(graph.ainvoke(given))]
)
def test_verifications_run_at_the_same_time(run, monkeypatch):
    together, model = threading.Barrier(2, timeout=20), scripted()
    monkeypatch.setattr(ChatSkills, "verify", lambda *_: (together.wait(), Finding())[1])
    assert (
        run(onlyif.build_graph(model=model), ASKED | {"scenario": "Hello."})["result"]["status"]
        == "conditional"
    )


def test_requests_that_wait_together_reach_the_model_as_one_batch():
    batches, replies = [], {}
    batcher = Batcher(lambda requests: (batches.append(requests), [-n for n in requests])[1], linger=0.5)
    threads = [threading.Thread(target=lambda n=n: replies.update({n: batcher([n])})) for n in range(5)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(batches) == 1
    assert replies == {n: [-n] for n in range(5)}


def test_identify_never_sees_the_person_and_runs_once_for_everyone():
    model = scripted()
    for scenario in ("I keep ferrets.", "I keep bees."):
        onlyif.ask(PERMIT, ASKED["question"], scenario=scenario, facts={"c1": True}, model=model)
    assert "ferrets" not in json.dumps(model.given("identify"))
    assert [call["stage"] for call in model.calls] == ["identify", *["verify", "conclude"] * 2]


def test_a_condition_is_verified_with_its_heading_and_sentence():
    model = scripted()
    onlyif.ask(PERMIT, ASKED["question"], scenario="Hello.", model=model)
    assert model.given("verify")[0]["context"] == PERMIT.replace("\n\n", "\n").removeprefix("# ")


def test_a_condition_in_unstructured_text_is_verified_with_a_summary():
    model = scripted(identify=PERMIT_RULE | {"summary": "It is about permits."})
    onlyif.ask(
        "Parking is scarce here. " * 60 + "\n\n" + PERMIT.split("\n")[-1],
        ASKED["question"],
        scenario="Hello.",
        model=model,
    )
    assert model.given("verify")[0]["context"].startswith("It is about permits.\nYou can get")


def test_a_second_question_on_a_thread_inherits_nothing():
    graph = onlyif.build_graph(checkpointer=InMemorySaver())
    first = graph.invoke(
        ASKED | {"scenario": "I earn £90,000 a year.", "facts": {"c1": True, "Jazz?": True}}, THREAD
    )
    second = graph.invoke(ASKED, THREAD)["result"]
    assert first["result"]["answers"][0]["text"] == "no"
    assert (second["answers"][0]["missing"], second["warnings"]) == (["c1", "c2"], [])
    assert second["usage"]["model_calls"] == 2  # one for each condition, against the question alone
    assert json.loads(json.dumps(values := graph.get_state(THREAD).values)) == values


def test_the_callers_callbacks_reach_every_model_call_and_usage_counts_them():
    class Counter(BaseCallbackHandler):
        calls = 0

        def on_chat_model_start(self, *args, **kwargs):
            self.calls += 1

    counter = Counter()
    result = onlyif.ask(
        PERMIT, ASKED["question"], scenario="Hello.", model=scripted(), config={"callbacks": [counter]}
    )
    assert (counter.calls, result.usage.model_calls, result.usage.input_tokens) == (3, 3, 30)


def test_ready_made_units_cannot_make_up_a_quote():
    document = {"text": "No permits.", "units": [{"text": "Permits for all."}]}
    with pytest.raises(onlyif.InputError, match="does not match"):
        onlyif.build_graph().invoke(ASKED | {"documents": [document]})


@pytest.mark.parametrize("method", ["auto", "conditions", "evidence", "direct"])
def test_every_checkpoint_is_plain_json(method):
    reading = {"evidence": [{"quote": "You can get a permit"}], "explanation": "", "answers": ["yes"]}
    saver, model = InMemorySaver(), scripted(e_step=reading, direct=reading)
    graph = onlyif.build_graph(model=model, checkpointer=saver, method=method)
    graph.invoke(ASKED | {"scenario": "Hello."}, THREAD)
    kept = [value for each in saver.list(None) for value in each.checkpoint["channel_values"].values()]
    values = [
        getattr(each, "arg", each) for value in kept for each in (value if type(value) is list else [value])
    ]
    assert len(values) > 20
    assert json.loads(json.dumps(values)) == values
