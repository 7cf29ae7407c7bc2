"""The graphs that `langgraph.json` lists. The server's ONLYIF_MODEL chooses their model."""

from onlyif.graphs.assembly import assemble
from onlyif.graphs.messages import assemble_chat
from onlyif.nodes.state import Setup

auto = assemble(Setup("auto"))
conditions = assemble(Setup("conditions"))
evidence = assemble(Setup("evidence"))
messages = assemble_chat(Setup("auto"))
