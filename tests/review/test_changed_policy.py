"""A book answers only where the words that it was reviewed against still stand."""

import json
from pathlib import Path

import docx
import pytest
import yaml
from library import BOOK, FACTS, POLICY, edit, read, reviewed, write

import onlyif
from onlyif.documents import files
from onlyif.loading import load, load_rule, units_in
from onlyif.rules.revisions import revisions_since

ALL = ["borrow", "charge", "locker"]
BARRED = "Members who owe money cannot."


@pytest.fixture(autouse=True)
def _a_reviewed_book(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reviewed(cli)


def refused(documents=Path("policy.md")):
    found = {}
    for name, facts in FACTS.items():
        try:
            result = onlyif.ask(documents, name, rule="book.yaml", facts=facts)
            assert result.is_yes or result.answers[0].value == "6"
        except onlyif.InputError as error:
            found[name] = str(error)
    return found


@pytest.mark.parametrize(
    ("old", "new", "touched", "words"),
    [
        ("18 or over.", f"18 or over. {BARRED}", ["borrow"], f'under Borrowing: "{BARRED}" is new'),
        ("18 or over.\n", f"18 or over.\n\n### Exceptions\n\n{BARRED}\n", ["borrow"], BARRED),
        (
            "£30",
            "£45",
            ["charge"],
            'up to £30." is now "The charge is £2 for each day that a tool is late, up to £45.',
        ),
        ("£2 for", "£3 for", ["charge"], 'no longer match: late_charge "£2 for each day"'),
        ("£30.", "£30. Until it is paid, no drills are lent.", ["borrow", "charge"], "no drills are lent"),
        ("£30.", "£30. See Lockers for another penalty.", ["charge", "locker"], "another penalty"),
        ("Welcome to the tool library.", "Nothing here is for trade use.", ALL, "trade use"),
        ("Welcome to the tool library.\n", "", ALL, '"Welcome to the tool library." is gone'),
        ("you volunteer.\n", f"you volunteer.\n\n## Debts\n\n{BARRED}\n", ALL, BARRED),
        ("you volunteer.\n", f"you volunteer.\n\n{BARRED}\n", ALL, BARRED),
        ("you volunteer.\n", "you volunteer.\n\nOne locker each.\n", ["locker"], "One locker each."),
        ("## Lockers", "## Storage", ALL, "Storage"),
    ],
)
def test_a_change_refuses_the_decisions_that_it_may_touch_and_no_others(cli, old, new, touched, words):
    edit("policy.md", old, new)
    found = refused()
    assert list(found) == touched
    assert all(words in each for each in found.values()), found
    done = cli("check", "policy.md", "--rule", "book.yaml")
    assert (done.exit_code, f"reviewed: {', '.join(touched)}." in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("link", "old", "new"),
    [
        ("The rules in Borrowing apply: see Borrowing.", "18 or over.", "18 or over. Bring a card."),
        ("A helper goes first.", "gives a hand", "gives a hand every week"),
    ],
)
def test_a_section_that_cites_a_changed_one_or_uses_its_term_is_touched_too(cli, link, old, new):
    policy = POLICY.replace("18 or over.", '18 or over. "Helper" means anyone who gives a hand.')
    reviewed(cli, f"{policy}{link}\n")
    edit("policy.md", old, new)
    assert list(refused()) == ["borrow", "locker"]


def test_a_quote_that_stands_in_two_sections_claims_neither(cli):
    reviewed(cli, f"{POLICY}\n## General\n\nMembers sign the register.\n")
    edit("policy.md", "the register.", "the register. Trade use is barred.")
    assert list(refused()) == ALL


def test_every_way_of_asking_refuses(cli):
    edit("policy.md", "18 or over.", f"18 or over. {BARRED}")
    asked, policy = {"question": "borrow", "facts": FACTS["borrow"]}, Path("policy.md")
    with pytest.raises(onlyif.InputError, match=BARRED):
        onlyif.build_graph().invoke(
            asked | {"documents": onlyif.load_documents(policy), "rule": yaml.safe_load(read("book.yaml"))}
        )
    assert BARRED in onlyif.as_tool(policy, rule="book.yaml").invoke(asked)
    assert BARRED in cli("chat", policy, "--rule", "book.yaml", "-q", "borrow", "--store", "s.db").output
    write("in.csv", "id,member,age\n1,yes,30\n")
    done = cli("batch", "in.csv", "-o", "out.jsonl", "-d", policy, "--rule", "book.yaml", "-q", "borrow")
    rows = read("out.jsonl").splitlines() if Path("out.jsonl").exists() else []
    assert BARRED in done.output + "".join(rows)
    assert not any(json.loads(each).get("result") for each in rows)


def test_accepting_records_the_new_words_and_leaves_the_rest_of_the_file(cli):
    edit("policy.md", "18 or over.", "18 or over. Drills are blue.")
    done = cli("check", "policy.md", "--rule", "book.yaml", "--accept")
    assert (done.exit_code, refused(), "Drills are blue." in done.stdout) == (0, {}, True)
    assert read("book.yaml").startswith(BOOK)
    assert (
        "Drills are blue" not in onlyif.ask(Path("policy.md"), "locker", rule="book.yaml").model_dump_json()
    )


def test_nothing_is_accepted_while_a_quote_is_gone(cli):
    edit("policy.md", "£2 for", "£3 for")
    before = read("book.yaml")
    assert cli("check", "policy.md", "--rule", "book.yaml", "--accept").exit_code == 1
    assert read("book.yaml") == before


@pytest.mark.parametrize(
    "saved",
    [
        POLICY.replace("\n", "\r\n").encode(),
        POLICY.replace("borrow a drill", "borrow\na **drill**").encode("utf-8-sig"),
        POLICY.encode("utf-16"),
    ],
)
def test_saving_it_another_way_or_under_another_name_is_no_change(saved):
    Path("moved.md").write_bytes(saved)
    assert refused(Path("moved.md")) == {}


def test_a_renamed_file_or_plain_text_is_still_compared():
    write("v2.md", changed := POLICY.replace("18 or over.", f"18 or over. {BARRED}"))
    assert list(refused(Path("v2.md"))) == list(refused(changed)) == ["borrow"]


def test_a_document_that_was_never_reviewed_refuses_everything():
    write("amendment.md", BARRED)
    found = refused([Path("policy.md"), Path("amendment.md")])
    assert (list(found), "amendment.md is not among" in found["locker"]) == (ALL, True)


def test_an_edited_record_tells_nothing():
    for name in ("policy.md", "book.yaml"):
        write(name, read(name).replace("£30", "£45"))
    assert list(refused()) == ALL


def test_an_older_book_cannot_tell_until_it_is_accepted(cli):
    write("book.yaml", read("book.yaml").partition("# The words that")[0])
    assert refused() == {}
    edit("policy.md", "18 or over.", "18 or over. Drills are blue.")
    assert (list(found := refused()), "check --accept" in found["locker"]) == (ALL, True)
    cli("check", "policy.md", "--rule", "book.yaml", "--accept")
    edit("policy.md", "are blue.", "are red.")
    assert list(refused()) == ["borrow"]


@pytest.mark.parametrize(
    ("better", "found"),
    [
        (["Members can borrow a drill", "if they are 18 or over."], []),
        (["Members can borrow a drill if they are 18 or over.", BARRED], [BARRED]),
        (["Members can borrow a drill if they are 18 or over.", "Members can."], ["Members can."]),
        (
            ["Members can borrow a drill if they are ≥ 18 or over."],
            ["Members can borrow a drill if they are ≥ 18 or over."],
        ),
    ],
)
def test_a_better_reader_is_a_change_only_where_it_finds_new_words(cli, monkeypatch, better, found):
    def as_word(lines):
        document = docx.Document()
        for line in lines:
            document.add_heading(line.lstrip("# "), line.count("#")) if line[
                0
            ] == "#" else document.add_paragraph(line)
        document.save("policy.docx")
        return Path("policy.docx").read_bytes()

    lines = [each for each in POLICY.splitlines() if each]
    as_it_reads_now = as_word([*lines[:3], *better, *lines[4:]])
    as_word(lines)
    cli("check", "policy.docx", "--rule", "book.yaml", "--accept")
    Path("policy.docx").rename(same := Path("same.docx").absolute())
    reader = files.read_bytes
    monkeypatch.setattr(files, "read_bytes", lambda _, source: reader(as_it_reads_now, source))
    revisions = revisions_since(load_rule("book.yaml").book, units_in(load(same)[0])[0])
    assert [unit.text for each in revisions for edit in each.edits for unit in edit.after] == found
    assert len(revisions) == len(found)


def test_a_condition_may_rest_on_a_ruling_alone():
    edit("book.yaml", "quote: you volunteer", "ruling: Only volunteers., approved: true")
    assert refused() == {}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("|Size|Day|Night|\n|-|-|-|\n|Small|Yes||", "|Size|Day|Night|\n|-|-|-|\n|Small||Yes|"),
        ("1. Keep it clean.\n2. Keep it shut.", "3. Keep it clean.\n4. Keep it shut."),
    ],
)
def test_a_tick_that_moves_or_a_clause_that_is_renumbered_is_a_change(cli, before, after):
    reviewed(cli, f"{POLICY}\n{before}\n")
    assert refused() == {}
    edit("policy.md", before, after)
    assert list(refused()) == ["locker"]


