"""One request to a model for a book, or for a part of one, and the checks that its reply must pass."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from onlyif.documents.units import Unit, by_document
from onlyif.drafting.merging import merged, only_extending
from onlyif.drafting.replies import Mistakes, entries_in
from onlyif.drafting.sifting import Sieve
from onlyif.engines.chat.caller import PartlyUsable
from onlyif.prompts.drafting import WRITE_BOOK
from onlyif.review.checking import failing_examples
from onlyif.rules.book import Book, Mistake
from onlyif.rules.book_file import mistakes_behind
from onlyif.rules.book_writing import Data, as_data, as_yaml
from onlyif.rules.citing import Sources, file_name
from onlyif.rules.dependencies import expressions_in, reached_from
from onlyif.rules.vetting import every_mistake

CONTEXT_WORDS = 30_000
"""A longer document is not shown to a model all at once."""
FAILS_AN_EXAMPLE = (
    "The model could not make this decision pass its own example. Mend it, then delete this note."
)


@dataclass(frozen=True)
class Draft:
    """What a model is asked, and how to take its reply."""

    units: Sequence[Unit]
    given: dict[str, str]
    instruction: str = WRITE_BOOK
    base: Data = field(default_factory=dict)
    sieve: Sieve | None = None
    """Set where the base is the owner's. Its examples then stay, and a reply need not pass them."""

    def accept(self, reply: str) -> Data:
        """The whole book. Raises `Mistakes`, or `PartlyUsable` for a book that at least loads."""
        return self.with_entries(entries_in(reply))

    def with_entries(self, entries: Data) -> Data:
        taken = self.sieve.sift(entries) if self.sieve else only_extending(self.base, entries)
        data, new = merged(self.base, taken), entries.get("examples", [])
        if not data.get("decisions"):
            return self.base
        kept = data.get("examples") or []
        if not self.sieve:
            renewed = [each.get("decision") for each in new if isinstance(each, dict)]
            kept = [each for each in kept if each["decision"] not in renewed]
        data["examples"] = kept + [each for each in new if each not in kept]
        book = loaded(data)
        problems = list(self._misquoted(book, entries))
        for number, message in failing_examples(book):
            decision = data["decisions"][book.examples[number].decision]
            if number >= len(kept) or not (self.sieve or decision.get("note") == FAILS_AN_EXAMPLE):
                problems.append(
                    f"{message} Correct the rule or the example, whichever departs from the document."
                )
                decision.setdefault("note", FAILS_AN_EXAMPLE)
        if not data["examples"]:
            del data["examples"]
        if problems:
            raise PartlyUsable(str(Mistakes(problems)), data)
        return data

    def _misquoted(self, book: Book, entries: Data) -> Iterator[str]:
        """A line of the base that no decision uses any more is about to go."""
        sources = Sources({}, self.units)
        wanted = {*names_in_use(book), *entries.get("conditions", ()), *entries.get("values", ())}
        unused = {*book.conditions, *book.values} - wanted
        for label, line in book.lines():
            if line.quote and label.partition(",")[0] not in unused and not sources.find(line):
                place = f' under the heading "{line.section}"' if line.section else ""
                yield (
                    f'{label}: the document does not have the quote "{line.quote[:200]}"{place}. '
                    "Copy it letter for letter, from within one line."
                )


def names_in_use(book: Book, decisions: Iterable[str] | None = None) -> set[str]:
    own = (book.decisions[name] for name in (book.decisions if decisions is None else decisions))
    return set(reached_from(book, [each for decision in own for each in expressions_in(decision)]))


def loaded(data: Data) -> Book:
    """Raises `Mistakes`, with all that can be seen at once."""
    try:
        book = Book.model_validate(data | {"format": 3})
        mistakes = every_mistake(book)
    except ValidationError as error:
        mistakes = mistakes_behind(error)
    except RecursionError:
        mistakes = [Mistake("it is nested too deeply. Build its values on fewer others", "values")]
    if mistakes:
        raise Mistakes(map(_in_words, mistakes))
    return book


def _in_words(mistake: Mistake) -> str:
    steps = (
        f"[{step}]" if isinstance(step, int) else f".{step[:80]}"
        for step in mistake.where
        if "[" not in str(step)
    )
    return f"{''.join(steps).lstrip('.')}: {mistake}."


def document_for_a_model(units: Sequence[Unit]) -> str:
    """A passage to a line, in the very words that a quote is held to."""
    documents = by_document(units)
    lines = []
    for own in documents:
        if len(documents) > 1:
            lines.append(f"==== {file_name(own[0].source)} ====")
        lines += (f"{_opening(unit)}{_with_its_blanks(unit)}" for unit in own)
    return "\n".join(lines)


def _with_its_blanks(unit: Unit) -> str:
    """A row's own text leaves its empty cells out, which would move the rest under the wrong columns."""
    cells = [unit.text[start:end] for start, end in unit.cells]
    return unit.text if all(cells) else " | ".join(each or "(blank)" for each in cells)


def _opening(unit: Unit) -> str:
    if unit.kind == "heading":
        return f"{'#' * max(unit.depth, 1)} "
    if unit.kind == "item":
        return f"{'  ' * max(unit.depth - 1, 0)}{unit.label or '-'} "
    return "Footnote: " if unit.is_note else ""


def book_for_a_model(data: Data) -> str:
    shown = {
        key: each
        for key, each in as_data(data).items()
        if key not in ("sources", "accepted", "reviewed_against")
    }
    return as_yaml(shown, header=False)
