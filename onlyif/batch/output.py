"""A batch's output file: checked to be a batch's own, mended after a crash, and appended to."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from onlyif.batch.line_formats import Csv, Format, JsonLines, Written
from onlyif.batch.rows import is_csv
from onlyif.errors import InputError
from onlyif.result import Result
from onlyif.safe_write import replacing


class Output:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.format: Format = Csv() if is_csv(path) else JsonLines()
        if path.suffix.lower() == ".tsv" and not self._opens_with(
            self.format.header
        ):  # one begun with commas stays so
            self.format = Csv("\t")

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = FileLock(self._beside("lock"), timeout=0)
        try:
            if not self.path.parent.is_dir() or (self.path.exists() and not self.path.is_file()):
                raise InputError(f"Cannot write {self.path}. Name a file in a folder that exists.")
            with lock:
                try:
                    yield
                finally:
                    with suppress(OSError):
                        self._beside("lock").unlink()
        except Timeout:
            raise InputError(
                f"Another batch is writing {self.path}. Wait for it, or choose another file."
            ) from None
        except OSError as error:
            raise InputError(
                f"Cannot write {self.path} ({error.strerror}). Finished rows are kept: mend that "
                f"and run it again."
            ) from error

    def finished(self) -> Iterator[Written]:
        """The file is only read."""
        return (written for _, written in self._whole_lines())

    def tidy(self, *, drop_failed: bool) -> None:
        """Leaves the header and the whole rows."""
        if drop_failed:
            with replacing(self.path, is_locked=True) as draft, draft.open("wb") as file:
                file.write(self.format.header)
                file.writelines(line for line, written in self._whole_lines() if written.fingerprint)
        elif size := sum(len(line) for line, _ in self._whole_lines()):
            os.truncate(self.path, len(self.format.header) + size)
        else:
            self.path.write_bytes(self.format.header)

    @contextmanager
    def appending(self) -> Iterator[Callable[[str | int, Result | str], None]]:
        with self.path.open("ab") as file:

            def append(name: str | int, outcome: Result | str) -> None:
                file.write(self.format.line(name, outcome))
                file.flush()

            yield append

    def _whole_lines(self) -> Iterator[tuple[bytes, Written]]:
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            is_own = self.format.header.startswith(file.read(len(self.format.header)))
            for line in file if is_own else ():
                if not line.endswith(b"\n"):
                    is_own = self.format.could_begin(line)
                elif written := self.format.parse(line):
                    yield line, written
                else:
                    is_own = False
                    break
        if not is_own:
            raise InputError(
                f"{self.path} exists and is not a batch's output, or was edited. Choose another file."
            )

    def _opens_with(self, header: bytes) -> bool:
        with suppress(OSError), self.path.open("rb") if self.path.is_file() else io.BytesIO() as file:
            return file.read(len(header)) == header
        return False

    def _beside(self, suffix: str) -> Path:
        real = self.path.resolve()
        return real.with_name(f".{real.name}.{suffix}")
