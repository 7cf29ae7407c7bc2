"""Turns what callers pass as documents into the graph's input. Files are opened here, never in a graph."""

import os
import re
import warnings
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from langchain_core.documents import Document

from onlyif.core.book import Book
from onlyif.core.errors import InputError
from onlyif.core.review import ReviewedRule
from onlyif.core.units import Unit
from onlyif.readers.files import Loaded, read_file, read_folder
from onlyif.readers.formats import SUFFIXES
from onlyif.readers.rule_file import read_rule_file
from onlyif.state.documents import read_documents
from onlyif.state.schemas import DocumentInput, from_langchain, json_safe

Source = str | os.PathLike[str] | Document | dict[str, Any]
Documents = Source | Sequence[Source]
RuleFile = str | os.PathLike[str]

_FILE_NAME = re.compile(
    rf"(?:\S+|(?:[~.]{{0,2}}/|[A-Z]:\\)[^\n]+"
    rf"|(?:\S+ ){{1,3}}\S+)(?:{'|'.join(map(re.escape, SUFFIXES))})|[~.]{{0,2}}/\S*",
    re.I,
)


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
    for each in documents if isinstance(documents, list | tuple) else [documents]:
        if isinstance(each, os.PathLike):
            path = Path(each).expanduser()
            files, skipped = read_folder(path, leave_out) if os.path.isdir(path) else ([read_file(path)], [])  # noqa: PTH112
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


def load_rule(path: RuleFile | None) -> ReviewedRule | Book | None:
    if path is None:
        return None
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"`rule` cannot be a {type(path).__name__}. Pass the path of a rule file.")
    return read_rule_file(Path(path).expanduser())


def question_for(rule: ReviewedRule | Book | None, question: str | None) -> str | None:
    """The rule's own, where none is given and it has only one."""
    if question is not None or rule is None:
        return question
    if isinstance(rule, Book):
        return next(iter(rule.decisions.values())).question if len(rule.decisions) == 1 else None
    return rule.question


def _from_file(file: Loaded) -> dict[str, Any]:
    if not file.digest:
        return {"text": file.text, "source": file.source, "format": "markdown"}
    units = [unit.model_dump(mode="json", exclude_defaults=True) for unit in file.units]
    return {"text": file.text, "source": file.source, "units": units, "digest": file.digest}
