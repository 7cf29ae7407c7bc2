"""The chat engine does no more work than it must."""

import pytest
from policies import FEES
from scripted import PERMIT, PERMIT_RULE, SILENT, Scripted

import onlyif


def ask(scenario, question="Can I get a permit?"):
    model = Scripted(replies={"identify": PERMIT_RULE, "verify": SILENT})
    result = onlyif.ask(PERMIT, question, scenario=scenario, model=model)
    return [each.verdict[:3] for each in result.conditions], len(model.given("verify"))


@pytest.mark.parametrize(
    ("scenario", "verdicts", "calls"),
    [
        ("", ["not", "not"], 0),
        ("I live in the zone. I earn £9,000 a year.", ["sat", "sat"], 0),
        ("I don't live in the zone. I earn £2,000 a month.", ["con", "con"], 0),
        ("I live in the zone.", ["sat", "not"], 1),
        ("My aunt lives in the zone. I owe £9,000 a year.", ["not", "not"], 2),
        ("I live in the zone. Actually I moved away.", ["not", "not"], 2),
        ("I earn £9,000 a year. I also earn £50,000 a year from rent.", ["not", "not"], 2),
        ("I do not earn £9,000 a year.", ["not", "not"], 2),
    ],
)
def test_code_settles_only_what_is_said_in_the_conditions_own_words(scenario, verdicts, calls):
    assert ask(scenario) == (verdicts, calls)


def test_a_question_that_tells_of_the_person_still_goes_to_the_model():
    assert ask("", "Can a millionaire get a permit?")[1] == 2


@pytest.mark.parametrize("facts", [None, {"Are you tall?": True}])
def test_at_most_four_calls_follow_one_another(facts):
    reading = {"evidence": [{"quote": "under 16 | £2"}], "explanation": "", "answers": ["£2"]}
    condition = {
        "id": "c1",
        "unit": 2,
        "quote": "under 16",
        "text": "You are under 16.",
        "question": "Are you?",
    }
    replies = {
        "e_step": reading,
        "g_step": reading,
        "identify": {"conditions": [condition], "answers": [{"text": "£2", "rule": "c1"}]},
        "link_facts": {"reasoning": "", "links": []},
        "verify": SILENT,
    }
    model, document = Scripted(replies=replies), FEES + "\n" + "The pool is heated. " * 80
    result = onlyif.ask(document, "How much is the fee?", scenario="Hello.", facts=facts, model=model)
    assert (result.status, len(model.calls), result.usage.model_calls) == ("conditional", 4, 4)


def test_prompts_of_a_stage_differ_only_in_their_last_message():
    model = Scripted(replies={"identify": PERMIT_RULE, "verify": SILENT})
    for scenario in ("Hello.", "Good day."):
        onlyif.ask(PERMIT, "Can I get a permit?", scenario=scenario, model=model)
    openings = [[each.content for each in call["messages"][:-1]] for call in model.calls[1:]]
    assert openings == openings[:1] * 4
