"""The documents as a tool that an agent can ask."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Annotated, Any

from langchain_core.retrievers import BaseRetriever
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from pydantic import BaseModel, Field, WithJsonSchema, create_model

from onlyif.asking import aask, ask
from onlyif.engines.choice import Model
from onlyif.errors import InputError
from onlyif.facts import Fact
from onlyif.integrations.fact_schemas import Schema, facts_of
from onlyif.loading import Documents, RuleFile, load, load_rule
from onlyif.prompts import tool as prompts
from onlyif.result import Result
from onlyif.views.summary import as_brief

QUESTIONS_SHOWN = 50


class Question(BaseModel):
    question: str = Field(description=prompts.QUESTION)
    scenario: str = Field("", description=prompts.SCENARIO)
    facts: dict[str, Fact] | None = Field(None, description=prompts.FACTS)


def described(description: str, rule: RuleFile | None) -> str:
    if rule is None or (book := load_rule(rule).book).one_question:
        return description
    questions = [each.question for each in book.decisions.values()]
    return " ".join([description, prompts.DECIDES, *questions[:QUESTIONS_SHOWN]])


def _schema_for(rule: RuleFile | None) -> type[Question]:
    """With a book, the agent is shown each fact's type. Facts in any other form are still taken."""
    if rule is None or (book := load_rule(rule).book).one_question:
        return Question
    properties: dict[str, Schema] = {}
    lines = [prompts.TYPED_FACTS]
    for name, decision in islice(book.decisions.items(), QUESTIONS_SHOWN):
        own = facts_of(book, name)
        properties |= own
        lines.append(prompts.TAKES.format(question=decision.question, names=", ".join(own) or "none"))
    shown = WithJsonSchema({"type": "object", "properties": properties, "additionalProperties": True})
    facts: Any = Annotated[dict[str, Fact] | None, shown]
    return create_model(
        "Question", __base__=Question, facts=(facts, Field(None, description=" ".join(lines)))
    )


@contextmanager
def _told_to_the_agent() -> Iterator[None]:
    """An agent can mend its own question. A model's failure still ends the run."""
    try:
        yield
    except InputError as error:
        raise ToolException(str(error)) from error


def as_tool(
    documents: Documents | BaseRetriever,
    *,
    name: str = "ask_rules",
    description: str = prompts.DESCRIPTION,
    rule: RuleFile | None = None,
    method: str = "auto",
    model: Model = None,
) -> BaseTool:
    """A tool that gives the agent a few lines of text, with the `Result` as the message's artifact."""
    # A wrong path fails here, not in the middle of an agent's run.
    description = described(description, rule)
    if not isinstance(documents, BaseRetriever):
        load(documents)

    def answer(question: str, scenario: str = "", facts: dict[str, Fact] | None = None) -> tuple[str, Result]:
        with _told_to_the_agent():
            result = ask(
                documents, question, scenario=scenario, facts=facts, rule=rule, method=method, model=model
            )
        return as_brief(result), result

    async def answer_async(
        question: str, scenario: str = "", facts: dict[str, Fact] | None = None
    ) -> tuple[str, Result]:
        with _told_to_the_agent():
            result = await aask(
                documents, question, scenario=scenario, facts=facts, rule=rule, method=method, model=model
            )
        return as_brief(result), result

    return StructuredTool.from_function(
        answer,
        answer_async,
        name,
        description,
        args_schema=_schema_for(rule),
        response_format="content_and_artifact",
        handle_tool_error=True,
    )
