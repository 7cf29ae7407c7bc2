import asyncio

import pytest
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings

import onlyif
from onlyif.documents.text import read_text
from onlyif.retrievers.chunks import make_chunks
from onlyif.retrievers.embeddings import LocalEmbeddings
from onlyif.retrievers.expansion import select

HANDBOOK = """# Eligibility

Only permanent staff count.

# Canteen

Lunch is served from noon.

# Bicycles

The racks are behind the gate.

You can borrow a bicycle if (see Eligibility):

- you wear a helmet
- you return it by dusk

However, you cannot borrow one in icy weather.

Repairs are done on Fridays.
"""
DOCUMENTS = [
    Document("Staff may bring a dog to the office on Fridays.", metadata={"source": "pets", "team": 7}),
    Document("Quote code ZX-4471 to have a taxi paid for.", metadata={"source": "travel"}),
    Document("The pension is paid from the age of 67.", metadata={"source": "pension"}),
]


class Counting(Embeddings):
    def __init__(self, model="counting"):
        self.model, self.texts = model, []

    def embed_documents(self, texts):
        self.texts += texts
        return LocalEmbeddings().embed_documents(texts)

    def embed_query(self, text):
        return LocalEmbeddings().embed_query(text)


@pytest.mark.parametrize(
    ("query", "source"),
    [
        ("Are puppies welcome at work?", "pets"),
        ("ZX-4471", "travel"),
        ("My dog is old and comes to the office with me. " * 30 + "When can I retire?", "pension"),
    ],
    ids=["by meaning", "by word", "despite a long scenario"],
)
def test_gives_k_hits_best_first(query, source):
    hits = onlyif.as_retriever(DOCUMENTS, k=2).invoke(query)
    assert (len(hits), hits[0].metadata["source"]) == (2, source)


def test_keeps_metadata_and_takes_k_by_call():
    (hit,) = asyncio.run(onlyif.as_retriever(DOCUMENTS).ainvoke("dog", k=1))
    assert hit.metadata["team"] == 7


def test_a_hit_brings_its_lead_in_list_exception_and_reference():
    text = onlyif.as_retriever(HANDBOOK, k=1).invoke("helmet")[0].page_content
    assert all(words in text for words in ("You can borrow", "by dusk", "icy weather", "permanent staff"))
    assert "Lunch" not in text


def test_the_end_of_a_long_paragraph_can_be_found():
    long = Document(
        "The walls are painted white each spring. " * 120 + "Parrots must be caged.",
        metadata={"source": "long"},
    )
    assert (
        onlyif.as_retriever([*DOCUMENTS, long], k=1).invoke("parrots caged")[0].metadata["source"] == "long"
    )


def test_a_rule_over_the_budget_is_cut_to_its_best_entries_and_says_so():
    units = read_text(
        "You can claim for:\n" + "".join(f"- item number {n}\n" for n in range(200)) + "- a tuba\n", "s"
    )
    chosen, was_cut = select(make_chunks(units), [0], "tuba", budget=30)
    assert was_cut
    assert (chosen[0].text, chosen[-1].text) == ("You can claim for:", "a tuba")
    assert sum(len(unit.text.split()) for unit in chosen) <= 30


@pytest.mark.parametrize("method", [pytest.param("auto", marks=pytest.mark.writer), "evidence"])
def test_ask_takes_a_retriever(method):
    result = onlyif.ask(
        onlyif.as_retriever(DOCUMENTS, k=1), "From what age is the pension paid?", method=method
    )
    assert ("67" in result.answers[0].text, result.evidence[0].source) == (True, "pension")


def embedded_for(documents, model="counting"):
    embeddings = Counting(model)
    onlyif.as_retriever(documents, embeddings=embeddings)
    return embeddings.texts


def test_only_a_changed_document_or_model_is_embedded_again(empty_cache):
    assert len(embedded_for(DOCUMENTS)) == 3
    assert embedded_for([*DOCUMENTS[:2], "The pension is paid at 68."]) == ["The pension is paid at 68."]
    assert len(embedded_for(DOCUMENTS, "another")) == 3


def test_embeddings_with_no_name_are_not_cached(empty_cache):
    assert [len(embedded_for(DOCUMENTS, None)) for _ in range(2)] == [3, 3]


@pytest.mark.parametrize(
    "damage", [lambda data: data[:100], lambda data: b"", lambda data: data[:-4] + b"\1\2\3\4"]
)
def test_a_damaged_cache_rebuilds_itself(empty_cache, damage):
    embedded_for(DOCUMENTS)
    for file in (empty_cache / "index").iterdir():
        file.write_bytes(damage(file.read_bytes()))
    assert [len(embedded_for(DOCUMENTS)) for _ in range(2)] == [3, 0]
