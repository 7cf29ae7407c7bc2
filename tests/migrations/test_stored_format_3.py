"""A book of format 3, with the record of its review and the findings that its owner accepted."""

import shutil
from pathlib import Path

from library import edit

STORED = Path(__file__).parents[1] / "stored" / "format3"


def test_it_is_still_signed_and_still_knows_what_a_change_touches(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    check = ("check", "policy.md", "--rule", "book.v3.yaml", "--strict")
    assert cli(*check).stdout.endswith("accepted: 2, errors: 0, warnings: 0\n")
    edit("policy.md", "£30", "£45")
    assert "Not answered until it is reviewed: charge." in cli(*check).stdout
