"""The graphs' state. It is plain JSON, so that any checkpointer can keep it."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from langchain_core.embeddings import Embeddings
from langgraph.channels import EphemeralValue
from typing_extensions import TypedDict

from onlyif.core.quoting import Passage
from onlyif.core.result import Condition
from onlyif.core.units import Unit
from onlyif.engines.choice import Model, engine_for
from onlyif.engines.protocol import Engine, Inquiry

STATE_FORMAT = 1

Json = dict[str, Any]
Ablation = Literal[
    "prompting_only", "and_only", "or_only", "no_augmentation", "no_verdicts", "no_interpreter"
]


def merge(old: Json, new: Json) -> Json:
    """By key, so that a subgraph that hands back what it was given doubles nothing."""
    return old | new


class Work(TypedDict, total=False):
    format: int
    """Of this state, as checkpoints keep it."""
    request: Json
    settings: Json
    started: float
    units: list[Json]
    route: Json | None
    reading: Json | None
    """The answers, citations and explanation of the last step that read the documents."""
    evidence: list[list[int]]
    """Grounded passages: a unit's id, a start and an end."""
    candidates: list[Json]
    conditions: list[Json]
    doubt: Json | None
    only_facts: bool
    """These two are as in `Rulebook`. A paused checkpoint may lack them."""
    findings: Annotated[Json, merge]
    asked: list[str]
    passed: list[str]
    """Conditions that the person could not settle."""
    reply: Json | None
    outcome: Json | None
    usage: Annotated[Json, merge]
    warnings: Annotated[Json, merge]


class State(Work, total=False):
    documents: list[Any]
    # These last one step, so a second question on a thread cannot inherit them.
    question: Annotated[str, EphemeralValue]
    scenario: Annotated[str, EphemeralValue]
    facts: Annotated[dict[str, bool] | None, EphemeralValue]
    rule: Annotated[Json | None, EphemeralValue]
    replies: Annotated[list[Any], EphemeralValue]
    interactive: Annotated[bool, EphemeralValue]
    task: Annotated[str | None, EphemeralValue]
    variant: Annotated[str | None, EphemeralValue]
    g_context: Annotated[str | None, EphemeralValue]
    result: Json


class Check(TypedDict):
    """What one parallel verification is sent."""

    request: Json
    settings: Json
    condition: Json
    reply: Json | None


@dataclass(frozen=True)
class Setup:
    """What whoever builds a graph decides, and its callers cannot."""

    method: str = "auto"
    model: Model = None
    embeddings: Embeddings | None = None
    ablation: Ablation | None = None
    whole: bool = False
    """Skips retrieval, for evaluation."""
    for_review: bool = False
    """Gives a doubtful rule with a warning, since a person is about to correct it."""

    def engine(self, state: Work | Check) -> Engine:
        return engine_for(self.model).with_prompts(state["settings"]["prompts"])


def inquiry_of(state: Work | Check) -> Inquiry:
    request = state["request"]
    return Inquiry(request["question"], request["scenario"], request["task"])


def told_everything(state: Work) -> Inquiry:
    """The inquiry with the facts written into its scenario, for a step that has no conditions to match."""
    inquiry, facts = inquiry_of(state), state["request"]["facts"] or {}
    replies = " ".join(f"{fact} {'Yes' if facts[fact] else 'No'}." for fact in sorted(facts))
    return Inquiry(inquiry.question, f"{replies} {inquiry.scenario}".strip(), inquiry.task)


def units_of(state: Work) -> list[Unit]:
    return [Unit.model_validate(unit) for unit in state["units"]]


def evidence_of(state: Work) -> list[Passage]:
    units = {unit["id"]: unit for unit in state["units"]}
    return [
        Passage(Unit.model_validate(units[number]), start, end) for number, start, end in state["evidence"]
    ]


def conditions_of(state: Work) -> list[Condition]:
    """The conditions with their verdicts so far."""
    return [
        Condition.model_validate(each | state["findings"].get(each["id"], {})) for each in state["conditions"]
    ]


def words_in(state: Work) -> int:
    return sum(len(unit["text"].split()) for unit in state["units"])
