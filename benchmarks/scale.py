"""Time and memory to index generated pages, from an empty cache. Usage: scale.py PAGES"""

import random
import resource
import sys
import tempfile
import time
import uuid
from pathlib import Path

import onlyif

PAGE_WORDS = 400
THINGS = "allowance permit grant loan pass refund voucher licence bursary discount".split()  # noqa: SIM905
CLAUSES = [
    "you have worked here for at least {} months",
    "your household earns less than £{},000 a year",
    "you live within {} miles of the office",
    "your manager has approved the request {} days in advance",
]
NOTES = [
    "The {} is reviewed by the finance team at the end of each quarter.",
    "Keep your receipts, because you may be asked to show how the {} was spent.",
    "A decision on the {} usually takes two weeks and is sent to you in writing.",
]


def page(rng: random.Random, number: int) -> str:
    text = f"# Chapter {number}\n"
    while len(text.split()) < PAGE_WORDS:
        # The random word keeps every run out of the index cache.
        name = f"{rng.choice(THINGS)} {uuid.uuid4().hex[:4]}"
        listed = "".join(f"- {clause.format(rng.randint(2, 60))}\n" for clause in rng.sample(CLAUSES, 3))
        notes = " ".join(note.format(name) for note in NOTES)
        text += f"\n## The {name}\n\nYou can get the {name} if:\n\n{listed}\n{notes}\n"
    return text


def main(pages: int) -> None:
    rng = random.Random(0)
    onlyif.as_retriever("Load the models first.").invoke("Are they loaded?")
    with tempfile.TemporaryDirectory() as folder:
        for number in range(pages):
            Path(folder, f"{number}.md").write_text(page(rng, number), encoding="utf-8")
        started = time.perf_counter()
        retriever = onlyif.as_retriever(Path(folder))
        indexed = time.perf_counter() - started
    retriever.invoke("Can I get the travel grant?")
    started = time.perf_counter()
    retriever.invoke("Who reviews the permit? I have lived near the office for years.")
    asked = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{pages} pages: indexed in {indexed:.0f} s, peak {peak:.0f} MB, second question {asked:.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]))
