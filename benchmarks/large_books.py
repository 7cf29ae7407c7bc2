"""Times books with many tiers or decisions, from reading the file to the answer. No model is used.

usage: python benchmarks/large_books.py
"""

import tempfile
import time
from pathlib import Path
from typing import Any

import yaml

import onlyif

SALARY = {"salary": {"type": "number", "unit": "£", "question": "What is your salary?"}}


def tiers(count: int, form: str) -> tuple[str, dict[str, Any]]:
    """As one answer and one condition for each tier, in either format, or as the cases of one value."""
    bands = [(1000 * n, 1000 * n + 999, f"£{n + 1}") for n in range(count)]
    rows = "".join(f"| £{low} to £{high} | {rate} |\n" for low, high, rate in bands)
    conditions, answers, cases = {}, [], []
    for n, (low, high, rate) in enumerate(bands):
        words, when = f"£{low} to £{high}", f"{low} <= salary <= {high}"
        test = {"variable": "salary", "test": words} if form == "format 2" else {"when": when}
        conditions[f"band_{n}"] = {"text": f"Your salary is {words}.", "quote": words, **test}
        answers.append({"text": rate, "rule": f"band_{n}", "quote": rate})
        cases.append({"when": when, "then": n + 1, "quote": words})
    book: dict[str, Any] = {"format": 2 if form == "format 2" else 3, "variables": SALARY}
    if form == "cases":
        book["values"] = {"rate": {"unit": "£", "cases": cases}}
        answers = [{"text": "the rate", "formula": "rate", "quote": "Rate"}]
    else:
        book["conditions"] = conditions
    book["decisions"] = {"asked": {"question": "What is my rate?", "answers": answers}}
    return f"# Rates\n\n| Salary | Rate |\n|---|---|\n{rows}", book


def decisions(count: int, _form: str) -> tuple[str, dict[str, Any]]:
    names = [*(f"grant_{n}" for n in range(count - 1)), "asked"]
    rules = [f"You get grant {n} if you earn under £{1000 + n}" for n in range(count)]
    conditions = {
        f"low_{n}": {"text": f"You earn under £{1000 + n}.", "when": f"salary < {1000 + n}", "quote": rule}
        for n, rule in enumerate(rules)
    }
    decided = {
        name: {
            "question": f"Do I get {name}?",
            "answers": [{"text": "yes", "rule": f"low_{n}", "quote": rules[n]}],
        }
        for n, name in enumerate(names)
    }
    book = {"format": 3, "variables": SALARY, "conditions": conditions, "decisions": decided}
    return "".join(f"# Grant {n}\n\n{rule}.\n\n" for n, rule in enumerate(rules)), book


def seconds(document: str, book: dict[str, Any], facts: dict[str, int], status: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "book.yaml")).write_text(
            yaml.safe_dump(book, sort_keys=False), encoding="utf-8"
        )
        started = time.perf_counter()
        result = onlyif.ask(f"{document}\n\n{Path(folder).name}", "asked", rule=path, facts=facts)
        assert result.status == status, result.status
        return time.perf_counter() - started


if __name__ == "__main__":
    seconds(*decisions(2, ""), {"salary": 1}, "answered")  # start-up
    print("| Book | Seconds with the salary | Seconds with no facts |\n|---|---|---|")
    sizes = [
        (tiers, form, count) for form in ("cases", "conditions", "format 2") for count in (100, 200, 400)
    ]
    for make, form, count in [*sizes, *((decisions, "", count) for count in (500, 1000, 2000))]:
        known = seconds(*make(count, form), {"salary": 1000 * count - 1}, "answered")
        unknown = seconds(*make(count + 1, form), {}, "conditional")  # another book, so that nothing is kept
        print(f"| {count:,} {make.__name__}{form and f', as {form}'} | {known:.2f} | {unknown:.2f} |")
