"""Slow work, done away from the threads that answer requests."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, Generic, TypeVar

from onlyif.errors import OnlyIfError
from onlyif.web.limits import JOBS_WAITING

T = TypeVar("T")
Say = Callable[[str], None]


class Busy(OnlyIfError):
    """There is no room for more slow work."""


class Job(Generic[T]):
    def __init__(self, work: Callable[[Say], T], visitor: str) -> None:
        self.visitor, self._work = visitor, work
        self.progress = "Waiting for its turn"
        self.future: Future[T] = Future()

    def is_done(self, patience: float = 0.5) -> bool:
        """Quick work needs no page of progress."""
        return not wait([self.future], patience).not_done

    def run(self) -> None:
        try:
            self.future.set_result(self._work(lambda words: setattr(self, "progress", words)))
        except Exception as error:  # it is raised again for whoever asks for the result
            self.future.set_exception(error)


class Jobs:
    """Its threads are daemons, so that stopping the server does not wait for a model."""

    def __init__(self, at_once: int) -> None:
        self._at_once, self._lock = at_once, threading.Lock()
        self._waiting: deque[Job[Any]] = deque()
        self._running: set[Job[Any]] = set()

    def start(self, work: Callable[[Say], T], visitor: str) -> Job[T]:
        """`work` is given a function by which to say how far it is. Raises `Busy`."""
        job = Job(work, visitor)
        with self._lock:
            if any(
                each.visitor == visitor and not each.future.done()
                for each in (*self._waiting, *self._running)
            ):
                raise Busy("Your last request is still being worked on. Try again when it has finished.")
            if len(self._waiting) >= JOBS_WAITING:
                raise Busy("Too many people are waiting for an answer. Try again in a minute.")
            self._waiting.append(job)
        self._fill()
        return job

    def ahead_of(self, job: Job[Any]) -> int:
        with self._lock:
            return self._waiting.index(job) + 1 if job in self._waiting else 0

    def _fill(self, finished: Job[Any] | None = None) -> None:
        with self._lock:
            self._running -= {finished}
            while self._waiting and len(self._running) < self._at_once:
                self._running.add(job := self._waiting.popleft())
                threading.Thread(target=self._run, args=(job,), daemon=True).start()

    def _run(self, job: Job[Any]) -> None:
        try:
            job.run()
        finally:
            self._fill(job)
