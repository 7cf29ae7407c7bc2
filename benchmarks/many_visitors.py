"""Fifty people answer a book's questions at once, against `onlyif serve` in a process of its own.

Each gives figures that nobody else does, checks their own answer, and tries a neighbour's address.
"""

import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

EXAMPLES = Path(__file__).parents[1] / "examples"
PEOPLE, ROUNDS = 50, 5


def visit(address: str, person: int, together: threading.Barrier, pages: dict[int, str]) -> list[float]:
    """The seconds that each page took."""
    seconds: list[float] = []
    with httpx.Client(base_url=address, follow_redirects=True, timeout=120, trust_env=False) as browser:

        def send(path: str, form: dict[str, str]) -> httpx.Response:
            started = time.perf_counter()
            page = browser.post(path, data=form).raise_for_status()
            seconds.append(time.perf_counter() - started)
            return page

        for turn in range(ROUNDS):
            miles = 2 * (1000 + PEOPLE * turn + person)
            trip = {"0-start-day": "2", "0-start-month": "4", "0-start-year": "2026"}
            together.wait()
            page = send("/start", {"decision": "claim_total"})
            page = send(page.url.path, {"value": "yes"})
            page = send(page.url.path, trip | {"0-miles": str(miles), "0-nights": "0"})
            assert re.findall(r"<h1>£([0-9,]+)", page.text) == [f"{miles // 2:,}"], "another's answer"
            assert re.findall(r"miles: ([0-9]+)", page.text) == [str(miles)], "another's figures"
            pages[person] = page.url.path
            together.wait()
            assert browser.get(pages[(person + 1) % PEOPLE]).status_code == 410, "another's page opened"
    return seconds


def main() -> None:
    files = [str(EXAMPLES / "expenses-policy.md"), "--rule", str(EXAMPLES / "expenses-book.yaml")]
    command = [sys.executable, "-m", "onlyif", "serve", *files, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split()[-1]
            together, pages = threading.Barrier(PEOPLE, timeout=180), dict[int, str]()
            started = time.perf_counter()
            with ThreadPoolExecutor(PEOPLE) as pool:
                visits = pool.map(lambda person: visit(address, person, together, pages), range(PEOPLE))
                seconds = sorted(each for own in visits for each in own)
            took = time.perf_counter() - started
        finally:
            server.terminate()
    print(
        f"{PEOPLE} people, {PEOPLE * ROUNDS} answers and {len(seconds)} forms in {took:.1f} s, with no error"
    )
    print(f"A form and its next page: median {statistics.median(seconds):.2f} s, slowest {seconds[-1]:.2f} s")


if __name__ == "__main__":
    main()
