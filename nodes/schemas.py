"""What goes into a graph and what comes out. Nothing here names a file, a model or a host."""

import hashlib
import json
from contextlib import suppress
from datetime import date
from typing import Annotated, Any, TypeVar

from langchain_core.documents import Document
from langgraph.channels import EphemeralValue
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from pydantic_core import to_jsonable_python

from onlyif.documents.text import Format
from onlyif.documents.units import Unit
from onlyif.english.tasks import GContext, Task, Variant
from onlyif.facts import Fact, as_fact

MAX_QUESTION = 10_000
MAX_SCENARIO = 20_000
MAX_FACTS = 500


def _encodable(text: str) -> str:
    """Lone surrogates, as undecodable bytes become, are replaced one for one."""
    return text if text.isascii() else text.encode(errors="replace").decode()


T = TypeVar("T")
Text = Annotated[str, AfterValidator(_encodable)]
RuleContent = Annotated[dict[str, Any], AfterValidator(lambda rule: to_jsonable_python(rule))]
"""A rule file or rulebook of any format, as JSON."""
Once = Annotated[T, EphemeralValue]
"""Lasts one step of a graph, so a second question on a thread cannot inherit it."""


def json_safe(metadata: object) -> object:
    """Without the entries that JSON cannot hold."""
    if not isinstance(metadata, dict):
        return metadata
    kept = {}
    for key, value in metadata.items():
        with suppress(ValueError, TypeError, AttributeError, RecursionError):
            plain = to_jsonable_python(value, fallback=lambda each: each.tolist())  # as NumPy's scores come
            kept[str(key)] = json.loads(json.dumps(plain, allow_nan=False))
    return kept


def from_langchain(document: object) -> object:
    """A LangChain `Document`, or one that was sent as JSON, in our own form."""
    if isinstance(document, Document):
        document = {"page_content": document.page_content, "metadata": document.metadata}
    if not (isinstance(document, dict) and "page_content" in document):
        return document
    metadata = document.get("metadata") or {}
    named = {
        key: str(metadata[key])
        for key in ("source", "title")
        if isinstance(metadata, dict) and metadata.get(key) is not None
    }
    return {"text": document["page_content"], "metadata": metadata, **named}


class Origin(BaseModel):
    """The SHA-256 of a file, and of the text that was read from it."""

    file: str
    text: str

    @classmethod
    def of(cls, file_hash: str, text: str) -> "Origin":
        return cls(file=file_hash, text=hashlib.sha256(_encodable(text).encode()).hexdigest())


class DocumentInput(BaseModel):
    text: Text
    source: Text | None = None
    title: Text | None = None
    format: Format | None = None
    metadata: Annotated[dict[str, Any], BeforeValidator(json_safe)] = Field(
        default={}, description="Comes back with each quote."
    )
    units: list[Unit] | None = Field(
        default=None, description="Ready-made units, as a file's reader gives them."
    )
    origin: Origin | None = Field(default=None, description="As `load_documents` gives it for a file.")

    @property
    def file_hash(self) -> str | None:
        """None if the text was edited after it was loaded, since it is then no longer that file's."""
        if self.origin and self.origin == Origin.of(self.origin.file, self.text):
            return self.origin.file
        return None


class Request(BaseModel):
    question: Once[Text] = Field(description="What to ask of the documents.")
    scenario: Once[Text] = Field(
        default="", description="The situation of the person asking, in their own words."
    )
    facts: Once[dict[Text, Annotated[Fact, BeforeValidator(lambda value: as_fact(value))]] | None] = Field(
        default=None,
        description="True or false, by free text or a condition's id. "
        "Or a figure, date, choice or list, by a variable's name. Null is unknown.",
    )
    today: Once[date | None] = Field(
        default=None, description="For ages and deadlines. Default: the clock's."
    )
    rule: Once[RuleContent | None] = Field(
        default=None,
        description="A rule file's or a rulebook's content. It takes the place of identification.",
    )
    replies: Once[list[tuple[Text, Text]]] = Field(
        default=[],
        max_length=MAX_FACTS,
        description="An interview so far: each question asked, and its reply.",
    )
    interactive: Once[bool] = Field(
        default=False, description="Pause to ask for what is missing. Needs a checkpointer."
    )
    task: Once[Task | None] = Field(default=None, description="Inferred where left out.")
    variant: Once[Variant | None] = Field(default=None, description="Forces E2G-base or E2G-Pro.")
    g_context: Once[GContext | None] = Field(
        default=None, description="What the G-step reads. Chosen by task where left out."
    )


class GraphInput(Request):
    documents: list[Annotated[Text | DocumentInput, BeforeValidator(from_langchain)]] = Field(
        description="Text, Markdown, HTML or LangChain Documents. Never a path."
    )


class GraphOutput(BaseModel):
    result: dict[str, Any]
