"""What a visitor's pages show. It is held in memory alone, under addresses that say nothing."""

import secrets
import threading
import time
from collections import OrderedDict
from typing import Generic, TypeVar

from werkzeug.exceptions import Gone

from onlyif.web.limits import IDLE_SECONDS, PAGES_IN_ALL, PAGES_OF_A_VISITOR
from onlyif.web.safety import visitor

T = TypeVar("T")


class Memory(Generic[T]):
    """An address works only in the browser that was given it."""

    def __init__(self, each: int = PAGES_OF_A_VISITOR, in_all: int = PAGES_IN_ALL) -> None:
        self._each, self._in_all, self._count = each, in_all, 0
        self._lock = threading.Lock()
        self._visitors: OrderedDict[str, tuple[float, dict[str, T]]] = OrderedDict()

    def put(self, page: T) -> str:
        key = secrets.token_urlsafe(9)
        with self._lock:
            pages = self._touched(visitor())
            pages[key] = page
            if len(pages) > self._each:
                del pages[next(iter(pages))]
            else:
                self._count += 1
        self.sweep()
        return key

    def get(self, key: str) -> T:
        """Raises `Gone` for one that has gone, or is another visitor's."""
        self.sweep()
        with self._lock:
            if visitor() in self._visitors and key in (pages := self._touched(visitor())):
                return pages[key]
        raise Gone

    def forget(self) -> None:
        """All of this visitor's."""
        with self._lock:
            self._count -= len(self._visitors.pop(visitor(), (0, {}))[1])

    def sweep(self) -> None:
        with self._lock:
            while self._visitors:
                seen, pages = next(iter(self._visitors.values()))
                if time.monotonic() - seen < IDLE_SECONDS and self._count <= self._in_all:
                    return
                self._visitors.popitem(last=False)
                self._count -= len(pages)

    def _touched(self, name: str) -> dict[str, T]:
        pages = self._visitors.pop(name, (0, {}))[1]
        self._visitors[name] = time.monotonic(), pages
        return pages
