import csv
import json
from datetime import date
from pathlib import Path

import pytest
import yaml
from books import BOOK, CLUB, ask_book, book_file
from policies import FEES, GRANT

import onlyif
from onlyif.loading import load_rule
from onlyif.review.examples import examples_for
from onlyif.rules.book_writing import as_yaml


@pytest.fixture(autouse=True)
def _in_a_folder_with_the_policy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("club.md").write_text(CLUB, encoding="utf-8")
    book_file(tmp_path)


def check(cli, book=BOOK, document=CLUB):
    Path("club.md").write_text(document, encoding="utf-8")
    return cli("check", "club.md", "--rule", book_file(Path(), book))


def test_the_local_engine_compiles_a_book_that_checks_and_decides(cli):
    Path("all.md").write_text(f"{GRANT}\n{FEES}", encoding="utf-8")
    cli("rules", "all.md", "--all", "-o", "all.yaml", "-m", "local:small")
    book = yaml.safe_load(Path("all.yaml").read_text(encoding="utf-8"))
    assert (book["format"], list(book["decisions"])) == (3, ["get_grant", "fees"])
    assert {"own_home", "receive_pension_credit"} <= book["conditions"].keys()
    ages = {each["facts"]["age"]: each["expect"] for each in book["examples"] if each["decision"] == "fees"}
    assert ages == {15: "£2", 16: "£9", 64: "£9", 65: "£4"}
    assert cli("check", "all.md", "--rule", "all.yaml").stdout.endswith("errors: 0, warnings: 0\n")
    assert cli("ask", "all.md", "--rule", "all.yaml", "-q", "fees", "-f", "age=70").stdout.startswith("£4.")


def test_a_book_is_written_as_it_was_read_and_its_examples_meet_each_boundary(tmp_path):
    book = load_rule("book.yaml").book
    assert load_rule(book_file(tmp_path, as_yaml(book), "again.yaml")).book.model_dump() == book.model_dump()
    people = {
        (each.facts["income"], each.facts["plan"]): each.expect for each in examples_for(book, "bursary")
    }
    assert people == {(19999, "gold"): "yes", (20000, "gold"): "no", (19999, "silver"): "no"}
    assert [each.expect for each in examples_for(book, "mileage")] == ["£1.35", "£50", "£50"]


@pytest.mark.parametrize(
    ("question", "decision"),
    [
        ("Am I eligible for a bursary?", "bursary"),
        ("What does it cost to be a member?", "fee"),
        ("Do I have to pay the bursary back?", None),
        ("Can I bring my dog?", None),
    ],
)
def test_a_question_finds_its_decision_or_is_not_in_the_book(tmp_path, question, decision):
    result = ask_book(tmp_path, question, {"age": 30, "income": 5, "plan": "gold"})
    assert (result.decision, result.status) == (decision, "answered" if decision else "not_covered")
    assert any("not in the rulebook" in each for each in result.warnings) == (not decision)


def test_the_tool_both_graphs_and_eval_take_a_book(cli):
    given = {"question": "How much is the fee?", "facts": {"age": 9}}
    assert onlyif.as_tool(CLUB, rule="book.yaml").invoke(given).startswith("£48.")
    content = yaml.safe_load(BOOK.replace("text: yes", "text: 'yes'"))
    assert (
        onlyif.build_graph().invoke(given | {"documents": [CLUB], "rule": content})["result"]["decision"]
        == "fee"
    )
    chat = onlyif.build_chat_graph(CLUB, rule="book.yaml")
    messages = chat.invoke({"messages": [given["question"]]})["messages"]
    assert chat.invoke({"messages": [*messages, "9"]})["messages"][-1].content.startswith("**£48.**")
    Path("cases.jsonl").write_text(json.dumps(given | {"file": "club.md", "answers": ["£48"]}))
    assert cli("eval", "cases", "cases.jsonl", "--rule", "book.yaml", "--threshold", 100).exit_code == 0


@pytest.mark.parametrize(
    ("old", "new", "code", "finding"),
    [
        ("", "", 0, "errors: 0, warnings: 0"),
        (
            "expect: £260",
            "expect: £170",
            1,
            "the example at line 35 fails. For age=64, it expects £170 and gets £260.",
        ),
        ("quote: £48", "quote: £49", 1, 'the quote of answer 1 is gone: "£49"'),
        (
            "65 or over., variable: age, test: 65",
            "60 or over., variable: age, test: 60",
            1,
            '"£260" and "£170" overlap: both apply to age=60',
        ),
        (
            "under 18., variable: age, test: under 18",
            "under 16., variable: age, test: under 16",
            0,
            "gap: none applies to age=16 to 17",
        ),
        ("text: £48", "text: £84", 0, "answer 1 of fee has 84, which is not in the document"),
        ("0.45, 50", "0.45, 500", 0, "has 500 in its formula"),
        ("rule: junior,", "rule: junior and senior,", 0, '"£48" can never happen'),
        ("low_income and on_gold", "junior or not junior", 0, '"no" can never happen'),
    ],
)
def test_check_finds_each_kind_of_fault(cli, old, new, code, finding):
    done = check(cli, BOOK.replace(old, new))
    assert (done.exit_code, finding in done.stdout) == (code, True), done.stdout


