"""Brings a reviewed book up to date with its changed documents, and leaves the rest as its owner left it."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from onlyif.documents.units import Unit
from onlyif.drafting.drafts import Draft, book_for_a_model, document_for_a_model, loaded, names_in_use
from onlyif.drafting.merging import approved_rulings
from onlyif.drafting.replies import NAMED_PARTS
from onlyif.drafting.sifting import Sieve
from onlyif.engines.drift import Change, changes_since_review
from onlyif.errors import InputError
from onlyif.loading import LoadedRule
from onlyif.prompts.drafting import UPDATE, WRITE_BOOK
from onlyif.rules.book import Book, BookCondition
from onlyif.rules.book_writing import Data, as_data
from onlyif.rules.citing import Sources
from onlyif.rules.dependencies import only, reached_from

UNRECORDED = "The book has no record of the earlier words. Hold each of its lines against the document."
_PARTS = ("conditions", "values", "decisions")


def data_of(rule: LoadedRule) -> Data:
    """As its owner wrote it, unless that was in an older format."""
    return rule.as_written if rule.as_written["format"] == "3" else dict(as_data(rule.book.as_json()))


class Update:
    def __init__(self, old: LoadedRule, units: Sequence[Unit]) -> None:
        if old.book.one_question:
            raise InputError("--update takes a rulebook, and this is a rule file. Save it again, with -q.")
        self.old, self.book, self.units = old, old.book, units
        self.changes: list[Change] = changes_since_review(old.book, units)
        self.sources = Sources(old.book.sources, units)
        self.base = data_of(old)
        self.is_recorded = bool(old.book.sources) and all(each.edit for each in self.changes)

    @cached_property
    def touched(self) -> list[str]:
        if not self.book.sources:
            return list(self.book.decisions)
        named = {name for change in self.changes for name in change.decisions}
        return [name for name in self.book.decisions if name in named or self._has_lost_a_quote(name)]

    def _has_lost_a_quote(self, name: str) -> bool:
        return any(line.quote and not self.sources.find(line) for _, line in only(self.book, name).lines())

    @cached_property
    def locked(self) -> frozenset[str]:
        """What an untouched decision rests on, and each condition whose own sentence stands as it did."""
        untouched = self.book.decisions.keys() - set(self.touched)
        settled = names_in_use(self.book, untouched)
        settled |= {name for name, each in self.book.conditions.items() if self._stands(each)}
        lines = (
            f"{part}.{name}" for part in _PARTS[:2] for name in getattr(self.book, part) if name in settled
        )
        return frozenset([*lines, *(f"decisions.{name}" for name in untouched)])

    def _stands(self, condition: BookCondition) -> bool:
        passages = [self.sources.find(each) for each in (condition, *condition.see)]
        if not self.is_recorded or condition.refused or not all(passages):
            return False
        new = [each for change in self.changes if change.edit for each in change.edit.sentences()[1]]
        return not any(words in each.whole_sentences().text for each in passages if each for words in new)

    @cached_property
    def sieve(self) -> Sieve:
        edits = [each.edit for each in self.changes if each.edit] if self.is_recorded else None
        return Sieve(self.base, self.locked, edits)

    @property
    def draft(self) -> Draft:
        entries = (f"{part}.{name}" for part in _PARTS for name in getattr(self.book, part))
        given = {
            "document": document_for_a_model(self.units),
            "book": book_for_a_model(self.base),
            "changes": "\n".join(self._changes_in_full()),
            "may change": ", ".join(each for each in entries if each not in self.locked),
        }
        return Draft(self.units, given, f"{WRITE_BOOK}\n\n{UPDATE}", self.base, self.sieve)

    def _changes_in_full(self) -> Iterator[str]:
        if not self.book.sources:
            yield UNRECORDED
        for change in self.changes:
            if change.edit is None:
                yield change.words
                continue
            yield f"Under {(change.edit.after or change.edit.before)[0].section or 'no heading'}:"
            yield from (f"  was: {unit.labelled()}" for unit in change.edit.before)
            yield from (f"  now: {unit.labelled()}" for unit in change.edit.after)

    def without_leftovers(self, data: Data) -> Data:
        """Less the entries that the update put out of use, unless an example or another line names them."""
        book = loaded(data)
        was_used = names_in_use(self.book)
        roots = [name for name in (*book.conditions, *book.values) if name not in was_used]
        roots += [key.partition("[")[0] for each in book.examples for key in each.facts]
        gone = was_used - names_in_use(book) - set(reached_from(book, roots))
        kept = {
            part: {name: each for name, each in data[part].items() if name not in gone}
            for part in ("variables", "conditions", "values")
            if data.get(part)
        }
        return data | kept

    def notes(self, data: Data, book: Book) -> Iterator[str]:
        """What the owner must look at."""
        yield from (change.words for change in self.changes)
        for verb, names in self._differences(data).items():
            if names:
                yield f"{verb}: {', '.join(names)}."
        for ruling in sorted(approved_rulings(self.base) - approved_rulings(data)):
            yield f"This ruling is no longer approved, since its line was rewritten: {ruling}"
        if overruled := ", ".join(self.sieve.overruled):
            yield f"Kept as you had them, though the model wrote them another way: {overruled}. Check each."
        for each in self.book.examples:
            if each.decision not in book.decisions:
                yield f"The example at line {each.line} went with its decision, {each.decision}."
        if self.changes and data == self.base:
            yield "No rule has changed. Read the changes to the policy, and see that you agree."

    def _differences(self, data: Data) -> dict[str, list[str]]:
        before, after = (
            {f"{part}.{name}": each for part in NAMED_PARTS for name, each in (own.get(part) or {}).items()}
            for own in (self.base, data)
        )
        return {
            "Rewritten": [name for name in after if before.get(name, after[name]) != after[name]],
            "Added": [name for name in after if name not in before],
            "Removed": [name for name in before if name not in after],
        }
