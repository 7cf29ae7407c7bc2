"""Puts a question in the visitor's own words to the graph."""

from typing import Any

from onlyif.asking import graph_for, graph_input, make_request
from onlyif.engines.choice import Model
from onlyif.engines.kept_rules import in_memory_only
from onlyif.nodes.graph_options import GraphOptions
from onlyif.result import Result
from onlyif.web.asking.journey import Journey
from onlyif.web.jobs import Say

_AFTER = {
    "passage": "Reading the part of the policy that bears on your question",
    "rule": "Checking its conditions against what you said",
    "answer": "Writing the answer",
}


def put_to_the_graph(journey: Journey, model: Model, say: Say) -> Journey:
    say("Looking through the policy")
    policy, rule, _ = journey.published
    if rule and rule.book.one_question and not rule.book.decision_for(journey.question):
        rule = None  # it would give its own answer, whatever was asked
    request = make_request(
        question=journey.question,
        scenario=journey.situation,
        facts=journey.answers_in_words() or None,
        rule=rule and rule.content,
    )
    graph, output = graph_for(GraphOptions("auto", model)), dict[str, Any]()
    event: Any
    with in_memory_only():  # a question may itself tell who is asking
        for kind, event in graph.stream(
            graph_input(request, policy.loaded), stream_mode=["custom", "values"]
        ):
            if kind == "values":
                output = event
            elif event["event"] in _AFTER:
                say(_AFTER[event["event"]])
    return journey.with_outcome(Result.model_validate(output["result"]))
