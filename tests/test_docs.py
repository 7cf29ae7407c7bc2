"""The README, the manual and the notebook say what the code does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import nbformat
import pytest
from click.testing import CliRunner
from nbclient import NotebookClient

import onlyif
from onlyif.cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def _at_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


def test_the_readme_shows_its_commands_real_output():
    command = shlex.split(blocks("README.md", "sh")[0].replace("\\\n", ""))
    assert CliRunner().invoke(main, command[2:]).stdout == blocks("README.md", "text")[0]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_the_python_examples_run(page, tmp_path):
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    assert runpy.run_path(str(tmp_path / "example.py"))["result"].answers


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.writer] * (page == "docs/evaluation.md"))
        for page in PAGES
        if "\nonlyif " in "\n" + "".join(blocks(page, "sh"))
    ],
)
def test_the_commands_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("onlyif.cli.chat.user_data_path", lambda name: tmp_path)
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        if line.startswith("onlyif "):
            assert cli(*shlex.split(line, comments=True)[1:]).exit_code == 0, line


def test_the_rule_file_in_the_manual_is_one_that_works(tmp_path):
    (tmp_path / "rule.yaml").write_text(blocks("docs/rule-files.md", "yaml")[0], encoding="utf-8")
    policy, question = Path("examples/home-office-policy.md"), "Can I claim the equipment allowance?"
    result = onlyif.ask(policy, question, rule=tmp_path / "rule.yaml", facts={"c1": True})
    assert (result.answers[0].missing, result.warnings) == (["c5"], [])


def test_the_manual_names_all_that_is_public_and_its_links_hold():
    manual = "".join((ROOT / page).read_text(encoding="utf-8") for page in PAGES)
    options = {each.opts[-1] for command in main.commands.values() for each in command.params}
    public = [*onlyif.__all__, *(each for each in options if each.startswith("--"))]
    assert [name for name in public if name not in manual] == []
    for page in PAGES:
        for target in re.findall(r"\]\(([\w./-]+)[#)]", (ROOT / page).read_text(encoding="utf-8")):
            assert (Path(page).parent / target).exists(), target


def test_the_diagrams_are_those_of_the_compiled_graphs():
    script = runpy.run_path("docs/draw_graphs.py")
    assert script["PAGE"].read_text(encoding="utf-8") == script["drawn"]()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("quick_start", ["status='conditional'", "status='answered'", "£18"]),
        pytest.param(
            "chain_of_condition",
            ["missing: ['c4', 'c5']", "why not: [['c3'], ['c4']]"],
            marks=pytest.mark.writer,
        ),
        ("evidence_to_generate", ["<strong>River Tarn", "pro ['43']", "not_covered"]),
        ("refund_agent", ["Ask the person: Is the item unused?", "Refunded £80.00", "Refunded £250.00"]),
        ("rulebook", ["errors: 0", "yes (conditional)", "2 loses: yes before, no now."]),
        pytest.param("compare_methods", ["wrong_yes", "image/svg+xml"], marks=pytest.mark.writer),
    ],
)
def test_the_notebooks_run_and_show_what_they_say(name, expected):
    notebook = nbformat.read(f"notebooks/{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": "notebooks"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = "".join(output.get("text") or str(output["data"]) for output in outputs)
    assert [words for words in expected if words not in shown] == []
