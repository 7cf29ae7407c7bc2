"""The local engine's time and memory.

usage: local_speed.py CASES_FILE [QUESTIONS]

The cases are as for `onlyif eval cases`. A question counts if two cases ask it.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import onlyif
from onlyif.engines.model_files import cache_folder
from onlyif.evaluation.datasets import load_items
from onlyif.evaluation.items import Item

POLICY = Path(__file__).parent.parent / "examples" / "home-office-policy.md"
SCENARIO = "I'm a permanent employee. I joined 2 years ago and work from home 3 days a week."
GIGABYTE = 1e9 if sys.platform == "darwin" else 1e9 / 1024


def one_command() -> str:
    command = [sys.executable, "-m", "onlyif", "ask", POLICY, "-s", SCENARIO]
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run(
            [*command, "-q", "Can I claim the equipment allowance?"], capture_output=True, check=True
        )
        seconds.append(time.perf_counter() - started)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / GIGABYTE
    return f"The README's command: {statistics.median(seconds):.1f} s (median of 3), peak {peak:.2f} GB"


def timed(item: Item, method: str, model: str = "local") -> float:
    started = time.perf_counter()
    onlyif.ask(item.documents, method=method, model=model, **item.request)
    return time.perf_counter() - started


def peak() -> str:
    return f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / GIGABYTE:.2f} GB"


def main(path: Path, count: int) -> None:
    print(one_command())
    askers: dict[tuple[str, str], list[Item]] = {}
    for item in load_items("cases", path):
        askers.setdefault((str(item.documents), item.request["question"]), []).append(item)
    pairs = [items[:2] for items in askers.values() if len(items) > 1]
    (warm_up, _), *pairs = pairs[:: max(len(pairs) // (count + 1), 1)][: count + 1]
    for method in ("auto", "evidence"):
        timed(warm_up, method, "local:small")
    print(f"local:small, every model loaded: peak {peak()}")
    print(f"Loading the writer, and a first question: {timed(warm_up, 'auto'):.1f} s")
    rows = [(timed(first, "auto"), timed(second, "auto")) for first, second in pairs]
    print(f"local, every model loaded: peak {peak()}")
    new, known = map(statistics.mean, zip(*rows, strict=True))
    direct = statistics.mean(timed(second, "direct") for _, second in pairs)
    print(
        f"{len(rows)} questions: direct {direct:.1f} s; new {new:.1f} s ({new / direct:.2f}x); "
        f"known {known:.2f} s ({known / direct:.3f}x); peak with direct {peak()}"
    )


with tempfile.TemporaryDirectory() as empty:  # no rule is kept, but the models are
    Path(empty, "models").symlink_to(cache_folder() / "models")
    os.environ["ONLYIF_CACHE"] = empty
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 8)
