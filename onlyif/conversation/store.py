"""An unfinished interview of `onlyif chat`, kept in SQLite so that it can be resumed."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.sqlite import SqliteSaver
from pydantic import BaseModel

from onlyif.conversation.memory import Memory
from onlyif.errors import InputError
from onlyif.migrations.interviews import migrate_interview

INTERVIEW_FORMAT = 2


@contextmanager
def open_store(path: Path) -> Iterator[SqliteSaver]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        os.close(os.open(path, os.O_CREAT, 0o600))  # it holds what people say of themselves
        with closing(sqlite3.connect(path, check_same_thread=False)) as connection:
            tables = {
                name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            }
            if tables and "checkpoints" not in tables:
                raise InputError(f"{path} is another program's database. Choose another file with --store.")
            connection.execute("PRAGMA secure_delete = ON")
            yield SqliteSaver(connection)
    except (OSError, sqlite3.Error) as error:
        raise InputError(
            f"Cannot keep the interview in {path} ({error}). Choose another file with --store."
        ) from error


class Unfinished(BaseModel):
    """An interview, with what the command that began it was given."""

    question: str
    scenario: str
    source: dict[str, Any]
    """The documents, the rule and the date."""
    memory: Memory


class Store:
    def __init__(self, saver: SqliteSaver, name: str) -> None:
        self._saver, self._thread = saver, hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
        self._config: RunnableConfig = {"configurable": {"thread_id": self._thread, "checkpoint_ns": ""}}

    def load(self) -> Unfinished | None:
        values = (self._saver.get(self._config) or empty_checkpoint())["channel_values"]
        if values.get("format", 0) > INTERVIEW_FORMAT:
            raise InputError("A later onlyif saved this interview. Upgrade, or start again with --new.")
        stored = migrate_interview(values) if "request" in values else values.get("interview")
        return Unfinished.model_validate(stored) if stored else None

    def save(self, interview: Unfinished) -> None:
        checkpoint = empty_checkpoint()
        checkpoint["channel_values"] = {
            "format": INTERVIEW_FORMAT,
            "interview": interview.model_dump(mode="json"),
        }
        self._saver.put(self._config, checkpoint, {}, {})

    def forget(self) -> None:
        self._saver.delete_thread(self._thread)
