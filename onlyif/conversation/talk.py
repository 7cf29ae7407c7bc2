"""What a conversation has heard: what the person said, their present question, and the replies to it."""

from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel

from onlyif.documents.quoting import plain
from onlyif.documents.sentences import sentences
from onlyif.documents.units import Quote
from onlyif.engines.protocol import Engine, Inquiry
from onlyif.english.questions import is_yes_no
from onlyif.english.replies import is_unsure, read_reply
from onlyif.english.turns import leans_on_the_last, points_back, question_in, subject_of
from onlyif.prompts.conversation import ASIDES
from onlyif.retrievers.lexical import meaning
from onlyif.rules.answers import Condition

MOST_REMEMBERED = 40
LONGEST = 400
ASIDE_WORDS = 10

Move = Literal["greet", "question", "reply", "explain", "recall"]
_HOW_MUCH = "much many long cost"
_NOWHERE = Quote(source="", text="", start=0, end=0)


class Said(BaseModel):
    words: str
    holds: bool | None = None
    """Where `words` is a question that they were asked: their yes or no."""
    about: str = ""
    matter: int = 0
    """Counts the things that were asked about."""
    is_weighed: bool = False
    """Whether what it corrects has been dropped."""

    def __str__(self) -> str:
        return self.words if self.holds is None else f"{self.words} {'Yes' if self.holds else 'No'}."


class Talk(BaseModel):
    said: list[Said] = []
    question: str = ""
    about: str = ""
    matter: int = 0
    told: list[str] = []
    """What came with the question."""
    earlier: int = 0
    """How many of `said` came before it."""
    replies: list[tuple[str, str]] = []
    completed: bool = False
    """Whether it was a follow-up."""

    def hear(self, text: str, pending: str, engine: Engine, *, remember: bool = True) -> Move:
        """`pending` is the question that they were last asked, if it is still open."""
        asking = question_in(text, awaits_reply=bool(pending))
        if asking is None:
            return self.hear_reply(text, pending)
        if self.question and (aside := aside_in(asking, engine)):
            return aside
        self.hear_question(
            asking, [each for each in sentences(text) if each != asking], engine, remember=remember
        )
        return "question"

    def hear_reply(self, text: str, pending: str) -> Move:
        holds, rest = read_reply(text, "") if pending else (None, text)
        if holds is not None and is_yes_no(pending):
            self._note(pending, holds)
        if rest and not is_unsure(text):
            # "Since March" says nothing without its question.
            stands_alone = (
                not pending
                or holds is not None
                or rest.split()[0].lower().startswith(("i'", "i’", "my", "we"))
                or " I " in f" {rest}"
            )
            for each in sentences(rest) if stands_alone else [f"{pending} {rest}"]:
                self._note(each)
        if self.question:
            self.replies.append((pending, text))
            return "reply"
        return "greet"

    def hear_question(self, asking: str, told: list[str], engine: Engine, *, remember: bool = True) -> None:
        follows = remember and self.question and leans_on_the_last(asking)
        question = engine.answerer.complete(self.question, asking) if follows else asking
        if not self.question:  # what they said first was said for this
            told, self.said = [*(each.words for each in self.said), *told], []
        # "And how much?" stays with the matter. "And the boiler grant?" is another, with another "it".
        is_same_matter = meaning(question) <= meaning(f"{self.question} {_HOW_MUCH}")
        about = subject_of(asking, self.about) or subject_of(question, self.about)
        self.about = (
            self.about
            if follows and question != asking and not about and " I " not in f" {question}"
            else about
        )
        self.completed = question != asking
        self.matter += not is_same_matter
        self.said = self.said[-MOST_REMEMBERED:] if remember else []
        self.question, self.told, self.replies, self.earlier = question, told, [], len(self.said)
        for each in told:
            self._note(each)

    def request(self, engine: Engine) -> dict[str, Any]:
        """The graph's input for the present question."""
        if self.earlier:
            self.drop_corrected(engine, until=self.earlier + len(self.told))
        assumed = list(self.assumed())
        return {
            "question": self.question,
            "scenario": " ".join(
                [*(_closed(each.words) for each in assumed if each.holds is None), *self.told]
            ),
            "facts": {each.words: each.holds for each in assumed if each.holds is not None} or None,
            "replies": self.replies,
        }

    def assumed(self) -> Iterator[Said]:
        """From earlier questions. "I have not had it before" is not carried to another "it"."""
        for each in self.said[: self.earlier]:
            is_of_them = each.about == self.about or (self.about and f"my {self.about}" in each.words.lower())
            yield from (
                [each] if is_of_them and (each.matter == self.matter or not points_back(each.words)) else ()
            )

    def drop_corrected(self, engine: Engine, until: int | None = None) -> None:
        dropped = set[int]()
        for place, new in enumerate(self.said[:until]):
            older = {
                f"c{n + 1}": n
                for n, each in enumerate(self.said[:place])
                if each.about == new.about and n not in dropped
            }
            if not new.is_weighed and new.holds is None and older:
                dropped |= {older[name] for name in self._contradicted(new, older, engine)}
            if new.holds is not None:
                dropped |= {n for n in older.values() if self.said[n].words == new.words}
            new.is_weighed = True
        self.earlier -= sum(n < self.earlier for n in dropped)
        self.said = [each for n, each in enumerate(self.said) if n not in dropped]

    def _contradicted(self, new: Said, older: dict[str, int], engine: Engine) -> Iterator[str]:
        claims = [
            Condition(id=name, text=self.said[n].words, question="", quote=_NOWHERE)
            for name, n in older.items()
        ]
        inquiry = Inquiry("", new.words)
        notes = engine.judge.read_person(inquiry, {}, claims, claims).by_condition
        for claim in claims:
            verdict = engine.judge.verify(claim, inquiry, notes.get(claim.id)).verdict
            opposite = "satisfied" if self.said[older[claim.id]].holds is False else "contradicted"
            yield from [claim.id] * (verdict == opposite)

    def _note(self, words: str, holds: bool | None = None) -> None:
        self.said.append(Said(words=words[:LONGEST], holds=holds, about=self.about, matter=self.matter))


def aside_in(asking: str, engine: Engine) -> Move | None:
    """A question about the conversation, and not of the documents."""
    if len(asking.split()) > ASIDE_WORDS or (is_yes_no(asking) and " you " not in asking):
        return None
    questions = list(ASIDES)
    exact = next((n for n, each in enumerate(questions) if plain(each) == plain(asking)), None)
    found = exact if exact is not None else engine.judge.same_question(asking, questions)
    return None if found is None else "explain" if ASIDES[questions[found]] == "explain" else "recall"


def _closed(words: str) -> str:
    return words if words.endswith((".", "!", "?")) else f"{words}."
