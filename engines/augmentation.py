"""Gives each condition the words around it, so that it can be judged alone."""

from collections.abc import Sequence

from onlyif.core.quoting import passage_of, sentences_of
from onlyif.core.sentences import sentences
from onlyif.core.units import Unit, outline, word_count
from onlyif.engines.protocol import Rulebook
from onlyif.retrievers.references import definitions_in, numbers_cited

SUBSECTION_WORDS = 200


def augment(rulebook: Rulebook, units: Sequence[Unit]) -> None:
    """Its lead-ins and definitions, or its subsection if short and the writer picked none.

    Where the text has no structure, a summary stands for the lead-ins.
    """
    by_id, terms = {unit.id: unit for unit in units}, list(definitions_in(units))
    for condition in rulebook.conditions:
        passage = passage_of(condition.quote, units)
        assert passage, "a quote is always its document's own words"
        home = passage.unit
        named = (rulebook.definitions or {}).get(condition.id, [])
        condition.definitions += [unit.quote() for unit in units if unit.id in named and unit is not home]
        if rulebook.definitions is None and not condition.definitions:
            used = [each.passage for each in terms if each.used_in(condition.text)]
            cited = numbers_cited(condition.text)
            used += sentences_of([unit for unit in units if unit.label.rstrip(".") in cited])[:1]
            condition.definitions = [
                each.quote() for each in used if each.unit.document == home.document and each.unit is not home
            ]
        named = [found.unit.id for each in condition.definitions if (found := passage_of(each, units))]
        section = [unit for unit in units if (unit.document, unit.headings) == (home.document, home.headings)]
        if rulebook.definitions is None and not named and word_count(section) <= SUBSECTION_WORDS:
            condition.context = outline(section)
            continue
        sentence = passage.whole_sentences()
        chain = [home if home.cells else home.piece(sentence.start, sentence.end)]
        while (parent := chain[0].parent) is not None and parent in by_id:
            chain.insert(0, by_id[parent])
        opening = " › ".join(home.headings) or rulebook.summary or " ".join(sentences(section[0].text)[:1])
        chain += [unit for unit in units if unit.id in named or unit.parent in named]
        condition.context = "\n".join(dict.fromkeys([opening, *outline(chain).split("\n")]))
