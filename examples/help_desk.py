"""A help-desk agent that answers from a reviewed rulebook. Usage: python examples/help_desk.py PROVIDER:NAME

The chat model only talks. Every verdict comes from the book, through the tool.
"""

import sys
from pathlib import Path
from typing import Any

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

import onlyif

HERE = Path(__file__).parent
INSTRUCTIONS = (
    "You are the staff help desk. Answer only from the tool. Ask for what it says is unknown, one thing at "
    "a time, and call it again with every reply so far in `facts`."
)
THREAD: RunnableConfig = {"configurable": {"thread_id": "desk"}}


def help_desk(model: str | BaseChatModel) -> Any:
    policy = onlyif.load_documents(HERE / "home-office-policy.md")
    tool = onlyif.as_tool(policy, rule=HERE / "home-office-book.yaml")
    return create_agent(model, [tool], system_prompt=INSTRUCTIONS, checkpointer=InMemorySaver())


def say(agent: Any, words: str) -> str:
    return str(agent.invoke({"messages": [words]}, THREAD)["messages"][-1].text)


if __name__ == "__main__":
    desk = help_desk(sys.argv[1])
    print("How can I help?")
    for line in sys.stdin:
        print(say(desk, line))
