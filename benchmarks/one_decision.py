"""One decision from typed facts, by a loaded `Rulebook` and by `ask`. Usage: one_decision.py"""

import statistics
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import onlyif

EXAMPLES = Path(__file__).parent.parent / "examples"


def order(number: int, **said: Any) -> dict[str, Any]:
    """Each differs, so that no cache of values flatters the figure."""
    delivered = date.today() - timedelta(number % 30)
    known = {"delivered": delivered, "final_sale": False, "refunded_before": False}
    return {"amount": 10 + number / 100, "price_paid": 500 + number} | known | said


def claim(number: int) -> dict[str, Any]:
    trip = {"start": date(2026, 5, 11), "miles": number, "tolls": 5, "nights": 2, "city": "London"}
    return {"approved": True, "office": "Manchester", "trips": [trip, trip | {"nights": 0}]}


CASES: list[tuple[str, str, str, Callable[[int], dict[str, Any]]]] = [
    ("a yes", "refund", "refund", partial(order, unused=True)),
    ("a no, with what would change it", "refund", "refund", partial(order, unused=False, faulty=False)),
    ("two facts missing", "refund", "refund", order),
    ("an amount for two trips, with its working", "expenses", "claim_total", claim),
]


def microseconds(decide: Callable[..., onlyif.Result], people: list[dict[str, Any]]) -> float:
    """The median, in CPU time."""
    times = []
    for facts in people:
        started = time.process_time()
        decide(facts=facts)
        times.append(time.process_time() - started)
    return statistics.median(times) * 1e6


if __name__ == "__main__":
    for label, example, decision, person in CASES:
        policy, rule = EXAMPLES / f"{example}-policy.md", EXAMPLES / f"{example}-book.yaml"
        people = [person(number) for number in range(2000)]
        loaded = microseconds(partial(onlyif.Rulebook(policy, rule=rule).decide, decision), people)
        asked = microseconds(partial(onlyif.ask, policy, decision, rule=rule), people[:20])
        print(f"{label}: {loaded:,.0f} µs, against {asked:,.0f} µs by ask")
