"""The one way that a file or a folder is written: whole, or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4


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
        draft.replace(real)
    finally:
        _remove(draft)


def _remove(draft: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(draft) if draft.is_dir() else draft.unlink()
