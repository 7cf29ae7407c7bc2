"""The chat engine's calls, time and tokens, through ChatOpenAI against a loopback server of fixed latency.

The replies are scripted, so this measures cost and never accuracy. A token is four characters.
"""

import json
import os
import random
import statistics
import sys
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

import onlyif
from onlyif.engines.choice import engine_for
from onlyif.engines.protocol import Inquiry
from onlyif.readers.text import read_text

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from loopback import ChatServer, completion
from scripted import stage_of

LATENCY = 0.5
PEOPLE = 20
QUESTION = "Can I get the grant?"
# Each condition, then the same said in its own words, and in other words.
CONDITIONS = [
    ("you own your home", "I own my home.", "The house is mine."),
    ("you earn less than £30,000 a year", "I earn £21,000 a year.", "My pay is about 21k."),
    ("you live in the borough", "I live in the borough.", "We are local residents."),
    ("you have a child under 5", "I have a child under 5.", "Our daughter just turned two."),
    ("your roof is over 20 years old", "My roof is 35 years old.", "It was last tiled decades ago."),
    *((f"you hold certificate {letter}", "", "") for letter in "BCDEFGH"),
]


def policy(count: int) -> str:
    return "# Grant\n\nYou can get the grant if all of these apply:\n\n" + "".join(
        f"- {each[0]}\n" for each in CONDITIONS[:count]
    )


class Meter:
    def __init__(self, latency: float) -> None:
        self.latency, self.tokens, self.spans = latency, 0, list[tuple[float, float]]()

    def __call__(self, request: dict[str, Any]) -> Any:
        started, given = time.perf_counter(), json.loads(request["messages"][-1]["content"])
        listed = [
            {
                "id": f"c{n}",
                "unit": n + 1,
                "quote": text,
                "text": f"{text.capitalize()}.",
                "question": f"Is it so that {text}?",
            }
            for n, (text, _, _) in enumerate(CONDITIONS, 1)
            if text in given.get("document", "")
        ]
        reasoning = "The person does not say anything that settles this, so it stays open."
        reply = json.dumps(
            {
                "identify": {
                    "conditions": listed,
                    "answers": [
                        {"text": "yes", "unit": 1, "rule": " and ".join(each["id"] for each in listed)}
                    ],
                },
                "link_facts": {"reasoning": reasoning, "links": []},
                "verify": {"reasoning": reasoning, "verdict": "not_mentioned"},
                "generate": {"reasoning": reasoning, "evidence": [], "answers": ["yes"]},
            }[stage_of(request["messages"][0]["content"])]
        )
        time.sleep(self.latency)
        self.tokens += (len(reply) + sum(len(each["content"]) for each in request["messages"])) // 4
        self.spans.append((started, time.perf_counter()))
        return completion(reply)

    def calls_in_sequence(self) -> int:
        count, free_at = 0, 0.0
        for start, end in sorted(self.spans, key=lambda span: span[1]):
            count, free_at = (count + 1, end) if start >= free_at else (count, free_at)
        return count


def scaling(server: ChatServer) -> str:
    seconds, depth = {1: [], 12: []}, 0
    for run in range(4):
        for count, spent in seconds.items():
            server.respond = meter = Meter(LATENCY)
            # A new question each time, so that the rule is never reused.
            result = onlyif.ask(
                policy(count), f"Can I get the grant{' ' * run}?", scenario="Hello.", model="openai:m"
            )
            spent += [result.usage.seconds] * (run > 0)
            depth = max(depth, meter.calls_in_sequence())
    one, twelve = map(statistics.median, seconds.values())
    return (
        f"1 condition {one:.2f} s, 12 conditions {twelve:.2f} s: {twelve / one:.2f}x; {depth} calls in "
        f"sequence"
    )


def tokens(server: ChatServer, wording: str) -> str:
    """Each person speaks of about 3 of the 5 conditions."""
    rng, columns = (
        random.Random(0),
        {"the rule's words": [1], "mixed words": [1, 2], "other words": [2]}[wording],
    )
    scenarios = [
        " ".join(each[rng.choice(columns)] for each in CONDITIONS[:5] if rng.random() < 0.6)
        for _ in range(PEOPLE)
    ]
    name = f"openai:{wording}"
    server.respond = ours = Meter(0)
    results = [onlyif.ask(policy(5), QUESTION, scenario=each, model=name) for each in scenarios]

    server.respond = theirs = Meter(0)
    engine, units = engine_for(name), read_text(policy(5), "document")
    with patch("onlyif.engines.chat.engine.plain_finding", return_value=None):
        for scenario, result in zip(scenarios, results, strict=True):
            engine.identify(units, QUESTION, [onlyif.Answer(text="yes")])
            for condition in result.conditions:
                engine.verify(condition, Inquiry(QUESTION, scenario))
            engine.generate(units, Inquiry(QUESTION, scenario), result.conditions)
    return (
        f"{PEOPLE} people, in {wording}: {ours.tokens:,} tokens against the paper's protocol's "
        f"{theirs.tokens:,}: {ours.tokens / theirs.tokens:.2f}"
    )


if __name__ == "__main__":
    with ChatServer() as running:
        os.environ |= {"OPENAI_BASE_URL": running.url, "OPENAI_API_KEY": running.key}
        print(scaling(running))
        for words in ("the rule's words", "mixed words", "other words"):
            print(tokens(running, words))
