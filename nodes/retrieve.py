"""Narrows long documents to the whole rules that bear on the question."""

from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update
from onlyif.retrievers.references import definitions_in

MOST_DEFINITIONS = 12
CUT = "A rule was too long to read whole, so conditions may be missing. Read the whole section."


def retrieve(state: State, options: GraphOptions) -> Update:
    # Imported here because short documents never need FAISS.
    from onlyif.retrievers.expansion import select
    from onlyif.retrievers.search import index_for

    # A rule is written from the same passage for everyone.
    is_for_a_rule = options.method in ("auto", "conditions") and state.request.task == "qa"
    question, scenario = state.rule_question, "" if is_for_a_rule else state.request.scenario
    index = index_for(state.units, options.embeddings)
    budget = state.settings.context_words or options.engine(state).retrieved_words
    units, was_cut = select(index.chunks, index.ranked(question, scenario), f"{question} {scenario}", budget)
    kept, text = {unit.id for unit in units}, " ".join(unit.text for unit in units)
    documents = {unit.document for unit in units}
    near = [unit for unit in state.units if unit.document in documents]
    defining = [each.passage.unit.id for each in definitions_in(near) if each.used_in(text)][
        :MOST_DEFINITIONS
    ]
    kept |= {unit.id for unit in near if unit.id in defining or unit.parent in defining}
    return {
        "units": [unit for unit in state.units if unit.id in kept],
        "warnings": {"retrieve": [CUT] * was_cut},
    }
