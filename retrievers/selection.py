"""Selects the evidence sentences for a question, with a second hop for bridge questions."""

from collections.abc import Sequence

from onlyif.documents.quoting import Passage, sentences_of
from onlyif.documents.units import Unit
from onlyif.retrievers import ranker
from onlyif.retrievers.lexical import BM25, terms
from onlyif.retrievers.pairing import best_pair, name_of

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
    """Passages as the evidence model reads them: each title once, ahead of its sentences."""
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


def _with_second_hop(
    passages: list[Passage], texts: list[str], scores: dict[int, float], question: str
) -> list[int]:
    """Sentences, best first. Where there are several documents, the best pair of them leads."""
    order = sorted(scores, key=lambda n: -scores[n])
    near = [n for n in order if scores[n] >= scores[order[0]] - MARGIN]
    pair = best_pair(passages, texts, scores, question)
    if pair is None or (pair.link is None and not pair.is_named and pair.second[0] not in near):
        return near
    first, second = pair.first, pair.second
    # The second hop asks again with what the first left unanswered, and the name it supplied.
    known = set(terms(texts[first[0]]))
    rest = " ".join(word for word in question.split() if not set(terms(word)) & known)
    hop = ranker.relevance(f"{name_of(passages[second[0]])} {rest}", [texts[n] for n in second])
    seconds = [n for _, n in sorted(zip(hop, second, strict=True), reverse=True)]
    leading = [first[0], seconds[0], pair.link, min(first), min(second), second[0], *seconds[:2]]
    return list(dict.fromkeys(n for n in [*leading, *order] if n in first or n in second if n is not None))
