"""Where the words of a parsed page stand in its markup, so that a quote is an exact slice of it."""

import html
import re
from collections.abc import Iterator
from typing import Any

from onlyif.documents.blocks import Piece

_SOURCE = re.compile(r"(?P<entity>&#?\w{1,32};?)|[^&<\r\0]+|(?P<tag></?[a-zA-Z!][^>]*>)|.", re.DOTALL)


class Source:
    def __init__(self, text: str, offset: int) -> None:
        self._text, self._base, self._at = text, offset, 0

    def markup_at(self, node: Any, length: int) -> str:
        start = node.origin_offset or 0
        return self._text[start : start + length]

    def space(self) -> Piece:
        return Piece(self._base + self._at, self._base + self._at, " ")

    def in_place_of(self, node: Any, words: str) -> Piece:
        """Words that the markup has only as an element, such as an icon. They point to its tag."""
        start = self._at if node.origin_offset is None else node.origin_offset
        self._at = max(self._text.find(">", start) + 1, start)
        return Piece(self._base + start, self._base + self._at, words)

    def pieces(self, node: Any) -> Iterator[Piece]:
        """The parser says only where a text starts. It has resolved entities, and dropped stray tags."""
        words, done = node.data, 0
        at = self._at if node.origin_offset is None else node.origin_offset
        while done < len(words) and (found := _SOURCE.match(self._text, at)):
            shown, at = html.unescape(found[0]) if found["entity"] else found[0], found.end()
            if shown == "\r" and not self._text.startswith("\n", at):
                shown = "\n"
            if words.startswith(shown.replace("\ufeff", " "), done):
                done, self._at = done + len(shown), at
                yield Piece(self._base + found.start(), self._base + at, shown)
            elif not found["tag"] and len(shown) > 1:  # the text ends inside this run, or began inside it
                rest = words[done:]
                if (start := shown.find(rest)) >= 0:
                    done, first = len(words), self._base + found.start() + start
                    yield Piece(first, first + len(rest), rest)
                else:
                    at = found.start() + 1
        if done < len(words):
            yield Piece(self._base + self._at, self._base + self._at, words[done:])
