"""What a reader was not sure of, or could not read, and which answers that bears on."""

from collections.abc import Iterable, Sequence

from onlyif.documents.blocks import Block
from onlyif.documents.units import Quote, Unit


def with_unread(units: list[Unit], blocks: Iterable[Block]) -> list[Unit]:
    """The units of one document, the first saying what its reader could not read."""
    reasons = dict.fromkeys(block.doubt for block in blocks if block.is_skipped and block.doubt)
    if not (units and reasons):
        return units
    return [units[0].model_copy(update={"unread": ", and ".join(reasons)}), *units[1:]]


def unread_in(units: Iterable[Unit]) -> list[tuple[int, str]]:
    """The number of each document that has an unread part, and which part it is."""
    return [(unit.document, f"{unit.unread} ({unit.source})") for unit in units if unit.unread]


def doubts_about(quotes: Sequence[Quote], unread: Iterable[tuple[int, str]]) -> list[str]:
    """Why an answer that rests on these quotes is not plain. With none, any document may hold the answer."""
    quoted = {quote.document for quote in quotes}
    reasons = [reason for document, reason in unread if document in quoted or not quoted]
    reasons += [f"{quote.doubt} ({quote.source})" for quote in quotes if quote.doubt]
    return list(dict.fromkeys(reasons))


def doubt_warnings(doubts: Iterable[str]) -> list[str]:
    return [f"Check the file itself, since {doubt}." for doubt in doubts]
