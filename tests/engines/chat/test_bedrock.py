"""Amazon's real client, with dummy keys, against a loopback server."""

import subprocess
import sys

import pytest
from provider_replies import RULE, anthropic, ask, write_a_book

import onlyif
from onlyif.engines.chat.clients import NamedModel, Settings

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("providers_on_loopback")]

INVOKE, CONVERSE = "bedrock:anthropic.claude-house-v1:0", "bedrock_converse:anthropic.claude-house-v1:0"
BOTH_WAYS = pytest.mark.parametrize("name", [INVOKE, CONVERSE])


def cap_in(request):
    return request.get("max_tokens") or request["inferenceConfig"]["maxTokens"]


def reply_to(request, stop="end_turn"):
    if "inferenceConfig" not in request:
        return anthropic(RULE, stop)
    return 200, {
        "output": {"message": {"role": "assistant", "content": [{"text": RULE}]}},
        "stopReason": stop,
        "usage": {"inputTokens": 900, "outputTokens": 3, "totalTokens": 903},
        "metrics": {"latencyMs": 1},
    }


def refusal(status, kind, message):
    return status, {"message": message}, {"x-amzn-ErrorType": kind}


@BOTH_WAYS
def test_there_is_room_for_a_long_rule_and_a_book_and_a_cut_one_is_an_error(server, name):
    server.respond = reply_to
    assert (ask(name).status, write_a_book(name)) == ("conditional", RULE)
    assert [cap_in(each) for each in server.requests] == [16_384, 64_000]
    server.respond = lambda request: reply_to(request, "max_tokens")
    with pytest.raises(onlyif.ModelError, match="token limit"):
        write_a_book(name)


@BOTH_WAYS
def test_a_model_with_a_lower_limit_gets_it(server, name):
    too_many = refusal(400, "ValidationException", "The maximum tokens you requested exceeds the model limit")
    server.respond = lambda request: too_many if cap_in(request) > 8192 else reply_to(request)
    assert ask(name).status == "conditional"
    assert [cap_in(each) for each in server.requests] == [16_384, 8192]


def test_a_cut_reply_is_an_error_where_the_client_does_not_say_why_it_stopped(server):
    server.respond = lambda request: (
        200,
        {"outputs": [{"text": "format: 3", "stop_reason": "length"}]},
        {"x-amzn-bedrock-output-token-count": str(cap_in(request))},
    )
    with pytest.raises(onlyif.ModelError, match="token limit"):
        write_a_book("bedrock:mistral.house-v1:0")


@BOTH_WAYS
def test_the_client_waits_as_long_as_we_do(name):
    assert NamedModel(name).client(Settings(seconds=1800, window=0)).client.meta.config.read_timeout == 1800


@pytest.mark.parametrize(
    ("reply", "message", "requests"),
    [
        (
            refusal(403, "AccessDeniedException", "You have no access to the model"),
            "no access to the model",
            1,
        ),
        (refusal(403, "UnrecognizedClientException", "The token is invalid"), "AWS_ACCESS_KEY_ID", 1),
        (refusal(429, "ThrottlingException", "Too many tokens"), "rate limit", 3),
        (refusal(503, "ServiceUnavailableException", "Too many connections"), "busy", 3),
    ],
)
def test_a_failure_names_its_cause(server, reply, message, requests):
    server.respond = lambda request: reply
    with pytest.raises(onlyif.ModelError, match=message):
        ask(INVOKE)
    assert len(server.requests) == requests


def test_the_command_prints_no_traceback(server, grant):
    server.respond = lambda request: refusal(403, "AccessDeniedException", "No access")
    command = [sys.executable, "-m", "onlyif", "ask", grant, "-q", "Can I?", "--model", INVOKE]
    outcome = subprocess.run(command, capture_output=True, text=True, check=False)
    assert ("No access" in outcome.stderr, "Traceback" in outcome.stderr) == (True, False)
