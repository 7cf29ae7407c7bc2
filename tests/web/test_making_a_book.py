import json
from pathlib import Path

import pytest
from library import BOOK, POLICY, edit, read, reviewed, write
from reviewing import Owner
from scripted import Scripted
from serving import Visitor

from onlyif.loading import load_rule

PEOPLE = {"examples": [{"decision": "charge", "about": "No cap.", "facts": {"days_late": 20}, "expect": 40}]}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch, empty_cache):
    monkeypatch.chdir(tmp_path)
    write("policy.md", POLICY)


def is_in_use(owner):
    return "Can I borrow a drill?" in Visitor(owner.app).open("/").text


def test_a_pasted_book_is_a_draft_until_its_owner_says_so():
    owner = Owner.of()
    assert "Members can borrow a drill" in owner.tree.get_element_by_id("request").text
    wrong = BOOK.replace("quote: Members", "quote: Anyone")
    owner.press("Use this reply", {"reply": wrong})
    assert '"Anyone"' in owner.tree.get_element_by_id("mistakes").text
    assert (owner.value("reply"), list(Path().glob("*.yaml"))) == (wrong, [])
    owner.press("Use this reply", {"reply": f"Here it is:\n```yaml\n{BOOK}```"})
    assert ("Draft rulings: 1" in owner.text, is_in_use(owner)) == (True, False)
    owner = Owner.of()  # the server is started again
    assert ("This book is a draft" in owner.text, is_in_use(owner)) == (True, False)
    assert is_in_use(owner.press("Approve").press("I have reviewed it"))
    assert [each.name for each in Path().glob("*.yaml")] == ["book.yaml"]
    assert load_rule("book.yaml").book.values["late_charge"].approved


@pytest.mark.slow
def test_a_draft_with_a_failing_example_cannot_be_put_to_use():
    owner = Owner.of().press("Use this reply", {"reply": BOOK})
    edit("book.draft.yaml", "expect: 30", "expect: 31")
    sent = {name: owner.open("/review/").value(name) for name in ("token", "version")}
    assert "First mend" in owner.send("/review/publish", **sent).text
    assert not is_in_use(owner)


@pytest.mark.slow
def test_the_servers_model_makes_a_book():
    owner = Owner.of(model=Scripted(replies={"write_book": BOOK, "make_people": PEOPLE}))
    assert "no usable example for borrow, locker" in owner.press("Use the server's model").text
    assert "Examples that disagree: 1" in owner.follow("See what is left").text


@pytest.mark.slow
def test_a_model_that_fails_saves_nothing():
    owner = Owner.of(model=Scripted(replies={"write_book": "I cannot."})).press("Use the server's model")
    assert (owner.tree.findtext(".//title"), list(Path().glob("*.yaml"))) == ("Error: Make a rulebook", [])


@pytest.mark.slow
def test_a_book_that_appears_meanwhile_is_not_replaced():
    owner = Owner.of()
    write("book.yaml", BOOK)
    owner.press("Use this reply", {"reply": BOOK.replace("drill?", "saw?")})
    assert (read("book.yaml"), "saw?" in owner.value("reply")) == (BOOK, True)


def test_an_update_is_previewed_and_keeps_the_owners_comments(cli):
    reviewed(cli)
    edit("policy.md", "up to £30", "up to £20")
    before, owner = read("book.yaml"), Owner.of().follow("Bring the book up to date")
    reply = "values:\n  late_charge: {formula: 'min(days_late * 2, 20)', quote: £2 for each day}\n"
    owner.press("Use this reply", {"reply": reply})
    assert ("Some people get another answer" in owner.text, read("book.yaml")) == (True, before)
    assert "Passages that have changed" not in owner.press("Save this change").text
    assert all(each in read("book.yaml") for each in ("# The insurer insists", "days_late * 2, 20"))


@pytest.mark.slow
def test_a_second_readers_examples_are_added(cli):
    reviewed(cli)
    owner = Owner.of().follow("get examples")
    assert "min(" not in owner.tree.get_element_by_id("request").text
    owner.press("Use this reply", {"reply": json.dumps(PEOPLE)}).press("Save this change")
    assert "Examples that disagree: 1" in owner.text
