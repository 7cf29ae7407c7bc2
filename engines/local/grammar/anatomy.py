"""The parts of a sentence that states a rule."""

from dataclasses import dataclass, field
from typing import NamedTuple

from onlyif.core.quoting import Passage


class Part(NamedTuple):
    """Words that state conditions. `stem` makes a clause of them if they are a fragment."""

    passage: Passage
    stem: str = ""
    unless: bool = False
    is_series: bool = False
    """Kinds of people or things, of which one is enough even if "and" joins them."""


@dataclass
class Anatomy:
    outcome: str
    parts: list[Part] = field(default_factory=list)
    necessary: bool = False
    """The conditions are required, where otherwise they are enough."""
    demand: Part | None = None
    """The outcome, where it is itself a "must": a requirement of some other outcome."""
