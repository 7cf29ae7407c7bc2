"""Narrows long documents to the whole rules that bear on the question."""

from onlyif.nodes.state import Json, Setup, Work, inquiry_of, units_of


def retrieve(state: Work, setup: Setup) -> Json:
    # Imported here because short documents never need FAISS.
    from onlyif.retrievers.expansion import select
    from onlyif.retrievers.search import index_for

    inquiry, index = inquiry_of(state), index_for(units_of(state), setup.embeddings)
    ranked = index.ranked(inquiry.question, inquiry.scenario)
    budget = state["settings"]["context_words"] or setup.engine(state).retrieved_words
    units, was_cut = select(index.chunks, ranked, f"{inquiry.question} {inquiry.scenario}", budget)
    kept = {unit.id for unit in units}
    warning = "A rule was too long to read whole, so conditions may be missing. Check the quoted section."
    return {
        "units": [unit for unit in state["units"] if unit["id"] in kept],
        "warnings": {"retrieve": [warning] if was_cut else []},
    }
