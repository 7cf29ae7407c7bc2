"""Loads the model-written cases in `cases/`."""

import tomllib
from pathlib import Path


def load_cases(name):
    rules = tomllib.loads((Path(__file__).parent / "cases" / name).read_text(encoding="utf-8"))["rule"]
    return [
        {
            "id": f"{rule['name']}-{number}",
            "document": rule["text"],
            **dict(zip(("question", "scenario", "answers", "missing"), ask, strict=True)),
        }
        for rule in rules
        for number, ask in enumerate(rule["asks"], 1)
    ]
