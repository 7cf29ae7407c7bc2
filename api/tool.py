"""The documents as a tool that an agent can ask."""

from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import BaseTool, StructuredTool
from pydantic import BaseModel, Field

from onlyif.asking import aask, ask
from onlyif.core.result import Result
from onlyif.documents import Documents, load
from onlyif.engines.choice import Model
from onlyif.prompts import tool as prompts
from onlyif.views.summary import as_brief


class Question(BaseModel):
    question: str = Field(description=prompts.QUESTION)
    scenario: str = Field("", description=prompts.SCENARIO)


def as_tool(
    documents: Documents | BaseRetriever,
    *,
    name: str = "ask_rules",
    description: str = prompts.DESCRIPTION,
    method: str = "auto",
    model: Model = None,
) -> BaseTool:
    """A tool that gives the agent a few lines of text, with the `Result` as the message's artifact."""
    if not isinstance(documents, BaseRetriever):
        load(documents)  # a wrong path fails here, not in the middle of an agent's run

    def answer(question: str, scenario: str = "") -> tuple[str, Result]:
        result = ask(documents, question, scenario=scenario, method=method, model=model)
        return as_brief(result), result

    async def answer_async(question: str, scenario: str = "") -> tuple[str, Result]:
        result = await aask(documents, question, scenario=scenario, method=method, model=model)
        return as_brief(result), result

    return StructuredTool.from_function(
        answer, answer_async, name, description, args_schema=Question, response_format="content_and_artifact"
    )
