"""Gives each condition the words around it, so that it can be judged alone."""

from collections.abc import Sequence

from onlyif.core.quoting import passage_of
from onlyif.core.result import Condition
from onlyif.core.sentences import sentences
from onlyif.core.units import Unit, outline, word_count

SUBSECTION_WORDS = 200


def augment(conditions: Sequence[Condition], units: Sequence[Unit], summary: str = "") -> None:
    """Its subsection if short, else its lead-ins, or a summary where the text has no structure."""
    by_id = {unit.id: unit for unit in units}
    for condition in conditions:
        passage = passage_of(condition.quote, units)
        assert passage, "a quote is always its document's own words"
        home = passage.unit
        section = [unit for unit in units if (unit.document, unit.headings) == (home.document, home.headings)]
        chain = [home]
        while (parent := chain[0].parent) is not None and parent in by_id:
            chain.insert(0, by_id[parent])
        if word_count(section) <= SUBSECTION_WORDS:
            condition.context = outline(section)
        elif home.headings or len(chain) > 1:
            condition.context = f"{' › '.join(home.headings)}\n{outline(chain)}".strip()
        else:
            condition.context = f"{summary or ' '.join(sentences(section[0].text)[:1])}\n{home.text}"
