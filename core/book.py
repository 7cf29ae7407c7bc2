"""A rulebook: every decision in a document, with shared conditions and variables, and example people."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool, model_validator

from onlyif.core.answers import VariableType
from onlyif.core.figures import find_quantities
from onlyif.core.formulas import read_formula
from onlyif.core.quantities import comparable, meets
from onlyif.core.quoting import plain
from onlyif.core.review import Cited, Mistake, ReviewedAnswer, ReviewedCondition, Words, check_answers
from onlyif.core.rules import is_name, leaves, parse
from onlyif.core.solver import MAX_CONDITIONS
from onlyif.core.variables import in_unit, one_of

MAX_ENTRIES = 5000


def _is_name(text: str) -> str:
    if not is_name(text):
        raise ValueError("a name is lower-case words joined by underscores, such as permanent_employee")
    return text


def _is_formula(text: str) -> str:
    read_formula(text)
    return text


Name = Annotated[str, AfterValidator(_is_name)]


class BookVariable(BaseModel):
    model_config = ConfigDict(extra="forbid")

    type: VariableType
    unit: str = ""
    options: list[Words] = []
    question: Words | None = None


class BookCondition(ReviewedCondition):
    variable: str | None = None
    test: Words | None = None
    see: list[Cited] = Field(default=[])
    """Where the document defines the condition's terms, or says the same again."""


class BookAnswer(ReviewedAnswer):
    hedge: Words | None = None
    formula: Annotated[str, AfterValidator(_is_formula)] | None = None
    unit: str = ""


class Decision(BaseModel):
    model_config = ConfigDict(extra="forbid")

    question: Words
    is_burden: bool | None = None
    """Whether a yes, or a larger amount, is bad for the person."""
    note: Words | None = None
    """Given as a warning with every answer."""
    answers: list[BookAnswer] = Field(min_length=1, max_length=MAX_CONDITIONS)

    @property
    def condition_names(self) -> list[str]:
        return list(
            dict.fromkeys(name for each in self.answers if each.rule for name in leaves(parse(each.rule)))
        )


class Example(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    decision: str
    facts: dict[str, StrictBool | str] = {}
    today: date | None = None
    expect: Words
    line: int | None = Field(default=None, exclude=True)
    """In the file that it was read from."""


class Book(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[2]
    sources: dict[str, str] = {}
    variables: dict[Name, BookVariable] = Field(default={}, max_length=MAX_ENTRIES)
    conditions: dict[Name, BookCondition] = Field(default={}, max_length=MAX_ENTRIES)
    decisions: dict[Name, Decision] = Field(min_length=1, max_length=MAX_ENTRIES)
    examples: list[Example] = []

    @cached_property
    def names(self) -> frozenset[str]:
        """What a fact may be keyed by."""
        return frozenset([*self.variables, *self.conditions])

    def decision_for(self, question: str) -> str | None:
        """By its name or its very question."""
        named = ((name, (name, plain(each.question))) for name, each in self.decisions.items())
        return next((name for name, forms in named if plain(question) in forms), None)

    def variable_names(self, decision: Decision) -> list[str]:
        tested = (self.conditions[name].variable for name in decision.condition_names)
        worked = (
            name for each in decision.answers if each.formula for name in read_formula(each.formula).names
        )
        return list(dict.fromkeys(filter(None, (*tested, *worked))))

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        for name, decision in self.decisions.items():
            check_answers(decision.answers, self.conditions, "decisions", name)
            if len(decision.condition_names) > MAX_CONDITIONS:
                raise Mistake(f"it has more than {MAX_CONDITIONS} conditions. Split it", "decisions", name)
        for mistake in (*self._variable_mistakes(), *self._test_mistakes(), *self._example_mistakes()):
            raise mistake
        return self

    def _variable_mistakes(self) -> Iterator[Mistake]:
        for name, variable in self.variables.items():
            if name in self.conditions:
                yield Mistake("a condition has the same name. Rename one", "variables", name)
            if (variable.type == "choice") != bool(variable.options):
                yield Mistake("a choice needs `options`, and no other type has them", "variables", name)
            if not (like := one_of(variable.unit)) or (variable.unit and like.kind == "number"):
                yield Mistake('write it as "kg", "£ a year" or "years old"', "variables", name, "unit")
        numbers = {name for name, each in self.variables.items() if each.type == "number"}
        for name, decision in self.decisions.items():
            for n, answer in enumerate(decision.answers):
                for each in set(read_formula(answer.formula).names if answer.formula else ()) - numbers:
                    cause = f"{each} is not a number among the variables. Add it, or take it out"
                    yield Mistake(cause, "decisions", name, "answers", n, "formula")

    def _test_mistakes(self) -> Iterator[Mistake]:
        for name, condition in self.conditions.items():
            if (condition.variable is None) != (condition.test is None):
                yield Mistake("`variable` and `test` go together. Give both or neither", "conditions", name)
            elif condition.variable and condition.variable not in self.variables:
                yield Mistake("it is not among the variables. Add it", "conditions", name, "variable")
            elif condition.variable and (
                cause := misfit(condition.text, condition.test or "", self.variables[condition.variable])
            ):
                yield Mistake(cause, "conditions", name, "test")

    def _example_mistakes(self) -> Iterator[Mistake]:
        for n, example in enumerate(self.examples):
            if example.decision not in self.decisions:
                yield Mistake("it is not among the decisions. Correct it", "examples", n, "decision")
            for key in example.facts.keys() - {*self.variables, *self.conditions}:
                yield Mistake("it is no variable or condition. Correct it", "examples", n, "facts", key)


def misfit(text: str, test: str, variable: BookVariable) -> str | None:
    """Why a test cannot be one of this variable, in a condition with this text."""
    if variable.type == "choice":
        is_option = plain(test) in map(plain, variable.options)
        return None if is_option else "it is not among the variable's options. Correct it"
    limit, like = in_unit(test, variable.unit), one_of(variable.unit)
    if not (
        limit and like and (limit.kind == "date" if variable.type == "date" else comparable(limit, like))
    ):
        return 'it is no limit in the variable\'s unit. Write it as "at least 18" or "before 6 April 1960"'
    # A scenario is judged by the text, and a typed fact by the test.
    said = [
        in_unit(text[each.start : each.end], variable.unit) for each in find_quantities(text) if each.bounded
    ]
    if said and not any(each and meets(each, limit) and meets(limit, each) for each in said):
        return "the condition's text gives another limit. Change both"
    return None
