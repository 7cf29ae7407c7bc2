"""Gives each condition the words around it, so that it can be judged alone."""

from collections.abc import Sequence

from onlyif.documents.quoting import passage_of, sentences_of
from onlyif.documents.sentences import sentences
from onlyif.documents.units import Unit, outline, word_count
from onlyif.retrievers.references import definitions_in, numbers_cited
from onlyif.rules.book import Book, Cited
from onlyif.rules.citing import quoting

SUBSECTION_WORDS = 200


def augment(book: Book, units: Sequence[Unit], summary: str = "", *, has_definitions: bool = False) -> None:
    """Its lead-ins and definitions, or its subsection if short and the writer picked none.

    Where the text has no structure, a summary stands for the lead-ins.
    """
    by_id = {unit.id: unit for unit in units}
    terms = list(definitions_in(units)) if book.conditions else []
    sections: dict[tuple[object, ...], list[Unit]] = {}
    for unit in units:
        sections.setdefault((unit.document, *unit.headings), []).append(unit)
    short = {
        key
        for key, section in sections.items()
        if book.conditions and word_count(section) <= SUBSECTION_WORDS
    }
    for condition in book.conditions.values():
        if condition.found is None:  # it rests on a ruling
            continue
        passage = passage_of(condition.found, units)
        assert passage, "a quote is always its document's own words"
        home = passage.unit
        if not (has_definitions or condition.see):
            used = [each.passage for each in terms if each.used_in(condition.text)]
            cited = numbers_cited(condition.text)
            used += (
                sentences_of([unit for unit in units if unit.label.rstrip(".") in cited])[:1] if cited else []
            )
            condition.see = [
                Cited(**quoting(each.quote()))
                for each in used
                if each.unit.document == home.document and each.unit is not home
            ]
        named = [
            found.unit.id for each in condition.see if each.found and (found := passage_of(each.found, units))
        ]
        if home.in_sheet:  # it may list people, so no other row goes with this one
            condition.context = "\n".join([*home.headings, home.labelled()])
            continue
        section = sections[home.document, *home.headings]
        if not (has_definitions or named) and (home.document, *home.headings) in short:
            condition.context = outline(section)
            continue
        sentence = passage.whole_sentences()
        chain = [home if home.cells else home.piece(sentence.start, sentence.end)]
        while (parent := chain[0].parent) is not None and parent in by_id:
            chain.insert(0, by_id[parent])
        opening = " › ".join(home.headings) or summary or " ".join(sentences(section[0].text)[:1])
        defining = [unit for unit in units if unit.id in named or unit.parent in named] if named else []
        lines = outline([*chain, *(each for each in defining if each not in chain)]).split("\n")
        condition.context = "\n".join(lines if opening in lines else [opening, *lines])
