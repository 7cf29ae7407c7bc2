"""Flan-T5 on CTranslate2: scores options and writes short answers."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from onlyif.engines.local.models.batcher import Batcher
from onlyif.engines.model_faults import loading, running
from onlyif.engines.model_files import cpu_count, load_once, prepared
from onlyif.engines.tracing import traced
from onlyif.usage import record_call

BATCH_TOKENS = 1024
# Symbols that T5's vocabulary lacks.
SPELLED_OUT = str.maketrans(
    {
        "<": " less than ",
        "≤": " at most ",
        "≥": " at least ",
        "~": " about ",
        "{": "(",
        "}": ")",
        "¥": " yen ",
    }
)


class Written(NamedTuple):
    text: str
    confidence: float


def _convert(model: str, folder: Path) -> None:
    from onlyif.engines.local.models.t5_conversion import convert_flan_t5

    convert_flan_t5(model, folder)


class T5:
    def __init__(self, model: str) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        folder = prepared(model, _convert)
        with loading(folder):
            self._model = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=cpu_count())
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._first_logits = Batcher(self._run_first_step)
        self._writers: dict[int, Batcher[list[str], Any]] = {}

    @traced("evidence model")
    def choose(self, prompts: Sequence[str], options: Sequence[str]) -> list[list[float]]:
        """For each prompt, a probability for each option. Options must differ in their first token."""
        sources = [self._tokens(prompt) for prompt in prompts]
        firsts = [self._tokenizer.encode(option).ids[0] for option in options]
        shares = []
        for source, logits in zip(sources, self._first_logits(sources), strict=True):
            record_call(len(source), 1)
            weights = np.exp(logits[firsts] - logits[firsts].max())
            shares.append((weights / weights.sum()).tolist())
        return shares

    @traced("evidence model")
    def write(self, prompts: Sequence[str], max_tokens: int = 32) -> list[Written]:
        sources = [self._tokens(prompt) for prompt in prompts]
        results = self._writer(max_tokens)(sources)
        written = []
        for source, result in zip(sources, results, strict=True):
            ids = [self._tokenizer.token_to_id(token) or 0 for token in result.hypotheses[0]]
            record_call(len(source), len(ids))
            written.append(Written(self._tokenizer.decode(ids).strip(), math.exp(result.scores[0])))
        return written

    @traced("evidence model")
    def likelihoods(self, prompt: str, replies: Sequence[str]) -> list[float]:
        """The mean log-probability of each reply's tokens."""
        source, targets = self._tokens(prompt), [self._tokens(reply)[:-1] for reply in replies]
        for target in targets:
            record_call(len(source), len(target))
        with running():
            results = self._model.score_batch([source] * len(targets), targets, max_input_length=0)
        return [float(np.mean(result.log_probs)) for result in results]

    def _writer(self, max_tokens: int) -> Batcher[list[str], Any]:
        run = partial(self._translate, max_decoding_length=max_tokens, return_scores=True, length_penalty=0)
        return self._writers.setdefault(max_tokens, Batcher(run))

    def _tokens(self, text: str) -> list[str]:
        ids = self._tokenizer.encode(text.translate(SPELLED_OUT)).ids
        return [self._tokenizer.id_to_token(index) or "<unk>" for index in ids]

    def _run_first_step(self, sources: list[list[str]]) -> list[Any]:
        results = self._translate(sources, max_decoding_length=1, return_logits_vocab=True)
        return [np.array(result.logits[0][0]).ravel() for result in results]

    def _translate(self, sources: list[list[str]], **options: Any) -> list[Any]:
        with running():
            results: list[Any] = self._model.translate_batch(
                sources,
                beam_size=1,
                max_input_length=0,
                batch_type="tokens",
                max_batch_size=BATCH_TOKENS,
                **options,
            )
        return results


load_t5 = load_once(T5)
