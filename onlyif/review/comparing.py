"""What changed between two versions of a book, decision by decision, with a proof or a person for each."""

from collections.abc import Callable, Iterator
from datetime import date
from typing import Literal, NamedTuple

from onlyif.engines.adoption import unplaced
from onlyif.errors import InputError
from onlyif.review.examples import DEPENDS
from onlyif.review.meanings import changed_readings, changed_wordings, logic_of, renamed_facts
from onlyif.review.replaying import UNCONFIRMED, ratio_of, replayed, with_fewest_facts, without_new_fields
from onlyif.rules.answers import Answer, Outcome
from onlyif.rules.book import Book, Line
from onlyif.rules.dependencies import only
from onlyif.rules.evaluator import Program
from onlyif.rules.people import Sample
from onlyif.rules.proofs.anyone import Anyone
from onlyif.rules.proofs.limits import LENGTHS, SECONDS, NotProved, OutOfTime, TimeLimit, giving_up
from onlyif.rules.proofs.sameness import Versions
from onlyif.rules.proofs.witness import Witness

AN_ERROR = "an error"


class Flip(NamedTuple):
    """Someone whom the evaluator has decided differently by the two books."""

    person: Sample
    before: str
    after: str
    today: date | None = None
    """The day to ask on, where today will not do."""
    error: str | None = None
    """The message, where one of the books has no answer."""


class Change(NamedTuple):
    question: str
    old: str | None
    new: str | None
    """The decision's name in each book, where it has it."""
    verdict: Literal["same", "differs", "not_proved", "new", "gone"]
    old_words: list[str]
    new_words: list[str]
    """The quotes, rulings and so on that only one version has."""
    is_in_logic: bool = False
    """Whether more than its words was edited."""
    flip: Flip | None = None
    why: str | None = None
    """Why it is not proved."""
    longest_list: int | None = None
    """Where the proof holds only for lists up to a length."""
    renamed: dict[str, str] | None = None
    """The older name of each fact that has a new one."""

    @property
    def is_untouched(self) -> bool:
        is_edited = self.is_in_logic or self.old_words or self.new_words or self.old != self.new
        return self.verdict == "same" and not is_edited


def paired(old: Book, new: Book) -> list[tuple[str | None, str | None]]:
    """Each decision's name in both books. They are matched by name, or else by question."""
    pairs: list[tuple[str | None, str | None]] = [
        (name, name if name in new.decisions else new.decision_for(each.question))
        for name, each in old.decisions.items()
    ]
    matched = {name for _, name in pairs}
    return pairs + [(None, name) for name in new.decisions if name not in matched]


def changes(old: Book, new: Book, seconds: float = SECONDS, today: date | None = None) -> Iterator[Change]:
    """One for every decision, changed or not. `seconds` is the time limit for each."""
    for before, after in paired(old, new):
        if before and after:
            yield _compared(only(old, before), only(new, after), seconds, today or date.today())
        elif before:
            yield Change(old.decisions[before].question, before, None, "gone", _words(only(old, before)), [])
        elif after:
            yield Change(new.decisions[after].question, None, after, "new", [], _words(only(new, after)))


def _compared(old: Book, new: Book, seconds: float, today: date) -> Change:
    names, before, after = [next(iter(each.decisions)) for each in (old, new)], _words(old), _words(new)
    if old.decision.question != new.decision.question:
        before, after = [old.decision.question, *before], [new.decision.question, *after]
    gone, added = [e for e in before if e not in after], [e for e in after if e not in before]
    change = Change(old.decision.question, names[0], names[1], "same", gone, added)
    try:
        programs = Program(unplaced(old, names[0])), Program(unplaced(new, names[1]))
    except InputError as error:
        return change._replace(verdict="not_proved", why=f"it is refused. {error}".removesuffix("."))
    if logic_of(programs[0].book) != logic_of(programs[1].book):
        change = change._replace(is_in_logic=True, renamed=renamed_facts(old, new))
        try:
            change = _proved(change, programs, TimeLimit(seconds), today)
        except NotProved as cause:
            return change._replace(verdict="not_proved", why=str(cause))
    if change.verdict == "same" and (doubts := [*changed_wordings(old, new), *changed_readings(*programs)]):
        why = f"a fact may no longer mean what it did: {'; '.join(doubts)}"
        return change._replace(verdict="not_proved", why=why, longest_list=None)
    return change


