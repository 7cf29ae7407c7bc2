"""The three reading skills that the nodes ask for, and an engine that brings them together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol, Self, runtime_checkable

from pydantic import BaseModel

from onlyif.core.errors import InputError
from onlyif.core.quoting import Passage
from onlyif.core.result import Answer, Condition, Verdict
from onlyif.core.units import Quote, Unit

Task = Literal["qa", "multiple_choice", "fact_verification", "dialogue", "long_form"]
Variant = Literal["base", "pro"]
Baseline = Literal["direct", "cot", "self_ask", "code", "prompting_only"]


@dataclass(frozen=True)
class Inquiry:
    question: str
    scenario: str = ""
    task: Task = "qa"
    in_reply_to: str = ""
    """The interview's question, where the scenario is a reply to one."""


class Doubt(BaseModel):
    reason: str
    """For the asker, with the way to do better."""
    passage: list[Quote]


class Rulebook(BaseModel):
    answers: list[Answer] = []
    conditions: list[Condition] = []
    summary: str = ""
    """What the text is about, as the context of conditions that have no heading or lead-in."""
    doubt: Doubt | None = None
    """Set where the rule could not be read. Any answers are then a guess."""
    only_facts: bool = False
    """The text sets no rule for this question, so the answer is left to the evidence."""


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


class RuleWriter(Protocol):
    def write_rule(self, units: Sequence[Unit], question: str, candidates: Sequence[Answer]) -> Rulebook: ...


class Judge(Protocol):
    def verify(self, condition: Condition, inquiry: Inquiry) -> Finding: ...

    def link_facts(self, facts: Mapping[str, bool], conditions: Sequence[Condition]) -> list[FactLink]: ...


class Answerer(Protocol):
    def generate(self, units: Sequence[Unit], inquiry: Inquiry, conditions: Sequence[Condition]) -> Reading:
        """The answer in the light of the verdicts, where no rule decides it."""

    def e_step(self, units: Sequence[Unit], inquiry: Inquiry, variant: Variant) -> Reading: ...

    def g_step(self, context: Sequence[Passage] | str, inquiry: Inquiry, variant: Variant) -> Reading:
        """`context` is grounded passages, or the provisional answer of a long-form task."""

    def baseline(self, method: Baseline, units: Sequence[Unit], inquiry: Inquiry) -> Reading: ...

    def interpret(self, rule: str, conditions: Sequence[Condition]) -> bool | None:
        """The model's own guess at a rule's value. Only the "no interpreter" ablation uses it."""


@runtime_checkable
class Prompted(Protocol):
    def with_prompts(self, prompts: Mapping[str, str]) -> Self:
        """With the caller's instructions in place of those named."""


_SKILL_OF_PROMPT = {"identify_prompt": "writer", "link_facts_prompt": "judge", "verify_prompt": "judge"}


@dataclass(frozen=True, eq=False)
class Engine:
    writer: RuleWriter
    judge: Judge
    answerer: Answerer
    context_words: int
    """Longer input goes through retrieval."""
    retrieved_words: int
    rules_first: bool = False
    """The writer finds the answers itself. Nothing that a person says reaches it, even through retrieval."""
    limits: Callable[[str], list[str]] = lambda _text: []
    """Warnings about text that this engine reads badly."""

    def with_prompts(self, prompts: Mapping[str, str]) -> "Engine":
        edited: dict[str, Any] = {}
        for name in {_SKILL_OF_PROMPT.get(prompt, "answerer") for prompt in prompts}:
            if not isinstance(skill := getattr(self, name), Prompted):
                raise InputError("Edited prompts need a chat model. Reset them, or set ONLYIF_MODEL to one.")
            edited[name] = skill.with_prompts(prompts)
        return replace(self, **edited)
