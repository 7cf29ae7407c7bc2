"""Which decisions of a book a change in its documents may touch. Where that cannot be told, all of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from onlyif.documents.quoting import folded
from onlyif.documents.units import Unit
from onlyif.retrievers.lexical import meaning
from onlyif.retrievers.references import definitions_in, numbers_cited, numbers_of, referred_headings
from onlyif.rules.book import Book, Cited
from onlyif.rules.citing import core_of
from onlyif.rules.dependencies import only
from onlyif.rules.revisions import Edit, Revision, revisions_since

SENTENCES_SHOWN = 5
CHARACTERS_SHOWN = 400

Section = tuple[str, ...]
"""Its heading, after those above it."""


class Change(NamedTuple):
    words: str
    """What changed, as a sentence."""
    decisions: list[str]
    """Those that it may touch."""
    revision: Revision
    edit: Edit | None = None


def changes_since_review(book: Book, units: Sequence[Unit]) -> list[Change]:
    changes = []
    for revision in revisions_since(book, units):
        if revision.is_new:
            words = f"{revision.source} is not among the documents that the book was reviewed against."
        elif not revision.after:
            words = f"{revision.source} is not among the documents, but the book was reviewed against it."
        else:
            words = (
                f"{revision.source} has changed since the book was reviewed, or is now read differently, "
                "and the book has no record of its earlier words."
            )
        if not revision.edits:
            changes.append(Change(words, list(book.decisions), revision))
            continue
        layout = _Layout(book, revision)
        changes += (
            Change(_in_words(edit, revision.source), layout.touched_by(edit), revision, edit)
            for edit in revision.edits
        )
    return changes


def _in_words(edit: Edit, source: str) -> str:
    def shown(sentences: list[str]) -> str:
        text = " ".join(sentences[:SENTENCES_SHOWN])
        is_cut = len(sentences) > SENTENCES_SHOWN or len(text) > CHARACTERS_SHOWN
        return f'"{text[:CHARACTERS_SHOWN]} …"' if is_cut else f'"{text}"'

    (gone, new), section = edit.sentences(), (edit.after or edit.before)[0].section
    opening = f"{source} has changed under {section}" if section else f"{source} has changed"
    if gone == new:
        return f"{opening}: {shown(new)} is now nested, numbered or laid out differently."
    if gone and new:
        return f"{opening}: {shown(gone)} is now {shown(new)}"
    return f"{opening}: {shown(new)} is new." if new else f"{opening}: {shown(gone)} is gone."


class _Layout:
    """The sections of one document, in either version, and the decisions that quote each."""

    def __init__(self, book: Book, revision: Revision) -> None:
        self._book, self._after = book, revision.after
        self._sections: dict[Section, list[Unit]] = {}
        for unit in (*revision.before, *revision.after):
            self._sections.setdefault(tuple(unit.headings), []).append(unit)
        self._texts = {key: " ".join(unit.text for unit in own) for key, own in self._sections.items()}
        self._folded = {key: folded(text) for key, text in self._texts.items()}
        self._quoted: dict[str, set[Section]] = {}
        self._claimed: set[Section] = set()
        self._quotes = {core_of(line.quote) for _, line in book.lines() if line.quote}
        self._deciding: set[Section] = set()
        self._unquoted: set[str] = set()
        for name in book.decisions:
            homes = [self._homes(line) for _, line in only(book, name).lines() if line.quote]
            self._quoted[name] = {section for each in homes for section in each}
            self._claimed.update(each[0] for each in homes if len(each) == 1)
            answers = [self._homes(line) for line in book.decisions[name].answers if line.quote]
            self._deciding.update(each[0] for each in answers if len(each) == 1)
            if not homes:
                self._unquoted.add(name)
        self._words = {key: meaning(text) for key, text in self._texts.items()}
        self._earlier_words: dict[Section, set[str]] = {}
        for unit in revision.before:
            self._earlier_words.setdefault(tuple(unit.headings), set()).update(meaning(unit.text))
        spread = Counter(word for words in self._words.values() for word in words)
        self._everyday = {word for word, count in spread.items() if count > max(len(self._texts) / 2, 2)}
        titles = {key[0] for key in self._sections if key}
        self._title_depth = 1 if len(titles) == 1 else 0

    def _homes(self, line: Cited) -> list[Section]:
        """Every section that the quote may be from."""
        words = core_of(line.quote or "")
        homes = [key for key, text in self._folded.items() if words in text]
        return [key for key in homes if key[-1:] == (line.section,)] or homes

    def touched_by(self, edit: Edit) -> list[str]:
        changed = {tuple(unit.headings) for side in edit for unit in side}
        is_placed = all(
            len(section) > self._title_depth
            and any(self._are_nested(section, each) for each in self._claimed)
            for section in changed
        )
        if not is_placed or self._is_postscript(edit):  # such words may bear on anything
            return list(self._book.decisions)
        gone, new = (" ".join(each) for each in edit.sentences())
        reached = changed | set(self._cited_in(f"{gone} {new}")) | self._leaning_on(changed, edit)
        named = (meaning(gone) ^ meaning(new)) - self._everyday
        reached |= self._sharing_words(changed, edit)
        return [
            name
            for name, quoted in self._quoted.items()
            if name in self._unquoted
            or any(self._are_nested(one, other) for one in reached for other in quoted)
            or named & self._subject_of(name, changed)
        ]

    def _is_postscript(self, edit: Edit) -> bool:
        """A paragraph added at the very end is the last section's only if it speaks of its subject."""
        last = edit.after[-1] if edit.after else None
        if (
            not last
            or last is not self._after[-1]
            or last.kind != "paragraph"
            or len(edit.after) <= len(edit.before)
        ):
            return False
        return meaning(last.text).isdisjoint(meaning(" ".join(last.headings[self._title_depth :])))

    def _are_nested(self, one: Section, other: Section) -> bool:
        """The text under a document's title holds no other section."""
        depth = min(len(one), len(other))
        return one == other or (depth > self._title_depth and one[:depth] == other[:depth])

    def _subject_of(self, name: str, changed: set[Section]) -> set[str]:
        """The words by which a sentence in the changed sections would speak of this decision."""
        own = self._quoted[name]
        titles = meaning(" ".join([name, *(each for key in own for each in key[self._title_depth :])]))
        asked = meaning(self._book.decisions[name].question)
        asked &= {word for key in own for word in self._words[key]}
        asked -= {word for key in changed for word in self._earlier_words.get(key, ())}
        theirs = meaning(" ".join(each for key in changed for each in key))
        return {word for word in (titles | asked) - theirs if word.isalpha()}

    def _cited_in(self, text: str, among: Iterable[Section] | None = None) -> Iterator[Section]:
        numbers = numbers_cited(text)
        for key in self._sections if among is None else among:
            if referred_headings(text, key[-1:]) or (numbers and numbers & numbers_of(self._sections[key])):
                yield key

    def _sharing_words(self, changed: set[Section], edit: Edit) -> set[Section]:
        """A passage that no line quotes, in a section that gives no answer, may define any word in it."""
        earlier = [folded(unit.text) for unit in edit.before]
        is_quoted = len(edit.after) <= len(earlier) and all(
            any(e in text for e in self._quotes) for text in earlier
        )
        if is_quoted or any(self._are_nested(one, other) for one in changed for other in self._deciding):
            return set()
        terms = meaning(" ".join(each.text for each in self._with_lead_ins(edit)))
        return {key for key, words in self._words.items() if any(map(str.isalpha, words & terms))}

    def _with_lead_ins(self, edit: Edit) -> list[Unit]:
        parents = {unit.parent for unit in edit.after}
        return [*edit.before, *edit.after, *(unit for unit in self._after if unit.id in parents)]

    def _leaning_on(self, changed: set[Section], edit: Edit) -> set[Section]:
        """The sections that use a term which the edit defines, or cite a changed one, however indirectly."""
        terms = list(definitions_in(self._with_lead_ins(edit)))
        leaning = {key for key, text in self._texts.items() if any(term.used_in(text) for term in terms)}
        latest = changed | leaning
        while latest:
            citing = {key for key, text in self._texts.items() if any(self._cited_in(text, latest))}
            latest, leaning = citing - leaning - changed, leaning | citing
        return leaning
