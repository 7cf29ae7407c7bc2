import re
from pathlib import Path

import pytest
from library import BOOK, POLICY, edit, read, reviewed, write
from reviewing import SECRET, Owner
from serving import Visitor, app_for

from onlyif.loading import load_rule
from onlyif.web import limits
from onlyif.web.reviewing.desk import Desk
from onlyif.web.reviewing.fields import with_fields

DRAFT = BOOK.replace("    approved: true\n", "")
CHARGE = "/review/line/values.late_charge"


@pytest.fixture
def owner(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reviewed(cli, book=DRAFT)
    return Owner.of()


def book():
    return load_rule("book.yaml").book


def test_without_a_secret_there_are_no_such_pages(owner):
    app = app_for(["policy.md"], "book.yaml")
    assert not [each for each in app.url_map.iter_rules() if "review" in each.rule]
    assert Visitor(app).open(f"/review?key={SECRET}").page.status_code == 404


def test_every_route_needs_the_secret_and_every_form_its_token(owner):
    stranger, before = Visitor(owner.app), read("book.yaml")
    rules = [each for each in owner.app.url_map.iter_rules() if re.match(r"/review/(?!sign-in)", each.rule)]
    assert len(rules) > 20
    for rule in rules:
        address = re.sub(r"<\w+>", "borrow", rule.rule)
        if "GET" in rule.methods:
            assert stranger.open(address).heading == "Enter the secret"
        else:
            assert stranger.send(address, token=owner.value("token")).heading == "Enter the secret"
            assert owner.another_tab().send(address, token="é").page.status_code == 403
    assert read("book.yaml") == before


def test_the_secret_leaves_the_address_and_can_be_typed(owner):
    assert (owner.heading, owner.page.request.query_string) == ("What is left to do", b"")
    assert SECRET not in owner.page.text + str(owner.page.request.cookies)
    typist = Visitor(owner.app)
    assert "not this server's secret" in typist.open("/review?key=wröng").text
    assert typist.send("/review/sign-in", key=f" {SECRET} ").heading == "What is left to do"


def test_two_servers_on_one_machine_keep_their_own_cookies(owner):
    other = app_for(["policy.md"], "book.yaml", secret="another")
    names = [
        app.test_client().get(f"/review?key={key}").headers["Set-Cookie"].partition("=")[0]
        for app, key in ((owner.app, SECRET), (other, "another"))
    ]
    assert names[0] != names[1]


def test_a_form_from_another_site_is_refused_even_with_its_token(owner):
    sent = {name: owner.value(name) for name in ("token", "version", "line")}
    reply = owner.client.post("/review/approve", data=sent, headers={"Origin": "https://other.example"})
    assert (reply.status_code, book().values["late_charge"].approved) == (403, False)


@pytest.mark.slow
def test_only_an_owner_may_send_a_large_form(owner):
    large = "x" * (limits.FORM_BYTES + 1)
    assert Visitor(owner.app).send("/review/sign-in", key=large).page.status_code == 413
    too_large = ("staff.csv", b"x" * (limits.UPLOAD_BYTES + 1))
    assert owner.open("/review/staff").press("Upload", {"people": too_large}).page.status_code == 413


def test_approving_adds_one_line_and_changes_nothing_else(owner):
    before = read("book.yaml")
    assert "Draft rulings: 1" in owner.text
    assert "Nothing is left" in owner.press("Approve").proved().text
    assert read("book.yaml") == before.replace("as days.\n", "as days.\n    approved: true\n")


@pytest.mark.slow
def test_a_reworded_ruling_is_saved_at_once(owner):
    owner.follow("Reword it").press(
        "Save", {"new.ruling": "Sundays: <b>yes</b> # all", "new.approved": "true"}
    )
    line = book().values["late_charge"]
    assert (line.ruling, line.approved) == ("Sundays: <b>yes</b> # all", True)
    assert "Approved ruling: Sundays: <b>yes</b> # all" in owner.open("/review/book").text


def test_a_mistake_is_shown_at_its_field_and_what_was_typed_stays(owner):
    before, typed = read("book.yaml"), {"new.formula": "days_lat * 2", "new.quote": "£3 for each day"}
    owner.open(CHARGE).press("Save", typed)
    errors = {each.get("id"): each.text_content() for each in owner.tree.find_class("error")}
    assert "Did you mean days_late?" in errors["new.formula-error"]
    assert "does not have these words" in errors["new.quote-error"]
    assert ({name: owner.value(name) for name in typed}, read("book.yaml")) == (typed, before)


def test_whose_outcome_changes_is_shown_before_the_save(owner):
    staff = b"id,days late\nA1,3\nA2,40\n"
    owner.open("/review/staff").press("Upload", {"people": ("late.csv", staff)})
    before = read("book.yaml")
    owner.open(CHARGE).press("Save", {"new.formula": "min(days_late * 2.00, 25)"})
    assert read("book.yaml") == before
    assert "Some people get another answer" in owner.text
    assert "£30 before, £25 after. The example expects 30." in owner.text
    assert ("A2 gains: £30 before, £25 now." in owner.text, "A1" in owner.text) == (True, False)
    # What is typed after the preview gets a preview of its own.
    owner.press("Save this change", {"new.formula": "min(days_late * 2.00, 20)"})
    assert (read("book.yaml"), "£20 now" in owner.text) == (before, True)
    owner.press("Save this change")
    assert read("book.yaml") == before.replace("2.00, 30)", "2.00, 20)")
    assert "Examples that disagree: 1" in owner.text


@pytest.mark.slow
def test_an_edit_that_changes_no_outcome_is_proved_so(owner):
    owner.open(CHARGE).press("Save", {"new.formula": "min(30, 2 * days_late)"})
    assert "Nobody's outcome changes. That is proved." in owner.text


@pytest.mark.parametrize("is_previewed", [False, True])
def test_a_save_keeps_both_an_edit_made_elsewhere_and_what_was_typed(owner, is_previewed):
    typed = {"new.formula": "min(days_late * 2, 31)"}
    owner.open(CHARGE)
    if is_previewed:
        owner.press("Save", typed)
    edit("book.yaml", "Sundays count", "Mondays count")
    theirs = read("book.yaml")
    owner.press("Save", typed)
    assert (read("book.yaml"), owner.value("new.formula")) == (theirs, typed["new.formula"])
    assert "The ruling is now: Mondays count as days." in owner.text
    owner.press("Save").press("Save this change")
    line = book().values["late_charge"]
    assert (line.formula, line.ruling) == (typed["new.formula"], "Mondays count as days.")


def test_a_ruling_that_changed_since_it_was_read_is_not_approved(owner):
    owner.another_tab().open(CHARGE).press("Save", {"new.ruling": "Nobody ever pays."})
    assert "Nothing was saved" in owner.press("Approve").text
    assert not book().values["late_charge"].approved


@pytest.mark.parametrize("theirs", ["format: [", BOOK.replace("late_charge", "fine"), None])
@pytest.mark.slow
def test_what_was_typed_outlasts_its_line(owner, theirs):
    owner.open(CHARGE)
    write("book.yaml", theirs) if theirs else Path("book.yaml").unlink()
    owner.press("Save", {"new.ruling": "An hour's work."}).press("Save")
    assert owner.value("new.ruling") == "An hour's work."
    assert read("book.yaml") == theirs if theirs else not Path("book.yaml").exists()


def test_a_broken_book_gets_a_page_that_says_where_and_can_be_mended(owner):
    good = read("book.yaml")
    edit("book.yaml", "age >= 18", "age => 18")
    assert "book.yaml, line 9: conditions.adult.when" in owner.open("/review/book").text
    assert owner.tree.find(".//mark").text.startswith("9:   adult:")
    owner.follow("Edit the book as text").press(
        "Save", {"new.book": good.replace("rule: volunteer", "rule: x")}
    )
    assert ("rule: x" in owner.tree.find(".//mark").text, "rule: x" in owner.value("new.book")) == (
        True,
        True,
    )
    owner.press("Save", {"new.book": good}).press("Save this change")
    assert (read("book.yaml"), owner.heading) == (good, "What is left to do")


@pytest.mark.slow
def test_a_finding_is_accepted_and_put_back(owner, cli):
    reviewed(cli, f"{POLICY}\nYou must wear goggles.\n")
    assert "Sentences that no decision covers: 1" in owner.proved().text
    mark = owner.tree.xpath("//a[contains(@href, '#unused-')]/@href")[0].partition("#")[2]
    assert owner.another_tab().open("/review/book").tree.get_element_by_id(mark).text == "not used"
    owner.press("Accept")
    assert cli("check", "policy.md", "--rule", "book.yaml", "--strict").exit_code == 0
    assert "Sentences that no decision covers: 1" in owner.press("Put it back").text


@pytest.mark.slow
def test_a_gap_is_found_and_closed_by_a_new_case(owner, cli):
    cases = "cases:\n    - {when: days_late < 15, then: days_late * 2}  # the usual"
    reviewed(cli, book=BOOK.replace("formula: min(days_late * 2.00, 30)", cases).partition("examples:")[0])
    assert "Findings: 1" in owner.proved().text
    owner.open("/review/line/values.late_charge.cases.0").follow("Add a line below")
    owner.press("Save", {"new.then": "30"}).press("Save this change")
    assert [each.then for each in book().values["late_charge"].cases] == ["days_late * 2", "30"]
    assert ("Nothing is left" in owner.proved().text, "# the usual" in read("book.yaml")) == (True, True)


@pytest.mark.slow
def test_a_row_of_a_table_is_edited_by_its_cells(owner, cli):
    table = "table:\n      by: days_late\n      rows:\n      - [[0, 1], 0]\n      - [any, 30]"
    reviewed(cli, book=BOOK.replace("formula: min(days_late * 2.00, 30)", table))
    owner.open("/review/line/values.late_charge.table.rows.0")
    assert owner.value("new.by-0") == "0; 1"
    owner.press("Save", {"new.by-0": "0; 1; 2", "new.gives-0": "2"}).press("Save this change")
    assert "- [[0, 1, 2], 2]" in read("book.yaml")


@pytest.mark.slow
def test_the_preview_tells_of_a_limit_that_its_words_do_not_give(owner):
    owner.open("/review/line/conditions.adult").press("Save", {"new.when": "age >= 16"})
    assert "adult: its `text` gives another limit" in owner.text


@pytest.mark.slow
def test_findings_that_are_accepted_together_are_shown_together():
    examples = Path(__file__).parents[2] / "examples"
    owner = Owner.of([examples / "home-office-policy.md"], examples / "home-office-book.yaml").proved()
    assert owner.tree.get_element_by_id("to-do-findings-1").find("p[2]").text.count("leave a gap") == 2


@pytest.mark.slow
def test_a_line_in_use_cannot_be_deleted(owner):
    before = read("book.yaml")
    assert "In borrow: " in owner.open("/review/line/conditions.adult").press("Delete this line").text
    assert read("book.yaml") == before


@pytest.mark.parametrize(
    ("presses", "left"),
    [
        (["The book is right"], [("£30", False)]),
        (["The second reader"], [("80", False)]),
        (["Delete"] * 2, []),
    ],
)
@pytest.mark.slow
def test_an_example_is_settled(owner, presses, left):
    edit("book.yaml", "expect: 30}", "expect: 80, disputed: true}")
    assert "expects 80, and the book gives £30" in owner.open("/review/").follow("Settle").text
    for words in presses:
        owner.press(words)
    assert [(each.expect, each.disputed) for each in book().examples[1:]] == left
    assert "# a real case" in read("book.yaml")


def test_a_person_is_tried_and_kept(owner, cli):
    owner.open("/review/try").follow("Can I borrow")
    owner.press("See their", {"member.value": "yes", "age.value": "old"})
    assert ("There is a problem" in owner.text, owner.value("age.value")) == (True, "old")
    owner.press("See their", {"age.value": "18"}).press("Keep as an example", {"about": "Just 18."})
    kept = book().examples[-1]
    assert (kept.facts, kept.expect, kept.about) == ({"member": "true", "age": "18"}, "yes", "Just 18.")
    assert cli("check", "policy.md", "--rule", "book.yaml").exit_code == 0


def test_a_change_of_policy_is_accepted_only_as_it_was_shown(owner):
    edit("policy.md", "if you volunteer.", "if you volunteer. Ask at the desk.")
    assert '"Ask at the desk." is new' in owner.open("/review/").text
    edit("policy.md", "Ask at the desk.", "Children cannot.")
    assert "Nothing was saved" in owner.press("Accept the changes").text
    assert "Passages that have changed" not in owner.press("Accept the changes").text
    assert "Children cannot." in read("book.yaml")


@pytest.mark.slow
def test_a_change_is_not_accepted_while_a_quote_is_gone(owner):
    edit("policy.md", "if you volunteer", "if you pay")
    assert "First mend" in owner.open("/review/").press("Accept the changes").text
    owner.follow("Edit volunteer").press("Save", {"new.quote": "you pay"})
    assert "recorded as reviewed" in owner.press("Accept the changes").text


@pytest.mark.slow
def test_an_older_book_is_edited_too(owner):
    stored = Path(__file__).parent.parent / "stored"
    write("book.yaml", read(stored / "book.v2.yaml").replace("\n", "\r\n"))
    owner = Owner.of([stored / "club.md"])
    name, count = next(iter(book().decisions)), len(book().examples)
    owner.open(f"/review/line/decisions.{name}").press("Save", {"new.note": "Ask first."})
    assert (book().decisions[name].note, len(book().examples)) == ("Ask first.", count)


def test_no_page_shows_a_sheets_unquoted_rows(owner):
    write("staff.csv", "Name,Allowance\nBen Marsh,£420\nCy Lund must repay £90 if he leaves.,£510\n")
    answer = "{text: yes, quote: Ben Marsh}"
    write("book.yaml", f"format: 3\ndecisions:\n  paid: {{question: Am I paid, answers: [{answer}]}}\n")
    owner = Owner.of(["staff.csv"])
    assert "a row of a sheet" in owner.text
    addresses = ("", "book", "line/decisions.paid", "line/decisions.paid.answers.0", "try/paid")
    pages = [owner.open(f"/review/{each}").text for each in addresses] + [owner.press("See their").text]
    assert ("£420" in pages[1], [each for each in pages if "Lund" in each]) == (True, [])


def test_a_book_made_in_place_of_a_deleted_one_is_a_draft(owner):
    Path("book.yaml").unlink()
    assert owner.app.extensions["onlyif"].is_published is False
    assert Desk(owner.app.extensions["onlyif"]).path.name == "book.draft.yaml"


def test_a_ruling_is_a_draft_again_once_its_lines_logic_is_edited():
    line = {"formula": "a <= 5", "ruling": "Five is in.", "approved": "true"}
    edits = ({"formula": "a < 5"}, {"quote": "five"})
    after = [with_fields({"values": {"v": line}}, ("values", "v"), each)["values"]["v"] for each in edits]
    assert ["approved" in each for each in after] == [False, True]
