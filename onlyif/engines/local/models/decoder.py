"""An instruct model in process: greedy decoding that code can constrain, and that drafts from the prompt."""

import json
import math
import mmap
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from onlyif.engines.local.models.chat_format import ChatFormat
from onlyif.engines.local.models.defaults import WRITER, WRITER_ADAPTER
from onlyif.engines.local.models.session import Array, Session
from onlyif.engines.model_faults import loading, running
from onlyif.engines.model_files import load_once, prepared
from onlyif.engines.tracing import traced
from onlyif.errors import InputError
from onlyif.usage import record_call

CHUNK = 256
"""Tokens read at once, which bounds the working memory."""
DRAFT = 7
"""Checking this many guessed tokens costs little more than writing one, as both wait on memory."""
CANDIDATES = 60

Allows = Callable[[str, bool], bool]
"""Whether a reply may begin so; or, given True, end so."""


class Piece(NamedTuple):
    text: str
    chance: float
    """The model's own, before any constraint."""


class Prompt(NamedTuple):
    instruction: str
    material: str
    request: str = ""
    tuned: bool = False
    """Whether the adapter acts, which it does from the request onwards."""


def _convert(model: str, folder: Path) -> None:
    from onlyif.engines.local.models.decoder_conversion import convert

    convert(model, folder)


class Decoder:
    def __init__(self, model: str) -> None:
        folder = prepared(model, _convert, "6.2 GB" if model == WRITER else "", asks=model == WRITER)
        self._session = Session(folder, WRITER_ADAPTER if model == WRITER else None)
        with loading(folder):
            settings = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
            self._chat = ChatFormat(folder / "tokenizer.json", settings["chat"])
            self._window = settings["window"]
        self._lock = threading.Lock()
        self._read: list[tuple[int, bool]] = []
        """The tokens whose state is kept, and whether the adapter acted on each."""
        self._binding, self._state = self._session.runtime.io_binding(), []
        for name, weights in self._session.adapter.items():
            self._binding.bind_cpu_input(name, weights)
        for each in self._session.runtime.get_inputs():
            if each.name.startswith("past"):  # read and written in place; pages never touched take no memory
                shape = (1, each.shape[1], self._window, each.shape[3])
                # NumPy's own arrays would ask for huge pages, and take half a gigabyte at once.
                with running():
                    room = np.frombuffer(mmap.mmap(-1, 4 * math.prod(shape)), np.float32).reshape(shape)
                place = ("cpu", 0, np.float32, room.shape, room.ctypes.data)
                self._binding.bind_input(each.name, *place)
                self._binding.bind_output(each.name.replace("past", "present"), *place)
                self._state.append(room)

    @traced("rule writer", lambda pieces: "".join(each.text for each in pieces))
    def write(
        self, prompt: Prompt, limit: int, allows: Allows | None = None, likely: str = ""
    ) -> list[Piece]:
        """The reply's tokens; the last is empty if it came to its end. `likely` is more to draft from."""
        given = self._given(prompt, limit + DRAFT)
        source = [*self._chat.tokens(likely), *(token for token, _ in given)]
        written, pieces, ahead = list[int](), list[Piece](), list[tuple[int | None, Array]]()
        with self._lock:
            while len(written) < limit:
                if not ahead:
                    draft = _draft([*source, *written], DRAFT) if written else []
                    rows = self._logits(
                        given + [(each, prompt.tuned) for each in written + draft], len(draft) + 1
                    )
                    ahead = list(zip([*draft, None], rows, strict=True))
                guess, logits = ahead.pop(0)
                if (token := self._best(logits, written, allows)) is None:
                    break
                chance = math.exp(logits[token] - logits.max()) / np.exp(logits - logits.max()).sum()
                if token == self._chat.end:
                    pieces.append(Piece("", float(chance)))
                    break
                written.append(token)
                whole = self._chat.text(written).rstrip("\ufffd")  # a character may take several tokens
                if fresh := whole[sum(len(each.text) for each in pieces) :]:
                    pieces.append(Piece(fresh, float(chance)))
                ahead = ahead if token == guess else []
        record_call(len(given), len(written))
        return pieces

    @traced("second opinion", str)
    def choose(self, prompt: Prompt, words: Sequence[str]) -> dict[str, float]:
        """The share of each word as the reply's first, in either case. Nothing is written."""
        given = self._given(prompt, 0)
        with self._lock:
            logits = self._logits(given, 1)[0]
        record_call(len(given), 1)
        firsts = [[self._chat.tokens(each)[0] for each in (word, word.capitalize())] for word in words]
        odds = np.exp(logits[firsts] - logits[firsts].max()).sum(axis=1)
        return dict(zip(words, map(float, odds / odds.sum()), strict=True))

    def _given(self, prompt: Prompt, room: int) -> list[tuple[int, bool]]:
        opening, turn = self._chat.around(prompt.instruction)
        given = [(token, False) for token in (*opening, *self._chat.tokens(prompt.material))]
        given += [(token, prompt.tuned) for token in (*self._chat.tokens(prompt.request), *turn)]
        if len(given) + room > self._window:
            raise InputError(
                f"The local model reads at most {self._window:,} tokens. Shorten the question or text."
            )
        return given

    def _best(self, logits: Array, written: list[int], allows: Allows | None) -> int | None:
        likeliest = np.argpartition(-logits, CANDIDATES)[:CANDIDATES]
        for token in map(int, likeliest[np.argsort(-logits[likeliest])]):
            ends = token == self._chat.end
            text = self._chat.text(written if ends else [*written, token])
            if allows is None or allows(text.removesuffix("\ufffd"), ends):
                return token
        return None

    def _logits(self, sequence: list[tuple[int, bool]], count: int) -> Array:
        """After each of the last `count` tokens. What the last call shared with this one is not reread."""
        shared = next(
            (n for n, (a, b) in enumerate(zip(self._read, sequence, strict=False)) if a != b), len(self._read)
        )
        del self._read[min(shared, len(sequence) - count) :]
        while unread := sequence[len(self._read) :]:
            chunk = unread if len(unread) <= CHUNK + count else unread[:CHUNK]
            tokens, strengths = zip(*chunk, strict=True)
            total = len(self._read) + len(chunk)
            inputs: dict[str, Array] = {
                "embeddings": self._session.embed(tokens)[None],
                "strength": np.array(strengths, np.float32)[None, :, None],
                "last": np.array([total - 1], np.int32),
                "total": np.array([total], np.int32),
                "wanted": np.arange(len(chunk) - count, len(chunk)),
            }
            with running():
                for name, value in inputs.items():
                    self._binding.bind_cpu_input(name, value)
                self._binding.bind_output("logits")
                self._session.runtime.run_with_iobinding(self._binding)
            self._read += chunk
        return np.array(self._binding.get_outputs()[-1].numpy()[0])


def _draft(tokens: Sequence[int], size: int) -> list[int]:
    """What followed the longest, then latest, earlier run of the tokens just written."""
    last = len(tokens) - 1

    def run_at(end: int) -> int:
        return next((n for n in range(min(end, 4)) if tokens[end - n] != tokens[last - n]), 4)

    ends = [end for end in range(last) if tokens[end] == tokens[last]]
    end = max(reversed(ends), key=run_at, default=last)
    return list(tokens[end + 1 : end + 1 + size])


load_decoder = load_once(Decoder)
