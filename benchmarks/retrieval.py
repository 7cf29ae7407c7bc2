"""Retrieval recall through `as_retriever`. Usage: retrieval.py DATA_FOLDER"""

import json
import sys
from itertools import accumulate
from pathlib import Path

from langchain_core.documents import Document
from tqdm import tqdm

import onlyif
from onlyif.documents.text import read_text

WORD_BUDGET = 300


def sharc_recall(folder: Path) -> str:
    rules, items = (json.loads((folder / name).read_bytes()) for name in ("id2snippet.json", "tune.json"))
    retriever = onlyif.as_retriever(
        [Document(text, metadata={"source": name}) for name, text in rules.items()], k=5
    )
    found = 0
    for item in tqdm(items):
        hits = retriever.invoke(f"{item['question']} {item['scenario']}")
        found += str(item["gold_snippet_id"]) in [hit.metadata["source"] for hit in hits]
    return (
        f"ShARC recall@5: {100 * found / len(items):.1f}% of {len(items)} questions, {len(rules)} rule texts"
    )


def evidence_recall(folder: Path) -> str:
    """Hits are taken best first, and cut at the 300th word. An element counts only if it is there whole."""
    pages = {page["url"]: page for page in json.loads((folder / "documents.json").read_bytes())}
    retrievers = {
        url: onlyif.as_retriever(
            Document("\n".join(page["contents"]), metadata={"title": page["title"]}), k=40
        )
        for url, page in pages.items()
    }
    shares = []
    for item in tqdm([each for each in json.loads((folder / "dev.json").read_bytes()) if each["evidences"]]):
        hits = retrievers[item["url"]].invoke(f"{item['question']} {item['scenario']}")
        lines = [line for hit in hits for line in hit.page_content.split("\n")]
        counts = accumulate(len(line.lstrip(" #-").split()) for line in lines)
        kept = "\n".join(line for line, count in zip(lines, counts, strict=True) if count <= WORD_BUDGET)
        gold = [unit for element in item["evidences"] for unit in read_text(element, "gold", format="html")]
        cells = [[unit.text[start:end] for start, end in unit.cells] or [unit.text] for unit in gold]
        shares.append(sum(all(cell in kept for cell in row) for row in cells) / len(cells))
    return (
        f"ConditionalQA evidence in {WORD_BUDGET} words: "
        f"{100 * sum(shares) / len(shares):.1f}%, mean of {len(shares)} questions"
    )


if __name__ == "__main__":
    print(evidence_recall(Path(sys.argv[1], "conditionalqa")))
    print(sharc_recall(Path(sys.argv[1], "sharc")))
