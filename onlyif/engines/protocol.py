"""The three reading skills that the nodes ask for, and an engine that brings them together."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Literal, NamedTuple, Protocol, Self, TypeVar, runtime_checkable

from pydantic import BaseModel

from onlyif.documents.quoting import Passage
from onlyif.documents.units import Quote, Unit
from onlyif.english.tasks import Task, Variant
from onlyif.errors import InputError
from onlyif.facts import FactLink, Finding, Given
from onlyif.rules.answers import Answer, Condition, Outcome, Verdict
from onlyif.rules.book import Book, BookVariable

Baseline = Literal["direct", "cot", "self_ask", "code", "prompting_only"]
T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")
Reader = Literal["plain", "rough", "written"]
"""Code, from structure that is plain or rough; or the rule writer."""


@dataclass(frozen=True)
class Inquiry:
    question: str
    scenario: str = ""
    task: Task = "qa"
    in_reply_to: str = ""
    """The interview's question, where the scenario is a reply to one."""
    today: date = field(default_factory=date.today)


class Doubt(BaseModel):
    reason: str
    """For the asker, with the way to do better."""
    passage: list[Quote]


class Basis(BaseModel):
    """What the local engine read a rule from, for the second reading."""

    units: list[Unit]
    passage: list[Quote]
    """The part to show, if the answer is withdrawn."""
    reading: Reader
    rivals: list[tuple[str, Quote]] = []
    """Overrides, and sentences that the rule leaves out, each after the yes or no that it speaks for."""


@dataclass
class Written:
    """A writer's book for one question, and how far it can be trusted."""

    book: Book
    summary: str = ""
    """What the text is about, as the context of conditions that have no heading or lead-in."""
    has_definitions: bool = False
    """Whether the writer has picked, for each condition's `see`, the units that define its terms."""
    question_has_facts: bool = True
    """False where the question alone is known to settle no condition."""
    doubt: Doubt | None = None
    """Set where the rule could not be read. Any answers are then a guess."""
    only_facts: bool = False
    """The text sets no rule for this question, so the answer is left to the evidence."""
    side_conditions: list[str] = field(default_factory=list)
    """Those that do not say who qualifies, such as a rare exclusion. No other may ever be assumed."""
    basis: Basis | None = None
    """Set where an answer, or the lack of one, is not to be taken on trust."""


@dataclass
class Conclusion:
    """How a rule's answers fit one person."""

    answers: dict[int, str]
    """Those that fit, by their place in the outcome, each with its whole wording."""
    only_mentioned: dict[str, bool]
    """The unknown conditions that are not worth a question, and what to take each to be."""
    detail: str | None = None


class Wanted(NamedTuple):
    """A variable to look for in a person's words."""

    name: str
    variable: BookVariable
    is_only_tested: bool = False
    """Judging its conditions by their text would do as well."""
    was_asked: bool = False


class Comparison(BaseModel):
    # No docstring: it would be sent to the model.
    figures: list[str]
    combine: Literal["sum", "difference", "until_today"] | None = None
    limit: str
    if_within: Verdict
    if_outside: Verdict


class Note(Finding):
    """A verdict whose figures are not yet checked."""

    comparison: Comparison | None = None


class Notes(NamedTuple):
    links: list[FactLink]
    by_condition: dict[str, Note]
    values: dict[str, Given]
    """By variable or list field. None for one that they spoke of, but that could not be read."""


class Topic(NamedTuple):
    """A question that a document decides."""

    name: str
    question: str
    is_burden: bool | None = None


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
    open_conditions: dict[str, list[Citation]] = field(default_factory=dict)
    """By answer, what the model says that it still depends on."""
    is_computed: bool = False


class Restater(Protocol):
    def restate(self, units: Sequence[Unit], inquiry: Inquiry) -> str | None:
        """The question made to stand alone, or None if it does."""


class RuleWriter(Protocol):
    def write_rule(self, units: Sequence[Unit], question: str, candidates: Sequence[Answer]) -> Written: ...


