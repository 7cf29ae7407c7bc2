"""The one way that a file or a folder is written: whole, or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from onlyif.errors import InputError


@contextmanager
def replacing(path: Path, *, is_locked: bool = False) -> Iterator[Path]:
    """Gives a draft to fill, which takes the place of `path`, with its permissions, if all goes well.

    Under a lock the draft has one name, so what a killed process left is cleared by the next.
    """
    real = path.resolve()
    draft = real.with_name(f".{real.name}.{'' if is_locked else f'{uuid4().hex[:8]}.'}part")
    _remove(draft)
    try:
        if real.is_file():
            draft.touch(real.stat().st_mode & 0o777 | 0o200)
        yield draft
        if draft.is_file():
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(real, draft)
            with suppress(OSError, AttributeError):  # only its members may give a group, and Windows has none
                os.chown(draft, -1, real.stat().st_gid)
        draft.replace(real)
    finally:
        _remove(draft)


class Target:
    """A file that a command will write. Make it before the work begins, so that it knows what was there."""

    def __init__(self, path: Path, reads: Iterable[Path | None] = (), *, is_private: bool = False) -> None:
        """A new file that `is_private` can be read by its owner alone."""
        self.path, self._is_private, self._seen = path, is_private, _state(path)
        if not os.path.isdir(path.parent):  # noqa: PTH112  it never raises
            raise InputError(f"Cannot write {path}. Name a file in a folder that exists.")
        if self.exists and not path.is_file():
            raise InputError(f"Cannot write {path}, which is a folder or a device. Name a file.")
        self.keep_clear_of(reads)

    @property
    def exists(self) -> bool:
        return self._seen is not None

    def keep_clear_of(self, reads: Iterable[Path | None]) -> None:
        for each in filter(None, reads):
            with suppress(OSError):
                if self.path.samefile(each.expanduser()):
                    raise InputError(f"{self.path} is a file that this command reads. Choose another name.")

    @contextmanager
    def replacing(self) -> Iterator[Path]:
        """Gives a draft to fill. If another program wrote the file meanwhile, both are kept."""
        try:
            with replacing(self.path) as draft:
                draft.touch(0o600 if self._is_private else 0o666)
                yield draft
                if _state(self.path) not in (None, self._seen):
                    spare = draft.rename(self.path.with_stem(f"{self.path.stem}-{uuid4().hex[:6]}"))
                    raise InputError(
                        f"{self.path} was written by something else while onlyif was working, so it is left "
                        f"as it is. The new version is in {spare}."
                    )
        except OSError as error:
            raise InputError(
                f"Cannot write {self.path} ({error.strerror}). Check its folder and the free space, "
                "and close any program that has it open."
            ) from error
        self._seen = _state(self.path)

    def write_text(self, text: str) -> None:
        with self.replacing() as draft:
            draft.write_text(text, encoding="utf-8")


def _state(path: Path) -> tuple[int, int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns


def _remove(draft: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
