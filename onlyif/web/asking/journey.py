"""One person's way to an answer: what they have said, what that comes to, and what to ask them next."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Self

from onlyif.errors import TooTangled
from onlyif.facts import Fact, Person
from onlyif.result import Result
from onlyif.rules.evaluator import Program
from onlyif.solving import program_for, solve
from onlyif.web.site import Published


@dataclass(frozen=True)
class Journey:
    """Each answer makes a new one, so that going back is going to an earlier one."""

    published: Published
    question: str
    decision: str | None = None
    """Set where they chose it from the book's list. No model is then used at all."""
    situation: str = ""
    answers: dict[str, Fact] = field(default_factory=dict)
    """By a name, or a path such as `trips[1].miles`. None is "I don't know"."""
    reading: Result | None = None
    """What the graph made of a typed question. Its rule is what the answers are to."""
    outcome: Result | None = None
    """What the graph gave for exactly these answers."""

    @property
    def program(self) -> Program | None:
        if self.decision and self.published.edition:
            return self.published.edition.decider(self.decision).program
        return program_for(self.reading.book) if self.reading and self.reading.book else None

    @cached_property
    def result(self) -> Result | None:
        """None while too little is known to solve it. Raises `InputError` where the book has no answer."""
        try:
            if self.decision and self.published.edition:
                result = self.published.edition.decide(self.decision, self.answers)
                return result.model_copy(update={"question": self.question, "understood_as": None})
            assert self.reading
            return self.outcome or self.reading.what_if(self.answers)
        except TooTangled:
            return None

    @property
    def awaits_the_graph(self) -> bool:
        """An answer from a model's rule is final only once the graph has checked it with every reply."""
        return not (self.decision or self.outcome or (self.reading and self.reading.reviewed))

    def next_to_ask(self) -> str | None:
        result, program = self.result, self.program
        if result is None:
            return next(
                (name for name in (program.book.variables if program else ()) if name not in self.answers),
                None,
            )
        if program is None or result.unsure or result.status != "conditional":
            return None
        # Someone who cannot give a figure is not asked about each of its limits.
        passed = {*self.answers, *(name for name, tested in program.tested.items() if tested in self.answers)}
        outcome = solve(program, result.person or Person(), date.today(), passed, explains=False)
        if not outcome.next_condition:
            return outcome.next_variable
        tested, book = program.tested.get(outcome.next_condition), program.book
        if tested and book.variables[tested].optional and book.variables[tested].type != "choice":
            return outcome.next_condition  # they may have no figure to give
        # An owner has worded a question for the figure itself. A model's rule has one only for the limit.
        return outcome.next_variable or (not book.one_question and tested) or outcome.next_condition

    def with_answer(self, name: str, value: Fact) -> Self:
        """It takes the place of what was said of its items, or of its limits."""
        tested = self.program.tested if self.program else {}
        kept = {
            key: each
            for key, each in self.answers.items()
            if not key.startswith(f"{name}[") and tested.get(key) != name and key != tested.get(name)
        }
        return replace(self, answers=kept | {name: value}, outcome=None)

    def with_outcome(self, result: Result) -> Self:
        """A model may write its rule another way the second time, so answers follow their wording."""
        if self.reading is None or self.reading.book is None:
            return replace(self, reading=result, outcome=result)
        if result.book is None or result.unsure:
            return replace(self, outcome=result)
        later = replace(self, reading=result, outcome=result)
        names, said = {words: name for name, words in later._wordings().items()}, self.answers_in_words()
        return replace(later, answers={names[words]: each for words, each in said.items() if words in names})

    def answers_in_words(self) -> dict[str, Fact]:
        wordings = self._wordings()
        return {wordings[name]: value for name, value in self.answers.items()}

    def _wordings(self) -> dict[str, str]:
        if self.reading is None:
            return {}
        variables = {each.name: each.question or each.name for each in self.reading.variables}
        return variables | {each.id: each.text for each in self.reading.conditions}
