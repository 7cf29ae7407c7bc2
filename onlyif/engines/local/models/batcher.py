"""Joins requests from many threads into batches."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Request = TypeVar("Request")
Reply = TypeVar("Reply")


class Batcher(Generic[Request, Reply]):
    """Whichever caller finds the model free runs every waiting request; no thread of its own."""

    def __init__(self, run: Callable[[list[Request]], list[Reply]], linger: float = 0.002) -> None:
        self._run = run
        self._linger = linger
        self._waiting: list[tuple[Request, Future[Reply]]] = []
        self._queue_lock = threading.Lock()
        self._model_lock = threading.Lock()

    def __call__(self, requests: Sequence[Request]) -> list[Reply]:
        futures: list[Future[Reply]] = [Future() for _ in requests]
        with self._queue_lock:
            self._waiting.extend(zip(requests, futures, strict=True))
        with self._model_lock:
            if not all(future.done() for future in futures):
                self._run_waiting()
        return [future.result() for future in futures]

    def _run_waiting(self) -> None:
        seen = 0
        while seen < len(self._waiting):  # siblings of a fan-out arrive a moment apart
            seen = len(self._waiting)
            time.sleep(self._linger)
        with self._queue_lock:
            batch, self._waiting = self._waiting, []
        try:
            replies = self._run([request for request, _ in batch])
        except BaseException as error:
            for _, future in batch:
                future.set_exception(error)
        else:
            for (_, future), reply in zip(batch, replies, strict=True):
                future.set_result(reply)
