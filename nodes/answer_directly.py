"""The baselines: one prompt over the same units that the other methods read."""

from typing import cast

from onlyif.core.outcome import Outcome
from onlyif.core.quoting import locate
from onlyif.core.result import Answer, Condition
from onlyif.engines.protocol import Baseline
from onlyif.nodes.ground import grounded
from onlyif.nodes.readings import stored
from onlyif.nodes.state import Json, Setup, Work, told_everything, units_of


def answer_directly(state: Work, setup: Setup) -> Json:
    units, method = units_of(state), cast(Baseline, setup.ablation or setup.method)
    reading = setup.engine(state).answerer.baseline(method, units, told_everything(state))
    passages = [
        passage for each in reading.open_conditions if (passage := locate(each.words, units, each.unit))
    ]
    conditions = [
        Condition(
            id=f"c{number}", text=each.text, question=f"Does this apply: {each.text}?", quote=each.quote()
        )
        for number, each in enumerate(passages if reading.answers else [], 1)
    ]
    ids = [condition.id for condition in conditions]
    outcome = Outcome(
        answers=[Answer(text=text, rule=" and ".join(ids) or None, missing=ids) for text in reading.answers],
        next_question=conditions[0].question if conditions else None,
    )
    return grounded(reading, units, "answer_directly") | {
        "reading": stored(reading),
        "conditions": [condition.model_dump() for condition in conditions],
        "outcome": outcome.model_dump(),
    }
