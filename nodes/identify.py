"""Finds each answer's conditions and their logic. It never sees the scenario or the facts."""

from collections.abc import Sequence

from onlyif.core.recent import Recent
from onlyif.core.result import Answer, Condition
from onlyif.core.units import Unit, fingerprint, outline, word_count
from onlyif.engines.protocol import Engine, Rulebook
from onlyif.nodes.ablations import ablated_rulebook
from onlyif.nodes.state import Json, Setup, Work, units_of

SUBSECTION_WORDS = 200

_identified: Recent[tuple[Engine, bytes, str, str], Rulebook] = Recent(256)


def identify(state: Work, setup: Setup) -> Json:
    engine, units, question = setup.engine, units_of(state), state["request"]["question"]
    candidates = [Answer.model_validate(each) for each in state["candidates"]]

    def find() -> Rulebook:
        rulebook = engine.identify(units, question, candidates)
        _augment(rulebook.conditions, units, engine)
        return rulebook

    # A rule is the same for everyone, so the next person to ask gets it free.
    rulebook = _identified.get((engine, fingerprint(units), question, repr(candidates)), find)
    rulebook = ablated_rulebook(rulebook, setup.ablation)
    return {
        "candidates": [answer.model_dump() for answer in rulebook.answers],
        "conditions": [condition.model_dump() for condition in rulebook.conditions],
    }


def _augment(conditions: Sequence[Condition], units: Sequence[Unit], engine: Engine) -> None:
    """Gives each condition its subsection, or a summary where the text has no structure."""
    by_id, summaries = {unit.id: unit for unit in units}, dict[int, str]()
    for condition in conditions:
        quote = condition.quote
        homes = [
            unit for unit in units if unit.source == quote.source and unit.start <= quote.start < unit.end
        ]
        home = next(unit for unit in homes if quote.text in (unit.raw or unit.text))
        section = [unit for unit in units if (unit.document, unit.headings) == (home.document, home.headings)]
        chain = [home]
        while (parent := chain[0].parent) is not None and parent in by_id:
            chain.insert(0, by_id[parent])
        if word_count(section) <= SUBSECTION_WORDS:
            condition.context = outline(section)
        elif home.headings or len(chain) > 1:
            condition.context = f"{' › '.join(home.headings)}\n{outline(chain)}".strip()
        else:
            if home.document not in summaries:
                summaries[home.document] = engine.summarise(outline(section))
            condition.context = f"{summaries[home.document]}\n{home.text}"
