"""What a question comes back with."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, PlainSerializer, computed_field, model_validator

from onlyif.documents.doubts import doubts_about, unread_in
from onlyif.documents.units import Quote, Unit
from onlyif.errors import InputError
from onlyif.facts import FactGiven, Person, as_fact
from onlyif.migrations.results import migrate_result
from onlyif.rules.answers import Answer, Assumption, Condition, JointFact, Outcome, Status, Step, Variable
from onlyif.rules.book import Book
from onlyif.solving import program_for
from onlyif.usage import Usage
from onlyif.what_if import solve_with_changes

_SOLVED = ("status", "answers", "ruled_out", "conditions", "variables", "steps", "assumed")
_TO_ASK = ("next_question", "next_variable")


class Route(BaseModel):
    """Which form of Evidence to Generate ran, and why."""

    task: str
    variant: Literal["base", "pro"]
    reason: str
    g_step: str | None = None
    """The context that the G-step read; null where the E-step was the last."""


class Result(BaseModel):
    format: Literal[1] = 1
    question: str = ""
    understood_as: str | None = None
    """The question as the scenario completed it, or as a rulebook words it."""
    decision: str | None = None
    """Its name in the rulebook."""
    reviewed: bool = False
    """A rulebook or a rule file decided it."""
    outside_book: bool = False
    """A rulebook was given but does not hold the question, so a model answered from the documents."""
    method: str = "auto"
    status: Status
    unsure: bool = False
    """The rule could not be read: `evidence` holds the passage, and `provisional` any guess."""
    doubts: list[str] = []
    """Why the document may have been misread, or what part of it was not read. The answer is not plain."""
    answers: list[Answer] = []
    ruled_out: list[Answer] = []
    conditions: list[Condition] = []
    joint_facts: list[JointFact] = []
    variables: list[Variable] = []
    steps: list[Step] = []
    assumed: list[Assumption] = []
    today: date | None = None
    """The date that was taken as today's, if anything turned on it."""
    evidence: list[Quote] = []
    explanation: str | None = None
    provisional: str | None = None
    route: Route | None = None
    next_question: str | None = None
    next_variable: str | None = None
    """A variable that is better to ask: it settles several conditions, or the answer needs it."""
    usage: Usage = Usage()
    warnings: list[str] = []
    fingerprint: str | None = None
    """Of the input row, in a batch's output."""
    book: Annotated[Book, PlainSerializer(Book.as_json)] | None = None
    person: Person | None = None
    """The rule and the facts that were solved, which `what_if` starts from."""

    @model_validator(mode="after")
    def _migrated(self) -> Self:
        if self.book is None and any(each.rule or each.formula for each in self.answers):
            self.book, self.person = migrate_result(self)
            self.reviewed |= self.decision is not None
        return self

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_yes(self) -> bool:
        """A plain yes, which a program may act on."""
        is_plain = [(each.text, each.missing, each.hedge) for each in self.answers] == [("yes", [], None)]
        has_note = any(each.note for each in self.book.decisions.values()) if self.book else False
        doubts = (
            self.assumed,
            self.unsure,
            self.doubts,
            self.outside_book,
            has_note,
            *(each.is_draft for each in self.steps),
        )
        return is_plain and self.status == "answered" and not any(doubts)

    def what_if(self, facts: Mapping[str, FactGiven]) -> "Result":
        """This result solved again with changed facts, with no model call.

        Facts are keyed by a condition's id, text or question, or a variable's name.
        None makes one unknown again.
        """
        changed: dict[str, Any] = {"usage": Usage(), "fingerprint": None}
        if self.book:
            try:
                given = {str(key): as_fact(value) for key, value in facts.items()}
            except ValueError as error:
                raise InputError(f"A fact cannot be used: {error}.") from None
            today = self.today or date.today()
            person, outcome = solve_with_changes(
                program_for(self.book), self.person or Person(), given, today
            )
            changed |= solved_fields(outcome, today) | {"person": person}
            changed |= {"today": changed["today"] or self.today}
            changed |= {"warnings": list(dict.fromkeys(self.warnings + outcome.warnings))}
        elif facts:
            raise InputError(
                f"There is no condition {next(iter(facts))!r}. This result's conditions are: none."
            )
        return self.model_copy(update=changed).model_copy(deep=True)

    def __str__(self) -> str:
        from onlyif.views.tree import as_tree

        return as_tree(self)

    def _repr_html_(self) -> str:
        from onlyif.views.page import as_html

        return as_html(self)


def solved_fields(outcome: Outcome, today: date) -> dict[str, Any]:
    """What a result takes from the evaluator."""
    quotes = [each.quote for each in outcome.answers if each.quote] or [
        each.quote for each in outcome.conditions
    ]
    fields = {name: getattr(outcome, name) for name in (*_SOLVED, *_TO_ASK)}
    return fields | {
        "today": today if outcome.by_today else None,
        "evidence": quotes if outcome.answers else [],
    }


def quotes_of_book(book: Book) -> list[Quote]:
    return [line.found for _, line in book.lines() if line.found]


def doubts_of_book(book: Book, units: Sequence[Unit]) -> list[str]:
    """`Result.doubts` for an adopted decision. It is the same for everyone, since a misread line that seems
    not to apply may be the one that does.
    """
    return doubts_about(quotes_of_book(book), unread_in(units))
