"""The local engine's speed. Usage: local_speed.py SHARC_FILE"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import onlyif
from onlyif.evaluation.datasets import load_items

ITEMS = 100
POLICY = Path(__file__).parent.parent / "examples" / "home-office-policy.md"
SCENARIO = "I'm a permanent employee. I joined 2 years ago and work from home 3 days a week."


def one_command() -> str:
    command = [Path(sys.executable).with_name("onlyif"), "ask", POLICY, "-s", SCENARIO]
    seconds, peaks = [], []
    for _ in range(5):
        started = time.perf_counter()
        process = subprocess.Popen(
            [*command, "-q", "Can I claim the equipment allowance?"], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        assert status == 0
        seconds.append(time.perf_counter() - started)
        peaks.append(usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    return f"One command: {statistics.median(seconds):.1f} s (median of 5), peak {max(peaks):.0f} MB"


def against_direct(path: Path) -> str:
    """The methods take turns, so that both meet the same load. No rule is asked about twice."""
    distinct = list({item.documents.page_content: item for item in load_items("sharc", path)}.values())
    spent = {"auto": 0.0, "direct": 0.0}
    for number, item in enumerate(distinct[: ITEMS + 10]):
        for method in spent:
            started = time.perf_counter()
            onlyif.ask(item.documents, method=method, model="local", **item.request)
            spent[method] += (time.perf_counter() - started) / ITEMS * (number >= 10)  # after warming up
    auto, direct = spent.values()
    return f"Warm, {ITEMS} rules: auto {auto:.2f} s, direct {direct:.2f} s a question: {auto / direct:.2f}x"


if __name__ == "__main__":
    print(one_command())
    print(against_direct(Path(sys.argv[1])))
