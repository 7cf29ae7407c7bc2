"""What must hold of a cluster: isolation under load, failover, authentication and deletion."""

import asyncio
import signal
import statistics
import time
from pathlib import Path
from typing import Any

import httpx
import psycopg
from cluster import Cluster
from langgraph_sdk import get_client
from langgraph_sdk.client import LangGraphClient

CONVERSATIONS = 50
POLICY = (Path(__file__).parent.parent / "examples" / "home-office-policy.md").read_text(encoding="utf-8")
ASKED = {"documents": [POLICY], "question": "Can I claim the equipment allowance?", "interactive": True}


def _clients(cluster: Cluster, user: str = "first") -> list[LangGraphClient]:
    headers = {"Authorization": f"Bearer {cluster.tokens[user]}"}
    return [get_client(url=url, api_key=None, headers=headers, timeout=300) for url in cluster.workers]


async def _converse(clients: list[LangGraphClient], number: int, seconds: list[float]) -> None:
    """Each turn goes to the other worker. Each person's words carry their own number."""
    thread = (await clients[0].threads.create())["thread_id"]
    joined = f"I have worked here for {number + 100} months"
    replies = ["yes", "3 days a week", "yes" if number % 2 else "no"]
    turns: list[dict[str, Any]] = [
        {"input": ASKED | {"scenario": f"{joined}."}},
        *({"command": {"resume": each}} for each in replies),
    ]
    for turn, given in enumerate(turns):
        started = time.perf_counter()
        output = await clients[(number + turn) % len(clients)].runs.wait(thread, "auto", **given)
        seconds.append(time.perf_counter() - started)
    result = output["result"]
    assert (result["status"], result["answers"][0]["text"]) == ("answered", "no" if number % 2 else "yes"), (
        result
    )
    assert [each["because"] for each in result["conditions"]] == [*replies[:2], joined, None, replies[2]], (
        result
    )


async def _under_load(cluster: Cluster) -> None:
    clients, seconds = _clients(cluster), list[float]()
    await asyncio.gather(*(_converse(clients, number, []) for number in range(4)))  # loads the models
    started = time.perf_counter()
    await asyncio.gather(*(_converse(clients, number, seconds) for number in range(CONVERSATIONS)))
    spent, p95 = time.perf_counter() - started, statistics.quantiles(seconds, n=20)[-1]
    print(
        f"{CONVERSATIONS} conversations at once, each with only its own facts: {len(seconds)} "
        f"turns in {spent:.0f} s, "
        f"{len(seconds) / spent:.1f} turns a second, median {statistics.median(seconds):.1f} s, "
        f"p95 {p95:.1f} s"
    )


def _rows_holding(cluster: Cluster, words: str) -> dict[str, int]:
    counts = {}
    with psycopg.connect(cluster.database) as database:
        for (table,) in database.execute(
            "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
        ).fetchall():
            query = psycopg.sql.SQL(
                "SELECT count(*) FROM {} r WHERE strpos(r::text, %s) + strpos(r::text, %s) > 0"
            )
            counts[table] = database.execute(
                query.format(psycopg.sql.Identifier(table)), [words, words.encode().hex()]
            ).fetchone()[0]
    return {table: count for table, count in counts.items() if count}


async def _privacy(cluster: Cluster) -> None:
    owner, stranger, words = _clients(cluster)[0], _clients(cluster, "second")[0], "I keep ferrets"
    thread = (await owner.threads.create())["thread_id"]
    await owner.runs.wait(thread, "auto", input=ASKED | {"scenario": words})
    assert httpx.get(f"{next(iter(cluster.workers))}/threads/{thread}/state").status_code == 401
    (seen,) = await asyncio.gather(stranger.threads.get_state(thread), return_exceptions=True)
    assert isinstance(seen, httpx.HTTPStatusError), seen
    holding = _rows_holding(cluster, words)
    assert holding
    await owner.threads.delete(thread)
    assert _rows_holding(cluster, words) == {}
    print(
        f"A thread needs its owner's token. Deleting it removes their words from "
        f"{', '.join(sorted(holding))}."
    )


async def _failover(cluster: Cluster) -> None:
    (first, second), (one, other) = _clients(cluster), cluster.workers.values()
    # The queue is shared, so the second worker is frozen to be sure that the first does the work.
    other.send_signal(signal.SIGSTOP)
    try:
        await asyncio.sleep(6)  # until Redis drops its claim on the queue
        thread = (await first.threads.create())["thread_id"]
        await first.runs.wait(thread, "auto", input=ASKED)
        await first.runs.wait(thread, "auto", command={"resume": "yes"})
        one.kill()
        one.wait()
    finally:
        other.send_signal(signal.SIGCONT)
    result = (await second.runs.wait(thread, "auto", command={"resume": "no"}))["result"]
    assert [each["verdict"] for each in result["conditions"][:2]] == ["satisfied", "contradicted"], result
    print("An interview begun on one worker finished on the other after kill -9.")


def check_all(cluster: Cluster) -> None:
    for check in (_under_load, _privacy, _failover):
        asyncio.run(check(cluster))
