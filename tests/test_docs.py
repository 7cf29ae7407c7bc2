"""The README, the manual and the notebook say what the code does."""

import re
import runpy
import shlex
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

from onlyif.cli.main import main

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def _at_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


def test_the_readme_shows_its_commands_real_output():
    command = shlex.split(blocks("README.md", "sh")[0].replace("\\\n", ""))
    assert CliRunner().invoke(main, command[2:]).stdout == blocks("README.md", "text")[0]


@pytest.mark.parametrize("page", ["README.md", "docs/usage.md"])
def test_the_python_examples_run(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    assert runpy.run_path(str(tmp_path / "example.py"))["result"].answers


def test_the_example_cases_pass(tmp_path):
    arguments = ["eval", "cases", "examples/cases.jsonl", "--threshold", "100", "--out", str(tmp_path)]
    assert CliRunner().invoke(main, arguments).exit_code == 0


def test_the_diagrams_are_those_of_the_compiled_graphs():
    script = runpy.run_path("docs/draw_graphs.py")
    assert script["PAGE"].read_text(encoding="utf-8") == script["drawn"]()


def test_the_quick_start_notebook_runs():
    notebook = nbformat.read("notebooks/quick_start.ipynb", as_version=4)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": "notebooks"}}).execute()
    shown = [
        output["data"]["text/plain"]
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if "data" in output
    ]
    assert all(
        any(words in text for text in shown) for words in ("status='conditional'", "status='answered'", "£18")
    )
