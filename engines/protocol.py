"""The reading skills that the nodes ask of an engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

from pydantic import BaseModel

from onlyif.core.quoting import Passage
from onlyif.core.result import Answer, Condition, Verdict
from onlyif.core.units import Unit

Task = Literal["qa", "multiple_choice", "fact_verification", "dialogue", "long_form"]
Variant = Literal["base", "pro"]
Baseline = Literal["direct", "cot", "self_ask", "code", "prompting_only"]


@dataclass(frozen=True)
class Inquiry:
    question: str
    scenario: str = ""
    task: Task = "qa"


class Rulebook(BaseModel):
    answers: list[Answer] = []
    conditions: list[Condition] = []
    summary: str = ""
    """What the text is about, as the context of conditions that have no heading or lead-in."""


class Finding(BaseModel):
    verdict: Verdict = "not_mentioned"
    because: str | None = None


class FactLink(NamedTuple):
    """What one fact says of one condition. `holds` is None where it bears on it without settling it."""

    fact: str
    condition: str
    holds: bool | None


class Citation(NamedTuple):
    """A quotation as a model gave it: not yet checked."""

    words: str
    unit: int | None = None


@dataclass
class Reading:
    """`answers` is empty where the text does not say."""

    answers: list[str]
    citations: list[Citation] = field(default_factory=list)
    explanation: str | None = None
    open_conditions: list[Citation] = field(default_factory=list)
    """Only baselines give these: the other methods work them out."""


class Engine(Protocol):
    @property
    def context_words(self) -> int:
        """Longer input goes through retrieval."""

    @property
    def retrieved_words(self) -> int:
        """How much retrieval brings back."""

    def with_prompts(self, prompts: Mapping[str, str]) -> "Engine":
        """With the caller's instructions in place of those named."""

    def limits(self, text: str) -> list[str]:
        """Warnings about text that this engine reads badly."""

    def suggest(self, units: Sequence[Unit], inquiry: Inquiry, reading: Reading | None) -> list[Answer]:
        """The candidate answers. `reading` is what the evidence graph found, if it ran."""

    def identify(self, units: Sequence[Unit], question: str, candidates: Sequence[Answer]) -> Rulebook: ...

    def overlooked(self, facts: Sequence[str], units: Sequence[Unit], question: str) -> Rulebook:
        """Where `identify` found no conditions, those that the facts name in the documents' words."""

    def link_facts(self, facts: Mapping[str, bool], conditions: Sequence[Condition]) -> list[FactLink]: ...

    def verify(self, condition: Condition, inquiry: Inquiry) -> Finding: ...

    def generate(self, units: Sequence[Unit], inquiry: Inquiry, conditions: Sequence[Condition]) -> Reading:
        """The answer in the light of the verdicts, where no rule decides it."""

    def interpret(self, rule: str, conditions: Sequence[Condition]) -> bool | None:
        """The model's own guess at a rule's value. Only the "no interpreter" ablation uses it."""

    def e_step(self, units: Sequence[Unit], inquiry: Inquiry, variant: Variant) -> Reading: ...

    def g_step(self, context: Sequence[Passage] | str, inquiry: Inquiry, variant: Variant) -> Reading:
        """`context` is grounded passages, or the provisional answer of a long-form task."""

    def baseline(self, method: Baseline, units: Sequence[Unit], inquiry: Inquiry) -> Reading: ...
