"""A long staff list from CSV to CSV, beside zen-engine on the same rule. Usage: staff_list.py [ROWS]

Each batch runs in a process of its own, and zen in memory. Times are CPU time, without the start-up.
The two must agree on every row. With --words, it times one question with 500 facts in words instead.
"""

import csv
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import zen

import onlyif

EXAMPLES = Path(__file__).parent.parent / "examples"
TODAY = date(2026, 1, 1)
BONUS_POLICY = "The bonus is 2.5% of salary, or 4% after five years of service."
BONUS_BOOK = """
format: 3
variables: {salary: {type: number, unit: £}, start_date: {type: date}}
values:
  rate:
    cases:
    - {when: "years_between(start_date, today) >= 5", then: 0.04, quote: 4% after five years}
    - {then: 0.025, quote: 2.5% of salary}
decisions:
  bonus:
    question: How much is my bonus?
    answers: [{text: the bonus, formula: salary * rate, unit: £, quote: The bonus is}]
"""

Person = tuple[dict[str, Any], dict[str, Any]]
"""Their row, and the same facts as zen takes them: typed, and with service already counted."""


class Case(NamedTuple):
    decision: str
    policy: Path
    book: Path
    person: Callable[[random.Random], Person]
    in_zen: str


def home_worker(pick: random.Random) -> Person:
    """A third of the ticks are blank, and service is a date, weeks or months."""
    started, weeks, months = TODAY - timedelta(pick.randrange(9000)), pick.randrange(400), pick.randrange(300)
    since = (TODAY.year - started.year) * 12 + TODAY.month - started.month - (started.day > TODAY.day)
    service, counted = pick.choice([(started, since), (f"{weeks} weeks", weeks * 7 / 30.4), (months, months)])
    ticks = {
        each: pick.choice(["yes", "no", ""])
        for each in ("permanent_employee", "early_claim", "had_it_before")
    }
    days = {"days_at_home": pick.randrange(6)}
    typed = {name: each == "yes" for name, each in ticks.items()}
    return ticks | days | {"service": service}, typed | days | {"service": counted}


def earner(pick: random.Random) -> Person:
    """No two have one salary, so each needs an evaluation of their own."""
    started, salary = TODAY - timedelta(pick.randrange(9000)), pick.randrange(2_000_000, 9_000_000) / 100
    years = TODAY.year - started.year - ((started.month, started.day) > (TODAY.month, TODAY.day))
    return {"salary": salary, "start_date": started}, {"salary": salary, "years": years}


def write_staff(path: Path, case: Case, count: int) -> list[dict[str, Any]]:
    pick, typed = random.Random(0), []
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        for number in range(count):
            row, facts = case.person(pick)
            if not number:
                rows.writerow(["id", *row])
            rows.writerow([number, *row.values()])
            typed.append(facts)
    return typed


def run_here(arguments: list[str]) -> None:
    """Prints the CPU time of a batch, once a batch of one row has loaded all that it needs."""
    from onlyif.cli.main import main

    source, out, *options = arguments
    with Path(source).open(encoding="utf-8") as file:
        Path(f"{source}.csv").write_text(file.readline() + file.readline(), encoding="utf-8")
    main(["batch", f"{source}.csv", "-o", f"{out}.first{Path(out).suffix}", *options], standalone_mode=False)
    started = time.process_time()
    main(["batch", source, "-o", out, *options], standalone_mode=False)
    print(json.dumps([time.process_time() - started, peak_megabytes()]))


def peak_megabytes() -> float:
    """From Linux. Its `ru_maxrss` would start from that of the parent."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def time_batch(source: Path, out: Path, case: Case, *, is_a_sheet: bool) -> list[float]:
    asked = ["-q", case.decision] * (2 if is_a_sheet else 1)  # the same one twice still gives one column
    options = ["-d", case.policy, "--rule", case.book, "--today", str(TODAY), *asked]
    command = [sys.executable, __file__, "--here", source, out, *options]
    return json.loads(subprocess.run(command, check=True, capture_output=True, text=True).stdout)


def time_zen(case: Case, people: list[dict[str, Any]]) -> tuple[float, list[Any]]:
    evaluate, started = zen.compile_expression(case.in_zen).evaluate, time.process_time()
    answers = [evaluate(each) for each in people]
    return time.process_time() - started, answers


def check_agreement(sheet: Path, case: Case, answers: list[Any]) -> None:
    """zen has no unknowns, so it is held only to the rows that are settled."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        for row, theirs in zip(csv.DictReader(file), answers, strict=True):
            ours = row[case.decision]
            if isinstance(theirs, bool):
                assert ours in ("yes" if theirs else "no", "it depends"), row
            else:
                assert float(ours) == theirs, row


def measure(folder: Path, case: Case, rows: int) -> None:
    for count in (rows // 10, rows):
        source, name = folder / "staff.csv", f"{case.decision}-{count}"
        in_zen, answers = time_zen(case, write_staff(source, case, count))
        print(f"{case.decision}, {count:,} rows: zen-engine takes {in_zen / count * 1e6:.2f} µs a row")
        for layout in ("lines", "sheet"):
            out = folder / f"{name}-{layout}.csv"
            seconds, peak = time_batch(source, out, case, is_a_sheet=layout == "sheet")
            speed = f"{count / seconds:,.0f} rows a second, {seconds / in_zen:.1f} times zen's time"
            print(f"  {layout}: {speed}, {peak:.0f} MB at most")
        check_agreement(out, case, answers)


def time_facts_in_words() -> None:
    facts = {f"Do you hold certificate number {n}?": True for n in range(499)} | {
        "Are you a contractor?": True
    }
    started = time.time()
    result = onlyif.ask(
        EXAMPLES / "home-office-policy.md", "Can I claim the equipment allowance?", facts=facts
    )
    print(f"500 facts in words, with loading: {time.time() - started:.1f} s, {result.answers[0].text}")


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "bonus.md").write_text(BONUS_POLICY, encoding="utf-8")
        (folder / "bonus.yaml").write_text(BONUS_BOOK, encoding="utf-8")
        allowance = Case(
            "equipment_allowance",
            EXAMPLES / "home-office-policy.md",
            EXAMPLES / "home-office-book.yaml",
            home_worker,
            "permanent_employee and days_at_home >= 2 and (service >= 6 or early_claim) "
            "and not had_it_before",
        )
        in_zen = "round(salary * (years >= 5 ? 0.04 : 0.025), 2)"
        for case in (allowance, Case("bonus", folder / "bonus.md", folder / "bonus.yaml", earner, in_zen)):
            measure(folder, case, rows)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--here"]:
        run_here(sys.argv[2:])
    elif sys.argv[1:] == ["--words"]:
        time_facts_in_words()
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
