"""Splits text into sentences, as offsets."""

import re

Span = tuple[int, int]

_BREAK = re.compile(r"""[.!?]+["'”’)\]]*\s+(?=["'“‘(\[]?[^\sa-z])|\n\s*""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|mt|jr|sr|vs?|nos?|art|sec|para|fig|approx|inc|co|corp|ltd|bros|lt|col|gen|rev"
    r"|jan|feb|aug|sept?|oct|nov|dec|cf|ca?|pp?)|(?<![\w'’])[a-z])\.$",
    re.IGNORECASE,
)
# After an abbreviation, these still open a sentence.
_OPENER = re.compile(r"(?:I|My|We|Our|You|Your|The|This|It|If|He|She|They|In|There)\b")


def trim(text: str, start: int, end: int, edges: str = "") -> Span:
    """The span without white space, or any of `edges`, at either end."""
    while start < end and (text[start].isspace() or text[start] in edges):
        start += 1
    while end > start and (text[end - 1].isspace() or text[end - 1] in edges):
        end -= 1
    return start, end


def sentence_spans(text: str) -> list[Span]:
    starts = [0]
    for found in _BREAK.finditer(text):
        before = text[max(found.start() - 8, 0) : found.start() + 1]
        if not _ABBREVIATION.search(before) or _OPENER.match(text, found.end()):
            starts.append(found.end())
    spans = (trim(text, start, end) for start, end in zip(starts, [*starts[1:], len(text)], strict=True))
    return [(start, end) for start, end in spans if end > start]


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
