"""How many questions an interview takes, on rule_cases.jsonl, for people who answer at random."""

import json
import random
import statistics
from pathlib import Path

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

import onlyif

PEOPLE = 10


def questions_in_order(result: onlyif.Result, truth: dict[str, bool]) -> int:
    """Asking in the document's order, and stopping once the answer is settled."""
    told: dict[str, bool] = {}
    for name, holds in truth.items():
        if result.what_if(told).status != "conditional":
            break
        told[name] = holds
    return len(told)


def main() -> None:
    rng, graph, counts = random.Random(0), onlyif.build_graph(checkpointer=InMemorySaver()), []
    lines = Path(__file__).with_name("rule_cases.jsonl").read_text(encoding="utf-8").splitlines()
    questions = {case["document"]: case["question"] for case in map(json.loads, reversed(lines))}
    for document, question in questions.items():
        given = {"documents": [document], "question": question}
        result = onlyif.ask(document, question)
        for _ in range(PEOPLE * (result.status == "conditional")):
            truth = {
                each.id: rng.random() < 0.5 for each in result.conditions if each.verdict == "not_mentioned"
            }
            thread, asked = {"configurable": {"thread_id": str(len(counts))}}, 0
            output = graph.invoke(given | {"interactive": True}, thread)
            while "__interrupt__" in output:
                holds, asked = truth[output["__interrupt__"][0].value["condition"]], asked + 1
                output = graph.invoke(Command(resume="yes" if holds else "no"), thread)
            counts.append((asked, questions_in_order(result, truth), len(truth)))
    ours, in_order, every = (statistics.mean(column) for column in zip(*counts, strict=True))
    print(
        f"{len(counts) // PEOPLE} rules, {PEOPLE} people each: {ours:.2f} questions; "
        f"{every:.2f} asking every unknown condition; {in_order:.2f} asking in order until it is settled"
    )


if __name__ == "__main__":
    main()
