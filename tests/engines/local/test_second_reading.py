"""A plain answer stands only if a second reading bears it out. The writer's model is scripted here."""

import json

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from loopback import completion
from scripted import PERMIT, PERMIT_RULE

import onlyif
from onlyif.engines.local.models.decoder import Piece
from onlyif.lru_cache import LruCache
from onlyif.views.message import as_markdown
from onlyif.views.summary import as_brief

HALL = "Hire of the hall is reserved for members. Bookings are made at the desk."
QUESTION = "Can I hire the hall?"


class Model:
    def __init__(self):
        self.rule, self.yes, self.asked = "c1 members => you are a member\nA yes <= c1", 1.0, []

    def write(self, *_):
        return [Piece(self.rule, 1.0), Piece("", 1.0)]

    def choose(self, prompt, words):
        self.asked.append(prompt)
        if isinstance(self.yes, Exception):
            raise self.yes
        return dict(zip(words, (self.yes, 1 - self.yes), strict=True))


@pytest.fixture
def model(monkeypatch, empty_cache):
    scripted = Model()
    for user in ("rule_writer", "second_reading"):
        monkeypatch.setattr(f"onlyif.engines.local.{user}.load_decoder", lambda name: scripted)
    monkeypatch.setattr("onlyif.nodes.identify._identified", LruCache(0))
    return scripted


@pytest.mark.parametrize(
    ("is_member", "yes", "answers"),
    [(True, 0.9, ["yes"]), (True, 0.5, []), (False, 0.1, ["no"]), (False, 0.6, [])],
)
@pytest.mark.parametrize("method", ["auto", "conditions"])
def test_a_plain_answer_needs_agreement(model, is_member, yes, answers, method):
    model.yes = yes
    result = onlyif.ask(HALL, QUESTION, facts={"c1": is_member}, method=method)
    assert ([each.text for each in result.answers], result.unsure) == (answers, not answers)


def test_an_answer_with_no_conditions_needs_it_too(model):
    model.rule, model.yes = "E Hire of the hall is reserved for members\nA yes <= always", 0.2
    result = onlyif.ask(HALL, QUESTION)
    assert (result.unsure, result.is_yes, result.provisional) == (True, False, "yes")
    for shown in (str(result), as_markdown(result), as_brief(result), result._repr_html_()):
        assert HALL in shown
    assert ("second reading" in result.warnings[-1], "chat model" in result.warnings[-1]) == (True, True)


def test_it_sees_the_person_but_not_the_rule_and_nothing_of_them_is_stored(model, empty_cache):
    onlyif.ask(HALL, QUESTION, scenario="I keep ferrets.", facts={"c1": True})
    assert all("I keep ferrets. Are you a member? Yes." in each.request for each in model.asked)
    assert {(each.tuned, "c1" in str(each)) for each in model.asked} == {(False, False)}
    assert len({(each.instruction, each.material) for each in model.asked}) == 1  # so its state is kept
    assert [b"ferrets" in each.read_bytes() for each in (empty_cache / "rules").iterdir()] == [False]


def test_an_interview_is_read_again_once_with_its_replies(model):
    graph, thread = onlyif.build_graph(checkpointer=InMemorySaver()), {"configurable": {"thread_id": "1"}}
    graph.invoke({"documents": [HALL], "question": QUESTION, "interactive": True}, thread)
    assert model.asked == []
    result = graph.invoke(Command(resume="Yes, I joined the club in May."), thread)["result"]
    assert result["is_yes"]
    assert ["joined the club in May" in each.request for each in model.asked] == [True, True]


def test_a_failed_second_reading_is_an_error(model):
    model.yes = onlyif.ModelError("no memory")
    with pytest.raises(onlyif.ModelError):
        onlyif.ask(HALL, QUESTION, facts={"c1": True})


def test_plain_structure_and_a_chat_models_rule_are_not_read_again(model, server):
    server.respond = lambda request: completion(json.dumps(PERMIT_RULE))
    for name in ("local", "local:openai:m"):
        assert onlyif.ask(PERMIT, "Can I get a permit?", facts={"c1": True, "c2": True}, model=name).is_yes
    assert model.asked == []


def test_a_reviewed_rule_is_not_read_again(model, cli, tmp_path):
    (hall := tmp_path / "hall.md").write_text(HALL, encoding="utf-8")
    (rule := tmp_path / "rule.yaml").write_text(cli("rules", hall, "-q", QUESTION).stdout, encoding="utf-8")
    assert onlyif.ask(hall, QUESTION, rule=rule, facts={"c1": True}).is_yes
    assert model.asked == []


def test_finding_no_rule_is_not_sure_unless_the_text_is_on_something_else(model):
    model.rule = "none"
    rooms = "".join(
        f"\n\n# Room {n}\n\nRoom {n} is kept for talks, and has a desk and a lamp." for n in range(30)
    )
    asked = [(HALL, QUESTION), (HALL + rooms, "Can I paint a room?"), (HALL, "Do you sell petrol?")]
    results = [onlyif.ask(*each) for each in asked]
    assert [(each.status, each.unsure, bool(each.evidence)) for each in results] == [
        ("not_covered", True, True),
        ("not_covered", True, True),
        ("not_covered", False, False),
    ]


@pytest.mark.parametrize(
    ("document", "facts"),
    [
        ("You can hire the hall if you are a member. This is only allowed in rare cases.", {"c1": True}),
        (
            "You can hire the hall if you are a member.\n\n"
            "Notwithstanding the above, charities may hire the hall.",
            {"c1": False},
        ),
    ],
)
def test_with_no_writer_a_sentence_left_out_of_the_rule_is_a_doubt(document, facts):
    result = onlyif.ask(document, QUESTION, facts=facts, model="local:small")
    assert (result.unsure, document[-20:] in result.warnings[-1]) == (True, True)


@pytest.mark.parametrize(("has_badge", "answers"), [(True, []), (False, ["no"])])
def test_an_answer_against_an_override_stands_only_once_that_is_ruled_out(has_badge, answers):
    yard = (
        "You cannot park in the yard if you are a visitor. "
        "Notwithstanding that, you can park in the yard if you hold a blue badge."
    )
    facts = {"c1": True, "c2": has_badge}
    result = onlyif.ask(yard, "Can I park in the yard?", facts=facts, model="local:small")
    assert ([each.text for each in result.answers], result.unsure) == (answers, has_badge)
