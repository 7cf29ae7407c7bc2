"""What ties one part of a document to another: a clause's number, a heading's name, a defined term."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from onlyif.documents.quoting import Passage, sentences_of
from onlyif.documents.units import Unit

_BY_NAME = re.compile(
    r"\b(?:see|refer to|(?:described|listed|defined|set out|given) (?:in|under)|(?:conditions|rules"
    r"|criteria) in|subject to)(?: also)?(?: the)?(?: section| clause"
    r"| paragraph)? ?[\"“‘']?([^.,;:)\"”’]{1,60}(?:\.[0-9]+)*)",
    re.IGNORECASE,
)
_PART = r"(?:section|clause|paragraph|regulation|rule|article|part|§)s? ?"
_BY_NUMBER = re.compile(
    rf"(?i)(?:{_PART}|\b(?:in|to|under|and|notwithstanding) (?=[0-9]+\.[0-9]))"
    r"([0-9]+(?:\.[0-9]+)*)(?!\.?[0-9%])"
)
_NUMBERED = re.compile(rf"(?i)(?:{_PART})?([0-9]+(?:\.[0-9]+)*)\b")
_DEFINES = (
    r"(?:(?:An?|The) )?[\"“‘']?(?P<term>[A-Za-z][\w-]*(?: [\w-]+){{0,3}}?)[\"”’']?:? "
    r"(?:shall )?(?:{verbs}) (?!that\b)(?P<meaning>.+)"
)


class Definition(NamedTuple):
    term: str
    meaning: str
    passage: Passage

    def used_in(self, text: str) -> re.Match[str] | None:
        return term_in(self.term, text)


def term_in(term: str, text: str) -> re.Match[str] | None:
    return re.search(rf"(?i)\b{re.escape(term.removesuffix('s'))}s?\b", text)


def defined(sentence: str, verbs: str = "means?") -> tuple[str, str] | None:
    """The term and its meaning."""
    found = re.match(_DEFINES.format(verbs=verbs), sentence)
    is_term = found and not re.match(r"(?i)(?:this|that|it|which|we|you)\b", found["term"])
    return (found["term"], found["meaning"].rstrip(".:")) if found and is_term else None


def definitions_in(units: Sequence[Unit]) -> Iterator[Definition]:
    for sentence in sentences_of([unit for unit in units if " mean" in unit.text]):
        if found := defined(sentence.text):
            yield Definition(*found, sentence)


def referred_headings(text: str, headings: Sequence[str]) -> list[str]:
    """The headings that a text points to, as in "see Eligibility" or "see section 4"."""
    found = []
    for reference in _BY_NAME.finditer(text):
        target = f"{reference[1].lower()} "
        for heading in headings:
            number, name = re.findall(r"^(?:section )?([0-9.]*)\s*(.*)", heading.lower())[0]
            if any(part and target.startswith(f"{part} ") for part in (number.rstrip("."), name.rstrip("?"))):
                found.append(heading)
    return found


def numbers_cited(text: str) -> set[str]:
    return set(_BY_NUMBER.findall(text))


def numbers_of(units: Sequence[Unit]) -> set[str]:
    """Their own, and those of the sections that they stand in."""
    labels = (*(unit.label for unit in units if "." in unit.label.rstrip(".")), *units[0].headings)
    return {found[1] for each in labels if (found := _NUMBERED.match(each))}


def statements_in(units: Sequence[Unit], besides: Sequence[Passage]) -> Iterator[list[Unit]]:
    """Each sentence as a unit, with any list that it leads into, unless `besides` quotes from it."""
    lists: dict[int, list[Unit]] = {unit.id: [] for unit in units if unit.kind != "heading"}
    heads: dict[int, int] = {}
    for unit in (each for each in units if each.parent is not None and each.parent in lists):
        heads[unit.id] = heads.get(unit.parent or 0, unit.parent or 0)
        lists[heads[unit.id]].append(unit)
    for sentence in sentences_of([unit for unit in units if unit.id not in heads]):
        unit, start, end = sentence
        entries = lists[unit.id] if end == len(unit.text) else []
        if not any(
            each.unit in entries or (each.unit.id == unit.id and start <= each.start < end)
            for each in besides
        ):
            yield [unit.piece(start, end), *entries]
