"""A guard for agents: a decision of a rulebook, run before a tool is."""

from collections.abc import Mapping
from typing import Any

from langchain.agents.middleware import AgentMiddleware

from onlyif.integrations.guarding.gate import Gate, LookUp
from onlyif.integrations.guarding.middleware import Guard
from onlyif.integrations.guarding.reviews import PausingGuard
from onlyif.loading import Documents, RuleFile


def guard(
    documents: Documents,
    *,
    rule: RuleFile,
    decisions: Mapping[str, str],
    facts: LookUp | None = None,
    pause: bool = False,
) -> AgentMiddleware[Any, Any]:
    """Middleware for `create_agent`. Each tool of `decisions` runs only if its decision is a plain yes.

    `facts` is given the call's `ToolCallRequest`, and returns what the application knows. That outranks the
    call's arguments. With `pause`, a call that the book cannot settle waits for a person.
    """
    gate = Gate(documents, rule, decisions, facts)
    return PausingGuard(gate) if pause else Guard(gate)
