import logging
import re
import threading
from pathlib import Path

import library
import pytest
from policies import CAN_I, GRANT
from scripted import PERMIT, PERMIT_RULE, SILENT, Scripted, says
from serving import Visitor, app_for
from trips import TRIPS, trips_book

from onlyif.web import jobs, memory

PRIVATE = "I live in the zone, says Zebedee"
RULE_FILE = """format: 1
question: Do I live near enough?
answers: [{text: yes, rule: c1, quote: You can get a permit}]
conditions:
  c1: {text: You live in the zone., quote: you live in the zone}
"""


class Named(Scripted):
    model_name: str = "named"


@pytest.fixture(autouse=True)
def _in_a_folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    library.reviewed(cli)
    library.write("permit.md", PERMIT)


def with_the_book(model=None, **options):
    return app_for(["policy.md"], "book.yaml", model, **options)


def permits(**replies):
    verdict = says("c1", "satisfied", "I live in the zone")
    return Named(replies={"identify": PERMIT_RULE, "verify": verdict, "link_facts": SILENT} | replies)


def change(visitor, number):
    return visitor.open(re.findall(r'href="([^"]*/change/\d+)"', visitor.page.text)[number])


def test_the_first_page_lists_the_books_questions_or_only_the_box():
    assert "Can I rent a locker?" in Visitor(with_the_book()).open("/").text
    alone = Visitor(app_for(["policy.md"])).open("/")
    assert ("Choose a question" in alone.text, "Your question" in alone.text) == (False, True)


def test_not_knowing_is_never_asked_again_and_can_be_changed():
    visitor = Visitor(with_the_book()).send("/start", decision="borrow").send(value="yes")
    assert visitor.heading == "What is your age, please?"
    assert visitor.send(action="unknown").heading.startswith("It depends: yes if you are 18 or over")
    assert change(visitor, 1).send(value="17").heading == "No."
    assert 'value="17"' in change(visitor, 1).page.text


@pytest.mark.parametrize("value", ["", "lots", "2.5", "n/a", "£3", "1" * 500])
def test_a_value_that_cannot_be_read_is_asked_for_again(value):
    visitor = Visitor(with_the_book()).send("/start", decision="charge").send(value=value)
    assert (
        "Enter a whole number, in days" in visitor.text,
        f'value="{value[:200]}' in visitor.page.text,
    ) == (True, True)


def test_a_person_for_whom_the_book_has_no_answer_can_change_theirs():
    library.edit("book.yaml", "min(days_late * 2.00, 30)", "60 / days_late")
    visitor = Visitor(with_the_book()).send("/start", decision="charge").send(value="0")
    assert (visitor.heading, "divides by zero" in visitor.text) == ("There is no answer", True)
    assert change(visitor, 0).send(value="6").heading.startswith("£10")


def test_a_changed_policy_stops_a_journey_and_refuses_only_what_it_touches():
    visitor = Visitor(with_the_book()).send("/start", decision="borrow")
    library.edit("policy.md", "18 or over.", "18 or over. Debtors cannot.")
    assert visitor.send(value="yes").heading == "Please start again"
    assert "Debtors cannot." in visitor.send("/start", decision="borrow").text
    assert visitor.send("/start", decision="locker").send(value="yes").heading == "Yes."


