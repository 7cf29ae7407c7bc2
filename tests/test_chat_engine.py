import json
import socket

import pytest
from loopback import completion, failure, normal_reply
from scripted import PERMIT, PERMIT_RULE, SILENT, Scripted

import onlyif
from onlyif.engines.chat import replies
from onlyif.prompts.examples import examples


def ask(model="openai:m", scenario="Hello.", **options):
    return onlyif.ask(PERMIT, "Can I get a permit?", scenario=scenario, model=model, **options)


def with_rule(rule):
    return PERMIT_RULE | {"answers": [{"text": "yes", "rule": rule}]}


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        (with_rule("c1 and c2 and c7"), "c7"),
        (with_rule("c1"), "no rule uses c2"),
        (with_rule("c1 && c2"), "not a valid expression"),
        (json.loads(json.dumps(PERMIT_RULE).replace("earn under", "earn over")), "letter for letter"),
        ({"conditions": []}, "answers"),
        ('{"conditions": [{"id": "c1", ', "cut short"),
        ("", "no JSON"),
    ],
)
def test_a_bad_reply_is_repaired_once_and_then_an_error(bad, problem):
    model = Scripted(replies={"identify": [bad, PERMIT_RULE], "verify": SILENT})
    assert ask(model).answers[0].rule == "c1 and c2"
    assert problem in model.calls[1]["messages"][-1].content
    with pytest.raises(onlyif.ModelError, match=problem):
        ask(Scripted(replies={"identify": [bad, bad]}))


@pytest.mark.parametrize(
    ("figure", "verdict"), [("£2,000 a month", "contradicted"), ("£1,000 a month", "satisfied")]
)
@pytest.mark.parametrize("claimed", ["satisfied", "contradicted"])
def test_code_and_not_the_model_compares_figures(figure, verdict, claimed):
    reply = {
        "reasoning": "",
        "because": f"I earn {figure}",
        "figure": figure,
        "rest_holds": True,
        "verdict": claimed,
    }
    result = ask(
        Scripted(replies={"identify": PERMIT_RULE, "verify": reply}), f"I earn {figure}.", facts={"c1": True}
    )
    assert result.conditions[1].verdict == verdict


def test_a_verdict_needs_the_users_own_words():
    reply = {"reasoning": "", "because": "I live in the zone", "verdict": "satisfied"}
    with pytest.raises(onlyif.ModelError, match="own words"):
        ask(Scripted(replies={"identify": PERMIT_RULE, "verify": reply}))


def test_the_words_for_one_condition_do_not_meet_another():
    reply = {"reasoning": "", "because": "I live in the zone", "verdict": "satisfied"}
    result = ask(Scripted(replies={"identify": PERMIT_RULE, "verify": reply}), "I live in the zone.")
    assert result.answers[0].missing == ["c2"]


def test_free_text_facts_are_linked_in_one_call():
    linked = {"reasoning": "", "links": [{"fact": 0, "condition": "c1", "holds": False}]}
    model = Scripted(replies={"identify": PERMIT_RULE, "link_facts": linked, "verify": SILENT})
    assert ask(model, facts={"Do you live out of town?": True}).answers[0].text == "no"


def test_a_question_that_the_model_finds_uncovered_has_no_answers():
    assert ask(Scripted(replies={"identify": {"conditions": [], "answers": []}})).status == "not_covered"


@pytest.mark.parametrize(
    ("stage", "shape", "count"),
    [
        ("identify", replies.Identified, 4),
        ("verify", replies.Verified, 6),
        ("generate", replies.Generated, 4),
    ],
)
def test_the_few_shot_examples_obey_their_own_rules(stage, shape, count):
    assert len(examples(stage)) == count
    for example in examples(stage):
        reply, given = shape(**example["reply"]), str(example["given"])
        cited = getattr(reply, "conditions", None) or getattr(reply, "evidence", [])
        assert all(
            words in given.replace("\\'", "'")
            for words in [getattr(reply, "because", None) or "", *(each.quote for each in cited)]
        )


@pytest.mark.parametrize(
    "wrap", ["{}", "```json\n{}\n```", "<think>{{maybe}}</think>{}", "hmm {{no}}</think>\n{}"]
)
def test_reads_json_however_it_is_wrapped(server, wrap):
    server.respond = lambda request: completion(wrap.format(normal_reply(request)))
    assert ask().answers[0].missing == ["c1", "c2"]
    assert [request["response_format"]["type"] for request in server.requests] == ["json_schema"] * 3


@pytest.mark.parametrize(
    ("refused", "settled"), [({"json_schema"}, "json_object"), ({"json_schema", "json_object"}, None)]
)
def test_falls_back_where_the_server_lacks_json_schema(server, refused, settled):
    def kind(request):
        return request.get("response_format", {}).get("type")

    server.respond = lambda request: (
        failure(400, "bad response_format") if kind(request) in refused else completion(normal_reply(request))
    )
    assert ask().status == "conditional"
    assert [kind(request) for request in server.requests[len(refused) :]] == [settled] * 3


def test_a_passing_rate_limit_is_waited_out(server):
    server.respond = lambda request: (
        failure(429, "slow down") if len(server.requests) == 1 else completion(normal_reply(request))
    )
    assert ask().usage.model_calls == 3


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        (failure(401, "Incorrect API key: sk-not-a-real-key"), "OPENAI_API_KEY", 1),
        (failure(429, "quota"), "rate limit", 3),
        (failure(503, "down, sk-not-a-real-key"), "Check the server", 3),
        (failure(400, "This model's maximum context length is 8"), "too long", 1),
        (completion(None, refusal="I cannot help."), "refused", 1),
        (completion(""), "no JSON", 2),
        (None, "Could not reach", 3),
    ],
)
def test_a_fault_is_an_error_with_no_key_in_it(server, reply, message, requests):
    server.respond = lambda request: reply
    with pytest.raises(onlyif.ModelError, match=message) as raised:
        ask()
    assert server.key not in str(raised.value)
    assert len(server.requests) == requests


def test_a_failed_verification_is_never_a_verdict(server):
    server.respond = lambda request: (
        completion(normal_reply(request)) if len(server.requests) == 1 else failure(500, "oops")
    )
    with pytest.raises(onlyif.ModelError):
        ask()


def test_a_hang_times_out(server, monkeypatch):
    monkeypatch.setenv("ONLYIF_TIMEOUT", "0.1")
    server.respond = lambda request: server.stopping.wait() and None
    with pytest.raises(onlyif.ModelError, match="in time"):
        ask()


def test_an_unreachable_server_is_named(monkeypatch):
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{unlistening.getsockname()[1]}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        with pytest.raises(onlyif.ModelError, match="OPENAI_BASE_URL"):
            ask()


def test_a_key_in_the_environment_does_not_switch_the_engine(server):
    assert ask(model=None).status == "conditional"
    assert server.requests == []


def test_a_closed_question_limits_the_answers_in_the_schema(server):
    server.respond = lambda request: completion('{"answers": ["no"]}')
    assert ask(method="direct").answers[0].text == "no"
    schema = server.requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["answers"]["items"]["enum"] == ["no", "yes"]
