"""Groups units into the pieces that are searched. A list stays with its lead-in."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from onlyif.documents.units import Unit, word_count


@dataclass
class Chunk:
    section: int
    heading: Unit | None
    units: list[Unit] = field(default_factory=list)

    @property
    def body(self) -> str:
        return "\n".join(unit.labelled() for unit in self.units)

    @property
    def text(self) -> str:
        return "\n".join([*self.units[0].headings, self.body])


def make_chunks(units: Sequence[Unit]) -> list[Chunk]:
    chunks: list[Chunk] = []
    section, heading, document = 0, None, None
    for unit in units:
        if unit.document != document or unit.kind == "heading":
            _keep_lone_heading(chunks, heading, section, unit)
            section, heading, document = section + 1, unit if unit.kind == "heading" else None, unit.document
        if unit.kind == "heading":
            continue
        last = chunks[-1] if chunks and chunks[-1].section == section else None
        if last is None or not _belongs(unit, last):
            chunks.append(last := Chunk(section, heading))
        last.units.append(unit)
    _keep_lone_heading(chunks, heading, section, None)
    return chunks


def _belongs(unit: Unit, chunk: Chunk) -> bool:
    if unit.kind == "paragraph":
        return unit.is_note or unit.text.lower().strip(" ,:") in ("or", "and")
    # Numbered clauses of a contract are items too, but each is a rule of its own.
    introduced = chunk.units[0].kind == "paragraph" and chunk.units[0].text.endswith(":")
    return unit.depth > 1 or introduced or word_count(chunk.units) < 150


def _keep_lone_heading(
    chunks: list[Chunk], heading: Unit | None, section: int, following: Unit | None
) -> None:
    """A heading with nothing under it is in no other chunk's path, so it must be searched itself."""
    if heading is None or (chunks and chunks[-1].section == section):
        return
    if following is None or following.document != heading.document or following.depth <= heading.depth:
        chunks.append(Chunk(section, None, [heading]))