def test_a_typed_question_is_followed_up_and_leaves_nothing_behind(empty_cache, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    before, model = set(tmp_path.rglob("*")), permits()
    visitor = Visitor(app_for(["permit.md"], model=model))
    visitor.send("/ask", question="Can I get a permit?", situation=PRIVATE).waited()
    assert visitor.heading == "Do you earn under £20,000 a year?"
    assert "Read from I live in the zone" in visitor.text
    assert visitor.send(value="yes").waited().heading == "Yes."
    assert ("A model read the policy" in visitor.text, "reviewed rulebook" in visitor.text) == (True, False)
    assert change(visitor, 0).send(value="no").waited().heading == "No."
    Visitor(app_for(["permit.md"], model=permits(identify=[]))).send(
        "/ask", question="Can I get a permit?"
    ).waited()
    assert len(model.given("identify")) == 1
    assert {each for each in tmp_path.rglob("*") if each.is_file()} <= before
    assert ("Zebedee" in caplog.text, re.fullmatch(r"/a/[\w-]+", visitor.address) is not None) == (
        False,
        True,
    )


def test_the_local_engine_answers_a_typed_question():
    library.write("grant.md", GRANT)
    visitor = Visitor(app_for(["grant.md"], model="local:small"))
    visitor.send("/ask", question=CAN_I, situation="I do not own my home.").waited()
    assert (visitor.heading, "I do not own my home" in visitor.text) == ("No.", True)


def test_a_typed_question_that_the_book_holds_goes_on_by_the_book():
    read = {"reasoning": "", "verdicts": [], "values": [{"name": "age", "words": "30", "value": "30"}]}
    model = Scripted(replies={"same_question": {"number": 0}, "verify": read})
    visitor = (
        Visitor(with_the_book(model))
        .send("/ask", question="May I take a drill?", situation="I am 30.")
        .waited()
    )
    calls = len(model.calls)
    assert (visitor.send(value="yes").heading, len(model.calls)) == ("Yes.", calls)
    assert "from a reviewed rulebook. A model only matched" in visitor.text
    assert change(visitor, 0).send(value="12").heading == "No."


def test_a_failed_model_is_no_answer_and_is_not_described_to_strangers_or_logged(caplog):
    model = permits(identify=f"Nonsense about {PRIVATE}")
    visitor = Visitor(app_for(["permit.md"], model=model, host="0.0.0.0"))
    visitor.send("/ask", question="Can I get a permit?", situation=PRIVATE).waited()
    assert ("The model could not answer" in visitor.text, PRIVATE in visitor.text) == (True, True)
    assert ("ModelError" in caplog.text, "Zebedee" in caplog.text) == (True, False)


def test_slow_work_shows_progress_holds_up_nobody_and_has_a_limit(monkeypatch):
    monkeypatch.setattr(jobs, "JOBS_WAITING", 1)
    monkeypatch.setattr(jobs.Job.is_done, "__defaults__", (0.01,))
    monkeypatch.setattr("onlyif.web.site.CHAT_CALLS_AT_ONCE", 1)
    release = threading.Event()
    model = Scripted(
        replies={"same_question": lambda _: release.wait(30) and {"number": 2}, "verify": SILENT}
    )
    app = with_the_book(model)
    first, second, third = (Visitor(app).send("/ask", question=f"Lockers {n}?") for n in "abc")
    assert ("Looking through the policy" in first.text, "number 1 in the queue" in second.text) == (
        True,
        True,
    )
    assert ("Too many people" in third.text, 'value="Lockers c?"' in third.page.text) == (True, True)
    assert third.send("/start", decision="locker").send(value="yes").heading == "Yes."
    release.set()
    assert first.waited().heading == second.waited().heading == "Do you volunteer?"


def test_a_page_opens_only_in_its_own_browser_and_not_once_forgotten_or_idle(monkeypatch):
    app = with_the_book()
    owner = Visitor(app).send("/start", decision="locker").send(value="yes")
    address = owner.address
    assert Visitor(app).open(address).page.status_code == 410
    assert owner.open(address).page.headers["Cache-Control"] == "no-store"
    assert owner.send("/forget").open(address).page.status_code == 410
    address = owner.send("/start", decision="locker").address
    monkeypatch.setattr(memory, "IDLE_SECONDS", 0)
    assert owner.open(address).page.status_code == 410


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 303),
        ({"Host": "[::1]:8000"}, 303),
        ({"Host": "hr.example.com", "Origin": "https://hr.example.com"}, 303),
        ({"Host": "127.0.0.1:8000", "Origin": "https://hr.example.com"}, 303),
        ({"Host": "other.example"}, 400),
        ({"Host": "127.0.0.1.other.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_another_sites_name_or_form_is_refused(headers, status):
    client = with_the_book(public_url="https://hr.example.com").test_client()
    assert client.post("/start", data={"decision": "locker"}, headers=headers).status_code == status


def test_what_is_too_long_is_refused_with_a_reason():
    visitor = Visitor(with_the_book())
    assert "Shorten your question" in visitor.send("/ask", question="a" * 1001).text
    assert visitor.send("/ask", question="a" * 300_000).heading == "That is too large"


def test_the_command_refuses_what_it_cannot_serve_before_it_listens(cli):
    Path("bad.yaml").write_text("format: 3")
    for options, cause in (
        (["--rule", "nowhere.yaml"], "cannot be opened"),
        (["--rule", "bad.yaml"], "decisions"),
        (["--model", "nonsense"], "Unknown model"),
        (["--public-url", "hr.example.com"], "whole address"),
    ):
        done = cli("serve", "policy.md", *options)
        assert (done.exit_code, cause in done.stderr) == (2, True), done.stderr


def test_a_list_is_what_its_own_tab_shows(tmp_path):
    library.write("trips.md", TRIPS)
    visitor = (
        Visitor(app_for(["trips.md"], trips_book(tmp_path)))
        .send("/start", decision="mileage")
        .send(value="yes")
    )
    both = {"items": "0 1", "0-miles": "10", "0-by_bike": "no", "1-miles": "10", "1-by_bike": "yes"}
    visitor.send(items="0", action="add").send(**both, action="remove 0")
    assert visitor.send(**both).heading.startswith("£6.50")


def test_a_rule_file_answers_only_its_own_question():
    library.write("rule.yaml", RULE_FILE)
    visitor = Visitor(app_for(["permit.md"], "rule.yaml", permits(verify=SILENT)))
    assert visitor.send("/start", decision="rule").send(value="yes").heading == "Yes."
    assert (
        visitor.send("/ask", question="Can I get a permit?")
        .waited()
        .send(value="yes")
        .heading.startswith("Do you earn")
    )


def test_an_optional_number_is_still_a_number():
    library.edit("book.yaml", "whole: true", "optional: true")
    assert 'inputmode="decimal"' in Visitor(with_the_book()).send("/start", decision="charge").page.text


def test_strangers_are_not_told_of_the_servers_files():
    visitor = Visitor(with_the_book(host="0.0.0.0"))
    library.write("book.yaml", "format: 3")
    assert ("cannot be read just now" in visitor.open("/").text, "book.yaml" in visitor.text) == (True, False)
