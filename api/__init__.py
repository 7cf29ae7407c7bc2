"""Ask a document full of rules: get the answer, the conditions it rests on, and the quotes."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onlyif.asking import aask, ask, build_graph
    from onlyif.conversation import build_chat_graph
    from onlyif.core.answers import Answer, Condition
    from onlyif.core.errors import InputError, ModelError, OnlyIfError
    from onlyif.core.result import Result
    from onlyif.core.units import Quote
    from onlyif.documents import load_documents, read_text
    from onlyif.retrieval import as_retriever
    from onlyif.tool import as_tool

__all__ = [
    "Answer",
    "Condition",
    "InputError",
    "ModelError",
    "OnlyIfError",
    "Quote",
    "Result",
    "aask",
    "as_retriever",
    "as_tool",
    "ask",
    "build_chat_graph",
    "build_graph",
    "load_documents",
    "read_text",
]

# Imported on first use, so that `onlyif --help` loads no LangChain.
_HOMES = {
    **dict.fromkeys(("aask", "ask", "build_graph"), "asking"),
    **dict.fromkeys(("InputError", "ModelError", "OnlyIfError"), "core.errors"),
    **dict.fromkeys(("Answer", "Condition"), "core.answers"),
    "Result": "core.result",
    "Quote": "core.units",
    "build_chat_graph": "conversation",
    **dict.fromkeys(("load_documents", "read_text"), "documents"),
    "as_retriever": "retrieval",
    "as_tool": "tool",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'onlyif' has no attribute {name!r}")
    return getattr(import_module(f"onlyif.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