def _words(book: Book) -> list[str]:
    words: list[str | None] = []
    for _, line in book.lines():
        words.append(line.quote)
        if isinstance(line, Line) and line.ruling:
            words.append(line.ruling if line.approved else f"{line.ruling} (a draft ruling)")
    words += [each.text for each in book.conditions.values() if each.when is None]
    words += [each.note for each in book.decisions.values()]
    words += [] if book.decision.is_burden is None else [f"is_burden: {str(book.decision.is_burden).lower()}"]
    return list(dict.fromkeys(filter(None, words)))


def _proved(change: Change, programs: tuple[Program, Program], limit: TimeLimit, today: date) -> Change:
    books = programs[0].book, programs[1].book
    for longest in LENGTHS:
        try:
            with giving_up():
                versions = Versions(Anyone(longest, ratio_of), books, change.renamed or {}, limit, today)
                flip = _first_confirmed(versions.people_who_differ(), programs, today)
        except OutOfTime:
            if change.longest_list is None:
                raise
            break
        if flip or not versions.has_lists:
            return change._replace(verdict="differs" if flip else "same", flip=flip, longest_list=None)
        change = change._replace(longest_list=longest)
    return change


def _first_confirmed(
    people: Iterator[Witness], programs: tuple[Program, Program], today: date
) -> Flip | None:
    """None only if there is nobody to confirm."""
    is_doubted = False
    try:
        for witness in people:
            if flip := _flip(witness, programs, today):
                return flip
            is_doubted = True
    except OutOfTime:
        if not is_doubted:
            raise
    if is_doubted:
        raise NotProved(UNCONFIRMED)
    return None


def _flip(witness: Witness, programs: tuple[Program, Program], today: date) -> Flip | None:
    def outcomes(person: Sample) -> list[Outcome | str]:
        return [
            replayed(own, without_new_fields(person, own.book.variables, other.book.variables), witness.today)
            for own, other in (programs, programs[::-1])
        ]

    def told(person: Sample) -> list[str]:
        return [_told(each, _exactly) for each in outcomes(person)]

    # A condition that either book works out is left for it to work out.
    worked_out = {name for each in programs for name, own in each.book.conditions.items() if own.when}
    person = {key: each for key, each in witness.person.items() if key not in worked_out - witness.denied}
    if (both := told(person))[0] == both[1]:
        return None
    person = with_fewest_facts(person, lambda fewer: told(fewer) == both)
    found = outcomes(person)
    wordings = ([_told(each, wording) for each in found] for wording in (_briefly, _fully, _exactly))
    before, after = next(each for each in wordings if each[0] != each[1])
    by_today = witness.today != today and any(isinstance(each, str) or each.by_today for each in found)
    error = next((each for each in found if isinstance(each, str)), None)
    return Flip(person, before, after, witness.today if by_today else None, error)


def _told(outcome: Outcome | str, wording: Callable[[Answer], str]) -> str:
    """The order of the answers is no part of an outcome."""
    if isinstance(outcome, str):
        return AN_ERROR
    return (
        DEPENDS if outcome.status == "conditional" else "; ".join(sorted(set(map(wording, outcome.answers))))
    )


def _briefly(answer: Answer) -> str:
    return answer.amount or answer.text


def _fully(answer: Answer) -> str:
    text = f"{answer.amount} ({answer.defined_as})" if answer.amount else answer.text
    return f'{text} ("{answer.hedge}")' if answer.hedge and answer.text != "none" else text


def _exactly(answer: Answer) -> str:
    return f"{_fully(answer)}, exactly {answer.value}" if answer.value else _fully(answer)
