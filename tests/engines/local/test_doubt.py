"""A doubtful rule never becomes an answer. The writer is scripted here, to test the wiring."""

import json

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from loopback import completion
from scripted import PERMIT, PERMIT_RULE

import onlyif
from onlyif.engines.local.models.decoder import Piece
from onlyif.lru_cache import LruCache
from onlyif.views.summary import as_brief

QUESTION = "Can I hire the hall?"
RULE = "c1 members => you are a member\nA yes <= c1"


class Writer:
    def __init__(self):
        self.text, self.chance, self.ends, self.prompts = RULE, 1.0, True, []

    def write(self, prompt, *_):
        self.prompts.append(prompt)
        if isinstance(self.text, Exception):
            raise self.text
        return [Piece(self.text, self.chance)] + [Piece("", 1.0)] * self.ends


@pytest.fixture
def writer(monkeypatch, empty_cache):
    scripted = Writer()
    monkeypatch.setattr("onlyif.engines.local.second_reading.chance_of", lambda *_: 1.0)
    monkeypatch.setattr("onlyif.engines.local.rule_writer.load_decoder", lambda model: scripted)
    monkeypatch.setattr("onlyif.nodes.identify._identified", LruCache(0))  # as a new process would have it
    return scripted


HALL = "Hire of the hall is reserved for members. Bookings are made at the desk."


@pytest.mark.parametrize(
    ("fault", "guess"),
    [
        ({"chance": 0.01}, "yes"),
        ({"ends": False}, "yes"),
        ({"text": "c1 members => you are a member\nc2 Bookings => you book\nA yes <= c1"}, "yes"),
        ({"text": "c1 members => you are a member\nA yes <= c1 and", "ends": False}, None),
        ({"text": "none", "chance": 0.01}, None),
    ],
)
@pytest.mark.parametrize("method", ["auto", "conditions"])
def test_a_doubtful_rule_gives_the_passage_and_no_answer(writer, fault, guess, method):
    vars(writer).update(fault)
    result = onlyif.ask(HALL, QUESTION, scenario="I am a member.", facts={"c1": True}, method=method)
    assert (result.status, result.unsure, result.provisional) == ("not_covered", True, guess)
    assert (result.answers, result.next_question, [each.text for each in result.evidence]) == (
        [],
        None,
        [HALL],
    )
    for shown in (str(result), as_brief(result), result._repr_html_()):
        assert ("Not sure" in shown, HALL in shown, "not cover" in shown) == (True, True, False)
    assert result.what_if({}).unsure


def test_a_sure_none_on_another_matter_is_not_covered(writer):
    writer.text = "none"
    result = onlyif.ask(HALL, "Can I bring my dog?")
    assert (result.status, result.unsure) == ("not_covered", False)


def test_nobody_is_interviewed_on_a_doubtful_rule_and_the_doubt_is_not_inherited(writer):
    writer.chance = 0.01
    graph, thread = onlyif.build_graph(checkpointer=InMemorySaver()), {"configurable": {"thread_id": "1"}}
    first = graph.invoke({"documents": [HALL], "question": QUESTION, "interactive": True}, thread)["result"]
    second = graph.invoke({"documents": [PERMIT], "question": "Can I get a permit?"}, thread)["result"]
    assert (first["provisional"], first["unsure"], second["unsure"]) == ("yes (conditional)", True, False)


def test_a_doubtful_rule_can_still_be_saved_for_review(writer, cli, tmp_path):
    writer.chance = 0.01
    (tmp_path / "hall.md").write_text(HALL, encoding="utf-8")
    outcome = cli("rules", tmp_path / "hall.md", "-q", QUESTION)
    assert ("You are a member" in outcome.stdout, "confidence" in outcome.stderr) == (True, True)


def test_a_rule_is_written_once_and_never_from_a_persons_details(writer, empty_cache):
    rooms = "".join(
        f"\n\n# Room {n}\n\nRoom {n} is kept for {'ferrets' if n % 2 else 'bees'}. " * 3 for n in range(90)
    )
    for scenario in ("I keep ferrets.", "I keep bees."):
        assert onlyif.ask(HALL + rooms, QUESTION, scenario=scenario).answers[0].rule == "c1"
    assert len(writer.prompts) == 1
    assert "I keep" not in str(writer.prompts)
    (kept,) = (empty_cache / "rules").iterdir()
    kept.write_text("damaged")
    assert (onlyif.ask(HALL + rooms, QUESTION).answers[0].rule, len(writer.prompts)) == ("c1", 2)


def test_a_failed_writer_is_an_error_and_is_not_kept(writer):
    writer.text = onlyif.ModelError("no memory")
    with pytest.raises(onlyif.ModelError):
        onlyif.ask(HALL, QUESTION)
    writer.text = RULE
    assert onlyif.ask(HALL, QUESTION).status == "conditional"


@pytest.mark.parametrize("question", ["Can I get a permit?", "What can I get?"])
def test_a_chat_model_can_write_the_rule_and_never_see_the_person(server, question):
    answer = {"text": "yes" if question.startswith("Can") else "a permit", "unit": 1, "rule": "c1 and c2"}
    server.respond = lambda request: completion(json.dumps(PERMIT_RULE | {"answers": [answer]}))
    result = onlyif.ask(
        PERMIT,
        question,
        scenario="I earn £9,123 a year.",
        facts={"Is your home in the zone?": True},
        model="local:openai:m",
    )
    assert (result.status, result.answers[0].text, len(server.requests)) == ("answered", answer["text"], 1)
    assert not any(words in str(server.requests) for words in ("9,123", "your home in"))
