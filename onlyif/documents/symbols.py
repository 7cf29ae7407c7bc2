"""Signs that are not stored as the character that they show, and what stands in for one that is not read."""

import re
from collections.abc import Iterable
from functools import cache

from onlyif.documents.blocks import Block
from onlyif.documents.markers import BULLETS
from onlyif.documents.units import Unit

TICK, CROSS, TICKED_BOX, EMPTY_BOX = "✓", "✗", "☒", "☐"
TICKS, CROSSES = frozenset("✓✔✅☑"), frozenset("✗✘✕✖×❌❎⛔☒🚫🛇⦸⮾⮿")
UNKNOWN_SYMBOL, UNLABELLED_ICON, UNREAD_EQUATION = (
    "[unknown symbol]",
    "[unlabelled icon]",
    "[unread equation]",
)
_DOUBTS = {
    UNKNOWN_SYMBOL: "the passage has a symbol that could not be read",
    UNLABELLED_ICON: "the table has an icon or a picture with no label",
    UNREAD_EQUATION: "the passage has an equation that could not be put in words",
}
_FILE_NAME = re.compile(r"(?i).*\.(?:png|gif|jpe?g|svg|webp|bmp|[ew]mf)|(?:image|picture|icon|img) ?[0-9]*")
_SYMBOL_FONT = re.compile(
    r"(?i)symbol|wingdings(?: [23])?|webdings|marlett|mt extra|monotype sorts|(?:itc )?zapf ?dingbats"
)
_PRIVATE = re.compile(r"[\ue000-\uf8ff]")
_PRIVATE_CODES = range(0xF020, 0xF100)  # where Office also keeps the 224 signs of a symbol font
# Unicode has an exact twin for each dingbat, which few models or screens know.
_LOOKALIKES = {
    TICK: "🗸",
    CROSS: "🗶🗴🗙🞨🞩🞪🞫🞬🞭🞮",
    "☑": "🗹",
    TICKED_BOX: "🗷🗵⮽⌧",
    EMPTY_BOX: "🞏🞐🞎❑❒⬜□",
    "•": "⚫⦁◼🞟⬩◆❖",
    "➢": "⮚",
    "→": "🡪🡺",
    "-": "−",
}


def from_font(text: str, font: str | None) -> str:
    """The characters that a person sees: "ü" in Wingdings is a tick, and "³" in Symbol is "≥"."""
    if font and _SYMBOL_FONT.fullmatch(font):
        return "".join(_sign(character, font) for character in text)
    return _PRIVATE.sub(lambda found: found[0] if found[0] in BULLETS else UNKNOWN_SYMBOL, text)


def as_label(description: str | None) -> str:
    """A picture's description, unless it is only the name that a program gave it."""
    words = " ".join((description or "").split())
    return "" if _FILE_NAME.fullmatch(words) else words


def has_marks(unit: Unit) -> bool:
    """Whether a sign says if its words apply. Outside a table, a tick or an empty box is only a bullet."""
    signs = (CROSSES - {"×"}) | (TICKS if unit.cells else {"☑"})
    return not signs.isdisjoint(unit.text)


def with_doubts(blocks: Iterable[Block]) -> list[Block]:
    """Puts in doubt each block that holds a stand-in, or that is under a header which does."""
    doubted = list(blocks)
    for block in doubted:
        if not block.is_skipped:
            words = " ".join([block.words, *block.header])
            block.doubt = block.doubt or next((why for sign, why in _DOUBTS.items() if sign in words), None)
    return doubted


def _sign(character: str, font: str) -> str:
    code = ord(character)
    if code in _PRIVATE_CODES:
        code -= 0xF000
    elif character.isspace() or code > 0xFF:
        return from_font(character, None)
    return _signs().get((font.lower(), code), UNKNOWN_SYMBOL)


@cache
def _signs() -> dict[tuple[str, int], str]:
    from mammoth.docx.dingbats import dingbats

    usual = {rare: common for common, rares in _LOOKALIKES.items() for rare in rares}
    signs = {(font.lower(), code): usual.get(chr(sign), chr(sign)) for (font, code), sign in dingbats.items()}
    return signs | {("marlett", ord("a")): TICK, ("marlett", ord("b")): TICK, ("marlett", ord("r")): CROSS}
