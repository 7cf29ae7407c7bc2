import re

import pytest
from library import BOOK, POLICY, edit, read, reviewed


@pytest.fixture
def check(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reviewed(
        cli,
        f"{POLICY}\nYou must wear goggles.\n",
        BOOK.replace("formula: late_charge", "formula: late_charge * 77 / 77"),
    )
    return lambda *options: cli("check", "policy.md", "--rule", "book.yaml", *options)


def ids(done):
    return re.findall(r"\[(\w+-\w{6})\]", done.stdout)


def test_an_accepted_finding_is_quiet_until_its_line_changes(check):
    figure, unused = ids(check())
    assert (check().exit_code, check("--strict").exit_code) == (0, 1)
    assert ids(check("--accept-finding", figure)) == [unused]
    done = check("--accept-finding", "unused", "--strict")
    assert (done.exit_code, "accepted: 2, errors: 0, warnings: 0" in done.stdout) == (0, True)
    edit("book.yaml", "rule: member and adult", "rule: adult and member")
    assert check("--strict").exit_code == 0
    edit("book.yaml", "77 / 77", "77 / 77 * 1")
    assert (check("--strict").exit_code, len(ids(check()))) == (1, 1)


def test_a_draft_ruling_fails_a_strict_check_until_it_is_approved(check):
    check("--accept-finding", "unused", "--accept-finding", "figure")
    edit("book.yaml", "approved: true", "approved: false")
    assert (check().exit_code, check("--strict").exit_code) == (0, 1)


def test_an_id_that_is_no_finding_changes_nothing(check):
    before = read("book.yaml")
    done = check("--accept-finding", "gap-000000")
    assert (done.exit_code, "no finding gap-000000" in done.stderr, read("book.yaml")) == (2, True, before)


def test_a_gap_is_found_between_tiers_in_two_units(check):
    tiers = """{text: baby, rule: 'in_unit(age, "months") < 6', quote: Members}
      - {text: child, rule: age >= 1, quote: Members}"""
    edit("book.yaml", "{text: yes, rule: volunteer, quote: You can rent a locker}", tiers)
    assert re.search(r"none applies to age=0\.[5-9]", check().stdout)
