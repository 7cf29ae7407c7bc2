"""Each provider's real client, against a loopback server that speaks its protocol."""

import json
import os
import sys
from typing import NamedTuple

import pytest
from langchain.chat_models import init_chat_model
from langchain_core.runnables import ConfigurableField
from langchain_openai import ChatOpenAI
from loopback import TRICKLE, completion, failure
from scripted import PERMIT, PERMIT_RULE, Scripted

import onlyif

RULE = json.dumps(PERMIT_RULE)


def ask(model, document=PERMIT, **options):
    return onlyif.ask(document, "Can I get a permit?", model=model, **options)


def anthropic(text, stop):
    content = [{"type": "thinking", "thinking": "{hm}", "signature": "s"}, {"type": "text", "text": text}]
    message = {"id": "1", "type": "message", "role": "assistant", "model": "m", "content": content}
    return 200, message | {"stop_reason": stop, "usage": {"input_tokens": 900, "output_tokens": 3}}


def ollama(text, stop, read=900):
    done = {"done": True, "done_reason": stop, "prompt_eval_count": read, "eval_count": 3}
    return 200, {"model": "m", "message": {"role": "assistant", "content": text}, **done}


def google(text, stop):
    return 200, {
        "candidates": [{"content": {"role": "model", "parts": [{"text": text}]}, "finishReason": stop}]
    }


def responses(text, stop):
    part = (
        {"type": "refusal", "refusal": "No."} if stop == "refusal" else {"type": "output_text", "text": text}
    )
    output = [{"type": "message", "id": "1", "role": "assistant", "content": [part | {"annotations": []}]}]
    cut = {"status": "incomplete", "incomplete_details": {"reason": stop}} if stop.startswith("max") else {}
    return 200, {"id": "1", "object": "response", "model": "m", "output": output, "status": "completed"} | cut


class Provider(NamedTuple):
    reply: object
    stops: tuple
    """How it says that a reply is whole, cut and refused."""
    key: str = "OPENAI_API_KEY"


PROVIDERS = {
    "openai:m": Provider(completion, ("stop", "length", "content_filter")),
    "responses": Provider(responses, ("completed", "max_output_tokens", "refusal")),
    "anthropic:m": Provider(anthropic, ("end_turn", "max_tokens", "refusal"), "ANTHROPIC_API_KEY"),
    "google_genai:m": Provider(google, ("STOP", "MAX_TOKENS", "SAFETY"), "GOOGLE_API_KEY"),
    "ollama:m": Provider(ollama, ("stop", "length"), "the key"),
}


@pytest.fixture(autouse=True)
def _every_provider_is_on_loopback(server, monkeypatch):
    for name in [
        each for each in os.environ if each.startswith(("ANTHROPIC", "GEMINI", "GOOGLE", "LANGSMITH"))
    ]:
        monkeypatch.delenv(name)
    for name in ("ANTHROPIC_BASE_URL", "OLLAMA_HOST", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(name, server.root)
    for name in ("ANTHROPIC_API_KEY", "GOOGLE_API_KEY"):
        monkeypatch.setenv(name, server.key)
    server.respond = lambda request: completion(RULE)


def model_for(name):
    return ChatOpenAI(model="m", use_responses_api=True) if name == "responses" else name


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


LONG = PERMIT + "\n\n" + "Fees vary by zone. " * 700


def test_ollama_is_given_a_window_that_holds_the_prompt(server):
    server.respond = lambda request: ollama(RULE, "stop", 4800)
    assert ask("ollama:m", LONG).status == "conditional"
    assert (server.requests[0]["options"]["num_ctx"], "properties" in server.requests[0]["format"]) == (
        16384,
        True,
    )


@pytest.mark.parametrize("read", [4096, 4095, 2050, 600])
@pytest.mark.parametrize("name", ["ollama:m", "openai:m"])
def test_a_prompt_that_ollama_cut_is_never_answered(server, name, read):
    usage = {"prompt_tokens": read, "completion_tokens": 3, "total_tokens": read + 3}
    compatible = 200, completion(RULE)[1] | {"system_fingerprint": "fp_ollama", "usage": usage}
    server.respond = lambda request: ollama(RULE, "stop", read) if name == "ollama:m" else compatible
    with pytest.raises(onlyif.ModelError, match="cut the rest"):
        ask(name, LONG)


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
