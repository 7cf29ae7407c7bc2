"""Times `check` and `diff` on large books, from reading the file to the last finding. No model is used.

usage: python benchmarks/proofs.py
"""

import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from click.testing import CliRunner
from large_books import decisions, tiers

from onlyif.cli.main import main

Policy = tuple[str, dict[str, Any]]
VARIABLES = {
    "salary": {"type": "number", "unit": "£"},
    "hours": {"type": "number"},
    "start": {"type": "date"},
    "grade": {"type": "choice", "options": [f"g{n}" for n in range(50)]},
    "trips": {"type": "list", "fields": {"miles": {"type": "number"}}},
}


def varied(count: int, _form: str) -> Policy:
    """Tiers, dates, lists, divisions and a shared table in turn. One decision in twenty has a gap."""
    rows = [[f"g{n}", 100 + n] for n in range(50)]
    values: dict[str, Any] = {"rate": {"table": {"by": "grade", "rows": rows}, "quote": "Rates"}}
    book: dict[str, Any] = {"format": 3, "variables": VARIABLES, "values": values, "decisions": {}}
    for n in range(count):
        limit, quote = 1000 + n, {"quote": f"Grant {n} has a limit of {1000 + n}"}
        cases = [{"when": f"years_between(start, today) >= {n % 9 + 1}", "then": limit}, {"then": 0}]
        above = f"salary > {limit}" if n % 20 == 0 else f"salary >= {limit}"
        answers = [
            [{"text": "low", "rule": f"salary < {limit}"}, {"text": "high", "rule": above}],
            [{"text": "it", "formula": f"served_{n}"}],
            [{"text": "it", "formula": f"min(sum(t.miles for t in trips if t.miles > 0), {limit})"}],
            [{"text": "yes", "rule": f"hours > 0 and salary / hours < {limit}"}],
            [{"text": "it", "formula": f"min(rate * hours, {limit})"}],
        ][n % 5]
        if n % 5 == 1:
            values[f"served_{n}"] = {"cases": cases} | quote
        book["decisions"][f"grant_{n}"] = {"question": f"Grant {n}?", "answers": [e | quote for e in answers]}
    return "# Rates\n\n" + "".join(f"Grant {n} has a limit of {1000 + n}.\n\n" for n in range(count)), book


def timed(*arguments: object) -> tuple[float, str]:
    started = time.process_time()
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return time.process_time() - started, done.stdout


def row(make: Callable[[int, str], Policy], count: int, form: str) -> str:
    document, book = make(count, form)
    with tempfile.TemporaryDirectory() as folder:
        policy, old, new = (Path(folder, each) for each in ("policy.md", "old.yaml", "new.yaml"))
        policy.write_text(document, encoding="utf-8")
        old.write_text(json.dumps(book), encoding="utf-8")
        new.write_text(json.dumps(book).replace(" 1999", " 1900"), encoding="utf-8")
        (checking, found), (comparing, changes) = (
            timed("check", policy, "--rule", old),
            timed("diff", old, new),
        )
    assert "It differs" in changes, changes
    gaps, unproved = found.count("leave a gap"), (found + changes).lower().count("not proved")
    name = f"{count:,} {make.__name__}{form and f', as {form}'}"
    return f"| {name} | {checking:.1f} | {gaps} | {comparing:.1f} | {unproved} |"


if __name__ == "__main__":
    row(tiers, 2, "cases")  # start-up
    print("| Book | `check`, CPU s | Gaps | `diff` of one edit, CPU s | Not proved |\n|---|---|---|---|---|")
    for each in (
        (decisions, 1000, ""),
        (varied, 1000, ""),
        (tiers, 400, "cases"),
        (tiers, 400, "conditions"),
    ):
        print(row(*each), flush=True)
