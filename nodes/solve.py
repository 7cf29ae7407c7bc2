"""Works out, in code, which answers stand and what each still lacks."""

from onlyif.core.derived_variables import derive_variables
from onlyif.core.outcome import decide, known_values
from onlyif.core.variables import implied
from onlyif.engines.protocol import Finding
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update

CONFLICT = "What was said of {} cannot all be true, so these are in conflict and unknown."


def solve(state: State, options: GraphOptions) -> Update:
    conditions = state.judged
    # A checkpoint may be from before there were variables.
    variables = state.variables or ([] if state.decision else derive_variables(conditions))
    findings = {
        name: Finding() if holds is None else Finding.of(holds, state.findings[source].because or "")
        for name, (holds, source) in implied(variables, conditions, known_values(conditions)).items()
    }
    void = [name for name, each in findings.items() if each.verdict == "not_mentioned"]
    for condition in conditions:
        if finding := findings.get(condition.id):
            condition.verdict, condition.because = finding.verdict, finding.because
    passed, reply, known = state.passed, state.reply, known_values(conditions)
    if reply and (name := reply.condition) and name not in known:
        # A reply that spoke of other conditions earns the question one more try.
        passed = [*passed, name] if known == reply.known or state.asked.count(name) > 1 else passed
    return {
        "outcome": decide(state.candidates, conditions, state.joint_facts, passed, variables),
        "passed": passed,
        "findings": findings,
        "warnings": {"solve": [CONFLICT.format(", ".join(void))]} if void else {},
    }
