"""A batch's output file: checked to be a batch's own, mended after a crash, and appended to."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from onlyif.batch.writing.line_formats import Csv, Format, JsonLines, Written
from onlyif.errors import InputError
from onlyif.safe_write import Target, replacing


@contextmanager
def locked(path: Path) -> Iterator[None]:
    try:
        with FileLock(beside(path, "lock"), timeout=0):
            try:
                yield
            finally:
                with suppress(OSError):
                    beside(path, "lock").unlink()
    except Timeout:
        raise InputError(f"Another batch is writing {path}. Wait for it, or choose another file.") from None
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror}). Finished rows are kept: mend that and run it again."
        ) from error


def beside(path: Path, suffix: str) -> Path:
    """A hidden file."""
    real = path.resolve()
    return real.with_name(f".{real.name}.{suffix}")


class Output:
    def __init__(self, target: Target) -> None:
        self._target = target
        self.path = path = target.path
        self.format: Format = Csv() if path.suffix.lower() in (".csv", ".tsv") else JsonLines()
        # One that was begun with commas stays so.
        if path.suffix.lower() == ".tsv" and not self._opens_with(self.format.header):
            self.format = Csv("\t")

    def finished(self) -> Iterator[Written]:
        """The file is only read."""
        return (written for _, written in self._whole_lines())

    def tidy(self, *, drop_failed: bool) -> None:
        """Leaves the header and the whole rows."""
        size = sum(len(line) for line, _ in self._whole_lines())
        if not size:
            with self._target.replacing() as draft:
                draft.write_bytes(self.format.header)
        elif drop_failed:
            with replacing(self.path, is_locked=True) as draft, draft.open("wb") as file:
                file.write(self.format.header)
                file.writelines(line for line, written in self._whole_lines() if written.fingerprint)
        else:
            os.truncate(self.path, len(self.format.header) + size)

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
