"""The E-step: a provisional answer with its evidence and explanation."""

from onlyif.core.result import Route
from onlyif.nodes.readings import stored
from onlyif.nodes.routing import choose_variant
from onlyif.nodes.state import Json, Setup, Work, told_everything, units_of


def find_evidence(state: Work, setup: Setup) -> Json:
    inquiry, (variant, reason) = told_everything(state), choose_variant(state["request"])
    return {
        "reading": stored(setup.engine(state).answerer.e_step(units_of(state), inquiry, variant)),
        "route": Route(task=inquiry.task, variant=variant, reason=reason).model_dump(),
    }
