"""Finds each answer's conditions and their logic. It never sees the scenario or the facts."""

from onlyif.documents.quoting import plain
from onlyif.documents.units import fingerprint
from onlyif.engines.augmentation import augment
from onlyif.engines.choice import engine_for
from onlyif.engines.protocol import Written
from onlyif.english.completion import complete
from onlyif.lru_cache import LruCache
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update

_identified: LruCache[tuple[object, ...], Written] = LruCache(256)


def identify(state: State, options: GraphOptions) -> Update:
    engine = options.engine(state)

    def write_rule() -> Written:
        written = engine.writer.write_rule(state.units, state.rule_question, state.candidates)
        augment(written.book, state.units, written.summary, has_definitions=written.has_definitions)
        complete(written.book)
        return written

    # A rule is the same for everyone, so the next person to ask gets it free.
    writer = (engine_for(options.model), engine.identity(), state.settings.prompts.get("identify_prompt"))
    key = (writer, fingerprint(state.units), plain(state.rule_question), repr(state.candidates))
    written = _identified.get(key, write_rule)
    return {
        "book": written.book,
        "question_has_facts": written.question_has_facts,
        "doubt": written.doubt,
        "only_facts": written.only_facts,
        "side_conditions": written.side_conditions,
        "basis": written.basis,
    }
