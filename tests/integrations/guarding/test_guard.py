"""What a guard lets through, and what the agent is told."""

import logging
import time
from datetime import date, timedelta

import pytest
from agents import Desk, guard
from langchain.agents.middleware import AgentMiddleware
from langchain_core.tools import ToolException, tool
from refunds import EXAMPLES, POLICY, copied, on_record, rewrite

import onlyif
from onlyif.loading import units_in

FINE = {"amount": 50, "unused": True}
both_ways = pytest.mark.parametrize("desk", [False, True], ids=["sync", "async"], indirect=True)


@pytest.fixture
def desk(request):
    return Desk(getattr(request, "param", False))


@both_ways
def test_of_parallel_calls_only_a_plain_yes_runs(desk):
    too_much, unsaid, fine = desk.start([guard()], [FINE | {"amount": 500}, {"amount": 40}, FINE])
    assert (desk.paid, fine) == ([50], "Paid.")
    assert too_much.splitlines()[:2] == [
        'Blocked: pay did not run. The policy\'s answer to "Can I get this refund?" is no.',
        f'The policy says: "We never refund more than you paid" ({POLICY} › Limits)',
    ]
    assert "Ask the person: Is the item unused? Pass their reply as `unused`." in unsaid
    assert [each.status for each in desk.messages[2:5]] == ["error", "error", "success"]


@both_ways
@pytest.mark.parametrize("is_async", [False, True])
def test_facts_may_be_sync_or_async_and_sees_the_call_and_its_context(desk, is_async):
    def look_up(request):
        return on_record(
            price_paid=request.runtime.context["paid"], unused=request.tool_call["args"]["faulty"] is None
        )

    async def look_up_later(request):
        return look_up(request)

    calls = [{"amount": 20, "faulty": False}, {"amount": 30}, {"amount": "20"}]
    desk.start([guard(look_up_later if is_async else look_up)], calls, context={"paid": 25})
    assert desk.paid == [20]


@pytest.mark.parametrize("key", ["unused", "Unused", "The item is unused."])
@pytest.mark.parametrize("value", [False, None])
def test_what_is_looked_up_outranks_the_agent_even_when_it_is_none(desk, key, value):
    (said,) = desk.start([guard(lambda request: on_record(faulty=False) | {key: value})], [FINE])
    assert (desk.paid, "Ask the person" in said) == ([], False)


def fails(request):
    raise ConnectionError("password=hunter2")


@pytest.mark.parametrize(
    ("facts", "logged"),
    [
        (fails, "hunter2"),
        (lambda request: None, "must return a dict, not NoneType"),
        (lambda request: on_record(unsued=False), "`facts` returned 'unsued'"),
        (lambda request: on_record(Final_Sale=True), "twice"),
        (lambda request: on_record(price_paid="hunter"), "price_paid must be a number"),
    ],
)
@both_ways
def test_a_fault_in_facts_blocks_and_goes_to_the_log_and_not_to_the_agent(desk, facts, logged, caplog):
    (said,) = desk.start([guard(facts, pause=True)], [FINE])
    assert (desk.paid, desk.asked, "error in the application" in said) == ([], [], True)
    assert (logged in caplog.text, "hunter" in said) == (True, False)


def test_facts_can_speak_to_the_agent(desk):
    def look_up(request):
        raise ToolException("There is no such order.")

    assert ("There is no such order." in desk.start([guard(look_up)], [FINE])[0], desk.paid) == (True, [])


def test_no_looked_up_value_reaches_the_messages_but_the_log_has_the_result(desk, caplog):
    caplog.set_level(logging.INFO, "onlyif.guard")
    records = iter([on_record(), on_record(days_ago=400), on_record(price_paid="87.65 or 3")])
    desk.start([guard(lambda request: next(records))], [FINE | {"amount": 500}], [FINE], [FINE])
    shown = str([each.model_dump() for each in desk.messages])
    assert (desk.paid, "87.65" in shown, str(on_record(400)["delivered"]) in shown) == ([], False, False)
    assert "Not on record, and no argument can settle it: How much did you pay" in shown
    assert [each.result.status for each in caplog.records] == ["answered", "answered", "conditional"]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("  unused:\n", "  unused:\n    assume: true\n", "Ask the person: Is the item unused?"),
        ("  - text: yes\n", "  - text: yes\n      hedge: usually\n", 'says only "usually"'),
        ("  - text: yes\n", "  - text: yes\n      ruling: Gifts count.\n", "has not approved: Gifts count."),
        ("    answers:\n", "    note: Check the till.\n    answers:\n", "cautions: Check the till."),
    ],
)
def test_a_yes_that_is_not_plain_is_blocked_with_its_reason(desk, tmp_path, old, new, told):
    policy, rule = copied(tmp_path)
    rewrite(rule, old, new)
    (said,) = desk.start([guard(policy=policy, rule=rule)], [{"amount": 5} if "assume" in new else FINE])
    assert (desk.paid, told in said) == ([], True)