@pytest.mark.parametrize("form", ["To volunteer is to give", "**Volunteer**: gives", "- Volunteer – gives"])
def test_a_definition_touches_the_sections_that_use_its_word_however_it_is_worded(cli, form):
    book = BOOK.replace("quote: Members}", "quote: Members, see: [{quote: who has a card}]}")
    reviewed(
        cli,
        POLICY.replace(
            "## Borrowing", f"## Terms\n\nA member is one who has a card.\n\n{form} 6 hours.\n\n## Borrowing"
        ),
        book,
    )
    edit("policy.md", "6 hours", "24 hours")
    assert list(refused()) == ["borrow", "locker"]


def test_a_reviewed_document_that_is_left_out_refuses_everything(cli):
    write("annex.md", "The library is shut in August.")
    cli("check", "policy.md", "annex.md", "--rule", "book.yaml", "--accept")
    assert (refused([Path("annex.md"), Path("policy.md")]), list(refused())) == ({}, ALL)


def test_a_new_rate_leaves_the_example_books_deadline_working(cli):
    examples = Path(__file__).parents[2] / "examples"
    write("policy.md", read(examples / "expenses-policy.md").replace("50p", "55p"))
    said = cli("check", "policy.md", "--rule", examples / "expenses-book.yaml").stdout
    assert "Not answered until it is reviewed: claim_total." in said


def test_nothing_is_accepted_while_a_formula_has_a_figure_that_the_policy_dropped(cli):
    edit("policy.md", "£30", "£45")
    done = cli("check", "policy.md", "--rule", "book.yaml", "--accept")
    assert (done.exit_code, "has 30, which the policy no longer has" in done.stdout) == (1, True)
    assert list(refused()) == ["charge"]
