"""The G-step: the same agent answers again, from the narrowed context."""

from onlyif.core.quoting import Passage, sentences_of
from onlyif.core.result import Route
from onlyif.engines.protocol import Citation, Reading
from onlyif.nodes.readings import reading_of, stored
from onlyif.nodes.routing import choose_g_context
from onlyif.nodes.state import Json, Setup, Work, evidence_of, told_everything, units_of


def reread(state: Work, setup: Setup) -> Json:
    first, route = reading_of(state) or Reading([]), Route.model_validate(state["route"])
    evidence, route.g_step = evidence_of(state), choose_g_context(state["request"])
    context: list[Passage] | str = evidence
    if route.g_step == "provisional":
        context = "\n".join([*first.answers, *(passage.text for passage in evidence)])
    elif route.g_step == "evidence_and_original":
        context = [*evidence, *(each for each in sentences_of(units_of(state)) if each not in evidence)]
    second = setup.engine(state).answerer.g_step(context, told_everything(state), route.variant)
    citations = [Citation(passage.text, passage.unit.id) for passage in evidence]
    final = Reading(second.answers, citations, second.explanation or first.explanation)
    return {"reading": stored(final), "route": route.model_dump()}
