"""The benchmarks of Evidence to Generate."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from langchain_core.documents import Document

from onlyif.english.tasks import Task
from onlyif.evaluation import metrics
from onlyif.evaluation.items import Item, first_answer, read_file, read_records
from onlyif.result import Result

Scorer = Callable[[Sequence[str], Result], metrics.Scores]


def hotpotqa(path: Path) -> Iterator[Item]:
    for record in read_records(path):
        documents = [
            Document("".join(sentences), metadata={"title": title}) for title, sentences in record["context"]
        ]
        yield Item(
            record["_id"],
            documents,
            {"question": record["question"], "task": "qa"},
            partial(_score_hotpotqa, record),
        )


def _score_hotpotqa(record: dict[str, Any], result: Result) -> metrics.Scores:
    cited = {
        (title, number)
        for title, sentences in record["context"]
        for number, end in enumerate(accumulate(map(len, sentences)))
        for quote in result.evidence
        if quote.source == title and quote.start < end and end - len(sentences[number]) < quote.end
    }
    support = metrics.overlap_f1(cited, {tuple(fact) for fact in record["supporting_facts"]})
    return metrics.hotpotqa(first_answer(result), record["answer"]) | {"supporting_f1": support}


def drop(path: Path) -> Iterator[Item]:
    for passage in read_records(path).values():
        for pair in passage["qa_pairs"]:
            golds = [
                spans
                for each in (pair["answer"], *pair.get("validated_answers", ()))
                if any(spans := _drop_spans(each))
            ]
            request = {"question": pair["question"], "task": "qa"}
            if golds:
                yield Item(
                    pair["query_id"], Document(passage["passage"]), request, partial(_score_drop, golds)
                )


def _drop_spans(answer: dict[str, Any]) -> list[str]:
    day = " ".join(answer.get("date", {}).get(part, "") for part in ("day", "month", "year")).strip()
    return [str(answer["number"])] if answer.get("number") else answer.get("spans") or [day]


def _score_drop(golds: list[list[str]], result: Result) -> metrics.Scores:
    return metrics.drop([answer.text for answer in result.answers], golds)


def logiqa(path: Path) -> Iterator[Item]:
    lines = [line.strip() for line in read_file(path).split("\n") if line.strip()]
    for start in range(0, len(lines), 7):
        label, passage, question, *options = lines[start : start + 7]
        if label.lower() not in ("a", "b", "c", "d") or len(options) != 4:
            raise ValueError(f"item {start // 7 + 1} is not a label, a passage, a question and four options")
        listed = [
            f"{letter}. {text[1:].lstrip('. ?') if text[0] in 'ABCD' else text}"
            for letter, text in zip("ABCD", options, strict=True)
        ]
        request = {"question": "\n".join([question, *listed]), "task": "multiple_choice"}
        yield Item(str(start // 7), Document(passage), request, partial(_accuracy, [label]))


def _accuracy(golds: Sequence[str], result: Result) -> metrics.Scores:
    return {"accuracy": float(first_answer(result).lower() in map(str.lower, golds))}


def _em_and_f1(golds: Sequence[str], result: Result) -> metrics.Scores:
    return metrics.best_of(first_answer(result), golds)


def _f1(golds: Sequence[str], result: Result) -> metrics.Scores:
    return {"f1": _em_and_f1(golds, result)["f1"]}


def _with_passages(task: Task, score: Scorer, path: Path) -> Iterator[Item]:
    """The DPR shape: `{question, answers, ctxs: [{title, text}]}`."""
    for number, record in enumerate(read_records(path)):
        documents = [
            Document(each["text"], metadata={"title": each.get("title") or None}) for each in record["ctxs"]
        ]
        yield Item(
            str(number),
            documents,
            {"question": record["question"], "task": task},
            partial(score, record["answers"]),
        )


open_qa = partial(_with_passages, "qa", _em_and_f1)
fever = partial(_with_passages, "fact_verification", _accuracy)
wizard = partial(_with_passages, "dialogue", _f1)
eli5 = partial(_with_passages, "long_form", _f1)