@pytest.mark.parametrize(
    ("which", "old", "new", "told"),
    [
        (0, "only once.", "only once. Members who owe fees get no refund.", "changed"),
        (0, "the item is unused", "the item is sealed", "the item is"),
        (1, "days(30)", "days(3)", "is no."),
        (1, "variables:", "variables: [", "cannot be used"),
    ],
)
def test_a_file_that_changes_while_the_application_runs_counts_at_once(desk, tmp_path, which, old, new, told):
    files = copied(tmp_path)
    middleware = [guard(policy=files[0], rule=files[1], pause=True)]
    desk.start(middleware, [FINE])
    rewrite(files[which], old, new)
    (said,) = desk.start(middleware, [FINE | {"faulty": False}])
    assert (desk.paid, desk.asked, told in said) == ([50], [], True)


def test_the_date_is_that_of_the_call(desk, monkeypatch):
    record = on_record(days_ago=30, faulty=False)
    middleware = [guard(lambda request: record)]
    desk.start(middleware, [FINE])

    class Tomorrow(date):
        @classmethod
        def today(cls):
            return date.today() + timedelta(1)

    monkeypatch.setattr("onlyif.integrations.guarding.weighing.date", Tomorrow)
    assert ("within 30 days" in desk.start(middleware, [FINE])[0], desk.paid) == (True, [50])


@both_ways
def test_parallel_calls_cannot_each_be_the_first(desk):
    def look_up(request):
        record = on_record(refunded_before=bool(desk.paid))
        time.sleep(0.01)
        return record

    said = desk.start([guard(look_up)], [FINE] * 8)
    assert (desk.paid, sum("refunded only once" in each for each in said)) == ([50], 7)


@both_ways
def test_a_tool_that_does_not_exist_is_an_error_before_any_tool_runs(desk):
    with pytest.raises(onlyif.InputError, match="'pay_out', which the agent does not have"):
        desk.start([guard(decisions={"pay_out": "refund"})], [FINE])
    assert desk.paid == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"decisions": {"pay": "refnud"}}, "no decision 'refnud'. Use one of: refund"),
        ({"decisions": {}}, "each tool's name"),
        ({"decisions": ["pay"]}, "each tool's name"),
        ({"facts": {"unused": True}}, "must be a function"),
        (
            {
                "policy": EXAMPLES / "expenses-policy.md",
                "rule": EXAMPLES / "expenses-book.yaml",
                "decisions": {"pay": "claim_total"},
            },
            "amount <= claim_total",
        ),
    ],
)
def test_a_guard_that_could_not_work_is_an_error_at_set_up(options, cause):
    with pytest.raises(onlyif.InputError, match=cause):
        guard(**options)


def test_other_tools_run_freely_and_no_engine_is_made(desk, monkeypatch):
    monkeypatch.setenv("ONLYIF_MODEL", "no such model")

    @tool
    def greet() -> str:
        """Greets."""
        return "Hello."

    assert desk.start([guard()], [("greet", {}), FINE], tools=[desk.pay, greet]) == ["Hello.", "Paid."]


@pytest.mark.parametrize(("is_last", "paid"), [(True, [50]), (False, [])])
def test_a_tool_that_middleware_provides_is_guarded_or_blocked(desk, is_last, paid):
    class Provider(AgentMiddleware):
        def wrap_model_call(self, request, handler):
            return handler(request.override(tools=[desk.pay]))

        def wrap_tool_call(self, request, handler):
            return handler(request.override(tool=desk.pay))

    calls = [FINE, FINE | {"amount": 500}]
    if is_last:
        desk.start([Provider(), guard()], calls, tools=[])
    else:
        with pytest.raises(onlyif.InputError, match="list the guard after"):
            desk.start([guard(), Provider()], calls, tools=[])
    assert desk.paid == paid


def test_a_yes_from_a_passage_that_may_be_misread_is_blocked(desk):
    (document,) = onlyif.load_documents(POLICY)
    units = [each.model_dump(mode="json") for each in units_in([document])[0]]
    units[-1]["doubt"] = "its columns may be out of order"
    (said,) = desk.start([guard(policy=document | {"units": units})], [FINE])
    assert (desk.paid, "its columns may be out of order" in said) == ([], True)
