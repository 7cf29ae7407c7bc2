import os
from pathlib import Path

import pytest
from books import CLUB, book_file

from onlyif.errors import InputError
from onlyif.safe_write import Target


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_policy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("policies").mkdir()
    Path("policies/club.md").write_text(CLUB, encoding="utf-8")
    Path("link.md").symlink_to("policies/club.md")
    os.link("policies/club.md", "twin.md")
    book_file(tmp_path)


@pytest.mark.parametrize("given", ["policies/club.md", "policies", "link.md"])
@pytest.mark.parametrize("out", ["policies/../policies/club.md", "link.md", "twin.md"])
def test_rules_never_writes_over_its_document(cli, given, out):
    done = cli("rules", given, "--all", "-o", out, "--force")
    assert (done.exit_code, "a file that this command reads" in done.stderr) == (2, True)
    assert Path(out).read_text(encoding="utf-8") == CLUB


@pytest.mark.parametrize("command", [("check",), ("ask", "-q", "fee", "-f", "age=9")])
def test_a_page_never_replaces_what_is_read_and_is_not_read_back_from_the_folder(cli, command):
    given = (*command, "policies", "--rule", "book.yaml", "--html")
    assert [cli(*given, each).exit_code for each in ("book.yaml", "policies/club.md")] == [2, 2]
    pages = []
    for _ in range(2):
        assert cli(*given, "policies/page.html").exit_code == 0
        pages.append(Path("policies/page.html").read_text(encoding="utf-8").count("Helpers are paid"))
    assert pages[0] == pages[1] > 0


@pytest.mark.parametrize("before", [None, "old"])
def test_a_file_that_was_written_meanwhile_is_kept_and_so_is_the_work(before):
    if before:
        Path("out.yaml").write_text(before)
    target = Target(Path("out.yaml"))
    Path("out.yaml").write_text("theirs")
    with pytest.raises(InputError, match=r"The new version is in out-\w+\.yaml"):
        target.write_text("ours")
    assert [each.read_text() for each in sorted(Path().glob("*out*"))] == ["ours", "theirs"]


def test_a_replaced_file_keeps_its_permissions_and_a_private_one_starts_closed():
    Path("shared.yaml").touch()
    Path("shared.yaml").chmod(0o640)
    for name in ("shared.yaml", "new.yaml"):
        target = Target(Path(name), is_private=True)
        target.write_text("once")
        target.write_text("twice")
    assert [Path(each).stat().st_mode & 0o777 for each in ("shared.yaml", "new.yaml")] == [0o640, 0o600]


@pytest.mark.parametrize("out", ["policies", "nowhere/book.yaml"])
def test_what_cannot_be_written_is_refused_before_the_work(cli, out):
    assert "Cannot write" in cli("rules", "link.md", "--all", "-o", out, "--force").stderr
