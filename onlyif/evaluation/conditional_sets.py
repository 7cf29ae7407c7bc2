"""The benchmarks of Chain of Condition: ConditionalQA and ShARC."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from langchain_core.documents import Document

from onlyif.evaluation import metrics
from onlyif.evaluation.items import Item, first_answer, read_records, says_plain_yes
from onlyif.result import Result

NOT_ENOUGH = "not enough information"


def conditionalqa(path: Path, *, oracle: bool = False) -> Iterator[Item]:
    """`documents.json` lies beside the questions."""
    questions = read_records(path)
    pages = {page["url"]: page for page in read_records(path.with_name("documents.json"))}
    for record in questions:
        page = pages[record["url"]]
        elements = _oracle_sections(page["contents"], record["evidences"]) if oracle else page["contents"]
        gold = [(text, conditions) for text, conditions in record["answers"]]
        closed = any(text in ("yes", "no") for text, _ in gold)
        groups = ["yes/no" if closed else "extractive"] * bool(gold)
        yield Item(
            record["id"],
            Document("\n".join(elements), metadata={"source": page["url"], "title": page["title"]}),
            {"question": record["question"], "scenario": record["scenario"]},
            partial(_score_conditionalqa, elements, gold),
            groups + ["conditional"] * any(conditions for _, conditions in gold),
        )


def _oracle_sections(elements: Sequence[str], evidence: Sequence[str]) -> list[str]:
    """The paper's oracle retriever: each section with gold evidence. No other input uses labels."""
    sections: list[list[str]] = [[]]
    for element in elements:
        sections += [[]] if element.startswith("<h") else []
        sections[-1].append(element)
    return [element for section in sections if set(section) & set(evidence) for element in section] or list(
        elements
    )


def _score_conditionalqa(
    elements: Sequence[str], gold: Sequence[metrics.Conditional], result: Result
) -> metrics.Scores:
    ends = list(accumulate(len(element) + 1 for element in elements))
    homes = {
        condition.id: next(
            element for element, end in zip(elements, ends, strict=True) if condition.quote.start < end
        )
        for condition in result.conditions
    }
    # A figure that an amount lacks is no condition of the page.
    predicted = [(each.text, [homes[n] for n in each.missing if n in homes]) for each in result.answers]
    plainly_yes = any(text == "yes" and not conditions for text, conditions in gold)
    return metrics.conditionalqa(predicted, gold) | {
        "wrong_yes": float(says_plain_yes(result) and not plainly_yes)
    }


def sharc(path: Path) -> Iterator[Item]:
    for number, record in enumerate(read_records(path)):
        gold = record["answer"].strip().lower()
        if gold != "irrelevant":
            yield Item(
                str(record.get("utterance_id", number)),
                Document(record["snippet"]),
                {
                    "question": record["question"],
                    "scenario": record["scenario"],
                    "facts": _facts(record["history"]),
                },
                partial(_score_sharc, gold if gold in ("yes", "no") else NOT_ENOUGH),
            )


def _facts(history: Sequence[dict[str, Any]]) -> dict[str, bool]:
    return {turn["follow_up_question"]: turn["follow_up_answer"].strip().lower() == "yes" for turn in history}


def _score_sharc(gold: str, result: Result) -> metrics.Scores:
    predicted = NOT_ENOUGH if result.status == "conditional" else first_answer(result)
    return {"accuracy": float(predicted == gold), "wrong_yes": float(predicted == "yes" and gold != "yes")}
