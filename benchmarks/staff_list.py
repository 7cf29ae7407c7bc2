"""A long staff list against a rulebook, and many facts on one question. Usage: staff_list.py [ROWS]"""

import csv
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import onlyif

EXAMPLES = Path(__file__).parent.parent / "examples"
POLICY, BOOK = EXAMPLES / "home-office-policy.md", EXAMPLES / "home-office-book.yaml"
QUESTION = "Can I claim the equipment allowance?"


def write_staff(path: Path, count: int) -> None:
    pick = random.Random(0)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "permanent_employee", "days_at_home", "service", "early_claim", "had_it_before"])
        for number in range(count):
            started = date(2024, 1, 1) - timedelta(pick.randrange(9000))
            service = pick.choice([started.isoformat(), f"{pick.randrange(400)} weeks", pick.randrange(300)])
            flags = [pick.choice(["yes", "no", ""]) for _ in range(3)]
            rows.writerow([number, flags[0], pick.randrange(6), service, *flags[1:]])


def time_batch(folder: Path, count: int, name: str) -> None:
    write_staff(folder / "staff.csv", count)
    command = [
        "batch",
        folder / "staff.csv",
        "-o",
        folder / name,
        "-d",
        POLICY,
        "--rule",
        BOOK,
        "-q",
        QUESTION,
    ]
    started = time.time()
    said = subprocess.run(
        [sys.executable, "-m", "onlyif", *command], check=True, capture_output=True, text=True
    )
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{time.time() - started:.1f} s, {peak:.0f} MB: {said.stderr.splitlines()[-1]}")


if __name__ == "__main__":
    rows = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with tempfile.TemporaryDirectory() as folder:
        for count, name in ((rows // 10, "tenth.csv"), (rows, "all.csv"), (rows, "all.jsonl")):
            time_batch(Path(folder), count, name)
    facts = {f"Do you hold certificate number {n}?": True for n in range(499)} | {
        "Are you a contractor?": True
    }
    started = time.time()
    result = onlyif.ask(POLICY, QUESTION, facts=facts)
    print(
        f"500 facts in words, loading the models too: {time.time() - started:.1f} s, {result.answers[0].text}"
    )
