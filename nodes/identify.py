"""Finds each answer's conditions and their logic. It never sees the scenario or the facts."""

from onlyif.core.recent import Recent
from onlyif.core.result import Answer
from onlyif.core.units import fingerprint
from onlyif.engines.choice import engine_for
from onlyif.engines.protocol import Rulebook
from onlyif.nodes.ablations import ablated_rulebook
from onlyif.nodes.augment import augment
from onlyif.nodes.state import Json, Setup, Work, units_of

_identified: Recent[tuple[object, ...], Rulebook] = Recent(256)


def identify(state: Work, setup: Setup) -> Json:
    units, question = units_of(state), state["request"]["question"]
    candidates = [Answer.model_validate(each) for each in state["candidates"]]

    def find() -> Rulebook:
        rulebook = setup.engine(state).writer.write_rule(units, question, candidates)
        augment(rulebook.conditions, units, rulebook.summary)
        return rulebook

    # A rule is the same for everyone, so the next person to ask gets it free.
    prompt = state["settings"]["prompts"].get("identify_prompt")
    key = (engine_for(setup.model), prompt, fingerprint(units), question, repr(candidates))
    rulebook = ablated_rulebook(_identified.get(key, find), setup.ablation)
    return {
        "candidates": [answer.model_dump() for answer in rulebook.answers],
        "conditions": [condition.model_dump() for condition in rulebook.conditions],
        "doubt": rulebook.doubt and rulebook.doubt.model_dump(),
        "only_facts": rulebook.only_facts,
    }
