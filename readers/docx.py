"""Word files: heading styles, real list numbering and tables, with tracked changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from onlyif.core.errors import InputError
from onlyif.readers import limits
from onlyif.readers.blocks import Block, loose_block
from onlyif.readers.markers import MARKER, Nesting, looks_like_heading

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_NOT_TEXT = {f"{W}{tag}" for tag in ("del", "moveFrom", "pPr", "rPr", "drawing", "pict", "instrText")}
_CHARACTERS = {f"{W}tab": " ", f"{W}br": " ", f"{W}cr": " ", f"{W}noBreakHyphen": "-"}
_ROMAN = (("c", 100), ("xc", 90), ("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def docx_blocks(data: bytes, source: str) -> list[Block]:
    import docx

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked", source)
        document = docx.Document(io.BytesIO(data))
        parts = [
            each.target_part for each in document.part.rels.values() if each.reltype.endswith("/numbering")
        ]
        reader = _Reader(document.styles.element, _Numbering(parts[0].element if parts else None))
        return list(reader.blocks(document.element.body))
    except InputError:
        raise
    except Exception as error:  # zip, XML and package errors share no base class
        raise InputError(
            f"{source} is not a readable Word file: it is damaged, cut short or another kind of archive. "
            "Save it again as .docx."
        ) from error


def _value(element: Any, path: str, attribute: str = "val") -> str | None:
    found = element.find("/".join(W + tag for tag in path.split("/")))
    return None if found is None else str(found.get(W + attribute, ""))


def _words(element: Any) -> str:
    if element.tag in _NOT_TEXT or _value(element, "rPr/vanish") in ("", "1", "true"):
        return ""
    if element.tag == f"{W}t":
        return element.text or ""
    ending = " " if element.tag == f"{W}p" else _CHARACTERS.get(element.tag, "")
    return "".join(_words(child) for child in element) + ending


def _counter(number: int, style: str) -> str:
    written = str(number)
    if style.endswith("Letter"):
        written = chr(ord("a") + (number - 1) % 26)
    elif style.endswith("Roman"):
        written = ""
        for letters, size in _ROMAN:
            written, number = written + letters * min(number // size, 10), number % size
    return written.upper() if style.startswith("upper") else written


class _Numbering:
    def __init__(self, definitions: Any) -> None:
        self.levels: dict[str, dict[int, Any]] = {}
        self._counts: dict[str, dict[int, int]] = {}
        if definitions is not None:
            abstract = {each.get(f"{W}abstractNumId"): each for each in definitions.iter(f"{W}abstractNum")}
            for number in definitions.iter(f"{W}num"):
                owners = [abstract.get(_value(number, "abstractNumId"), number), number]
                self.levels[number.get(f"{W}numId")] = {
                    int(level.get(f"{W}ilvl")): level for owner in owners for level in owner.iter(f"{W}lvl")
                }

    def next_label(self, list_id: str, level: int) -> str:
        levels = self.levels[list_id]
        if _value(levels[level], "numFmt") in ("bullet", "none"):
            return ""
        counts = {n: count for n, count in self._counts.get(list_id, {}).items() if n <= level}
        counts[level] = counts.get(level, int(_value(levels[level], "start") or 1) - 1) + 1
        self._counts[list_id] = counts

        def fill(slot: re.Match[str]) -> str:
            n = int(slot[1]) - 1
            return _counter(counts.get(n, 1), _value(levels.get(n, levels[level]), "numFmt") or "")

        return re.sub(r"%([1-9])", fill, _value(levels[level], "lvlText") or "")


class _Reader:
    def __init__(self, styles: Any, numbering: _Numbering) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        self._numbering = numbering
        self._nesting = Nesting(tolerance=100)

    def blocks(self, body: Any) -> Iterator[Block]:
        for element in body:
            if element.tag == f"{W}p":
                yield from self._paragraph(element)
            elif element.tag == f"{W}tbl":
                yield from self._table(element)
            elif element.tag in (f"{W}sdt", f"{W}sdtContent", f"{W}ins", f"{W}customXml"):
                yield from self.blocks(element)

    def _table(self, table: Any) -> Iterator[Block]:
        rows = [row for row in table.findall(f"{W}tr") if _value(row, "trPr/del") is None]
        above: list[str] = []
        for number, row in enumerate(rows):
            cells = row.findall(f"{W}tc")
            if len(cells) == 1 and not above:  # a box around ordinary text
                yield from self.blocks(cells[0])
                continue
            merged = [
                _value(cell, "tcPr/vMerge") in ("", "continue") and len(above) == len(cells) for cell in cells
            ]
            words = [above[n] if merged[n] else _words(cell) for n, cell in enumerate(cells)]
            yield loose_block("row", words, number if above else 0)
            above = words

    def _paragraph(self, paragraph: Any) -> Iterator[Block]:
        words = " ".join(_words(paragraph).split())
        owners = [paragraph]
        style = self._styles.get(_value(paragraph, "pPr/pStyle"))
        while style is not None and style not in owners:
            owners.append(style)
            style = self._styles.get(_value(style, "basedOn"))
        names = " ".join(_value(owner, "name") or "" for owner in owners[1:]).lower()
        if not words or names.startswith("toc"):
            return

        def inherited(path: str, attribute: str = "val") -> str | None:
            return next((value for owner in owners if (value := _value(owner, path, attribute))), None)

        list_id, level = inherited("pPr/numPr/numId") or "", int(inherited("pPr/numPr/ilvl") or 0)
        definition = self._numbering.levels.get(list_id, {}).get(level)
        label = "" if definition is None else self._numbering.next_label(list_id, level)
        owners[1:1] = [] if definition is None else [definition]
        indent = float(inherited("pPr/ind", "left") or inherited("pPr/ind", "start") or 360 * level)
        outline, named = inherited("pPr/outlineLvl"), re.search(r"heading ([1-9])|^title", names)
        runs = [run for run in paragraph.iter(f"{W}r") if _words(run).strip()]
        if named or (outline and outline != "9"):
            block = loose_block(
                "heading", [words], (int(named[1] or 0) if named else int(outline or 0) + 1) + 1
            )
        elif looks_like_heading(words) and all(_value(run, "rPr/b") in ("", "1", "true") for run in runs):
            block = loose_block("heading", [words], 11 + (definition is not None))
        elif definition is not None and _value(definition, "numFmt") != "none":
            block = loose_block("item", [words], self._nesting.depth(indent + 300 * level, label), label)
        elif marker := MARKER.match(words):
            depth = self._nesting.depth(indent, marker[0].strip())
            block = loose_block("item", [words[marker.end() :]], depth, marker["label"] or "")
        else:
            block = loose_block("paragraph", [words])
        if block.kind != "item":
            self._nesting.close()
        yield block
