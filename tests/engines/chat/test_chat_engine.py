import json
import socket

import pytest
from loopback import completion, failure, normal_reply
from scripted import PERMIT, PERMIT_RULE, SILENT, Scripted, says

import onlyif
from onlyif.engines.chat import shapes
from onlyif.prompts.few_shot import examples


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


def with_condition(text):
    return {"conditions": [PERMIT_RULE["conditions"][1] | {"id": "c1", "text": text}]} | {
        "answers": with_rule("c1")["answers"]
    }


SAT, CON, NOT = "satisfied", "contradicted", "not_mentioned"


@pytest.mark.parametrize(
    ("condition", "limit", "figures", "combine", "outcomes", "verdict"),
    [
        ("You earn {}.", "under £20,000 a year", ["£2,000 a month"], None, (SAT, CON), CON),
        ("You earn {}.", "under £20,000 a year", ["£1,000 a month"], None, (SAT, CON), SAT),
        ("You do not earn {}.", "over £20,000", ["£9,000"], None, (CON, SAT), SAT),
        ("You are {} or disabled.", "over 65", ["40"], None, (SAT, NOT), NOT),
        ("You are {} or disabled.", "over 65", ["40"], None, (SAT, SAT), SAT),
        ("You earn {}.", "under £20,000 a year", ["£900 a month", "£10,000 a year"], "sum", (SAT, CON), CON),
        ("You earn {}.", "under £20,000 a year", ["£800 a month", "£10,000 a year"], "sum", (SAT, CON), SAT),
        (
            "You claim {}.",
            "within 28 days",
            ["1 March 2024", "1 February 2024"],
            "difference",
            (SAT, CON),
            CON,
        ),
        (
            "You claim {}.",
            "within 28 days",
            ["1 March 2023", "1 February 2023"],
            "difference",
            (SAT, CON),
            SAT,
        ),
    ],
)
@pytest.mark.parametrize("claimed", [SAT, CON])
def test_code_and_not_the_model_compares_figures(
    condition, limit, figures, combine, outcomes, verdict, claimed
):
    sums = {"figures": figures, "combine": combine, "limit": limit}
    reply = says("c1", claimed, figures[0], **sums, if_within=outcomes[0], if_outside=outcomes[1])
    model = Scripted(replies={"identify": with_condition(condition.format(limit)), "verify": reply})
    assert ask(model, f"It is {' and '.join(figures)}.").conditions[0].verdict == verdict


@pytest.mark.parametrize(("figure", "limit"), [("£5", "under £20,000"), ("£90,000", "under £99,000")])
def test_an_invented_figure_or_limit_reverses_no_verdict(figure, limit):
    reply = says("c2", CON, "£90,000", figures=[figure], limit=limit, if_within=SAT, if_outside=CON)
    assert (
        ask(Scripted(replies={"identify": PERMIT_RULE, "verify": reply}), "£90,000").answers[0].text == "no"
    )


def test_a_verdict_needs_the_users_own_words():
    with pytest.raises(onlyif.ModelError, match="own words"):
        ask(Scripted(replies={"identify": PERMIT_RULE, "verify": says("c1", SAT, "I live in the zone")}))


def test_the_words_for_one_condition_do_not_meet_another():
    model = Scripted(replies={"identify": PERMIT_RULE, "verify": says("c2", SAT, "I live in the zone")})
    assert ask(model, "I live in the zone.").answers[0].missing == ["c1", "c2"]


@pytest.mark.parametrize(
    ("rule", "follows", "answer", "missing"),
    [
        ("c1 and c2", "not c1", "no", []),
        ("c1 and c2", "c1 and c2", "yes", []),
        ("c1 or c2", "c1 or c2", "yes", []),
        ("c1 and c2", "c1 or c2", "yes", ["c1", "c2"]),
        ("c1 and c2", "not (c1 and c2)", "no", []),
    ],
)
def test_a_fact_may_speak_of_several_conditions(rule, follows, answer, missing):
    linked = SILENT | {"links": [{"fact": 0, "follows": follows}]}
    model = Scripted(replies={"identify": with_rule(rule), "link_facts": linked})
    result = ask(model, facts={"Either?": True})
    for each in (result, result.what_if({})):
        assert [(each.text, each.missing) for each in each.answers] == [(answer, missing)]
    assert "Either? Yes" in str(result)
    assert "Either? Yes" in result._repr_html_()
    (given,) = model.given("link_facts")
    assert (given["question"], "You can get a permit" in given["context"]) == ("Can I get a permit?", True)


