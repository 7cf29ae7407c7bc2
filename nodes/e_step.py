"""The E-step: a provisional answer with its evidence and explanation."""

from onlyif.english.tasks import choose_variant
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update
from onlyif.result import Route


def e_step(state: State, options: GraphOptions) -> Update:
    inquiry = state.inquiry_with_facts
    variant, reason = choose_variant(inquiry.question, inquiry.task, state.request.variant)
    return {
        "reading": options.engine(state).answerer.e_step(state.units, inquiry, variant),
        "route": Route(task=inquiry.task, variant=variant, reason=reason),
    }