class Commission(Protocol[T_co]):
    """A long piece of writing, such as a whole book, with the check that its reply must pass."""

    @property
    def instruction(self) -> str: ...

    @property
    def given(self) -> Mapping[str, str]: ...

    def accept(self, reply: str) -> T_co:
        """Raises `ValueError`, with the mistakes to send back."""


class Drafter(Protocol):
    def draft(self, commission: Commission[T]) -> T: ...


class Judge(Protocol):
    def read_person(
        self,
        inquiry: Inquiry,
        facts: Mapping[str, bool],
        conditions: Sequence[Condition],
        to_verify: Sequence[Condition],
        to_read: Sequence[Wanted] = (),
    ) -> Notes:
        """What is read in one pass: facts, values, and for a judge that pays by the call, `to_verify`."""

    def same_question(self, question: str, questions: Sequence[str]) -> int | None:
        """The place of the one whose answer is this one's too."""

    def verify(self, condition: Condition, inquiry: Inquiry, note: Note | None = None) -> Finding: ...


class SecondReader(Protocol):
    def objection(self, basis: Basis, outcome: Outcome, inquiry: Inquiry) -> str | None:
        """Why a plain answer should not be given, for the asker."""


class Answerer(Protocol):
    def generate(self, units: Sequence[Unit], inquiry: Inquiry, conditions: Sequence[Condition]) -> Reading:
        """The answer in the light of the verdicts, where no rule decides it."""

    def e_step(self, units: Sequence[Unit], inquiry: Inquiry, variant: Variant) -> Reading: ...

    def g_step(
        self, context: Sequence[Passage] | str, inquiry: Inquiry, variant: Variant, first: Reading
    ) -> Reading:
        """`context` is grounded passages, or a long form's provisional answer. `first` is the E-step's."""

    def complete(self, previous: str, follow_up: str) -> str:
        """The follow-up as a question that stands alone."""

    def baseline(self, method: Baseline, units: Sequence[Unit], inquiry: Inquiry) -> Reading: ...

    def interpret(self, rule: str, conditions: Sequence[Condition]) -> bool | None:
        """The model's own guess at a rule's value. Only the "no interpreter" ablation uses it."""


class Concluder(Protocol):
    def conclude(
        self, units: Sequence[Unit], inquiry: Inquiry, outcome: Outcome, side: Collection[str]
    ) -> Conclusion:
        """Only the conditions in `side` may be left unasked."""


@runtime_checkable
class Prompted(Protocol):
    def with_prompts(self, prompts: Mapping[str, str]) -> Self:
        """With the caller's instructions in place of those named."""


_SKILL_OF_PROMPT = {
    "identify_prompt": "writer",
    "link_facts_prompt": "judge",
    "verify_prompt": "judge",
    "conclude_prompt": "concluder",
}


@dataclass(frozen=True, eq=False)
class Engine:
    writer: RuleWriter
    judge: Judge
    answerer: Answerer
    context_words: int
    """Longer input goes through retrieval."""
    retrieved_words: int
    restater: Restater | None = None
    """None where nothing that a person says may reach the writer."""
    identity: Callable[[], str] = str
    """Tells apart the models that a run's config may choose."""
    limits: Callable[[str], list[str]] = lambda _text: []
    """Warnings about text that this engine reads badly."""
    concluder: Concluder | None = None
    """None where the solver's outcome is the answer as it stands."""
    second_reader: SecondReader | None = None
    drafter: Drafter | None = None
    """None where a book can only be written a question at a time."""
    list_topics: Callable[[Sequence[Unit]], list[Topic]] = lambda _units: []
    """Those questions, for an engine with no `drafter`."""

    def with_prompts(self, prompts: Mapping[str, str]) -> "Engine":
        edited: dict[str, Any] = {}
        for name in {_SKILL_OF_PROMPT.get(prompt, "answerer") for prompt in prompts}:
            if not isinstance(skill := getattr(self, name), Prompted):
                raise InputError("Edited prompts need a chat model. Reset them, or set ONLYIF_MODEL to one.")
            edited[name] = skill.with_prompts(prompts)
        return replace(self, **edited)