def test_a_condition_is_judged_with_its_own_definition_and_no_other():
    text = f"{PERMIT}\n\nThe zone is the old town.\n\nA van is a goods vehicle."
    rule = json.loads(json.dumps(PERMIT_RULE).replace('"id": "c1"', '"see": [2], "id": "c1"'))
    model = Scripted(replies={"identify": rule, "verify": SILENT})
    onlyif.ask(text, "Can I get a permit?", scenario="Hello.", model=model)
    assert model.given("verify")[0]["context"].split("\n")[2:] == ["The zone is the old town."]


def test_a_hedged_answer_is_not_shown_as_firm():
    rule = PERMIT_RULE | {"answers": [{"text": "yes", "rule": "c1 and c2", "hedge": "usually"}]}
    model, text = Scripted(replies={"identify": rule}), PERMIT.replace("can get", "can usually get")
    result = onlyif.ask(text, "Can I get a permit?", facts={"c1": False}, model=model)
    assert str(result).startswith("No.")
    changed = result.what_if({"c1": True, "c2": True})
    assert str(changed).startswith('Not certain: yes, but the document says only "usually".')


def test_an_either_or_question_is_answered_with_its_options():
    rule = PERMIT_RULE | {"answers": [{"text": "locals", "unit": 1, "rule": "c1 and c2"}]}
    model = Scripted(replies={"identify": rule})
    assert onlyif.ask(PERMIT, "Are permits for locals or visitors?", model=model).answers[0].text == "locals"


def test_a_question_that_the_model_finds_uncovered_has_no_answers():
    assert ask(Scripted(replies={"identify": {"conditions": [], "answers": []}})).status == "not_covered"


@pytest.mark.parametrize(
    ("stage", "shape", "field"),
    [("identify", shapes.Identified, "conditions"), ("generate", shapes.Generated, "evidence")],
)
def test_the_few_shot_examples_obey_their_own_rules(stage, shape, field):
    quoted = [
        (each.quote, str(example["given"]))
        for example in examples(stage)
        for each in getattr(shape(**example["reply"]), field)
    ]
    assert quoted
    assert [quote for quote, given in quoted if quote not in given] == []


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
    monkeypatch.setattr("onlyif.engines.chat.waiting.PAUSES", (0.01, 0.01))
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


def test_a_yes_that_passes_over_its_passages_proviso_is_not_sure():
    model = Scripted(replies={"identify": {"conditions": [], "answers": [{"text": "yes", "unit": 1}]}})

    result = onlyif.ask(PERMIT, "Can I get a permit?", model=model)

    assert (result.unsure, result.answers, result.provisional) == (True, [], "yes")
    assert "if you live in the zone" in result.evidence[0].text


@pytest.mark.parametrize(("entries", "is_unsure"), [(3, False), (900, True)])
def test_a_plain_answer_from_a_rule_that_was_cut_is_not_sure(entries, is_unsure):
    listed = "".join(f"- have paid the toll for bridge number {n}\n" for n in range(entries))
    text = f"# Permits\n\nTo get a permit you must:\n\n- live in the zone\n{listed}"
    lives = PERMIT_RULE["conditions"][0] | {"unit": 2, "quote": "live in the zone"}
    rule = {"conditions": [lives], "answers": [{"text": "yes", "unit": 1, "rule": "c1"}]}

    result = onlyif.ask(
        text,
        "Can I get a permit if I live in the zone?",
        facts={"c1": True},
        model=Scripted(replies={"identify": rule}),
    )

    assert (result.unsure, result.is_yes) == (is_unsure, not is_unsure)
