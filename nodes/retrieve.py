"""Narrows long documents to the whole rules that bear on the question."""

from onlyif.nodes.state import Json, Setup, Work, inquiry_of, units_of


def retrieve(state: Work, setup: Setup) -> Json:
    # Imported here because short documents never need FAISS.
    from onlyif.retrievers.expansion import select
    from onlyif.retrievers.search import index_for

    inquiry, index = inquiry_of(state), index_for(units_of(state), setup.embeddings)
    feeds_the_writer = setup.method in ("auto", "conditions") and inquiry.task == "qa"
    scenario = "" if feeds_the_writer and setup.engine(state).rules_first else inquiry.scenario
    ranked = index.ranked(inquiry.question, scenario)
    budget = state["settings"]["context_words"] or setup.engine(state).retrieved_words
    units, was_cut = select(index.chunks, ranked, f"{inquiry.question} {scenario}", budget)
    kept = {unit.id for unit in units}
    warning = "A rule was too long to read whole, so conditions may be missing. Check the quoted section."
    return {
        "units": [unit for unit in state["units"] if unit["id"] in kept],
        "warnings": {"retrieve": [warning] if was_cut else []},
    }
