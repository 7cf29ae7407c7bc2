"""Each provider's real client, against a loopback server that speaks its protocol."""

import sys
import threading
import time

import pytest
from langchain.chat_models import init_chat_model
from langchain_core.runnables import ConfigurableField
from langchain_openai import ChatOpenAI
from loopback import TRICKLE, completion, failure
from provider_replies import PROVIDERS, RULE, anthropic, ask, google, model_for, write_a_book
from scripted import PERMIT, PERMIT_RULE, Scripted

import onlyif
from onlyif.engines.chat.clients import NamedModel, Settings


@pytest.fixture(autouse=True)
def _a_rule_is_the_reply(server, providers_on_loopback):
    server.respond = lambda request: completion(RULE)


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_reply_that_is_cut_or_refused_is_named_and_a_whole_one_is_read(server, name):
    reply, (whole, *faults), _ = PROVIDERS[name]
    for stop, message in zip(faults, ("token limit", "refused to answer"), strict=False):
        server.respond = lambda request, stop=stop: reply(RULE, stop)
        with pytest.raises(onlyif.ModelError, match=message):
            ask(model_for(name))
    server.respond = lambda request: reply(RULE, whole)
    assert ask(model_for(name)).answers[0].rule == "c1 and c2"
    assert len(server.requests) == 1 + len(faults)


@pytest.mark.parametrize("name", PROVIDERS)
@pytest.mark.parametrize("status", [400, 401, 404])
def test_a_failure_names_its_cause_and_no_key(server, name, status):
    server.respond = lambda request: failure(status, "odd" if "ollama" in name else f"odd {server.key}")
    expected = {400: "call failed.*odd", 401: PROVIDERS[name].key, 404: "does not know that model"}[status]
    with pytest.raises(onlyif.OnlyIfError, match=expected) as raised:
        ask(model_for(name))
    assert server.key not in str(raised.value)


@pytest.mark.parametrize("name", PROVIDERS)
def test_the_timeout_bounds_a_reply_that_trickles(server, monkeypatch, name):
    monkeypatch.setenv("ONLYIF_TIMEOUT", "0.3")
    server.respond = lambda request: TRICKLE
    with pytest.raises(onlyif.ModelError, match="in time"):
        ask(model_for(name))


@pytest.mark.parametrize("provider", ["ollama", "anthropic"])
def test_a_missing_package_is_named(monkeypatch, provider):
    from langchain.chat_models.base import _get_chat_model_creator

    _get_chat_model_creator.cache_clear()
    monkeypatch.setitem(sys.modules, f"langchain_{provider}", None)
    with pytest.raises(onlyif.InputError, match=f"pip install langchain-{provider}"):
        ask(f"{provider}:other")


def test_an_unknown_provider_is_told_the_known_ones():
    with pytest.raises(onlyif.InputError, match=r"(?s)Unknown model.*anthropic"):
        ask("antropic:m")


def test_a_reasoning_model_under_any_name_gets_no_setting_that_it_rejects(server):
    def respond(request):
        rejected = request.keys() & {"temperature", "max_tokens"}
        return failure(400, f"Unsupported parameter: {rejected}") if rejected else completion(RULE)

    server.respond = respond
    assert [ask("openai:house-model", f"{PERMIT}\n\n{n}").status for n in range(2)] == ["conditional"] * 2
    assert [each.get("temperature") for each in server.requests] == [0, None, None]


def test_the_schema_is_sent_in_strict_form(server):
    ask("openai:m")
    sent = server.requests[0]["response_format"]["json_schema"]
    assert sent["strict"] is True
    for shape in (sent["schema"], *sent["schema"]["$defs"].values()):
        assert (shape["additionalProperties"], shape["required"]) == (False, list(shape["properties"]))


@pytest.mark.parametrize(
    "wrap",
    [
        lambda model: model.bind(extra_body={"mine": 1}),
        lambda model: model.bind(extra_body={"mine": 1}).with_retry().with_config(tags=["a"]),
    ],
)
def test_a_wrapped_model_keeps_its_arguments_and_gets_the_schema(server, wrap):
    assert ask(wrap(ChatOpenAI(model="m"))).status == "conditional"
    assert (server.requests[0]["mine"], server.requests[0]["response_format"]["type"]) == (1, "json_schema")


def test_a_fallback_of_another_provider_answers(server):
    server.respond = lambda request: (
        failure(400, "down") if request["model"] == "m" else anthropic(RULE, "end_turn")
    )
    assert (
        ask(ChatOpenAI(model="m").with_fallbacks([init_chat_model("anthropic:spare")])).status
        == "conditional"
    )
    assert "response_format" not in server.requests[1]


@pytest.mark.parametrize(
    "make",
    [
        lambda: init_chat_model("m", model_provider="openai", configurable_fields=["model"]),
        lambda: ChatOpenAI(model="m").configurable_fields(model_name=ConfigurableField("model")),
    ],
)
def test_each_model_that_a_config_chooses_writes_its_own_rule(server, make):
    model = make()
    for name in ("first", "second", "first"):
        ask(model, config={"configurable": {"model": name}})
    assert [each["model"] for each in server.requests] == ["first", "second"]


def test_a_chain_that_gives_no_message_is_refused():
    with pytest.raises(onlyif.InputError, match="no parser"):
        ask(Scripted(replies={"identify": PERMIT_RULE}) | (lambda message: message.text))


