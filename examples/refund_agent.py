"""A refund agent that cannot act against the policy. Usage: python examples/refund_agent.py PROVIDER:NAME

Try "Please refund the £80 for order A1001". The guard stops the agent and tells it what to ask.
"""

import sys
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ToolCallRequest
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver

import onlyif

HERE = Path(__file__).parent
INSTRUCTIONS = "You refund orders. Pass only what the customer has told you, and ask for one thing at a time."
THREAD: RunnableConfig = {"configurable": {"thread_id": "customer"}}

Orders = dict[str, dict[str, Any]]


def sample_orders() -> Orders:
    """Each is keyed by the names that the book uses."""
    usual = {"final_sale": False, "refunded_before": False}
    return {
        "A1001": usual | {"price_paid": 80, "delivered": date.today() - timedelta(days=10)},
        "A1002": usual | {"price_paid": 250, "delivered": date.today() - timedelta(days=90)},
    }


def refund_agent(model: str | BaseChatModel, orders: Orders) -> Any:
    @tool
    def issue_refund(
        order_id: str, amount: float, unused: bool | None = None, faulty: bool | None = None
    ) -> str:
        """Refunds an amount in pounds. Give `unused` and `faulty` only if the customer has said."""
        orders[order_id]["refunded_before"] = True
        return f"Refunded £{amount:.2f} on order {order_id}."

    def order_facts(request: ToolCallRequest) -> dict[str, Any]:
        order_id = request.tool_call["args"]["order_id"]
        if order_id not in orders:
            raise ToolException(f"There is no order {order_id}.")
        return orders[order_id]

    guard = onlyif.guard(
        HERE / "refund-policy.md",
        rule=HERE / "refund-book.yaml",
        decisions={"issue_refund": "refund"},
        facts=order_facts,
    )
    return create_agent(
        model, [issue_refund], system_prompt=INSTRUCTIONS, middleware=[guard], checkpointer=InMemorySaver()
    )


if __name__ == "__main__":
    agent = refund_agent(sys.argv[1], sample_orders())
    print("How can I help?")
    for line in sys.stdin:
        print(agent.invoke({"messages": [line]}, THREAD)["messages"][-1].text)
