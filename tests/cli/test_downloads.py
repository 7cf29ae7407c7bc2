"""Only someone at a terminal is asked before the rule writer is downloaded."""

import io

import pytest

from onlyif import consent
from onlyif.cli import downloads
from onlyif.engines import model_files

HALL = "Hire of the hall is reserved for members. Bookings are made at the desk."


class Fetched(Exception):
    pass


def need_the_writer(*_):
    def fetch(model, folder):
        raise Fetched

    model_files.prepared("some/writer", fetch, "6.2 GB", asks=True)


@pytest.fixture(autouse=True)
def _no_writer_yet(monkeypatch, tmp_path):
    monkeypatch.setenv("ONLYIF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(model_files, "_is_downloaded", lambda model: False)
    monkeypatch.setattr("onlyif.engines.local.rule_writer.LocalRuleWriter.write_rule", need_the_writer)
    monkeypatch.setattr(consent, "ask", None)
    (tmp_path / "hall.md").write_text(HALL, encoding="utf-8")
    yield
    downloads.agrees.cache_clear()


def asking(tmp_path):
    downloads.agrees.cache_clear()
    return "ask", tmp_path / "hall.md", "-q", "Could I book the hall?"


@pytest.mark.parametrize("typed", ["n\n", "\n", ""])
def test_nothing_is_fetched_without_a_yes(cli, tmp_path, monkeypatch, typed):
    monkeypatch.setattr(downloads, "is_at_a_terminal", lambda: True)
    outcome = cli(*asking(tmp_path), typed=typed)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert ("6.2 GB" in outcome.stderr, "local:small" in outcome.stderr) == (True, True)


def test_a_yes_fetches_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "is_at_a_terminal", lambda: True)
    with pytest.raises(Fetched):
        cli(*asking(tmp_path), typed="y\n")


def test_a_command_with_no_terminal_is_not_asked(cli, tmp_path):
    with pytest.raises(Fetched):
        cli(*asking(tmp_path), typed="n\n")


def test_a_program_is_not_asked_even_at_a_terminal(monkeypatch):
    monkeypatch.setattr(downloads, "is_at_a_terminal", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    with pytest.raises(Fetched):
        need_the_writer()
