"""The documents as a graph that takes `messages`."""

import warnings

from langchain_core.embeddings import Embeddings
from langgraph.types import Checkpointer

from onlyif.documents import Documents, as_input, load, units_in
from onlyif.engines.choice import Model, engine_for
from onlyif.graphs.messages import assemble_chat
from onlyif.graphs.methods import Compiled
from onlyif.state.options import GraphOptions


def build_chat_graph(
    documents: Documents,
    *,
    model: Model = None,
    checkpointer: Checkpointer = None,
    embeddings: Embeddings | None = None,
) -> Compiled:
    """A graph from `{"messages"}` to `{"messages"}`. Each answer ends with the next question to ask."""
    engine_for(model)
    loaded, skipped = load(documents)
    for warning in skipped + units_in(loaded)[1]:
        warnings.warn(warning, stacklevel=2)
    return assemble_chat(GraphOptions("auto", model, embeddings), as_input(loaded), checkpointer)
