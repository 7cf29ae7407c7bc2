"""The G-step: the same agent answers again from the narrowed context, and is held to it."""

from onlyif.documents.quoting import sentences_of
from onlyif.engines.grounding import grounded, is_supported, with_their_lists
from onlyif.english.tasks import choose_g_context
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update
from onlyif.rules.book import OPPOSITE


def g_step(state: State, options: GraphOptions) -> Update:
    assert state.reading
    assert state.route
    inquiry, first, narrowed = (
        state.inquiry_with_facts,
        state.reading,
        with_their_lists(state.passages, state.units),
    )
    chosen = choose_g_context(inquiry.question, inquiry.task, state.request.g_context)
    if chosen == "evidence_and_original":
        narrowed += [each for each in sentences_of(state.units) if each not in narrowed]
    text = "\n".join(each.text for each in narrowed)
    context = "\n".join([*first.answers, text]) if chosen == "provisional" else narrowed
    second = options.engine(state).answerer.g_step(context, inquiry, state.route.variant, first)
    second.explanation = second.explanation or first.explanation
    # It cannot have seen what was narrowed away, so a condition that the E-step found still stands.
    second.open_conditions = first.open_conditions | second.open_conditions

    evidence, warnings = grounded(second.citations, state.units)
    titles = " ".join(title for each in narrowed for title in (*each.unit.headings, *each.unit.header))
    spans = [each for each in second.answers if each not in OPPOSITE and not second.is_computed]
    is_invented = inquiry.task == "qa" and not all(is_supported(each, f"{titles} {text}") for each in spans)
    stands = not is_invented and (evidence or not second.citations or chosen == "provisional")
    return {
        "reading": second,
        "evidence": sorted({*state.evidence, *evidence}) if stands else [],
        "route": state.route.model_copy(update={"g_step": chosen}),
        "warnings": {"g_step": [] if chosen == "provisional" else warnings},
    }
