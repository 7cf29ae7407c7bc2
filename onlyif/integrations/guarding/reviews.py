"""Pauses for a person on the calls that a book cannot settle, in LangChain's human-in-the-loop form.

An unsettled call is noted in the state and left unanswered. One node then asks about all that are noted, and
sends the agent back to its tools. So an answer belongs to the very call that was shown, whatever has changed
by the time that it comes.
"""

import json
from dataclasses import replace
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from langchain.agents.middleware import AgentState, ToolCallRequest, hook_config
from langchain.agents.middleware.human_in_the_loop import (
    Action,
    ActionRequest,
    ApproveDecision,
    EditDecision,
    HITLRequest,
    RejectDecision,
    ReviewConfig,
)
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langgraph.runtime import Runtime
from langgraph.types import Command, interrupt
from pydantic import Field, create_model

from onlyif.integrations.guarding.gate import Verdict, name_of_tool
from onlyif.integrations.guarding.middleware import AsyncHandler, Guard, Handler
from onlyif.integrations.guarding.replies import Reply, not_run, with_notice
from onlyif.integrations.guarding.weighing import Standing
from onlyif.prompts import guard as prompts

Decision = Annotated[ApproveDecision | EditDecision | RejectDecision, Field(discriminator="type")]
Update = dict[str, Any] | None


class Review(TypedDict):
    shown: ActionRequest
    answer: Literal["approve", "edit", "reject"] | None
    message: str
    """That came with a rejection."""
    edit: Action | None
    """The latest. It takes the place of the agent's call."""


def _merged(old: dict[str, Review], new: dict[str, Review | None]) -> dict[str, Review]:
    """None removes one."""
    return {key: review for key, review in (old | new).items() if review}


class _State(AgentState[Any]):
    onlyif_reviews: NotRequired[Annotated[dict[str, Review], PrivateStateAttr, _merged]]


class PausingGuard(Guard):
    state_schema = _State

    def wrap_tool_call(self, request: ToolCallRequest, handler: Handler) -> Reply:
        if rejection := self._rejection(request):
            return rejection
        edited, notice = self._edited(request)
        return with_notice(super().wrap_tool_call(edited, handler), notice)

    async def awrap_tool_call(self, request: ToolCallRequest, handler: AsyncHandler) -> Reply:
        if rejection := self._rejection(request):
            return rejection
        edited, notice = self._edited(request)
        return with_notice(await super().awrap_tool_call(edited, handler), notice)

    @hook_config(can_jump_to=["tools"])
    def before_model(self, state: _State, runtime: Runtime[Any]) -> Update:
        reviews = {
            k: each for k, each in state.get("onlyif_reviews", {}).items() if k.startswith(self._key(""))
        }
        open_ones = [self._key(each) for each in _unanswered(state["messages"])]
        if not open_ones:  # a model may use a call's id again, and no approval may pass to that call
            return {"onlyif_reviews": dict.fromkeys(reviews)} if reviews else None
        waiting = {key: reviews[key] for key in open_ones if key in reviews and not reviews[key]["answer"]}
        if not waiting:
            return None
        decisions = _ask([each["shown"] for each in waiting.values()])
        answered = dict(zip(waiting, map(_answered, waiting.values(), decisions), strict=True))
        return {"onlyif_reviews": answered, "jump_to": "tools"}

    @hook_config(can_jump_to=["tools"])
    def after_agent(self, state: _State, runtime: Runtime[Any]) -> Update:
        """After a tool with `return_direct`, the agent ends without calling its model."""
        return self.before_model(state, runtime)

    def _stopped(self, request: ToolCallRequest, verdict: Verdict) -> Reply | None:
        if verdict.standing != Standing.UNSETTLED:
            return super()._stopped(request, verdict)
        shown = ActionRequest(name=name_of_tool(request), args=verdict.arguments, description=verdict.words)
        earlier = self._review(request)
        if earlier and earlier["answer"] == "approve" and earlier["shown"] == shown:
            return None
        review = Review(shown=shown, answer=None, message="", edit=earlier["edit"] if earlier else None)
        return Command(
            update={"messages": [], "onlyif_reviews": {self._key(request.tool_call["id"]): review}}
        )

    def _key(self, call_id: str | None) -> str:
        return f"{self.name} {call_id}"

    def _review(self, request: ToolCallRequest) -> Review | None:
        reviews: dict[str, Review] = request.state.get("onlyif_reviews", {})
        return reviews.get(self._key(request.tool_call["id"]))

    def _rejection(self, request: ToolCallRequest) -> ToolMessage | None:
        review = self._review(request)
        if not (review and review["answer"] == "reject"):
            return None
        return not_run(request, prompts.REJECTED.format(review["shown"]["name"], review["message"]).strip())

    def _edited(self, request: ToolCallRequest) -> tuple[ToolCallRequest, str]:
        """And what the agent is told of it."""
        review = self._review(request)
        if not (review and (edit := review["edit"])):
            return request, ""
        tools = {each.name: each for each in (*request.runtime.tools, request.tool) if each}
        call = request.tool_call.copy()
        call["name"], call["args"] = edit["name"], edit["args"]
        notice = prompts.EDITED.format(edit["name"], json.dumps(edit["args"], default=str))
        return replace(request, tool_call=call, tool=tools.get(edit["name"])), notice


def _unanswered(messages: list[AnyMessage]) -> list[str | None]:
    """The ids of the last turn's calls that have no result yet. None once someone else has spoken."""
    answered = set()
    for message in reversed(messages):
        if not isinstance(message, ToolMessage):
            calls = message.tool_calls if isinstance(message, AIMessage) else []
            return [each["id"] for each in calls if each["id"] not in answered]
        answered.add(message.tool_call_id)
    return []


def _ask(actions: list[ActionRequest]) -> list[Decision]:
    """LangGraph refuses an answer of another form before it is kept, so it can be given again."""
    allowed: list[Any] = ["approve", "edit", "reject"]
    configs = [ReviewConfig(action_name=each["name"], allowed_decisions=allowed) for each in actions]
    one_each = Field(min_length=len(actions), max_length=len(actions))
    form = create_model("HITLResponse", decisions=(list[Decision], one_each))
    answer: Any = interrupt(
        HITLRequest(action_requests=actions, review_configs=configs), response_schema=form
    )
    return list(answer.decisions)


def _answered(review: Review, decision: Decision) -> Review:
    return Review(
        shown=review["shown"],
        answer=decision["type"],
        message=decision.get("message", "") if decision["type"] == "reject" else "",
        edit=decision["edited_action"] if decision["type"] == "edit" else review["edit"],
    )
