"""An interview whose progress is kept in SQLite, so that it can be left and resumed."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from onlyif.asking import build_graph, graph_input
from onlyif.core.errors import InputError
from onlyif.core.result import Result
from onlyif.nodes.report import report
from onlyif.state.options import GraphOptions
from onlyif.state.schemas import Request
from onlyif.state.state import STATE_FORMAT, State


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


class Interview:
    """Each step returns the next question, or the result once there is nothing to ask."""

    def __init__(
        self, store: SqliteSaver, name: str, documents: list[dict[str, Any]], model: str | None
    ) -> None:
        self._store, self._documents = store, documents
        self._graph = build_graph(model=model, checkpointer=store)
        self._thread = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:32]
        self._config: RunnableConfig = {"configurable": {"thread_id": self._thread}}

    def unfinished(self) -> Request | None:
        saved = self._graph.get_state(self._config)
        if not saved.next or "request" not in saved.values:
            return None
        if saved.values["format"] > STATE_FORMAT:
            raise InputError("A later onlyif saved this interview. Upgrade, or start again with --new.")
        return Request.model_validate(saved.values["request"])

    def documents_changed(self) -> bool:
        def texts(documents: list[dict[str, Any]]) -> list[str]:
            return sorted(each["text"] for each in documents)

        return texts(self._graph.get_state(self._config).values["documents"]) != texts(self._documents)

    def start(self, request: Request) -> str | Result:
        self.forget()
        return self._step(graph_input(request, self._documents) | {"interactive": True})

    def resume(self) -> str | Result:
        return self._step(None)

    def reply(self, words: str) -> str | Result:
        return self._step(Command(resume=words))

    def so_far(self) -> Result:
        """The result if the interview ended here."""
        state = State.model_validate(self._graph.get_state(self._config).values)
        return report(state, GraphOptions())["result"]

    def forget(self) -> None:
        self._store.delete_thread(self._thread)

    def _step(self, given: Any) -> str | Result:
        try:
            output = self._graph.invoke(given, self._config)
        except InputError:
            if isinstance(given, dict):
                self.forget()  # resuming could only fail the same way
            raise
        if "__interrupt__" in output:
            return str(output["__interrupt__"][0].value["question"])
        self.forget()
        return Result.model_validate(output["result"])
