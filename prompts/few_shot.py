"""Loads the few-shot examples."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def examples(stage: str) -> list[dict[str, Any]]:
    text = files(__package__).joinpath("few_shot.toml").read_text(encoding="utf-8")
    return list(tomllib.loads(text).get(stage, []))
