"""What was read from some files, for a long-running program: read again when one of them changes."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Watched(Generic[T]):
    def __init__(self, paths: Iterable[os.PathLike[str]], read: Callable[[], T]) -> None:
        """`paths` are files or folders."""
        self._paths, self._read = [os.fspath(each) for each in paths], read
        self._lock = threading.Lock()
        self._latest: tuple[list[tuple[object, ...]], T] | None = None

    def now(self) -> T:
        """While a file cannot be read this raises, since what was read before may be wrong."""
        # Before reading, so that a change made meanwhile is seen next time.
        stamps = [_stamp(file) for path in self._paths for file in _files_at(path)]
        with self._lock:
            if self._latest is None or self._latest[0] != stamps:
                self._latest = stamps, self._read()
            return self._latest[1]


def _files_at(path: str) -> Iterator[str]:
    if not os.path.isdir(path):  # noqa: PTH112
        yield path
        return
    for parent, folders, names in os.walk(path):
        folders[:] = [each for each in folders if not each.startswith(".")]
        yield from (f"{parent}{os.sep}{name}" for name in names)


def _stamp(path: str) -> tuple[object, ...]:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return (path,)
    return path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
