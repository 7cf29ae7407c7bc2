"""Selects the evidence sentences for a question, with a second hop for bridge questions."""

import re
from collections.abc import Sequence

from onlyif.core.quoting import Passage, sentences_of
from onlyif.core.units import Unit
from onlyif.retrievers import ranker
from onlyif.retrievers.lexical import BM25, terms

RANKED = 60
EVIDENCE_WORDS = 170
MARGIN = 9.0


def in_context(passage: Passage, by_id: dict[int, Unit]) -> str:
    """The sentence with its titles and lead-in, so that "he" or a bare list entry means something."""
    unit = passage.unit
    lead_in = by_id.get(-1 if unit.parent is None else unit.parent)
    words = unit.labelled() if unit.kind == "row" else passage.text
    lead = lead_in.text.split(". ")[-1] if lead_in and lead_in.kind != "heading" else ""
    return f"{' / '.join(unit.headings[-2:])}: {lead} {words}".lstrip(": ")


def as_context(passages: Sequence[Passage]) -> str:
    """Passages as the reader reads them: each title once, ahead of its sentences."""
    lines, title = [], None
    for passage in passages:
        unit = passage.unit
        if unit.section != title:
            title = unit.section
            lines.append(f"\n{title}:" if title else "\n")
        words = unit.labelled() if unit.kind == "row" else passage.text
        lines.append(words + ";" * (unit.kind != "paragraph" and words[-1] not in ".:;,"))
    return " ".join(lines).strip()


def select_evidence(units: Sequence[Unit], question: str, scenario: str = "") -> tuple[list[Passage], float]:
    """The evidence in document order, and the best sentence's score."""
    by_id, passages = {unit.id: unit for unit in units}, sentences_of(units)
    if not passages:
        return [], -99.0
    texts = [in_context(passage, by_id) for passage in passages]
    lexical = BM25(texts)
    rough = lexical.scores(question) + 0.2 * lexical.scores(scenario)
    pool = sorted(range(len(passages)), key=lambda n: -rough[n])[:RANKED]
    scores = dict(zip(pool, ranker.relevance(question, [texts[n] for n in pool]), strict=True))
    best = max(scores.values())
    order = _with_second_hop(passages, texts, scores, question)
    chosen: list[int] = []
    for n in order:
        words = sum(len(passages[each].text.split()) for each in [*chosen, n])
        if not chosen or words <= EVIDENCE_WORDS:
            chosen.append(n)
    parents = {passages[n].unit.parent for n in chosen}
    lead_ins = {passage.unit.id: n for n, passage in enumerate(passages) if passage.unit.id in parents}
    return [passages[n] for n in sorted({*chosen, *lead_ins.values()})], best


def _name(passage: Passage) -> str:
    return re.sub(r" \(.*\)$|, .*", "", passage.unit.section or "").lower()


def _mentions(text: str, name: str) -> bool:
    return len(name) > 2 and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text.lower()))


def _with_second_hop(
    passages: list[Passage], texts: list[str], scores: dict[int, float], question: str
) -> list[int]:
    """Sentences, best first. Where there are several documents, the best pair of them leads."""
    order = sorted(scores, key=lambda n: -scores[n])
    near = [n for n in order if scores[n] >= scores[order[0]] - MARGIN]
    groups: dict[int, list[int]] = {}
    for n in order:
        groups.setdefault(passages[n].unit.document, []).append(n)
    if len(groups) < 2:
        return near
    asked = set(terms(question))
    covered = {
        document: asked & set(terms(" ".join(texts[n] for n in members)))
        for document, members in groups.items()
    }
    names = {document: _name(passages[members[0]]) for document, members in groups.items()}
    named = {document for document, name in names.items() if _mentions(question, name)}
    named = {each for each in named if not any(names[each] in names[other] != names[each] for other in named)}

    def bridges(source: int, target: int) -> list[int]:
        if names[target] in names[source] or _mentions(question, names[target]):
            return []
        return [n for n in groups[source] if _mentions(passages[n].text, names[target])]

    def pair_score(pair: tuple[int, int]) -> float:
        first, second = pair
        return (
            scores[groups[first][0]]
            + 0.4 * scores[groups[second][0]]
            + 3.0 * len(named & {first, second})
            + 4.0 * bool(bridges(first, second) or bridges(second, first))
            + 10.0 * len(covered[first] | covered[second]) / max(len(asked), 1)
        )

    first, second = max(((a, b) for a in groups for b in groups if a != b), key=pair_score)
    links = (bridges(first, second) or bridges(second, first))[:1]
    # The second hop asks again with what the first left unanswered, and the name it supplied.
    known = set(terms(texts[groups[first][0]]))
    rest = " ".join(word for word in question.split() if not set(terms(word)) & known)
    hop = ranker.relevance(f"{names[second]} {rest}", [texts[n] for n in groups[second]])
    seconds = [n for _, n in sorted(zip(hop, groups[second], strict=True), reverse=True)]
    if not links and second not in named and scores[groups[second][0]] < scores[order[0]] - MARGIN:
        return near
    openings = [min(groups[first]), min(groups[second])]
    rest_of_pair = sorted([*groups[first], *groups[second]], key=lambda n: -scores[n])
    return list(
        dict.fromkeys(
            [groups[first][0], seconds[0], *links, *openings, groups[second][0], *seconds[:2], *rest_of_pair]
        )
    )
