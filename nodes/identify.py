"""Finds each answer's conditions and their logic. It never sees the scenario or the facts."""

from onlyif.core.lru_cache import LruCache
from onlyif.core.quoting import plain
from onlyif.core.units import fingerprint
from onlyif.engines.augmentation import augment
from onlyif.engines.choice import engine_for
from onlyif.engines.protocol import Rulebook
from onlyif.english.asking import variables_with_questions
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update

_identified: LruCache[tuple[object, ...], Rulebook] = LruCache(256)


def identify(state: State, options: GraphOptions) -> Update:
    engine = options.engine(state)

    def write_rule() -> Rulebook:
        rulebook = engine.writer.write_rule(state.units, state.rule_question, state.candidates)
        augment(rulebook, state.units)
        rulebook.variables = variables_with_questions(rulebook.conditions, rulebook.variables)
        return rulebook

    # A rule is the same for everyone, so the next person to ask gets it free.
    writer = (engine_for(options.model), engine.identity(), state.settings.prompts.get("identify_prompt"))
    key = (writer, fingerprint(state.units), plain(state.rule_question), repr(state.candidates))
    rulebook = _identified.get(key, write_rule).model_copy(deep=True)
    return {
        "candidates": rulebook.answers,
        "conditions": rulebook.conditions,
        "variables": rulebook.variables,
        "question_has_facts": rulebook.question_has_facts,
        "doubt": rulebook.doubt,
        "only_facts": rulebook.only_facts,
    }
