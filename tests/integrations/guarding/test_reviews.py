"""An unsettled call that waits for a person."""

import pytest
from agents import THREAD, Desk, edit, guard
from langchain.agents.middleware import HumanInTheLoopMiddleware
from pydantic import ValidationError
from refunds import copied, on_record, rewrite

APPROVE, REJECT = {"type": "approve"}, {"type": "reject", "message": "It is worn."}


@pytest.fixture(params=[False, True], ids=["sync", "async"])
def desk(request):
    return Desk(request.param)


def test_one_pause_asks_about_every_unsettled_call_and_about_no_other(desk):
    calls = [{"amount": n} for n in (1, 2, 3, 4, 500)] + [{"amount": 6, "unused": True}]
    desk.start([guard(pause=True)], calls)
    (asked,) = desk.asked
    assert ([each["args"] for each in asked["action_requests"]], desk.paid) == (calls[:4], [6])
    assert "Is the item unused?" in asked["action_requests"][0]["description"]
    desk.resume(APPROVE, REJECT, edit(amount=30, unused=True), edit(amount=400, unused=True))
    said = {each.tool_call_id: each.text for each in desk.messages if each.type == "tool"}
    assert (sorted(desk.paid), len(said), desk.messages[-1].text) == ([1, 6, 30], 6, "Done.")
    assert ("It is worn." in said["1"], '"amount": 30' in said["2"]) == (True, True)
    assert "more than you paid" in said["3"]


def test_the_form_is_langchains_own(desk):
    forms, allowed = [], {"allowed_decisions": ["approve", "edit", "reject"], "description": ""}
    for middleware in (guard(pause=True), HumanInTheLoopMiddleware({"pay": allowed})):
        desk.start([middleware], [{"amount": 1}])
        desk.asked[0]["action_requests"][0]["description"] = ""
        forms.append(desk.asked)
    assert forms[0] == forms[1]


def test_an_edit_that_is_still_unsettled_is_asked_about_again(desk):
    desk.start([guard(pause=True)], [{"amount": 1}])
    desk.resume(edit(amount=2))
    assert (desk.paid, desk.asked[0]["action_requests"][0]["args"]) == ([], {"amount": 2})
    desk.resume(APPROVE)
    assert desk.paid == [2]


@pytest.mark.parametrize(
    ("meanwhile", "answer", "is_asked_again"),
    [
        ({"unused": True}, REJECT, False),
        ({"refunded_before": True}, APPROVE, False),
        ({"price_paid": None}, APPROVE, True),
    ],
)
def test_a_rejection_holds_and_an_approval_lapses_when_the_records_change(
    desk, meanwhile, answer, is_asked_again
):
    record = on_record()
    desk.start([guard(lambda request: record, pause=True)], [{"amount": 1}])
    record |= meanwhile
    desk.resume(answer)
    assert (desk.paid, bool(desk.asked)) == ([], is_asked_again)


def test_an_approval_lapses_when_the_policy_changes(desk, tmp_path):
    policy, rule = copied(tmp_path)
    desk.start([guard(policy=policy, rule=rule, pause=True)], [{"amount": 1}])
    rewrite(policy, "only once.", "only once. Members who owe fees get no refund.")
    assert ("changed" in desk.resume(APPROVE)[0], desk.paid) == (True, [])


def test_an_approval_does_not_pass_to_a_later_call_with_the_same_id(desk):
    desk.start([guard(pause=True)], [{"amount": 1}], [{"amount": 1}])
    desk.resume(APPROVE)
    assert (desk.paid, len(desk.asked)) == ([1], 1)


def test_an_answer_of_the_wrong_form_runs_nothing_and_can_be_given_again(desk):
    desk.start([guard(pause=True)], [{"amount": 1}])
    for wrong in ([], [APPROVE, APPROVE], [{"type": "yes"}], [{"type": "edit"}]):
        with pytest.raises(ValidationError):
            desk.resume(*wrong)
    assert desk.paid == []
    desk.resume(APPROVE)
    assert desk.paid == [1]


def test_a_tool_that_ends_the_run_waits_too(desk):
    desk.pay.return_direct = True
    desk.start([guard(pause=True)], [{"amount": 1}])
    assert (desk.resume(APPROVE), desk.messages[-1].type) == (["Paid."], "tool")


def test_a_new_message_in_place_of_an_answer_drops_the_call(desk):
    desk.start([guard(pause=True)], [{"amount": 1}])
    desk.run({"messages": ["Never mind."]})
    assert (desk.paid, desk.asked, desk.agent.get_state(THREAD).values["onlyif_reviews"]) == ([], [], {})


def test_two_guards_of_one_tool_must_both_be_satisfied(desk, tmp_path):
    policy, rule = copied(tmp_path)
    second = guard(policy=policy, rule=rule.rename(tmp_path / "second.yaml"), pause=True)
    desk.start([guard(pause=True), second], [{"amount": 1}])
    desk.resume(APPROVE)
    assert desk.paid == []
    desk.resume(APPROVE)
    assert desk.paid == [1]
