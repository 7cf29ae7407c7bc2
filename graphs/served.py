"""The graphs that `langgraph.json` lists. The server's ONLYIF_MODEL chooses their model."""

from onlyif.graphs.messages import assemble_chat
from onlyif.graphs.methods import assemble
from onlyif.nodes.graph_options import GraphOptions

auto = assemble(GraphOptions("auto"))
conditions = assemble(GraphOptions("conditions"))
evidence = assemble(GraphOptions("evidence"))
messages = assemble_chat(GraphOptions("auto"))
