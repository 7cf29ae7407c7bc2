"""A rule that a person has reviewed: conditions and logic, tied to the documents by their words alone."""

import hashlib
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from onlyif.core.rules import RuleError, leaves, parse, write
from onlyif.core.solver import MAX_CONDITIONS
from onlyif.core.units import Unit


def _is_rule(expression: str) -> str:
    try:
        return write(parse(expression))
    except RuleError as error:
        raise ValueError(f"{error}. Use ids, and, or, not, brackets and at_least(2, c1, c2, c3)") from None


def _has_words(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise ValueError("it has no words")
    return " ".join(text.split())


Words = Annotated[str, Field(max_length=10_000), AfterValidator(_has_words)]


class Mistake(ValueError):
    """A fault that only shows across fields. `where` is the path to the field to mend."""

    def __init__(self, cause: str, *where: str | int) -> None:
        super().__init__(cause)
        self.where = where


class Cited(BaseModel):
    model_config = ConfigDict(extra="forbid")

    quote: Words
    source: str | None = None
    section: str | None = None
    occurrence: int = Field(default=1, ge=1)
    """Which one, where the section holds the quote more than once."""


class Quoted(Cited):
    text: Words


class ReviewedCondition(Quoted):
    question: Words | None = None


class ReviewedAnswer(Quoted):
    rule: Annotated[str, Field(max_length=20_000), AfterValidator(_is_rule)] | None = None


class ReviewedRule(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    question: Words
    sources: dict[str, str] = {}
    """The fingerprint of each document that is quoted."""
    answers: list[ReviewedAnswer] = Field(min_length=1, max_length=MAX_CONDITIONS)
    conditions: dict[Annotated[str, Field(pattern=r"^c[0-9]{1,4}$")], ReviewedCondition] = Field(
        default={}, max_length=MAX_CONDITIONS
    )

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        used = check_answers(self.answers, self.conditions)
        for name in self.conditions:
            if name not in used:
                raise Mistake("no answer's rule uses it. Add it to a rule, or delete it", "conditions", name)
        return self


def check_answers(answers: Sequence[ReviewedAnswer], conditions: Collection[str], *where: str) -> set[str]:
    """Gives the conditions that they use, and spells each yes or no alike."""
    used = set()
    for number, answer in enumerate(answers):
        for name in leaves(parse(answer.rule)) if answer.rule else ():
            if name not in conditions:
                cause = f"{name} is not among the conditions. Add it, or take it out"
                raise Mistake(cause, *where, "answers", number, "rule")
            used.add(name)
        if answer.text.lower().strip(".") in ("yes", "no", "true", "false"):
            answer.text = "yes" if answer.text.lower().strip(".") in ("yes", "true") else "no"
            if len(answers) > 1:
                cause = "a yes or no must be the only answer. Its opposite follows when its rule fails"
                raise Mistake(cause, *where, "answers", number)
    return used


def fingerprints(units: Sequence[Unit]) -> dict[int, str]:
    """For each document. Only words and nesting count, so a renamed or re-saved file keeps its own."""
    return {
        document: hashlib.sha256(
            "\n".join(f"{unit.kind} {unit.depth} {unit.text}" for unit in own).encode()
        ).hexdigest()[:16]
        for document, own in groupby(units, key=lambda unit: unit.document)
    }
