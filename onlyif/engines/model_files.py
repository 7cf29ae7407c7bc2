"""Fetches model files, and keeps what is built from them in the user's cache."""

import errno
import hashlib
import json
import os
import re
import shutil
import sys
import threading
import tomllib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from filelock import FileLock
from platformdirs import user_cache_path

from onlyif import consent
from onlyif.engines import hub
from onlyif.engines.model_faults import OUT_OF_MEMORY, reading
from onlyif.errors import ModelError, NoSuchModel, OnlyIfError
from onlyif.safe_write import replacing

P = ParamSpec("P")
T = TypeVar("T")

MODEL_FORMAT = 1


def cache_folder() -> Path:
    return Path(os.environ.get("ONLYIF_CACHE") or user_cache_path("onlyif"))


def cpu_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, 8)


def load_once(load: Callable[P, T]) -> Callable[P, T]:
    """Like `functools.cache`, but threads that arrive together share one load."""
    cached, lock = cache(load), threading.Lock()

    @wraps(load)
    def loaded(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return cached(*args, **kwargs)  # type: ignore[arg-type]

    return loaded


def fetch(model: str, filename: str) -> Path:
    """One file of a model that is a folder or a Hugging Face id."""
    if Path(model).is_dir():
        if not (path := Path(model, filename)).is_file():
            raise NoSuchModel(f"The model folder {model} has no {filename}. Save the model again with it.")
        return path

    pin = _pins().get(model)
    if pin is None:
        return hub.download(model, filename, None)
    if filename not in pin["sha256"]:
        raise NoSuchModel(f"{model} has no {filename}.")
    revision = pin["revision"]
    try:
        path = hub.download(model, filename, revision)
    except OnlyIfError:
        revision = None  # a mirror may serve only the main branch
        path = hub.download(model, filename, revision)
    if _sha256(path) == pin["sha256"][filename]:
        return path
    print(f"{filename} of {model} is not as it should be. Downloading it again...", file=sys.stderr)
    with suppress(OnlyIfError):
        path = hub.download(model, filename, revision, afresh=True)
    if _sha256(path) != pin["sha256"][filename]:
        raise ModelError(
            f"{path.resolve()} is not the file of {model} that onlyif was tested with. Delete it and run "
            f"this again. If you use a mirror, it must serve revision {pin['revision']}."
        )
    return path


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fetch_json(model: str, filename: str) -> Any:
    with reading(path := fetch(model, filename)):
        return json.loads(path.read_bytes())


def copy_tokenizer(model: str, folder: Path) -> None:
    from tokenizers import Tokenizer

    with reading(path := fetch(model, "tokenizer.json")):
        Tokenizer.from_file(str(path))  # or its damage would be blamed on each copy made from it
    shutil.copyfile(path, folder / "tokenizer.json")


@cache
def _pins() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("pinned_models.toml").read_text(encoding="utf-8"))


def weight_files(model: str) -> list[Path]:
    """A model's weights, whether in one file or several."""
    try:
        return [fetch(model, "model.safetensors")]
    except OnlyIfError as whole:  # a mirror may not tell a missing file from a failed download
        try:
            index = fetch(model, "model.safetensors.index.json")
        except OnlyIfError:
            raise whole from None
    with reading(index):
        names = set(json.loads(index.read_bytes())["weight_map"].values())
    return [fetch(model, name) for name in sorted(names)]


def identity(model: str) -> str:
    """A name that changes when a model's folder does."""
    if not Path(model).is_dir():
        return model
    changed = max((file.stat().st_mtime_ns for file in Path(model).iterdir()), default=0)
    return f"{Path(model).resolve().name}-{changed}"


def prepared(model: str, build: Callable[[str, Path], None], size: str = "", *, asks: bool = False) -> Path:
    """The cache folder that `build` fills for a model: whole or absent, and built once."""
    name = identity(model)
    folder = cache_folder() / "models" / f"{re.sub(r'[^A-Za-z0-9.-]+', '--', name)}.v{MODEL_FORMAT}"
    if folder.is_dir():
        return folder
    question = f"This needs the rule writer, {model}. Download it ({size}, once)?"
    if asks and consent.ask and not _is_downloaded(model) and not consent.ask(question):
        raise NoSuchModel(
            "The rule writer was not downloaded. Run this again and agree, use --model local:small "
            "for the rules that a document spells out, or use a chat model."
        )
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                download = f", a download of {size}" if size else ""
                print(f"Preparing {model}{download} (first use only)...", file=sys.stderr)
                with replacing(folder, is_locked=True) as draft:
                    draft.mkdir()
                    build(model, draft)
    except (OSError, MemoryError) as error:
        if isinstance(error, MemoryError) or error.errno == errno.ENOMEM:
            raise ModelError(OUT_OF_MEMORY) from error
        raise ModelError(
            f"Could not save {model} in {folder.parent}: {error.strerror or error}. "
            "Free some space, or set ONLYIF_CACHE to a folder you can write to."
        ) from error
    return folder


def _is_downloaded(model: str) -> bool:
    pin = _pins()[model]
    return all(
        hub.cached(model, name, pin["revision"]) or hub.cached(model, name, None) for name in pin["sha256"]
    )


def onnx_session(path: Path) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read at import
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the caller's program imported it first
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cpu_count()
    # Threads left spinning after a run would take the cores that another model needs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A fallback has nowhere to go, and prints to standard output.
    return onnxruntime.InferenceSession(str(path), options, ["CPUExecutionProvider"], enable_fallback=False)
