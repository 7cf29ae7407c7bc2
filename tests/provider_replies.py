"""What each provider's server replies, for the loopback server to say."""

import json
from typing import NamedTuple

from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI
from loopback import completion
from scripted import PERMIT, PERMIT_RULE

import onlyif
from onlyif.engines.chat.connection import Connection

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


def model_for(name):
    return ChatOpenAI(model="m", use_responses_api=True) if name == "responses" else name


def write_a_book(model, document=PERMIT):
    return Connection(model).send([HumanMessage(document)], None, is_long=True)
