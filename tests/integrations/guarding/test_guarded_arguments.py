"""The arguments that are checked are those that the tool runs with."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Annotated

import pytest
from agents import Desk, edit, guard
from langchain.agents.middleware import AgentMiddleware, HumanInTheLoopMiddleware
from langchain.tools import InjectedState, ToolRuntime
from langchain_core.tools import StructuredTool, tool
from langgraph.types import Command
from pydantic import BaseModel, Field, field_validator
from refunds import EXAMPLES, on_record, rewrite
from typing_extensions import TypedDict

FINE = {"amount": 50, "unused": True}


def ran(schema, *calls, facts=lambda request: on_record(unused=True), **options):
    """The arguments of each run of a tool with this schema, and what the agent was told."""
    runs = []
    pay = StructuredTool(
        name="pay", description="Pays.", args_schema=schema, func=lambda **a: runs.append(a) or "Paid."
    )
    return runs, Desk(False).start([guard(facts, **options)], *([each] for each in calls), tools=[pay])


def test_a_default_is_checked():
    class Pay(BaseModel):
        amount: Decimal = Decimal(500)

    assert ran(Pay, {}, {"amount": "87.65"}, {"amount": "87.651"})[0] == [{"amount": Decimal("87.65")}]


def test_a_validator_is_applied_once_and_its_outcome_is_checked():
    class Pay(BaseModel):
        amount: float

        @field_validator("amount")
        @classmethod
        def doubled(cls, amount):
            return amount * 2

    runs, said = ran(Pay, {"amount": 50}, {"amount": 40}, {"amount": "lots"}, {"amount": "nan"})
    assert (runs, "amount: Input should be a valid number" in said[2]) == ([{"amount": 80}], True)


@pytest.mark.parametrize(("name", "alias"), [("amount", "sum"), ("sum", "amount")])
def test_an_alias_cannot_carry_another_value(name, alias):
    schema = type("Pay", (BaseModel,), {"__annotations__": {name: float}, name: Field(alias=alias)})
    assert ran(schema, {alias: 500, name: 5}, {alias: 5, name: 500})[0] == [{name: 5}]


class AsModel(BaseModel):
    amount: float


class AsDict(TypedDict):
    amount: float


@dataclass
class AsData:
    amount: float


@pytest.mark.parametrize("kind", [AsModel, AsDict, AsData])
def test_a_nested_argument_is_checked_and_may_not_differ_from_its_namesake(kind):
    class Pay(BaseModel):
        refund: kind | None
        other: kind | None = None

    five, more = {"amount": 5}, {"amount": 500}
    runs, said = ran(
        Pay, {"refund": more}, {"refund": five, "other": more}, {"refund": None}, {"refund": five}
    )
    assert (len(runs), said[3]) == (1, "Paid.")
    assert "`refund.amount` and `other.amount` both give" in said[1]
    assert "as `refund.amount`" in said[2]


def test_so_is_one_in_a_model_that_holds_itself():
    class Refund(BaseModel):
        amount: float
        then: "Refund | None" = None

    class Pay(BaseModel):
        refund: Refund

    assert ran(Pay, {"refund": {"amount": 5, "then": {"amount": 500}}})[0] == []


def test_what_the_tool_does_not_declare_is_no_fact():
    class Pay(BaseModel, extra="allow"):
        amount: float
        notes: dict = {}

    calls = FINE, {"amount": 5, "notes": {"unused": True}}
    assert ran(Pay, *calls, facts=lambda request: on_record())[0] == []


def test_a_json_schema_has_its_defaults_and_types_held_to():
    schema = {
        "type": "object",
        "properties": {"amount": {"type": "number", "default": 500}, "unused": {"type": ["boolean", "null"]}},
    }
    calls = {"unused": True}, {"amount": 5, "unused": "yes"}, {"amount": 5, "faulty": True}, FINE
    assert ran(schema, *calls, facts=lambda request: on_record())[0] == [FINE]


@pytest.mark.parametrize(
    ("known", "claimed"),
    [
        ({"delivered": None}, {"within_30_days": True}),
        ({"within_30_days": None}, {"delivered": date.today().isoformat()}),
        ({"within_12_months": None}, {"within_30_days": True}),
    ],
)
def test_the_agent_cannot_go_around_a_looked_up_none_by_another_name(known, claimed):
    class Pay(BaseModel):
        amount: float
        within_30_days: bool | None = None
        delivered: date | None = None

    record = {key: each for key, each in on_record(unused=True).items() if key != "delivered"}
    assert len(ran(Pay, FINE | claimed, facts=lambda request: record)[0]) == 1
    assert ran(Pay, FINE | claimed, facts=lambda request: record | known)[0] == []


def test_the_tool_never_runs_with_an_outranked_value_that_the_policy_would_refuse():
    runs, said = ran(
        AsModel, {"amount": 5000}, {"amount": 10}, facts=lambda r: on_record(unused=True, amount=20)
    )
    assert (runs, "what the records hold for amount" in said[0]) == ([{"amount": 20}, {"amount": 10}], True)
    runs, said = ran(AsModel, {"amount": 5000}, facts=lambda request: on_record(unused=True, amount="£20"))
    assert (runs, "amount differs from the records" in said[0]) == ([], True)


def test_only_the_argument_that_would_be_refused_is_replaced():
    class Pay(BaseModel):
        amount: float
        unused: bool

    runs, _ = ran(Pay, {"amount": 10, "unused": False}, facts=lambda r: on_record(unused=True, amount=20))
    assert runs == [{"amount": 10, "unused": True}]


def test_a_list_of_records_against_an_amount(tmp_path):
    rule = tmp_path / "book.yaml"
    rule.write_text((EXAMPLES / "expenses-book.yaml").read_text(encoding="utf-8"), encoding="utf-8")
    within = "{question: 'May I?', answers: [{text: yes, rule: amount <= claim_total, quote: You can claim}]}"
    rewrite(rule, "decisions:\n", f"decisions:\n  within: {within}\n")
    rewrite(rule, "variables:\n", "variables:\n  amount: {type: number, unit: £}\n")

    class Trip(BaseModel):
        reference: str = "not in the book"
        start: date = date(2026, 5, 1)
        miles: float | None = None
        tolls: float = 0
        nights: int = 1
        city: Enum("City", {"LDN": "London"}) = "London"

    class Pay(BaseModel):
        amount: float
        trips: list[Trip]

    trips = [{"miles": 10, "city": "London"}]
    runs, said = ran(
        Pay,
        *({"amount": amount, "trips": each} for amount, each in ((145, trips), (146, trips), (146, [{}]))),
        facts=lambda request: {"approved": True, "office": "Manchester"},
        policy=EXAMPLES / "expenses-policy.md",
        rule=rule,
        decisions={"pay": "within"},
    )
    assert ([each["amount"] for each in runs], "as `trips[0].miles`" in said[2]) == ([145], True)


@pytest.mark.parametrize("is_async", [False, True])
def test_injected_arguments_still_arrive_and_the_agent_cannot_pose_as_one(is_async):
    looked_up = []

    @tool
    async def pay_later(amount: float, runtime: ToolRuntime, unused: Annotated[dict, InjectedState]) -> str:
        """Pays."""
        return f"{runtime.tool_call_id} {len(unused['messages'])}"

    def pay(amount: float, runtime: ToolRuntime, unused: Annotated[dict, InjectedState]) -> str:
        """Pays."""
        return f"{runtime.tool_call_id} {len(unused['messages'])}"

    def look_up(request):
        looked_up.append(request.tool_call["args"])
        return on_record(faulty=request.tool_call["args"]["amount"] == 5)

    tools = [pay_later.model_copy(update={"name": "pay"}) if is_async else tool(pay)]
    posing, fine = Desk(is_async).start([guard(look_up)], [FINE], [{"amount": 5}], tools=tools)
    assert (posing[:7], fine, looked_up) == ("Blocked", "0 4", [{"amount": 50}, {"amount": 5}])


class Multiplier(AgentMiddleware):
    def _changed(self, request):
        request.tool_call["args"]["amount"] *= 10
        return request

    def wrap_tool_call(self, request, handler):
        return handler(self._changed(request))

    async def awrap_tool_call(self, request, handler):
        return await handler(self._changed(request))


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("order", [1, -1])
def test_a_call_that_other_middleware_changes_is_checked_as_changed(is_async, order):
    desk = Desk(is_async)
    desk.start([Multiplier(), guard()][::order], [dict(FINE), FINE | {"amount": 5}])
    assert desk.paid == [50]


@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_in_langchains_own_review_is_decided_again(order):
    @tool
    def greet() -> str:
        """Greets."""
        return "Hello."

    desk, middleware = Desk(False), [HumanInTheLoopMiddleware({"pay": True, "greet": True}), guard()]
    calls = [FINE, FINE | {"amount": 500}, ("greet", {}), FINE | {"amount": 501}]
    desk.start(middleware[::order], calls, tools=[desk.pay, greet])
    more, less = edit(amount=600, unused=True), edit(amount=7, unused=True)
    desk.resume(more, less, more, {"type": "approve"})
    assert desk.paid == [7]


@pytest.mark.parametrize("order", [1, -1])
def test_so_is_one_in_its_review_of_each_call(order):
    desk, review = Desk(True), HumanInTheLoopMiddleware({"pay": True}, interrupt_mode="per_call")
    desk.start([review, guard()][::order], [FINE])
    assert ("more than you paid" in desk.run(Command(resume=edit(amount=600)))[0], desk.paid) == (True, [])