@pytest.mark.parametrize("name", ["openai:m", "anthropic:m", "google_genai:m", "ollama:m"])
def test_a_busy_server_is_asked_twice_more(server, name):
    reply, (whole, *_), _ = PROVIDERS[name]
    busy = failure(503, "server busy, please try again")
    server.respond = lambda request: busy
    with pytest.raises(onlyif.ModelError, match=r"busy.*fewer calls at once"):
        ask(name)
    assert len(server.requests) == 3
    server.respond = lambda request: busy if len(server.requests) < 6 else reply(RULE, whole)
    assert ask(name).status == "conditional"


def test_a_wait_that_would_outlast_the_timeout_is_not_begun(server, monkeypatch):
    monkeypatch.setenv("ONLYIF_TIMEOUT", "20")
    server.respond = lambda request: (*failure(429, "slow down"), {"Retry-After": "30"})
    with pytest.raises(onlyif.ModelError, match="rate limit"):
        ask("openai:m")
    assert len(server.requests) == 1


@pytest.mark.parametrize("name", ["openai:m", "anthropic:m", "google_genai:m", "ollama:m", "wrapped"])
def test_a_call_that_was_given_up_sends_nothing_more(server, monkeypatch, name):
    monkeypatch.setenv("ONLYIF_TIMEOUT", "0.1")
    given_up, before = threading.Event(), set(threading.enumerate())
    server.respond = lambda request: given_up.wait() and failure(503, "busy")
    own = ChatOpenAI(model="m", max_retries=0)
    wrapped = own.with_retry(wait_exponential_jitter=False).with_fallbacks([own])
    with pytest.raises(onlyif.ModelError, match="in time"):
        ask(wrapped if name == "wrapped" else name)
    given_up.set()
    for thread in set(threading.enumerate()) - before:
        if thread.name == "onlyif-call":
            thread.join()
    assert server.requests[1:] == []


@pytest.mark.parametrize("name", ["openai:m", "anthropic:m", "google_genai:m", "ollama:m"])
def test_a_book_gets_longer_than_a_question(server, monkeypatch, name):
    reply, (whole, cut, *_), _ = PROVIDERS[name]
    monkeypatch.setattr("onlyif.engines.chat.connection.DEFAULT_TIMEOUT", 0.05)
    server.respond = lambda request: time.sleep(0.1) or reply("format: 3", whole)
    with pytest.raises(onlyif.ModelError, match="in time"):
        ask(name)
    assert write_a_book(name) == "format: 3"
    assert any(not each.get("response_format") and not each.get("format") for each in server.requests)
    server.respond = lambda request: reply("format: 3", cut)
    with pytest.raises(onlyif.ModelError, match="token limit"):
        write_a_book(name)


@pytest.mark.parametrize(
    ("name", "client_timeout"),
    [
        ("openai:m", lambda model: model.root_client.timeout),
        ("anthropic:m", lambda model: model.default_request_timeout),
        ("google_genai:m", lambda model: model.timeout),
        ("ollama:m", lambda model: model.client_kwargs["timeout"]),
    ],
)
def test_each_client_waits_as_long_as_we_do(name, client_timeout):
    assert client_timeout(NamedModel(name).client(Settings(seconds=1800, window=16384))) == 1800


def test_an_anthropic_model_gets_the_highest_cap_that_it_takes_and_is_not_asked_again(server):
    def respond(request):
        if request["max_tokens"] > 32000:
            return failure(400, f"max_tokens: {request['max_tokens']} > 32000, which is the maximum allowed")
        return anthropic(RULE, "end_turn")

    server.respond = respond
    assert [ask("anthropic:m", f"{PERMIT}\n\n{n}").status for n in range(2)] == ["conditional"] * 2
    assert [each["max_tokens"] for each in server.requests] == [64000, 32000, 32000]


@pytest.mark.parametrize(
    ("model", "temperature"),
    [("gemini-3-pro-preview", None), ("gemini-flash-latest", None), ("gemini-2.5-flash-lite", 0)],
)
def test_gemini_3_keeps_its_own_temperature(server, model, temperature):
    server.respond = lambda request: google(RULE, "STOP") if "contents" in request else completion(RULE)
    ask(f"google_genai:{model}")
    ask(f"openai:google/{model}")
    direct, by_a_gateway = server.requests
    assert direct["generationConfig"].get("temperature") == by_a_gateway.get("temperature") == temperature


@pytest.mark.parametrize(
    ("words", "requests"),
    [("See our site for more information", 1), ("This model is restricted", 1), ("Bad date format", 3)],
)
def test_an_error_about_something_else_leaves_structured_output_on(server, words, requests):
    server.respond = lambda request: failure(400, words)
    with pytest.raises(onlyif.ModelError, match=words):
        ask("openai:m")
    assert len(server.requests) == requests
    server.respond = lambda request: completion(RULE)
    ask("openai:m")
    assert server.requests[-1]["response_format"]["type"] == "json_schema"


@pytest.mark.parametrize("name", PROVIDERS)
def test_a_403_gives_the_servers_reason_and_does_not_blame_the_key(server, name):
    server.respond = lambda request: failure(403, "Country not supported")
    with pytest.raises(onlyif.ModelError, match=r"forbade.*Country not supported") as raised:
        ask(model_for(name))
    assert "key" not in str(raised.value).lower()
