"""A user's own cases, one JSON object a line."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path

from pydantic import BaseModel, ValidationError

from onlyif.documents.quoting import find_words
from onlyif.errors import InputError
from onlyif.evaluation.items import Item, read_records, says_plain_yes
from onlyif.evaluation.metrics import Scores
from onlyif.result import Result

MAX_ANSWER_WORDS = 15


class Case(BaseModel):
    id: str | int | None = None
    kind: str | None = None
    document: str | None = None
    file: str | None = None
    question: str
    scenario: str = ""
    facts: dict[str, bool | int | float | str] | None = None
    today: date | None = None
    answers: list[str]
    missing: list[str] | None = None


def cases(path: Path) -> Iterator[Item]:
    for number, record in enumerate(read_records(path), 1):
        try:
            case = Case.model_validate(record)
        except ValidationError as error:
            problem = error.errors()[0]
            raise InputError(
                f"{path}, case {number}: {' '.join(map(str, problem['loc']))}: {problem['msg']}."
            ) from None
        if (case.document is None) == (case.file is None):
            raise InputError(f'{path}, case {number}: give either "document" (text) or "file" (a path).')
        request = case.model_dump(include={"question", "scenario", "facts"})
        request |= {"today": case.today} if case.today else {}
        documents = _beside(path, case.file) if case.file else case.document or ""
        yield Item(
            str(case.id or number),
            documents,
            request,
            partial(score_case, case),
            [case.kind] if case.kind else [],
            _expected(case),
        )


def _expected(case: Case) -> str:
    answers = "; ".join(case.answers) or "not covered"
    return f"{answers}, with these still unknown: {'; '.join(case.missing)}" if case.missing else answers


def _beside(path: Path, name: str) -> Path:
    places = [path.parent / name, path.parent / "documents" / name]
    return next((place for place in places if place.exists()), places[0])


def score_case(case: Case, result: Result) -> Scores:
    def matches(expected: str, given: str) -> bool:
        if expected.lower() in ("yes", "no"):
            return expected.lower() == given
        return find_words(expected, given) is not None and len(given.split()) <= MAX_ANSWER_WORDS

    given = [answer.text for answer in result.answers]
    answers = len(given) == len(case.answers) and all(
        any(matches(each, text) for text in given) for each in case.answers
    )
    open_ids = {name for answer in result.answers for name in answer.missing}
    quotes = [" ".join(each.quote.text.split()) for each in result.conditions if each.id in open_ids]
    missing = case.missing is None or (
        all(any(piece in quote for quote in quotes) for piece in case.missing)
        and all(any(piece in quote for piece in case.missing) for quote in quotes)
    )
    plainly_yes = [each.lower() for each in case.answers] == ["yes"] and not case.missing
    return {
        "passed": float(answers and missing),
        "answers": float(answers),
        "missing": float(missing),
        "wrong_yes": float(says_plain_yes(result) and not plainly_yes),
    }
