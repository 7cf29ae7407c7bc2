"""The documents as a graph that takes `messages`."""

from langchain_core.embeddings import Embeddings
from langgraph.types import Checkpointer

from onlyif.engines.choice import Model, engine_for
from onlyif.graphs.messages import assemble_chat
from onlyif.graphs.methods import Compiled
from onlyif.loading import Documents, RuleFile, load_documents, rule_content
from onlyif.nodes.graph_options import GraphOptions


def build_chat_graph(
    documents: Documents,
    *,
    model: Model = None,
    checkpointer: Checkpointer = None,
    embeddings: Embeddings | None = None,
    rule: RuleFile | None = None,
) -> Compiled:
    """A graph from `{"messages"}` to `{"messages"}`. Each answer ends with the next question to ask."""
    engine_for(model)
    return assemble_chat(
        GraphOptions("auto", model, embeddings), load_documents(documents), checkpointer, rule_content(rule)
    )
