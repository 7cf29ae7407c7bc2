"""A tool for each decision of a book. It takes typed facts, and runs no model."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from langchain_core.tools import BaseTool, ToolException

from onlyif.english.names import unused
from onlyif.errors import InputError
from onlyif.integrations.edition import Edition
from onlyif.integrations.fact_schemas import as_object, facts_of
from onlyif.integrations.rulebook import Rulebook
from onlyif.loading import Documents, RuleFile
from onlyif.prompts import tool as prompts
from onlyif.result import Result
from onlyif.views.summary import as_brief

LONGEST_NAME = 59  # providers take 64 characters, and a repeated name gets a number


class DecisionTool(BaseTool):
    args_schema: dict[str, Any]
    decision: str
    decide: Callable[[str, dict[str, Any]], Result]
    response_format: Literal["content", "content_and_artifact"] = "content_and_artifact"

    def answer(self, facts: dict[str, Any]) -> tuple[str, Result]:
        result = self.decide(self.decision, facts)
        return as_brief(result, opens_with_quote=True), result

    def _run(self, /, **facts: Any) -> tuple[str, Result]:
        """It names no parameter, since LangChain would fill one that a fact may be named like."""
        try:
            return self.answer(facts)
        except InputError as error:
            raise ToolException(str(error)) from error


def decision_tools(
    edition: Edition, decide: Callable[[str, dict[str, Any]], Result], decisions: Iterable[str]
) -> list[DecisionTool]:
    tools: dict[str, DecisionTool] = {}
    for decision in dict.fromkeys(map(edition.name_for, decisions)):
        name = unused(f"decide_{decision}"[:LONGEST_NAME], tools)
        tools[name] = DecisionTool(
            name=name,
            description=prompts.ONE_DECISION.format(question=edition.book.decisions[decision].question),
            args_schema=as_object(facts_of(edition.book, decision)),
            handle_tool_error=True,
            decision=decision,
            decide=decide,
        )
    return list(tools.values())


def as_tools(
    documents: Documents, *, rule: RuleFile, decisions: Sequence[str] | None = None
) -> list[BaseTool]:
    """A tool for each of `decisions`, or for all. Each gives a few lines, with the `Result` as artifact."""
    book = Rulebook(documents, rule=rule)
    if isinstance(decisions, str):
        decisions = [decisions]
    return [*decision_tools(book.edition(), book.decide, book.decisions if decisions is None else decisions)]
