"""Works out, in code, which answers stand and what each still lacks."""

from onlyif.core.implication import implied
from onlyif.core.outcome import decide, known_values
from onlyif.engines.protocol import Finding
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update


def solve(state: State, options: GraphOptions) -> Update:
    judged = state.judged
    findings = implied(judged, [each for each in judged if each.verdict == "not_mentioned"])
    conditions = [each.model_copy(update=findings.get(each.id)) for each in judged]
    passed, reply, known = state.passed, state.reply, known_values(conditions)
    if reply and (name := reply.condition) and name not in known:
        # A reply that spoke of other conditions earns the question one more try.
        passed = [*passed, name] if known == reply.known or state.asked.count(name) > 1 else passed
    return {
        "outcome": decide(state.candidates, conditions, state.joint_facts, passed),
        "passed": passed,
        "findings": {name: Finding.model_validate(each) for name, each in findings.items()},
    }
