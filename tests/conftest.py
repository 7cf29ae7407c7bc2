import threading

import pytest
from click.testing import CliRunner
from hypothesis import settings
from loopback import ChatServer
from policies import GRANT

from onlyif.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in ("ONLYIF_MODEL", "ONLYIF_TIMEOUT", "OPENAI_API_KEY", "OPENAI_BASE_URL", "LANGSMITH_TRACING"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    """An empty index cache. The models that are already converted stay within reach."""
    from onlyif.engines.model_files import cache_folder

    models, folder = cache_folder() / "models", tmp_path / "cache"
    models.mkdir(parents=True, exist_ok=True)
    folder.mkdir()
    (folder / "models").symlink_to(models)
    monkeypatch.setenv("ONLYIF_CACHE", str(folder))
    return folder


@pytest.fixture
def server(monkeypatch):
    with ChatServer() as running:
        monkeypatch.setenv("OPENAI_BASE_URL", running.url)
        monkeypatch.setenv("OPENAI_API_KEY", running.key)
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
