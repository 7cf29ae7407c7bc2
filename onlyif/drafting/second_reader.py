"""Examples from a reader who sees the document and the questions, but none of the book's rules."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from pydantic import ValidationError

from onlyif.documents.units import Unit, word_count
from onlyif.drafting.drafts import CONTEXT_WORDS, document_for_a_model
from onlyif.drafting.replies import Mistakes, entries_in
from onlyif.engines.adoption import unplaced
from onlyif.engines.chat.caller import PartlyUsable
from onlyif.engines.chat.stated_values import described
from onlyif.engines.protocol import Drafter
from onlyif.errors import InputError
from onlyif.prompts.drafting import MAKE_PEOPLE
from onlyif.review.checking import failing_examples
from onlyif.rules.book import OPPOSITE, Book, BookAnswer, BookVariable, Decision, Example
from onlyif.rules.book_file import mistakes_behind
from onlyif.rules.book_writing import Data
from onlyif.rules.citing import Sources
from onlyif.rules.dependencies import only
from onlyif.rules.given import assumption

DECISIONS_AT_ONCE = 8
_YES_OR_NO = BookVariable(type="boolean")


@dataclass(frozen=True)
class People:
    """What the second reader is asked, and how to take its reply."""

    book: Book
    decisions: Sequence[str]
    units: Sequence[Unit]
    instruction = MAKE_PEOPLE

    @property
    def given(self) -> dict[str, str]:
        lines = [line for name in self.decisions for line in self._form(name)]
        return {"document": document_for_a_model(self.units), "questions": "\n".join(lines)}

    def _form(self, name: str) -> Iterator[str]:
        with suppress(InputError):  # a decision that is refused has nothing to test
            own = unplaced(self.book, name)
            yield f"{name}: {own.decision.question}"
            yield f"  expect: {_kind_of_outcome(own.decision)}"
            for key, variable in own.variables.items():
                yield from (f"  fact {path}: {words}" for path, words in described(key, variable))
            for key, condition in own.conditions.items():
                if condition.when is None:
                    yield f"  fact {key}: {condition.text} (true or false)"

    def accept(self, reply: str) -> list[Data]:
        """Only their form is sent back for repair. The reader is never told what the book gives."""
        try:
            offered = entries_in(reply).get("examples", [])
        except Mistakes as mistakes:
            raise PartlyUsable(str(mistakes), []) from None
        if not offered:
            raise PartlyUsable('- It holds no list named "examples". Send one.', [])
        faults = [self._fault_in(each) for each in offered]
        people = [each for each, fault in zip(offered, faults, strict=True) if not fault]
        tried = self.book.model_copy(update={"examples": [Example.model_validate(each) for each in people]})
        for number, _ in failing_examples(tried):
            people[number]["disputed"] = "true"
        if any(faults):
            problems = (f"examples[{n}]: {fault}." for n, fault in enumerate(faults) if fault)
            raise PartlyUsable(str(Mistakes(problems)), people)
        return people

    def _fault_in(self, offered: object) -> str | None:
        try:
            example = Example.model_validate(offered)
        except ValidationError as error:
            first = mistakes_behind(error)[0]
            return f"{'.'.join(map(str, first.where))}: {first}"
        if example.decision not in self.decisions:
            return f"{example.decision} is not among the questions"
        for key, value in example.facts.items():
            if key not in self.book.names:
                return f'{key} is not among the facts. Say it in "about"'
            try:
                if value is not None:
                    assumption(self.book.variables.get(key, _YES_OR_NO), value, date.today())
            except ValueError:
                return f"{key} is not given in the form that its question lists"
        return None


def people_for(
    book: Book, decisions: Sequence[str], units: Sequence[Unit], drafter: Drafter, say: Callable[[str], None]
) -> list[Data]:
    people = []
    for start in range(0, len(decisions), DECISIONS_AT_ONCE):
        some = decisions[start : start + DECISIONS_AT_ONCE]
        say(f"Asking a second reader for examples: {start + len(some)} of {len(decisions)} decisions")
        people += drafter.draft(People(book, some, _bearing_on(book, some, units)))
    return people


def _bearing_on(book: Book, decisions: Sequence[str], units: Sequence[Unit]) -> Sequence[Unit]:
    """All of a document that a model can hold, and otherwise the sections that the decisions quote."""
    if word_count(units) <= CONTEXT_WORDS:
        return units
    sources = Sources({}, units)
    found = (sources.find(line) for name in decisions for _, line in only(book, name).lines())
    sections = {(each.unit.document, each.unit.section) for each in found if each}
    return [unit for unit in units if (unit.document, unit.section) in sections]


def _kind_of_outcome(decision: Decision) -> str:
    if decision.answers[0].text in OPPOSITE:
        return "yes or no"
    forms = map(_form_of, decision.answers)
    several = ". Join several with a semicolon, in this order" if len(decision.answers) > 1 else ""
    return f"{', '.join(dict.fromkeys(forms))}, or none if nothing is due{several}"


def _form_of(answer: BookAnswer) -> str:
    if not answer.formula:
        return f'"{answer.text}"'
    return f"a bare number of {answer.unit}" if answer.unit else "a bare number or a date"
