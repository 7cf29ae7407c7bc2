"""Hugging Face's real client against a loopback hub, and what is said when a model will not load."""

import errno
import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from huggingface_hub import constants, file_download

import onlyif
from onlyif.engines import model_files
from onlyif.engines.local.models import session
from onlyif.engines.local.models.onnx_graph import Checkpoint

WEIGHTS = bytes(range(256)) * 40
REVISION = "a" * 40


class Hub(BaseHTTPRequestHandler):
    """Serves `server.content` under any name, and no byte beyond `server.reach`."""

    def do_HEAD(self):
        self.answer(0)

    def do_GET(self):
        asked = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        start = int(asked[1]) if asked and self.server.takes_ranges else 0
        self.answer(start)
        self.server.starts.append(start)
        self.wfile.write(self.server.content[start : self.server.reach])

    def answer(self, start):
        is_missing = REVISION in self.path and not self.server.has_revisions
        self.send_response(404 if is_missing else 206 if start else 200)
        self.send_header("X-Repo-Commit", REVISION if self.server.has_revisions else "b" * 40)
        self.send_header("ETag", hashlib.sha256(self.server.content).hexdigest())
        self.send_header("Content-Length", len(self.server.content) - start)
        self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.content, server.reach, server.starts = WEIGHTS, None, []
        server.takes_ranges = server.has_revisions = True
        root = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", root)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", root + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1000)
        monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda seconds: None))
        monkeypatch.setenv("ONLYIF_CACHE", str(tmp_path / "cache"))
        pin = {"revision": REVISION, "sha256": {"weights": hashlib.sha256(WEIGHTS).hexdigest()}}
        monkeypatch.setattr(model_files, "_pins", lambda: {"our/model": pin})
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def build(model, folder):
    (folder / "half").write_text("half")
    (folder / "weights").write_bytes(model_files.fetch(model, "weights").read_bytes())


@pytest.mark.parametrize(("takes_ranges", "start"), [(True, 6000), (False, 0)])
def test_a_download_that_stopped_goes_on_from_there(hub, tmp_path, takes_ranges, start):
    hub.reach = 6000
    with pytest.raises(onlyif.ModelError, match="run it again"):
        model_files.prepared("our/model", build)
    assert not any(each.is_dir() for each in (tmp_path / "cache/models").iterdir())
    (tmp_path / "cache/models/.our--model.v1.part").mkdir()  # as a kill -9 leaves it
    hub.reach, hub.starts, hub.takes_ranges = None, [], takes_ranges
    assert (model_files.prepared("our/model", build) / "weights").read_bytes() == WEIGHTS
    assert set(hub.starts) == {start}


def test_without_links_a_download_is_kept_once(hub, monkeypatch, tmp_path):
    monkeypatch.setattr(file_download, "are_symlinks_supported", lambda *_: False)
    path = model_files.fetch("our/model", "weights")
    files = [each for each in (tmp_path / "hub").rglob("*") if each.is_file()]
    assert [each for each in files if each.read_bytes() == WEIGHTS] == [path]


@pytest.mark.parametrize("has_revisions", [True, False])
def test_a_damaged_download_is_replaced_whichever_branch_it_came_from(hub, has_revisions):
    hub.has_revisions = has_revisions
    model_files.fetch("our/model", "weights").write_bytes(b"damaged")
    assert model_files.fetch("our/model", "weights").read_bytes() == WEIGHTS


def test_a_file_that_is_not_the_pinned_one_is_refused(hub):
    hub.content = b"another model"
    with pytest.raises(onlyif.ModelError, match=f"blobs.*revision {REVISION}"):
        model_files.fetch("our/model", "weights")


@pytest.mark.parametrize(
    "read",
    [
        Checkpoint,
        lambda model: model_files.fetch_json(model, "config.json"),
        lambda model: model_files.copy_tokenizer(model, Path()),
    ],
)
def test_deleting_the_file_that_is_named_removes_the_damage(hub, read):
    with pytest.raises(onlyif.ModelError, match="delete that file") as raised:
        read("their/model")
    Path(re.search(r"Could not read (.+?) \(", str(raised.value))[1]).unlink()
    with pytest.raises(onlyif.ModelError):
        read("their/model")
    assert hub.starts == [0, 0]


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MemoryError(), "not enough memory"),
        (OSError(errno.ENOMEM, "Cannot allocate memory"), "not enough memory"),
        (
            Exception("RUNTIME_EXCEPTION : Exception during initialization: std::bad_alloc"),
            "not enough memory",
        ),
        (RuntimeError("Failed to allocate memory for requested buffer of size 9"), "not enough memory"),
        (PermissionError(errno.EACCES, "Permission denied", "model.onnx"), "permissions"),
        (ImportError("DLL load failed"), "Install it again"),
    ],
)
def test_a_fault_of_the_machine_is_not_called_damage(monkeypatch, tmp_path, error, message):
    monkeypatch.setattr(session, "onnx_session", Mock(side_effect=error))
    with pytest.raises(onlyif.ModelError, match=message) as raised:
        session.Session(tmp_path, None)
    assert "damaged" not in str(raised.value)


def test_a_damaged_conversion_is_named(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"damaged")
    with pytest.raises(onlyif.ModelError, match=r"(?s)is damaged.*Delete that folder"):
        session.Session(tmp_path, None)


def test_running_out_of_memory_while_converting(hub):
    with pytest.raises(onlyif.ModelError, match="not enough memory"):
        model_files.prepared("our/model", Mock(side_effect=MemoryError))
