"""Grows hits into whole rules, within a budget of words."""

import re
from collections.abc import Sequence

from onlyif.documents.units import Unit, word_count
from onlyif.retrievers.chunks import Chunk
from onlyif.retrievers.lexical import BM25
from onlyif.retrievers.references import numbers_cited, numbers_of, referred_headings

HITS_CONSIDERED = 60
NEIGHBOURS = 20
REACH = 500
HOPS = 2
SHORT_SECTION_WORDS = 100
_QUALIFIES = re.compile(
    r"(?:however|but|except|unless|otherwise|this (?:does|will) ?n[o'’]t|you(?:['’]re| are) not"
    r"|you (?:can ?not|can['’]t"
    r"|will not|won['’]t|do not|don['’]t)|(?:\w+ ){1,3}(?:also|still)|everyone else|in addition)\b"
    r"|[^.]{0,80}\b(?:not (?:be )?(?:eligible|entitled|qualify|apply|covered)|excluded)\b",
    re.IGNORECASE,
)


def _section_of(chunks: Sequence[Chunk], hit: int) -> list[int]:
    near = range(max(hit - NEIGHBOURS, 0), min(hit + NEIGHBOURS, len(chunks)))
    return [number for number in near if chunks[number].section == chunks[hit].section]


def rule_around(chunks: Sequence[Chunk], hit: int) -> list[int]:
    """The hit, the rule that it qualifies, the exceptions that follow, and any clause tied to them."""

    def qualifies_previous(number: int) -> bool:
        if not 0 < number < len(chunks) or chunks[number].section != chunks[number - 1].section:
            return False
        return bool(_QUALIFIES.match(chunks[number].units[0].text))

    section = _section_of(chunks, hit)
    is_short = word_count(unit for n in section for unit in chunks[n].units) <= SHORT_SECTION_WORDS
    first, last = (section[0], section[-1]) if is_short else (hit, hit)
    while qualifies_previous(first):
        first -= 1
    while qualifies_previous(last + 1):
        last += 1
    numbers = list(range(first, last + 1))
    for _ in range(HOPS):
        numbers = list(dict.fromkeys([*numbers, *_tied_to(chunks, numbers, hit)]))
    return numbers


def _tied_to(chunks: Sequence[Chunk], numbers: Sequence[int], hit: int) -> list[int]:
    """What these refer to, and the clauses that refer back to them, as an override does."""
    text, document = " ".join(chunks[n].body for n in numbers), chunks[hit].units[0].document
    span = range(max(hit - REACH, 0), min(hit + REACH, len(chunks)))
    near = {n: chunks[n] for n in span if chunks[n].units[0].document == document}
    cited, own = (
        numbers_cited(text),
        {each for n in numbers for each in numbers_of(chunks[n].units) if "." in each},
    )
    tied = [n for n, chunk in near.items() if cited and cited & numbers_of(chunk.units)]
    tied += [n for n, chunk in near.items() if own and own & numbers_cited(chunk.body)]
    headings = {n: chunk.heading.text for n, chunk in near.items() if chunk.heading}
    for name in referred_headings(text, list(dict.fromkeys(headings.values()))):
        nearest = min((n for n in headings if headings[n] == name), key=lambda n: abs(n - hit))
        tied += [n for n in headings if chunks[n].section == chunks[nearest].section]
    return tied


def select(
    chunks: Sequence[Chunk], ranked: Sequence[int], query: str, budget: int
) -> tuple[list[Unit], bool]:
    """The units to read, in document order, and whether the best rule had to be cut."""
    chosen: dict[int, Unit] = {}

    def add(numbers: Sequence[int]) -> bool:
        units = [unit for n in numbers for unit in (chunks[n].heading, *chunks[n].units) if unit]
        new = {unit.id: unit for unit in units if unit.id not in chosen}
        fits = word_count(chosen.values()) + word_count(new.values()) <= budget
        chosen.update(new if fits else {})
        return fits

    best = ranked[0]
    was_cut = not add(rule_around(chunks, best))
    if was_cut and not add([best]):
        chosen.update({unit.id: unit for unit in _best_part(chunks[best], query, budget)})
    for place, hit in enumerate(ranked[:HITS_CONSIDERED]):
        section = _section_of(chunks, hit)
        is_small = word_count(unit for n in section for unit in chunks[n].units) < budget / 3
        add(rule_around(chunks, hit))
        if place < 3 and is_small:
            add(section)
    return [chosen[number] for number in sorted(chosen)], was_cut


def _best_part(chunk: Chunk, query: str, budget: int) -> list[Unit]:
    """The lead-in of an over-long list, and the entries nearest to the query."""
    lead_in, *entries = chunk.units
    by_id, kept = {unit.id: unit for unit in chunk.units}, {lead_in.id: lead_in}
    scores = BM25([unit.labelled() for unit in chunk.units]).scores(query)[1:]
    for _, unit in sorted(zip(scores, entries, strict=True), key=lambda pair: -pair[0]):
        chain = [unit]
        while (parent := chain[-1].parent) in by_id and parent is not None:
            chain.append(by_id[parent])
        if word_count([*kept.values(), *chain[:-1]]) > budget:
            break
        kept.update({each.id: each for each in chain})
    return list(kept.values())
