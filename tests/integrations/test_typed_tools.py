"""With a book, an agent fills in facts and not prose, and reads the deciding words first."""

import runpy

import pytest
from agents import Caller, Desk
from books import CLUB, book_file
from langchain_core.messages import AIMessage
from langchain_core.utils.function_calling import convert_to_openai_tool
from refunds import BOOK, EXAMPLES, POLICY, copied, on_record, rewrite

import onlyif

EXPENSES = {"documents": EXAMPLES / "expenses-policy.md", "rule": EXAMPLES / "expenses-book.yaml"}


def shown(tool):
    return convert_to_openai_tool(tool)["function"]["parameters"]["properties"]


def test_each_decision_has_a_tool_with_its_own_typed_facts():
    total, deadline = onlyif.as_tools(**EXPENSES)
    assert (total.name, list(shown(total))) == ("decide_claim_total", ["trips", "office", "approved"])
    fields = shown(deadline)["trips"]["items"]["properties"]
    assert (fields["start"]["format"], fields["nights"]["type"]) == ("date", "integer")
    assert fields["city"]["enum"] == ["London", "Edinburgh", "Manchester", "elsewhere"]
    assert fields["tolls"]["anyOf"] == [{"type": "number"}, {"type": "null"}]
    assert [each.name for each in onlyif.as_tools(**EXPENSES, decisions=["claim_total"])] == [total.name]


def test_the_one_tool_shows_the_same_types_and_still_takes_a_reply_by_its_question():
    tool = onlyif.as_tool(**EXPENSES)
    facts = shown(tool)["facts"]
    assert facts["properties"] == shown(onlyif.as_tools(**EXPENSES)[0])
    assert "By when must I send in my claim? takes: trips." in facts["description"]
    given = {"question": "claim_total", "facts": {"Your manager approved the trips in advance.": "no"}}
    assert tool.invoke(given).splitlines()[1].startswith('Source: "your manager approved them in advance"')


@pytest.mark.parametrize(
    ("facts", "quote"),
    [
        ({"unused": True, "refunded_before": True}, "An order can be refunded only once"),
        ({"unused": True, "faulty": False, "final_sale": True}, "Final sale items cannot be refunded"),
        ({"unused": True, "price_paid": 1}, "We never refund more than you paid"),
        ({"faulty": False}, "the item is unused"),
    ],
)
def test_the_deciding_quote_comes_first(facts, quote):
    (tool,) = onlyif.as_tools(POLICY, rule=BOOK)
    assert tool.invoke(on_record(amount=5) | facts).startswith(f'Source: "{quote}')


@pytest.mark.parametrize("is_async", [False, True])
def test_an_agent_gets_the_result_or_is_told_of_its_own_mistake(tmp_path, is_async):
    desk, calls = Desk(is_async), [("decide_fee", {"age": 12}), ("decide_fee", {"age": "young"})]
    _, wrong = desk.start([], calls, tools=onlyif.as_tools(CLUB, rule=book_file(tmp_path)))
    assert (desk.messages[2].artifact.answers[0].text, "age must be a number" in wrong) == ("£48", True)


def test_a_fact_may_be_named_like_a_parameter_of_langchain(tmp_path):
    policy, rule = copied(tmp_path)
    rewrite(rule, "price_paid", "config")
    (tool,) = onlyif.as_tools(policy, rule=rule)
    assert "\nNo.\n" in tool.invoke({"amount": 5, "config": 4})


def test_the_refund_example_is_stopped_told_what_to_ask_and_then_allowed():
    def refund(**said):
        call = {"id": "1", "name": "issue_refund", "args": {"order_id": "A1001", "amount": 80} | said}
        return AIMessage("", tool_calls=[call])

    example = runpy.run_path(str(EXAMPLES / "refund_agent.py"))
    turns = [refund(), "Is it unused?", refund(unused=True), "Done.", refund(unused=True), "Sorry."]
    agent = example["refund_agent"](Caller(messages=iter(turns)), example["sample_orders"]())
    for words in ("Refund A1001.", "Yes.", "And again."):
        messages = agent.invoke({"messages": [words]}, example["THREAD"])["messages"]
    stopped, allowed, again = (each.text for each in messages if each.type == "tool")
    assert "Ask the person: Is the item unused?" in stopped
    assert (allowed, "refunded only once" in again) == ("Refunded £80.00 on order A1001.", True)
