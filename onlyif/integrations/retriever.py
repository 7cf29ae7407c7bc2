"""The hybrid search as a LangChain retriever."""

from typing import Any

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables.config import run_in_executor
from pydantic import Field

from onlyif.documents.units import outline
from onlyif.errors import InputError
from onlyif.loading import Documents, load, units_in
from onlyif.retrievers.expansion import rule_around
from onlyif.retrievers.search import Index, split_query


class RuleRetriever(BaseRetriever):
    """Each hit is a whole rule: a paragraph, or a lead-in with its list, and the exceptions that follow."""

    index: Index = Field(exclude=True, repr=False)
    document_metadata: list[dict[str, Any]] = Field(exclude=True, repr=False)
    k: int = 4
    warnings: list[str] = Field(default_factory=list)
    """Files that could not be read."""

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, k: int | None = None
    ) -> list[Document]:
        wanted, chunks = _checked(self.k if k is None else k), self.index.chunks
        hits: list[Document] = []
        given: set[int] = set()
        for number in self.index.ranked(*split_query(query)):
            if number in given:
                continue
            rule = [n for n in rule_around(chunks, number) if n not in given]
            given.update(rule)
            first, units = chunks[number].units[0], [unit for n in sorted(rule) for unit in chunks[n].units]
            title = f"# {first.section}\n" if first.section and first.kind != "heading" else ""
            place = {"section": first.section, "start": units[0].start, "end": units[-1].end}
            place |= {"page": first.page} if first.page else {}
            metadata = {"source": first.source, **place, **self.document_metadata[first.document]}
            hits.append(Document(title + outline(units), metadata=metadata))
            if len(hits) == wanted:
                break
        return hits

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: Any, k: int | None = None
    ) -> list[Document]:
        return await run_in_executor(
            None, self._get_relevant_documents, query, run_manager=run_manager.get_sync(), k=k
        )


def _checked(k: int) -> int:
    if not isinstance(k, int) or k < 1:
        raise InputError(f"k must be a whole number of at least 1, not {k!r}.")
    return k


def as_retriever(documents: Documents, *, k: int = 4, embeddings: Embeddings | None = None) -> BaseRetriever:
    """A retriever of the `k` best rules, best first. In a query, sentences that end in "?" count most."""
    _checked(k)
    loaded, skipped = load(documents)
    units, empty = units_in(loaded)
    metadata = [each.get("metadata", {}) for each in loaded]
    return RuleRetriever(
        index=Index(units, embeddings), document_metadata=metadata, k=k, warnings=skipped + empty
    )
