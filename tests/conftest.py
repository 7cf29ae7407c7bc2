import gc
import hashlib
import os
import shutil
import threading
from functools import cache
from pathlib import Path

import pytest
import writer_guard
from click.testing import CliRunner
from hypothesis import settings
from loopback import ChatServer
from playwright.sync_api import sync_playwright
from policies import GRANT

from onlyif.cli.main import main

writer_guard.install()

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in ("ONLYIF_MODEL", "ONLYIF_TIMEOUT", "OPENAI_API_KEY", "OPENAI_BASE_URL", "LANGSMITH_TRACING"):
        monkeypatch.delenv(name, raising=False)


def _use_empty_cache(monkeypatch, folder):
    from onlyif.engines.model_files import cache_folder

    models = (cache_folder() / "models").resolve()
    models.mkdir(parents=True, exist_ok=True)
    folder.mkdir(exist_ok=True)
    (folder / "models").symlink_to(models)
    monkeypatch.setenv("ONLYIF_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session", autouse=True)
def writer_attempts(tmp_path_factory):
    """Forbids the writer, here and in every process started, and hides the rules that it once wrote."""
    attempts = tmp_path_factory.mktemp("writer") / "attempts"
    attempts.touch()
    with pytest.MonkeyPatch.context() as monkeypatch:
        _use_empty_cache(monkeypatch, tmp_path_factory.mktemp("cache"))
        monkeypatch.setenv("PYTHONPATH", str(Path(writer_guard.__file__).parent), prepend=os.pathsep)
        monkeypatch.setenv(writer_guard.ATTEMPTS, str(attempts))
        yield attempts


@pytest.fixture(autouse=True)
def _writer_only_if_marked(request, monkeypatch, writer_attempts):
    if request.node.get_closest_marker("writer"):
        monkeypatch.delenv(writer_guard.ATTEMPTS)
    yield
    if attempts := writer_attempts.read_text(encoding="utf-8"):
        writer_attempts.write_bytes(b"")
        pytest.fail(f"{writer_guard.ADVICE}\n{attempts}", pytrace=False)


@pytest.fixture(autouse=True)
def _no_chat_rule_outlasts_its_test(writer_attempts):
    rules = Path(os.environ["ONLYIF_CACHE"]) / "rules"
    yield
    for each in rules.glob("*.chat.v1"):
        each.unlink()


@pytest.fixture(scope="session", autouse=True)
def _started_processes_keep_bytecode():
    """Otherwise each would compile LangChain again, which takes longer than what it is there to test."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        yield


class Remembering:
    """An ONNX Runtime session that works out each distinct input once."""

    def __init__(self, runtime, constant=None):
        self._runtime, self._constant, self._outputs = runtime, constant or {}, {}

    def run(self, wanted, inputs):
        digest = hashlib.sha256()
        for name, array in inputs.items():
            if array is not self._constant.get(name):
                digest.update(f"{name} {array.shape}".encode() + array.tobytes())
        if (key := digest.digest()) not in self._outputs:
            self._outputs[key] = self._runtime.run(wanted, inputs)
        return [each.copy() for each in self._outputs[key]]


@pytest.fixture(scope="session", autouse=True)
def _models_work_out_each_input_once():
    """Many tests put the same words to the real judge and search. Only the networks' arithmetic is saved:
    the code around it runs each time, so calls are still counted and traced."""
    from onlyif.engines.local.models import deberta
    from onlyif.engines.model_files import onnx_session
    from onlyif.retrievers import embeddings, ranker

    scores = cache(ranker._CrossEncoder.scores)

    class Session(deberta.Session):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.runtime = Remembering(self.runtime, self.adapter)

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(deberta, "Session", Session)
        monkeypatch.setattr(embeddings, "onnx_session", lambda path: Remembering(onnx_session(path)))
        monkeypatch.setattr(
            ranker._CrossEncoder, "scores", lambda model, query, texts: [*scores(model, query, tuple(texts))]
        )
        yield


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    """The writer's tests are slow. They go last, so that no other can live off what they leave in a cache."""
    for item in items:
        if item.get_closest_marker("writer"):
            item.add_marker("slow")
    items.sort(key=lambda item: item.get_closest_marker("writer") is not None)


def pytest_collection_finish():
    gc.freeze()  # every library is loaded by now, and each full collection would walk them all


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    """No index and no rule is cached. The models that are already converted stay within reach."""
    return _use_empty_cache(monkeypatch, tmp_path / "cache")


@pytest.fixture
def server(monkeypatch):
    with ChatServer() as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setenv("OPENAI_API_KEY", running.key)
        monkeypatch.setattr("onlyif.engines.chat.waiting.PAUSES", (0.01, 0.01))
        yield running


@pytest.fixture
def cli():
    def run(*arguments, typed=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)
        # As a process does when it exits. Otherwise a stopped batch's rows reach the next test's server.
        for thread in threading.enumerate():
            if thread.name.startswith("onlyif-batch"):
                thread.join()
        return result

    return run


@pytest.fixture
def grant(tmp_path):
    (tmp_path / "grant.md").write_text(GRANT, encoding="utf-8")
    return tmp_path / "grant.md"


@pytest.fixture
def providers_on_loopback(server, monkeypatch):
    """Every provider's client reaches only `server`, with a dummy key."""
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC", "AWS", "GEMINI", "GOOGLE", "LANGSMITH")):
            monkeypatch.delenv(name)
    for name in ("ANTHROPIC_BASE_URL", "AWS_ENDPOINT_URL", "OLLAMA_HOST", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.setenv(name, server.root)
    for name in ("ANTHROPIC_API_KEY", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "GOOGLE_API_KEY"):
        monkeypatch.setenv(name, server.key)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, os.devnull)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking", "--disable-component-update"]
        )
