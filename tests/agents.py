"""A real agent whose model makes set tool calls, run with `invoke` or `ainvoke`."""

import asyncio

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from refunds import BOOK, POLICY, on_record

import onlyif

THREAD = {"configurable": {"thread_id": "1"}}


class Caller(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def guard(facts=lambda request: on_record(), policy=POLICY, rule=BOOK, **options):
    return onlyif.guard(policy, rule=rule, **{"decisions": {"pay": "refund"}, "facts": facts} | options)


class Desk:
    """Each turn is a list of calls: the arguments of `pay`, or a tool's name and its arguments."""

    def __init__(self, is_async):
        self.is_async, self.paid = is_async, []

        @tool
        def pay(amount: float, unused: bool | None = None, faulty: bool | None = None) -> str:
            """Pays a refund."""
            self.paid.append(amount)
            return "Paid."

        self.pay = pay

    def start(self, middleware, *turns, tools=None, **options):
        said = []
        for turn in turns:
            named = [each if isinstance(each, tuple) else ("pay", each) for each in turn]
            calls = [{"name": name, "args": args, "id": str(n)} for n, (name, args) in enumerate(named)]
            said.append(AIMessage("", tool_calls=calls))
        model, tools = Caller(messages=iter([*said, "Done."])), [self.pay] if tools is None else tools
        self.agent = create_agent(model, tools, middleware=middleware, checkpointer=InMemorySaver())
        return self.run({"messages": ["A refund, please."]}, **options)

    def resume(self, *decisions):
        return self.run(Command(resume={"decisions": list(decisions)}))

    def run(self, given, **options):
        """What the tools have said so far. `asked` is then what a person is being asked."""
        if self.is_async:
            output = asyncio.run(self.agent.ainvoke(given, THREAD, **options))
        else:
            output = self.agent.invoke(given, THREAD, **options)
        self.asked = [each.value for each in output.get("__interrupt__", [])]
        self.messages = output["messages"]
        return [each.text for each in self.messages if each.type == "tool"]


def edit(name="pay", **args):
    return {"type": "edit", "edited_action": {"name": name, "args": args}}
