"""Downloads from Hugging Face into its own cache, going on from where an earlier try stopped."""

import os
from pathlib import Path

from filelock import FileLock

from onlyif.errors import ModelError, NoSuchModel


def cached(model: str, filename: str, revision: str | None) -> Path | None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read at import
    from huggingface_hub import errors, try_to_load_from_cache

    try:
        found = try_to_load_from_cache(model, filename, revision=revision)
    except errors.HFValidationError as error:
        raise _unknown(model, filename) from error
    return Path(found) if isinstance(found, str) else None


def download(model: str, filename: str, revision: str | None, *, afresh: bool = False) -> Path:
    """`afresh` replaces the cached copy, once a new one has come whole."""
    if (path := cached(model, filename, revision)) and not afresh:
        return path
    from huggingface_hub import errors, hf_hub_download

    try:
        if afresh:
            return Path(hf_hub_download(model, filename, revision=revision, force_download=True))
        blob = _fetch_blob(model, filename, revision)
        path = Path(hf_hub_download(model, filename, revision=revision))
        if blob and not path.is_symlink():
            blob.unlink(missing_ok=True)  # where there are no links, as on Windows, the hub made a copy
        return path
    except (errors.RepositoryNotFoundError, errors.RemoteEntryNotFoundError) as error:
        raise _unknown(model, filename) from error
    except Exception as error:  # the hub's client lets its transport's errors through
        raise ModelError(
            f"Could not download {filename} of {model} ({type(error).__name__}). Check the model's name, "
            "the connection to huggingface.co and the free disk space, then run it again. "
            "It will go on from where it stopped."
        ) from error


def _unknown(model: str, filename: str) -> NoSuchModel:
    return NoSuchModel(
        f"Unknown model {model!r}: it is neither a folder nor a Hugging Face model with {filename}. "
        "Check the name, for example local:google/flan-t5-large."
    )


def _fetch_blob(model: str, filename: str, revision: str | None) -> Path | None:
    """Puts the file's bytes where `hf_hub_download` looks first, as it throws away a download that stops."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url
    from huggingface_hub.file_download import http_get, repo_folder_name
    from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

    url = hf_hub_url(model, filename, revision=revision)
    try:
        about = get_hf_file_metadata(url)
    except Exception:  # `hf_hub_download` asks again, with retries, and names the cause
        return None
    if not (about.size and about.etag and about.etag.isalnum()):  # the tag becomes a file's name
        return None
    cache, name = Path(constants.HF_HUB_CACHE), repo_folder_name(repo_id=model, repo_type="model")
    blob = cache / name / "blobs" / about.etag
    blob.parent.mkdir(parents=True, exist_ok=True)
    part = blob.with_suffix(".part")
    with FileLock(cache / ".locks" / name / f"{about.etag}.lock"):
        if not blob.exists():
            if part.exists() and part.stat().st_size > about.size:
                part.unlink()
            with part.open("ab") as file:
                http_get(
                    url,
                    file,
                    resume_size=file.tell(),
                    expected_size=about.size,
                    headers=build_hf_headers(),
                    displayed_filename=filename,
                )
            part.replace(blob)
    return blob
