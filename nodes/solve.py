"""Works out, in code, which answers stand and what each still lacks."""

from onlyif.core.implication import implied
from onlyif.core.outcome import decide, known_values
from onlyif.core.result import Answer
from onlyif.nodes.ablations import without_interpreter
from onlyif.nodes.state import Json, Setup, Work, conditions_of


def solve(state: Work, setup: Setup) -> Json:
    candidates, judged = [Answer.model_validate(each) for each in state["candidates"]], conditions_of(state)
    if setup.ablation == "no_interpreter":
        return {"outcome": without_interpreter(candidates, judged, setup.engine(state).answerer).model_dump()}
    findings = implied(judged, [each for each in judged if each.verdict == "not_mentioned"])
    conditions = [each.model_copy(update=findings.get(each.id)) for each in judged]
    passed, reply, known = state["passed"], state["reply"], known_values(conditions)
    if reply and (name := reply["condition"]) and name not in known:
        # A reply that spoke of other conditions earns the question one more try.
        passed = [*passed, name] if known == reply["known"] or state["asked"].count(name) > 1 else passed
    return {
        "outcome": decide(candidates, conditions, passed).model_dump(),
        "passed": passed,
        "findings": findings,
    }
