"""The engine that needs no key: which model does what, for each size."""

import re
from functools import cached_property

from onlyif.engines.local.answerer import LocalAnswerer
from onlyif.engines.local.judge import LocalJudge
from onlyif.engines.local.models.defaults import EVIDENCE_MODEL, WRITER
from onlyif.engines.local.rule_writer import LocalRuleWriter
from onlyif.engines.local.second_reading import LocalSecondReader
from onlyif.engines.model_files import fetch_json
from onlyif.engines.protocol import Engine
from onlyif.retrievers.lexical import STOP_WORDS


class Named:
    """What follows "local:". A model's kind is looked up only when it is first needed."""

    def __init__(self, name: str) -> None:
        self._name = name or WRITER

    @cached_property
    def _is_t5(self) -> bool:
        if self._name in ("small", WRITER):
            return False
        return bool(fetch_json(self._name, "config.json").get("model_type") == "t5")

    def t5(self) -> str:
        return self._name if self._is_t5 else EVIDENCE_MODEL

    def writer(self) -> str | None:
        return None if self._name == "small" or self._is_t5 else self._name


def local_engine(name: str) -> Engine:
    named = Named(name)
    writer = LocalRuleWriter(named.writer)
    return Engine(
        writer,
        LocalJudge(),
        LocalAnswerer(named.t5, named.writer),
        context_words=1500,
        retrieved_words=900,
        second_reader=LocalSecondReader(named.writer),
        list_topics=writer.list_topics,
        limits=_only_english,
    )


def _only_english(text: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+", text[:20_000].lower())
    foreign_script = sum(max(word) > "\u024f" for word in words) > 0.2 * len(words)
    common = sum(word in STOP_WORDS and len(word) > 1 for word in words)
    if foreign_script or (len(words) >= 20 and common < 0.06 * len(words)):
        return ["The local engine reads only English, and this text seems not to be. Use a chat model."]
    return []