def test_check_names_a_rule_that_no_decision_uses_but_not_plain_prose(cli):
    done = check(cli, document=f"{CLUB}\nThe club was founded by anglers. Cadets must wear a life jacket.")
    assert (done.exit_code, "life jacket" in done.stdout, "anglers" in done.stdout) == (0, True, False)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("rule: junior,", "rule: junoir,", 22, "junoir is not among the conditions"),
        ("test: under £20,000", "test: under £25,000", 14, "text gives another limit"),
        ("variable: income", "variable: pay", 13, "not among the variables"),
        ("test: gold", "test: bronze", 16, "options"),
        ("min(miles * 0.45, 50)", "km * 0.45", 33, "km is not among"),
        ("facts: {age:", "facts: {years:", 35, "no variable or condition"),
        ("  on_gold:", "  On gold:", 16, "lower-case words"),
    ],
)
def test_a_mistake_in_a_book_has_its_line_and_cause(cli, old, new, line, cause):
    done = check(cli, BOOK.replace(old, new))
    assert (done.exit_code, f"line {line}:" in done.stderr, cause in done.stderr) == (2, True, True), (
        done.stderr
    )


def test_diff_of_books_gives_both_wordings_a_person_and_who_gains_or_loses(cli):
    changed = BOOK.replace("£20,000", "£18,000").replace("£48", "£40").replace("0.45, 50", "0.45, 60")
    book_file(Path(), changed, "new.yaml")
    Path("staff.csv").write_text(
        "id,Age,income,plan,miles\nAl,9,19000,gold,5\nBo,30,100,gold,900\nCy,old,,,\n"
    )
    done = cli("diff", "book.yaml", "new.yaml", "--people", "staff.csv")
    for words in (
        'Was: "your income is under £20,000 a year"\n  Now: "your income is under £18,000 a year"',
        "For income=18000, plan=gold: yes before, no now.",
        "Al loses: yes before, no now.",
        "Al gains: £48 before, £40 now.",
        "Bo gains: £50 before, £60 now.",
    ):
        assert words in done.stdout
    assert ("Bo loses" in done.stdout, "line 4: Age must be a number" in done.stderr) == (False, True)
    assert cli("diff", "book.yaml", "book.yaml").stdout == "No decision changed.\n"


def test_diff_of_documents_names_only_the_decision_that_changed(cli):
    for name, fees in (("old.md", FEES), ("new.md", FEES.replace("64", "66").replace("65", "67"))):
        Path(name).write_text(f"{GRANT}\n{fees}", encoding="utf-8")
    said = cli("diff", "old.md", "new.md", "-m", "local:small").stdout
    assert ('Now: "67 or over"' in said, "£4 before, £9 now" in said, "grant" in said) == (True, True, False)


def run_batch(cli, rows, *options, out="out.jsonl"):
    Path("in.csv").write_text(rows, encoding="utf-8")
    return cli("batch", "in.csv", "-o", out, "-d", "club.md", "--rule", "book.yaml", *options)


def test_a_list_gets_what_ask_gives_and_a_bad_row_loses_no_other(cli):
    people = [{"income": "£300 pw", "plan": "gold"}, {"income": "$5", "plan": "silver"}, {"plan": "gold"}]
    rows = "".join(f"{n},{each.get('income', '')},{each['plan']}\n" for n, each in enumerate(people))
    run_batch(cli, f"id,income,plan\nbad,lots,gold\n{rows}", "-q", "bursary")
    bad, *good = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert bad["error"].startswith("Line 2: income must be a number")
    for row, facts in zip(good, people, strict=True):
        asked = onlyif.ask(Path("club.md"), "bursary", rule="book.yaml", facts=facts)
        assert onlyif.Result(**row["result"] | {"usage": asked.usage, "fingerprint": None}) == asked


def test_only_a_given_date_is_in_a_fingerprint(cli, monkeypatch):
    def mark(name, *options):
        run_batch(cli, "id,age\n1,2000-01-01\n", "-q", "fee", *options, out=name)
        with Path(name).open(encoding="utf-8-sig") as file:
            return next(csv.DictReader(file))["fingerprint"]

    first, given = mark("a.csv"), mark("b.csv", "--today", "2010-01-01")
    later = type("Later", (), {"today": staticmethod(lambda: date(2040, 1, 1))})
    monkeypatch.setattr("onlyif.batch.line_run.date", later)
    assert first == mark("c.csv") != given
    assert "2040-01-01" in Path("c.csv").read_text(encoding="utf-8")


def test_the_page_links_each_condition_to_its_words_and_keeps_text_as_text(cli):
    Path("club.md").write_text(f"{CLUB}\nCadets must bring &lt;script&gt;.", encoding="utf-8")
    book_file(Path(), BOOK.replace("Can I get a bursary?", "Can I get <b>it</b>?"))
    cli("check", "club.md", "--rule", "book.yaml", "--html", "book.html")
    page = Path("book.html").read_text(encoding="utf-8")
    assert all(each in page for each in ('href="#on_gold"', 'id="on_gold"', "&lt;b&gt;it", "&lt;script&gt;"))
    assert '<mark class="not_mentioned">Cadets must' in page
