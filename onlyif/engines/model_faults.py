"""What is said when a local model's files cannot be read, loaded or run."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from onlyif.errors import ModelError, OnlyIfError

OUT_OF_MEMORY = (
    "There is not enough memory for the local model. Close other programs and try again, or use "
    "--model local:small or a chat model."
)
# As C++, the runtimes, Windows and a thread that cannot start say it.
_NO_MEMORY = re.compile(
    "bad.alloc|(?:cannot|failed to) allocate|(?:out of|not enough) memory|"
    "paging file|temporarily unavailable",
    re.IGNORECASE,
)


def reading(path: Path) -> AbstractContextManager[None]:
    """Around the reading of a fetched file. In Hugging Face's cache, `path` is only a link to its bytes."""
    return _blaming(
        f"Could not read {path.resolve()}",
        "If it was downloaded, delete that file and run this again. If it is your own, save the model again.",
    )


def loading(folder: Path) -> AbstractContextManager[None]:
    """Around the loading of what `prepared` built."""
    return _blaming(
        f"The cached model in {folder.resolve()} is damaged", "Delete that folder and run it again."
    )


def running() -> AbstractContextManager[None]:
    return _blaming(
        "The local model failed", "Try again, or run `onlyif cache --clear-models` to rebuild it."
    )


@contextmanager
def _blaming(fault: str, fix: str) -> Iterator[None]:
    """Unless the machine is at fault, when deleting gigabytes would mend nothing."""
    try:
        yield
    except OnlyIfError:
        raise
    except ImportError as error:
        raise ModelError(
            f"The local models' runtime cannot be loaded ({error}). Install it again."
        ) from error
    except PermissionError as error:
        raise ModelError(f"Not allowed to read {error.filename}. Check its permissions.") from error
    except Exception as error:  # the runtimes' errors share no base of their own
        if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
            raise ModelError(OUT_OF_MEMORY) from error
        raise ModelError(f"{fault} ({str(error)[:200]}). {fix}") from error
