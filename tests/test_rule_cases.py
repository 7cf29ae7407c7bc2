"""The whole default graph, on the real local model."""

import pytest
from rule_cases import load_cases

import onlyif
from onlyif.evaluation.cases import Case, score_case

CASES = [case for name in ("rules", "more_rules", "further_rules") for case in load_cases(f"{name}.toml")]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_case(case):
    result = onlyif.ask(case["document"], case["question"], scenario=case["scenario"])
    assert score_case(Case(**case), result)["passed"], str(result)
    assert bool(result.evidence) == bool(result.answers)
    for quote in [*result.evidence, *(each.quote for each in [*result.conditions, *result.answers])]:
        assert quote.text == case["document"][quote.start : quote.end]
    for condition in result.conditions:
        assert (condition.because is None) == (condition.verdict == "not_mentioned")
        assert (condition.because or "") in f"{case['scenario']} {case['question']}"
