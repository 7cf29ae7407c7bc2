"""The interview, which follows the solver: ask what is missing, weigh the reply, and solve again."""

from langgraph.graph import END, START, StateGraph

from onlyif.graphs.conditions import missing_or_done, weigh_for_each, words_or_not
from onlyif.graphs.stage import Graph, add_stages
from onlyif.nodes.ask import ask
from onlyif.nodes.note_reply import note_reply
from onlyif.nodes.report import report
from onlyif.nodes.solve import solve
from onlyif.nodes.weigh_reply import weigh_reply
from onlyif.state.options import GraphOptions
from onlyif.state.schemas import GraphOutput
from onlyif.state.state import State, StoredState


def add_interview(graph: Graph, options: GraphOptions) -> None:
    """From "solve" to "report"."""
    add_stages(graph, options, solve, ask, note_reply, weigh_reply)
    graph.add_conditional_edges("solve", missing_or_done, {"missing": "ask", "done": "report"})
    graph.add_conditional_edges("ask", words_or_not)
    graph.add_conditional_edges("note_reply", weigh_for_each, ["weigh_reply", "solve"])
    graph.add_edge("weigh_reply", "solve")


def replying_graph(options: GraphOptions) -> Graph:
    """Carries a finished question's state on with further replies, so that nothing is verified twice."""
    graph: Graph = StateGraph(State, input_schema=StoredState, output_schema=GraphOutput)
    add_interview(graph, options)
    add_stages(graph, options, report)
    graph.add_edge(START, "solve")
    graph.add_edge("report", END)
    return graph
