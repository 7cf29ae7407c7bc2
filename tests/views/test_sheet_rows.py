"""A sheet may list people, so nothing gives out the rows that are not quoted."""

import pytest
from click.testing import CliRunner
from made_files import mail, workbook

from onlyif.cli.main import main

ROWS = [
    ["Kept by Priya Nair"],
    ["Name", "Town", "Allowance"],
    ["Ada Okafor", "Leeds", "£510"],
    ["Ben Marsh", "York", "£420"],
    ["Cy Lund must repay £90 if he leaves."],
    ["Di Petrov", "Hull", "£330"],
]
OTHERS = ["Nair", "Okafor", "Lund", "Petrov"]
CSV = "\n".join(",".join(row) for row in ROWS).encode()
FILES = {"staff.csv": CSV, "staff.xlsx": workbook(ROWS), "staff.eml": mail("Hi.", attached=[("a.csv", CSV)])}
BOOK = """format: 3
one_question: true
conditions:
  is_ben: {text: You are Ben, quote: Ben Marsh}
decisions:
  paid:
    question: Am I paid?
    answers: [{text: "yes", rule: is_ben, quote: Ben Marsh}]
"""


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("command", [["ask"], ["ask", "--json"], ["check"], ["check", "--accept"]])
def test_only_the_quoted_row_is_given_out_with_its_header(tmp_path, name, command):
    (tmp_path / name).write_bytes(FILES[name])
    (tmp_path / "book.yaml").write_text(BOOK)
    options = ["--rule", tmp_path / "book.yaml", "--html", tmp_path / "page.html"]
    run = CliRunner().invoke(main, list(map(str, [command[0], tmp_path / name, *command[1:], *options])))
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<th>Allowance</th>" in page
    assert "£420" in page
    assert [each for each in OTHERS if each in page + run.output + (tmp_path / "book.yaml").read_text()] == []
