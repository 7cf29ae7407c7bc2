"""Ollama cuts what does not fit its window and reports success. The counts are as version 0.24 gives them."""

import pytest
from loopback import completion
from provider_replies import RULE, ask, ollama, write_a_book
from scripted import PERMIT

import onlyif

pytestmark = pytest.mark.usefixtures("providers_on_loopback")
BOTH_WAYS = pytest.mark.parametrize("name", ["ollama:m", "openai:m"])

LONG = PERMIT + "\n\n" + "Fees vary by zone. " * 700


def reads(server, read, written=3, window=None):
    usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
    compatible = completion(RULE)[1] | {"system_fingerprint": "fp_ollama", "usage": usage}
    own = ollama(RULE, "stop", read)[1] | {"eval_count": written}
    server.respond = lambda request: (200, own if "options" in request else compatible)
    if window:
        server.pages["/api/ps"] = {"models": [{"model": "m:latest", "context_length": window}]}


def test_ollama_is_given_a_window_that_holds_the_prompt(server):
    server.respond = lambda request: ollama(RULE, "stop", 4800)
    assert ask("ollama:m", LONG).status == "conditional"
    assert (server.requests[0]["options"]["num_ctx"], "properties" in server.requests[0]["format"]) == (
        16384,
        True,
    )


@pytest.mark.parametrize("read", [4096, 4095, 2050, 600])
@BOTH_WAYS
def test_a_prompt_that_ollama_cut_is_never_answered(server, name, read):
    reads(server, read)
    with pytest.raises(onlyif.ModelError, match="cut the rest"):
        ask(name, LONG)


@BOTH_WAYS
@pytest.mark.parametrize("read", [4090, 4096, 8192])
def test_a_whole_prompt_near_a_power_of_two_is_answered(server, name, read):
    reads(server, read, window=16384)
    assert ask(name, LONG).status == "conditional"


@BOTH_WAYS
def test_a_short_prompt_was_not_cut_though_the_server_does_not_tell_its_window(server, name):
    reads(server, 2048)
    assert ask(name).status == "conditional"


@BOTH_WAYS
@pytest.mark.parametrize("window", [6000, 8192])
def test_a_window_smaller_than_was_asked_for_is_noticed(server, name, window):
    reads(server, window, window=window)
    with pytest.raises(onlyif.ModelError, match="cut the rest"):
        ask(name, LONG)


@BOTH_WAYS
def test_a_reply_that_pushed_the_prompt_out_of_the_window_is_an_error(server, name):
    reads(server, 5000, written=4000, window=8192)
    with pytest.raises(onlyif.ModelError, match=r"outgrew.*8,192"):
        ask(name, LONG)


def test_a_book_gets_a_window_for_the_document_and_the_reply(server):
    reads(server, 42_000, written=20_000)
    assert write_a_book("ollama:m", LONG * 10) == RULE
    assert server.requests[0]["options"]["num_ctx"] == 81_920


def test_a_stream_that_ends_early_is_an_error(server):
    server.respond = lambda request: (
        200,
        {"model": "m", "message": {"role": "assistant", "content": "a: 1"}},
    )
    with pytest.raises(onlyif.ModelError, match="broke off"):
        write_a_book("ollama:m")
