"""Turns what callers pass as documents into the graph's input. Files are opened here, never in a graph."""

import os
import re
import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from langchain_core.documents import Document

from onlyif.documents.files import Loaded, read_file, read_folder
from onlyif.documents.formats import SUFFIXES
from onlyif.documents.units import Unit
from onlyif.errors import InputError
from onlyif.lru_cache import LruCache
from onlyif.migrations.books import book_from
from onlyif.nodes.input_documents import book_in, read_documents
from onlyif.nodes.schemas import DocumentInput, Origin, from_langchain, json_safe
from onlyif.rules.book import Book
from onlyif.rules.book_file import Lines, parse_yaml, read_book_text

Source = str | os.PathLike[str] | Document | dict[str, Any]
Documents = Source | Sequence[Source]
RuleFile = str | os.PathLike[str]

_FILE_NAME = re.compile(
    rf"(?:\S+|(?:[~.]{{0,2}}/|[A-Z]:\\)[^\n]+"
    rf"|(?:\S+ ){{1,3}}\S+)(?:{'|'.join(map(re.escape, SUFFIXES))})|[~.]{{0,2}}/\S*",
    re.I,
)
_rules: LruCache[tuple[str, str], "LoadedRule"] = LruCache(8)


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file as onlyif reads it: what a quote's `start` and `end` point into."""
    return read_file(Path(path).expanduser()).text


def units_in(loaded: Sequence[dict[str, Any]]) -> tuple[list[Unit], list[str]]:
    """The units that a graph reads from loaded documents, and warnings."""
    return read_documents([DocumentInput.model_validate(each) for each in loaded])


def load(documents: Documents, leave_out: Collection[Path] = ()) -> tuple[list[dict[str, Any]], list[str]]:
    """The graph's `documents`, with the caller's `metadata`, and warnings. `leave_out` is for folders."""
    loaded: list[dict[str, Any]] = []
    skips: list[str] = []
    given = documents if isinstance(documents, list | tuple) else [documents]
    named = {
        Path(os.path.realpath(Path(each).expanduser())) for each in given if isinstance(each, os.PathLike)
    }
    for each in given:
        if isinstance(each, os.PathLike):
            path = Path(each).expanduser()
            is_folder = os.path.isdir(path)  # noqa: PTH112
            files, skipped = read_folder(path, leave_out, named) if is_folder else ([read_file(path)], [])
            seen = {document.get("source") for document in loaded}
            loaded += (_from_file(file) for file in files if file.source not in seen)
            skips += [*skipped, *(warning for file in files for warning in file.warnings)]
        elif isinstance(each, Document | dict):
            loaded.append(_checked(from_langchain(each)))
        elif not isinstance(each, str):
            raise InputError(
                f"A document cannot be a {type(each).__name__}. Pass a Path, a str of text or a Document."
            )
        elif len(each) < 300 and _FILE_NAME.fullmatch(each.strip()):
            raise InputError(
                f"{each!r} looks like a file name, but a str is read as text. Pass Path({each!r})."
            )
        else:
            loaded.append({"text": each})
    return loaded, skips


def load_documents(documents: Documents) -> list[dict[str, Any]]:
    """Reads files once. What it gives can be passed as `documents` to any function or graph."""
    loaded, skipped = load(documents)
    for warning in skipped + units_in(loaded)[1]:
        warnings.warn(warning, stacklevel=2)
    return as_input(loaded)


def as_input(loaded: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """Plain JSON, without a file's digest."""
    return [
        {
            key: json_safe(value) if key == "metadata" else value
            for key, value in each.items()
            if key != "digest"
        }
        for each in loaded
    ]


def _checked(document: Any) -> dict[str, Any]:
    if not isinstance(document.get("text"), str):
        raise InputError('A document given as a dict needs its "text". Pass what `load_documents` gave.')
    return dict(document)


class LoadedRule(NamedTuple):
    book: Book
    content: dict[str, Any]
    """For a graph's `rule`."""
    as_written: dict[str, Any]
    lines: Lines
    text: str


def load_rule(path: RuleFile) -> LoadedRule:
    """A file that has not changed is not parsed again. What this gives must not be changed."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"`rule` cannot be a {type(path).__name__}. Pass the path of a rule file.")
    text = read_book_text(Path(path).expanduser())

    def loaded() -> LoadedRule:
        data, lines = parse_yaml(text, os.fspath(path))
        book = book_from(data, lines)
        content = book.model_copy(update={"examples": []}).as_json()
        book_in(content, known=book)
        return LoadedRule(book, content, data, lines, text)

    return _rules.get((os.fspath(path), text), loaded)


def rule_content(path: RuleFile | None) -> dict[str, Any] | None:
    return None if path is None else load_rule(path).content


def question_for(rule: RuleFile | None, question: str | None) -> str | None:
    """The rule's own, where none is given and it has only one."""
    if question is not None or rule is None:
        return question
    book = load_rule(rule).book
    return book.decision.question if len(book.decisions) == 1 else None


def _from_file(file: Loaded) -> dict[str, Any]:
    document = {
        "text": file.text,
        "source": file.source,
        "origin": Origin.of(file.digest, file.text).model_dump(),
    }
    if not file.is_extracted:
        return document | {"format": "markdown"}
    units = [unit.model_dump(mode="json", exclude_defaults=True) for unit in file.units]
    return document | {"units": units, "digest": file.digest}
