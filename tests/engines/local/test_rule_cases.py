"""The whole default graph on the real local models. These rules are spelled out, so they need no writer."""

import json
from pathlib import Path

import pytest

import onlyif
from onlyif.evaluation.cases import Case, score_case

RULES = ["any-of", "tiers-all-refuted", "duty", "only-if", "dates"]
LINES = (
    (Path(__file__).parents[3] / "benchmarks" / "rule_cases.jsonl").read_text(encoding="utf-8").splitlines()
)
CASES = [case for case in map(json.loads, LINES) if case["id"].rpartition("-")[0] in RULES]


def test_each_rule_named_has_cases():
    assert {case["id"].rpartition("-")[0] for case in CASES} == set(RULES)


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_a_case_gets_its_answer_in_the_documents_and_the_persons_words(case):
    result = onlyif.ask(case["document"], case["question"], scenario=case["scenario"])
    assert score_case(Case(**case), result)["passed"], str(result)
    assert bool(result.evidence) == bool(result.answers)
    for quote in [*result.evidence, *(each.quote for each in [*result.conditions, *result.answers])]:
        assert quote.text == case["document"][quote.start : quote.end]
    for condition in result.conditions:
        assert (condition.because is None) == (condition.verdict == "not_mentioned")
        assert (condition.because or "") in f"{case['scenario']} {case['question']}"
