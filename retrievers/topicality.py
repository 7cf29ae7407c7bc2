"""Whether some text has anything to do with a question."""

from collections.abc import Sequence

from onlyif.documents.units import Unit
from onlyif.retrievers.embeddings import similarity
from onlyif.retrievers.lexical import meaning

RELATED = 0.3


def is_on_topic(question: str, units: Sequence[Unit]) -> bool:
    texts = list(dict.fromkeys(words for unit in units for words in (*unit.headings, unit.text)))
    return bool(meaning(question) & meaning(" ".join(texts))) or any(
        similarity(question, text) >= RELATED for text in texts
    )
