from pathlib import Path

import books
import pytest
from library import BOOK, FACTS, POLICY, edit, read, reviewed, write
from policies import FEES, GRANT
from scripted import Scripted

import onlyif
from onlyif.drafting.compiling import compile_book
from onlyif.drafting.versions import books_of
from onlyif.loading import load, load_rule

NEW_RATE = """
values:
  late_charge: {formula: 'min(days_late * 3, 30)', quote: £3 for each day}
"""
BARRED = """
conditions:
  member: {text: You are a member., quote: Members}
  owes: {text: You owe money., quote: who owe money}
decisions:
  borrow:
    question: May I borrow?
    answers: [{text: yes, rule: member and adult and not owes, quote: can borrow a drill}]
  locker: null
variables:
  age: {type: number, unit: years, question: How old?}
"""


@pytest.fixture
def update(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reviewed(cli)

    def run(reply):
        write("reply.txt", reply)
        return cli(
            "rules",
            "policy.md",
            "--all",
            "--update",
            "book.yaml",
            "--from-reply",
            "reply.txt",
            "-o",
            "new.yaml",
        )

    return run


def asked(name, **facts):
    return onlyif.ask(Path("policy.md"), name, rule="new.yaml", facts=FACTS.get(name, {}) | facts)


def test_only_the_changed_lines_of_the_file_change(cli, update):
    edit("policy.md", "£2 for", "£3 for")
    done = update(NEW_RATE)
    assert "Rewritten: values.late_charge." in done.stderr
    mended = BOOK.replace("min(days_late * 2.00, 30)", "min(days_late * 3, 30)   ").replace(
        "£2 for", "£3 for"
    )
    assert read("new.yaml").startswith(mended)
    assert asked("charge").answers[0].value == "9"
    assert cli("check", "policy.md", "--rule", "new.yaml", "--strict").exit_code == 0


def test_a_reply_cannot_undo_a_correction_or_reach_an_untouched_decision(update):
    edit("policy.md", "18 or over.", "18 or over. Those who owe money cannot.")
    assert update(BARRED).exit_code == 0
    old, new = load_rule("book.yaml").book, load_rule("new.yaml").book
    assert (new.variables, new.conditions["member"]) == (old.variables, old.conditions["member"])
    assert [each.question for each in new.decisions.values()] == [
        each.question for each in old.decisions.values()
    ]
    assert (asked("borrow").answers[0].missing, asked("borrow", owes=False).is_yes) == (["owes"], True)


def test_a_quote_that_is_left_unmended_is_sent_back(update):
    edit("policy.md", "£2 for", "£3 for")
    assert 'does not have the quote "£2 for each day"' in update("format: 3").stdout


def test_the_owner_hears_of_an_example_that_now_fails_and_of_a_ruling_that_was_replaced(update):
    edit("policy.md", "up to £30", "up to £20")
    done = update(
        "values:\n  late_charge: {formula: 'min(days_late * 2, 20)', quote: £2, ruling: Not Sundays.}"
    )
    for words in (
        "it expects 30 and gets £20",
        "was rewritten: Sundays count",
        "draft ruling: Not Sundays.",
    ):
        assert words in done.stderr
    assert load_rule("new.yaml").book.decisions["charge"].note is None


def test_a_decision_goes_with_its_section_and_takes_what_only_it_used(update):
    write("policy.md", POLICY.partition("## Lockers")[0])
    assert "Removed: conditions.volunteer, decisions.locker." in update("decisions: {locker: null}").stderr


def test_a_model_is_shown_the_change_and_is_not_called_without_one(update):
    people = {"examples": [{"decision": "charge", "facts": {"days_late": 1}, "expect": 3}]}
    model = Scripted(replies={"write_book": NEW_RATE, "make_people": people})
    same = compile_book(load(Path("policy.md"))[0], model, load_rule("book.yaml"))
    assert (same.text, model.calls) == (read("book.yaml"), [])
    edit("policy.md", "£2 for", "£3 for")
    compile_book(load(Path("policy.md"))[0], model, load_rule("book.yaml"))
    (given,), (second,) = model.given("write_book"), model.given("make_people")
    assert given["may change"] == "values.late_charge, decisions.charge"
    assert ("now: The charge is £3" in given["changes"], "borrow" in second["questions"]) == (True, False)


def test_a_book_of_format_2_comes_out_as_format_3_with_its_comments(update):
    write("policy.md", books.CLUB.replace("45p", "50p"))
    write("book.yaml", books.BOOK.replace("decisions:", "# Checked in May.\ndecisions:"))
    answer = "{text: 50p per mile, formula: 'min(miles * 0.5, 50)', unit: £, quote: 50p per mile}"
    assert update(f"decisions:\n  mileage: {{question: How much?, answers: [{answer}]}}").exit_code == 0
    assert (asked("mileage", miles=10).answers[0].value, asked("fee", age=9).answers[0].text) == ("5", "£48")
    assert read("new.yaml").startswith("format: 3\n")
    assert "# Checked in May." in read("new.yaml")


def test_the_local_engine_rewrites_only_the_decision_that_changed(cli, update):
    write("policy.md", f"{GRANT}\n{FEES}")
    cli("rules", "policy.md", "--all", "-o", "local.yaml", "-m", "local:small")
    edit("local.yaml", "question: How old are you?", "question: Your age?  # ours")
    edit("local.yaml", "text: You own your home.", "text: You own the home that you live in.")
    edit("policy.md", "£9", "£11")
    done = cli("rules", "policy.md", "--all", "--update", "local.yaml", "-o", "new.yaml", "-m", "local:small")
    assert ("Rewritten: decisions.fees." in done.stderr, "it expects £9 and gets £11" in done.stderr) == (
        True,
        True,
    )
    assert all(each in read("new.yaml") for each in ("Your age?  # ours", "home that you live in"))
    assert str(asked("fees", age=30)).startswith("£11.")


def test_two_versions_of_a_document_differ_only_in_what_changed():
    model = Scripted(replies={"write_book": [BOOK, NEW_RATE]})
    old, new = books_of(load(POLICY)[0], load(POLICY.replace("£2 for", "£3 for"))[0], model, [])
    assert (old.conditions, old.decisions) == (new.conditions, new.decisions)
    assert new.values["late_charge"].formula == "min(days_late * 3, 30)"


def test_a_locked_line_gives_way_to_a_version_that_follows_the_change(cli, update):
    reviewed(
        cli,
        POLICY.replace("18 or over.", "adults.\n\nThat is eighteen or over."),
        BOOK.replace("quote: 18 or over", "quote: adults"),
    )
    edit("policy.md", "eighteen", "twenty-one")
    update("conditions:\n  adult: {text: You are 21 or over., when: age >= 21, quote: adults}")
    assert [asked("borrow", age=each).is_yes for each in (20, 21)] == [False, True]


def test_an_untouched_decision_takes_a_new_exclusion_but_no_other_rewriting(update):
    edit("policy.md", "18 or over.", "18 or over. Debtors get nothing at all.")
    done = update(
        "conditions:\n  debtor: {text: You are a debtor., quote: Debtors get nothing}\n"
        "values:\n  late_charge: {formula: days_late * 2, quote: £2 for each day}\n"
        "decisions:\n  locker:\n    question: Mine?\n"
        "    answers: [{text: yes, rule: volunteer and not debtor, quote: a locker}]"
    )
    assert "the model wrote them another way: values.late_charge." in done.stderr
    assert (asked("locker", debtor=True).is_yes, asked("charge", days_late=40).answers[0].value) == (
        False,
        "30",
    )


def test_an_option_goes_when_the_policy_drops_it_and_not_otherwise(cli, update):
    book = BOOK.replace(
        "variables:\n",
        "options:\n  teams: [red, blue]\nvariables:\n  team: {type: choice, options: [red, blue, green]}\n",
    )
    reviewed(
        cli,
        POLICY.replace("you volunteer", "you volunteer for red or blue"),
        book.replace("rule: volunteer", "rule: team in teams"),
    )
    edit("policy.md", "or blue", "or green")
    assert "Rewritten: options.teams." in update("options: {teams: [red, green]}").stderr
    assert [asked("locker", team=each).is_yes for each in ("blue", "green")] == [False, True]


def test_a_ruling_is_a_draft_again_on_a_line_whose_logic_changed(update):
    edit("policy.md", "up to £30.", "up to £30. Pay at the desk.")
    update("values:\n  late_charge: {formula: 'min(2 * max(days_late - 1, 0), 30)', quote: £2 for each day}")
    value = load_rule("new.yaml").book.values["late_charge"]
    assert (value.ruling, value.approved) == ("Sundays count as days.", False)


@pytest.mark.parametrize(
    ("old", "new", "name", "words"),
    [
        ("18 or over.", "18 or over. Debtors cannot.", "borrow", 'now says "Debtors cannot."'),
        ("up to £30", "up to £45", "charge", "has 30, which the policy no longer has"),
    ],
)
def test_an_update_that_misses_the_change_leaves_its_decision_in_doubt(update, old, new, name, words):
    edit("policy.md", old, new)
    assert words in update("format: 3").stderr
    assert (words in asked(name).warnings[0], asked(name).is_yes, asked("locker").is_yes) == (
        True,
        False,
        True,
    )


def test_the_local_engine_does_not_drop_a_decision_that_rests_on_a_ruling(cli, update, monkeypatch):
    reviewed(cli, book=BOOK.replace("quote: You can rent a locker", "ruling: Lockers are rented."))
    edit("policy.md", "you volunteer.", "you volunteer. Lockers are blue.")
    monkeypatch.setattr("onlyif.drafting.rewriting.book_of", lambda *_: None)
    with pytest.raises(onlyif.ModelError, match="could not write locker again"):
        compile_book(load(Path("policy.md"))[0], "local:small", load_rule("book.yaml"))
