"""Any rule file or rulebook as a book of format 3. Formats 1 and 2 are known nowhere else."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from onlyif.english.derived_variables import as_told
from onlyif.english.limit_words import gives_another_limit, limit_as_test
from onlyif.errors import InputError
from onlyif.rules.book import ONLY_DECISION, AnswerText, Book, BookVariable, Mistake, Name, Scalar, Words
from onlyif.rules.book_file import Lines
from onlyif.rules.logic import parse_logic, write
from onlyif.rules.syntax import RuleError
from onlyif.rules.vetting import vet

Json = dict[str, Any]

UNREAD_TEST = (
    '"{test}" is not a limit that can be read in full, so no decision that uses it is answered. Write it as '
    "{example}. Or move the book to format 3, and write `when: {when}` in place of `variable` and `test`"
)
_OF_A_REVIEW = ("accepted", "reviewed_against")
"""`onlyif check` adds these to a file of any format, and leaves the rest of it as it is."""
_FIRST_SOURCES = "first_sources"
_EXAMPLES = {
    "number": ('"at least 18", "under 18" or "16 to 18"', "{name} >= 18"),
    "date": ('"before 6 April 1960"', "{name} < date(1960, 4, 6)"),
}


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Cited(_Entry):
    quote: Words
    source: str | None = None
    section: str | None = None
    occurrence: int = Field(default=1, ge=1)


class _Condition1(_Cited):
    text: Words
    question: Words | None = None


class _Answer1(_Cited):
    text: AnswerText
    rule: Scalar | None = None


class _Format1(_Entry):
    format: Literal[1]
    question: Words
    sources: dict[str, str] = {}
    answers: list[_Answer1]
    conditions: dict[Annotated[str, Field(pattern=r"^c[0-9]{1,4}$")], _Condition1] = {}


class _Variable2(_Entry):
    type: Literal["number", "date", "choice"]
    unit: str = ""
    options: list[Words] = []
    question: Words | None = None


class _Condition2(_Condition1):
    variable: str | None = None
    test: Words | None = None
    see: list[_Cited] = []


class _Answer2(_Answer1):
    hedge: Words | None = None
    formula: Scalar | None = None
    unit: str = ""


class _Decision2(_Entry):
    question: Words
    is_burden: bool | None = None
    note: Words | None = None
    answers: list[_Answer2]


class _Example2(_Entry):
    decision: str
    facts: dict[str, bool | Scalar] = {}
    today: Scalar | None = None
    expect: Words


class _Format2(_Entry):
    format: Literal[2]
    sources: dict[str, str] = {}
    variables: dict[Name, _Variable2] = {}
    conditions: dict[Name, _Condition2] = {}
    decisions: dict[Name, _Decision2]
    examples: list[_Example2] = []


def book_from(data: Any, lines: Lines) -> Book:
    """Raises `InputError`, with the line where that is known."""
    if not isinstance(data, dict) or "format" not in data:
        raise InputError(
            lines.message((), "it has no `format`, so it is not a rule file. Make one with `onlyif rules`")
        )
    try:
        book = Book.model_validate(_as_format_3(data, lines))
        vet(book)
    except (Mistake, ValidationError) as problem:
        raise lines.error(problem) from None
    except RecursionError:
        raise InputError(
            lines.message((), "it is nested too deeply. Build its values on fewer others")
        ) from None
    for number, example in enumerate(book.examples):
        example.line = lines.of(("examples", number))
    return book


def as_fingerprinted(data: Json) -> Json | None:
    """An older rule in the form that a batch's fingerprints have always covered."""
    older = _older(data | {"sources": data[_FIRST_SOURCES] or {}} if _FIRST_SOURCES in data else data)
    return older.model_dump(mode="json") if older else None


def with_review(data: Json, review: Json) -> Json:
    """An older file keeps the `sources` that its batches' fingerprints cover, so that they can carry on."""
    if data["format"] == "3" or review["sources"] == data.get("sources"):
        return data | review
    return data | {_FIRST_SOURCES: data.get(_FIRST_SOURCES, data.get("sources"))} | review


def _older(data: Json) -> _Format1 | _Format2 | None:
    version = str(data["format"])
    if version not in ("1", "2", "3"):
        raise Mistake("this onlyif reads formats 1 to 3. Upgrade onlyif, or restore the line", "format")
    if version == "3":
        return None
    data = {key: value for key, value in data.items() if key not in (*_OF_A_REVIEW, _FIRST_SOURCES)}
    older = (
        _Format1.model_validate(data | {"format": 1})
        if version == "1"
        else _Format2.model_validate(data | {"format": 2})
    )
    groups = (
        {(): older.answers}
        if isinstance(older, _Format1)
        else {("decisions", n): d.answers for n, d in older.decisions.items()}
    )
    for where, answers in groups.items():
        for n, answer in enumerate(answers):
            try:
                answer.rule = None if answer.rule is None else write(parse_logic(answer.rule))
            except RuleError:
                cause = "expected ids, and, or, not, brackets and at_least(2, c1, c2, c3). Correct it"
                raise Mistake(cause, *where, "answers", n, "rule") from None
    return older


def _as_format_3(data: Json, lines: Lines) -> Json:
    older = _older(data)
    if older is None:
        return data | {"format": 3}
    book: Json = older.model_dump(exclude_defaults=True) | {"format": 3}
    book |= {key: data[key] for key in _OF_A_REVIEW if key in data}
    if isinstance(older, _Format1):
        moved = {where: line for where, line in lines.numbers.items() if where[0] in ("question", "answers")}
        lines.numbers |= {("decisions", ONLY_DECISION, *where): line for where, line in moved.items()}
        decision = {"question": book.pop("question"), "answers": book.pop("answers")}
        return book | {"one_question": True, "decisions": {ONLY_DECISION: decision}}
    variables = {name: variable_of(each) for name, each in book.get("variables", {}).items()}
    for name, condition in book.get("conditions", {}).items():
        condition |= _test_of(
            name, condition.pop("variable", None), condition.pop("test", None), variables, lines
        )
        tested = older.conditions[name].variable
        if (
            tested
            and "when" in condition
            and gives_another_limit(condition["text"], condition["limit"], variables[tested])
        ):
            raise Mistake("the condition's text gives another limit. Change both", "conditions", name, "test")
    return book | {"variables": variables}


def variable_of(older: Json) -> BookVariable:
    given = {key: older[key] for key in ("unit", "question") if older.get(key)}
    options = list(dict.fromkeys(older.get("options", ())))
    return as_told(BookVariable(type=older.get("type", "number"), options=options, **given))


def _test_of(
    name: str, tested: str | None, test: str | None, variables: dict[str, BookVariable], lines: Lines
) -> Json:
    if tested is None and test is None:
        return {}
    if tested is None or test is None:
        raise Mistake("`variable` and `test` go together. Give both or neither", "conditions", name)
    if tested not in variables:
        raise Mistake("it is not among the variables. Add it", "conditions", name, "variable")
    if (when := limit_as_test(test, tested, variables[tested])) is not None:
        return {"when": write(when), "limit": test}
    if variables[tested].type == "choice":
        raise Mistake("it is not among the variable's options. Correct it", "conditions", name, "test")
    example, form = _EXAMPLES[variables[tested].type]
    cause = UNREAD_TEST.format(test=test, example=example, when=form.format(name=tested))
    return {"refused": lines.message(("conditions", name, "test"), cause)}
