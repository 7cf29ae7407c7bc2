import pytest
from hypothesis import settings
from loopback import ChatServer

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    for name in ("ONLYIF_MODEL", "ONLYIF_TIMEOUT", "OPENAI_API_KEY", "OPENAI_BASE_URL", "LANGSMITH_TRACING"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    """An empty index cache. The models that are already converted stay within reach."""
    from onlyif.retrievers.model_files import cache_folder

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
