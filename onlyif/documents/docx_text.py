"""The words of a Word paragraph as they show, with its symbols, check boxes and equations."""

import re
from collections.abc import Iterator
from typing import Any

from onlyif.documents.blocks import Piece
from onlyif.documents.docx_math import Equation, M
from onlyif.documents.docx_numbering import W, value
from onlyif.documents.notes import raised
from onlyif.documents.symbols import (
    EMPTY_BOX,
    TICKED_BOX,
    UNKNOWN_SYMBOL,
    UNREAD_EQUATION,
    as_label,
    from_font,
)

ON = ("", "1", "true", "on")
_OFFICE = "{urn:schemas-microsoft-com:office:office}"
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_OLD_DRAWING = "{urn:schemas-microsoft-com:vml}"
_W2010 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_W2015 = "{http://schemas.microsoft.com/office/word/2015/wordml/symex}"
_COPY_FOR_OLD_PROGRAMS = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_NOT_TEXT = {f"{W}{tag}" for tag in ("del", "moveFrom", "pPr", "rPr", "sdtPr")} | {_COPY_FOR_OLD_PROGRAMS}
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_SYMBOL_FIELD = re.compile(r'(?i)\s*SYMBOL\s+(?P<code>0x[0-9a-f]+|[0-9]+)(?:.*\\f\s*"(?P<font>[^"]*)")?')
_EQUATION_FIELD = re.compile(r"(?i)\s*EQ\b")
_EQUATION_OBJECT = re.compile(r"(?i)equation|math")


class Text:
    def __init__(self, styles: Any) -> None:
        self.hidden: list[Piece] = []
        self.boxes: list[Any] = []
        """Text boxes that were passed, for the reader of blocks to take."""
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._equation = Equation(lambda element: "".join(piece.words for piece in self.pieces(element)))

    def pieces(self, element: Any, paragraph: Any = None) -> Iterator[Piece]:
        tag = element.tag
        if tag == f"{W}txbxContent":
            self.boxes.append(element)
        elif tag in (f"{W}footnoteReference", f"{W}endnoteReference"):
            yield Piece(0, 0, "", f"{tag.removesuffix('Reference')} {element.get(f'{W}id')}")
        elif tag in (f"{W}t", f"{M}t"):
            text = element.text or ""
            yield Piece(0, 0, from_font(text, self._font(element.getparent(), paragraph, text)))
        elif tag.startswith(M) and tag != f"{M}r":
            yield Piece(0, 0, self._equation.line(element))
        elif (sign := _sign(element)) is not None:
            yield Piece(0, 0, sign)
        elif tag not in _NOT_TEXT:
            paragraph = element if tag == f"{W}p" else paragraph
            inside = [piece for child in element for piece in self.pieces(child, paragraph)]
            yield from self._as_shown(inside, element, paragraph) if tag in (f"{W}r", f"{M}r") else inside
            if tag == f"{W}p":
                yield Piece(0, 0, " ")

    def with_styles(self, element: Any, path: str) -> list[Any]:
        """The element, its style, and the styles that that is based on."""
        owners, style = [element], None if element is None else self._styles.get(value(element, path))
        while style is not None and style not in owners:
            owners.append(style)
            style = self._styles.get(value(style, "basedOn"))
        return owners

    def _owners(self, run: Any, paragraph: Any) -> list[Any]:
        return [*self.with_styles(run, "rPr/rStyle"), *self.with_styles(paragraph, "pPr/pStyle")[1:]]

    def _font(self, run: Any, paragraph: Any, text: str) -> str | None:
        slots = ("ascii", "asciiTheme") if text.isascii() else ("hAnsi", "hAnsiTheme", "ascii")
        named = (value(owner, "rPr/rFonts", slot) for owner in self._owners(run, paragraph) for slot in slots)
        return next(filter(None, named), None)

    def _as_shown(self, pieces: list[Piece], run: Any, paragraph: Any) -> list[Piece]:
        owners = self._owners(run, paragraph)

        def setting(name: str) -> str | None:
            return next(
                (found for owner in owners if (found := value(owner, f"rPr/{name}")) is not None), None
            )

        if setting("vanish") in ON:
            self.hidden += pieces
        if any(setting(name) in ON for name in ("vanish", "strike", "dstrike")):
            return []
        words = "".join(piece.words for piece in pieces)
        if words.strip() in ("<", ">") and setting("u") not in (None, "none"):  # as typists make ≤ and ≥
            return [Piece(0, 0, words.replace("<", "≤").replace(">", "≥"))]
        is_raised = setting("vertAlign") == "superscript"
        return [raised(piece) if is_raised and piece.mark is None else piece for piece in pieces]


def picture_in(cell: Any) -> str | None:
    """Its alternative text, which may be empty. None if there is no picture."""
    for picture in cell.iter(f"{_DRAWING}docPr", f"{_OLD_DRAWING}shape"):
        is_deleted = next(picture.iterancestors(f"{W}del", f"{W}moveFrom"), None) is not None
        if not is_deleted and cell.find(f".//{W}txbxContent") is None:
            # Word adds a second paragraph to say that it wrote the first itself.
            description = picture.get("descr") or picture.get("title") or picture.get("alt") or ""
            return as_label(description.partition("\n\n")[0])
    return None


def _sign(element: Any) -> str | None:
    """What shows for an element that holds no text."""
    tag = element.tag
    if tag in (f"{W}sym", f"{_W2015}symEx"):
        space = W if tag == f"{W}sym" else _W2015
        return from_font(chr(int(element.get(f"{space}char"), 16)), element.get(f"{space}font"))
    if tag == f"{W}ffData":
        return _form_field(element)
    if tag == f"{W}sdt":
        return _check_box_control(element)
    if tag == f"{W}instrText":
        return _drawn_by_field(element.text or "")
    if tag == f"{W}fldSimple" and len(element) == 0:
        return _drawn_by_field(element.get(f"{W}instr", ""))
    if tag == f"{_OFFICE}OLEObject" and _EQUATION_OBJECT.search(element.get("ProgID", "")):
        return UNREAD_EQUATION
    if tag == f"{W}control":  # an ActiveX check box keeps its state in a binary part
        return UNKNOWN_SYMBOL
    return _CHARACTERS.get(tag)


def _form_field(field: Any) -> str:
    if (box := field.find(f"{W}checkBox")) is not None:
        state = value(box, "checked")
        return TICKED_BOX if (value(box, "default") if state is None else state) in ON else EMPTY_BOX
    entries = [str(each.get(f"{W}val")) for each in field.iter(f"{W}listEntry")]
    chosen = int(value(field, "ddList/result") or value(field, "ddList/default") or 0)
    return entries[chosen] if chosen < len(entries) else ""


def _check_box_control(control: Any) -> str | None:
    """Word writes the box as the control's text. Other programs may save only its state."""
    box = control.find(f"{W}sdtPr/{_W2010}checkbox")
    if box is None or any(each.text or each.tag == f"{W}sym" for each in control.iter(f"{W}t", f"{W}sym")):
        return None
    state = box.find(f"{_W2010}checked")
    return TICKED_BOX if state is not None and state.get(f"{_W2010}val", "") in ON else EMPTY_BOX


def _drawn_by_field(instruction: str) -> str:
    """Most fields save their result as text. These two do not."""
    if symbol := _SYMBOL_FIELD.match(instruction):
        code = symbol["code"].lower()
        return from_font(chr(int(code, 16 if code.startswith("0x") else 10)), symbol["font"])
    return UNREAD_EQUATION if _EQUATION_FIELD.match(instruction) else ""
