"""Ask a document full of rules: get the answer, the conditions it rests on, and the quotes."""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING

# In a clone, Python may find this folder first, and graphs/, nodes/, prompts/ and retrievers/ lie beside it.
__path__ = extend_path(__path__, __name__)

if TYPE_CHECKING:
    from onlyif.asking import aask, ask, build_graph
    from onlyif.documents.units import Quote
    from onlyif.errors import InputError, ModelError, OnlyIfError
    from onlyif.integrations.chat_graph import build_chat_graph
    from onlyif.integrations.decision_tools import as_tools
    from onlyif.integrations.guarding import guard
    from onlyif.integrations.retriever import as_retriever
    from onlyif.integrations.rulebook import Rulebook
    from onlyif.integrations.tool import as_tool
    from onlyif.loading import load_documents, read_text
    from onlyif.result import Result
    from onlyif.rules.answers import Answer, Condition

__all__ = [
    "Answer",
    "Condition",
    "InputError",
    "ModelError",
    "OnlyIfError",
    "Quote",
    "Result",
    "Rulebook",
    "aask",
    "as_retriever",
    "as_tool",
    "as_tools",
    "ask",
    "build_chat_graph",
    "build_graph",
    "guard",
    "load_documents",
    "read_text",
]

# Imported on first use, so that `onlyif --help` loads no LangChain.
_HOMES = {
    **dict.fromkeys(("aask", "ask", "build_graph"), "asking"),
    **dict.fromkeys(("InputError", "ModelError", "OnlyIfError"), "errors"),
    **dict.fromkeys(("Answer", "Condition"), "rules.answers"),
    "Result": "result",
    "Quote": "documents.units",
    "build_chat_graph": "integrations.chat_graph",
    **dict.fromkeys(("load_documents", "read_text"), "loading"),
    "as_retriever": "integrations.retriever",
    "Rulebook": "integrations.rulebook",
    "as_tool": "integrations.tool",
    "as_tools": "integrations.decision_tools",
    "guard": "integrations.guarding",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'onlyif' has no attribute {name!r}")
    return getattr(import_module(f"onlyif.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
