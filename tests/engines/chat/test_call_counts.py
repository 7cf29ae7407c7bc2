"""The chat engine does no more work than it must."""

import pytest
from scripted import PERMIT, PERMIT_RULE, SILENT, Scripted

import onlyif

QUESTION = "Can I get a permit?"
PERSON = ["verify", "conclude"]
LONG = PERMIT + "\n\n# Pool\n\n" + "The pool is heated. " * 80
HUGE = PERMIT + "".join(f"\n\n# Room {n}\n\n{f'Room {n} has bees or ferrets. ' * 6}" for n in range(90))


def stages(model, document=PERMIT, question=QUESTION, **told):
    model.calls.clear()
    result = onlyif.ask(document, question, model=model, **told)
    assert result.usage.model_calls == len(model.calls)
    return [call["stage"] for call in model.calls]


def scripted(**replies):
    linked = SILENT | {"links": []}
    return Scripted(replies={"identify": PERMIT_RULE, "verify": SILENT, "link_facts": linked, **replies})


@pytest.mark.parametrize("document", [LONG, HUGE], ids=["whole", "retrieved"])
@pytest.mark.parametrize(("question", "answer"), [(QUESTION, "yes"), ("What permit can I get?", "a permit")])
def test_each_later_person_costs_two_calls(document, question, answer):
    model = scripted(identify=PERMIT_RULE | {"answers": [{"text": answer, "rule": "c1 and c2"}]})
    assert stages(model, document, question, scenario="I keep bees.") == ["find_gap", "identify", *PERSON]
    assert stages(model, document, question, scenario="I keep ferrets.") == PERSON
    assert stages(model, document, question, scenario="Hi.", facts={"Tall?": True}) == [
        "link_facts",
        "conclude",
    ]


@pytest.mark.parametrize("told", [{}, {"scenario": " "}, {"scenario": "Hello.", "facts": {"c1": False}}])
def test_nothing_is_verified_where_nothing_is_said_or_all_is_settled(told):
    assert [each for each in stages(scripted(), **told) if each != "conclude"] == ["identify"]


def test_a_question_that_tells_of_the_person_still_goes_to_the_model():
    model = scripted(identify=PERMIT_RULE | {"question_has_facts": True})
    assert stages(model, question="Can a millionaire get a permit?") == ["identify", *PERSON]


def test_all_who_mean_the_same_by_a_vague_question_share_its_rule():
    model = scripted(find_gap={"lacks": "what is wanted"}, restate={"question": QUESTION})
    result = onlyif.ask(LONG, "Can I get one?", scenario="I, Ada, need a permit.", model=model)
    assert (result.question, result.understood_as) == ("Can I get one?", QUESTION)
    assert f"Taken to mean: {QUESTION}" in str(result)
    assert model.given("identify")[0]["question"] == QUESTION
    assert "Ada" not in str([model.given("find_gap"), model.given("identify")])
    assert stages(model, LONG, "Can I get one?", scenario="It is a permit.") == ["restate", *PERSON]
    assert stages(model, LONG) == []


def test_prompts_of_a_stage_differ_only_in_their_last_message():
    model = scripted()
    for scenario in ("Hello.", "Good day."):
        onlyif.ask(PERMIT, QUESTION, scenario=scenario, model=model)
    openings = [[each.content for each in call["messages"][:-1]] for call in model.calls[1:]]
    assert len(openings) == 4
    assert openings[:2] == openings[2:]
