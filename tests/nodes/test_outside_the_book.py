"""A question that a rulebook does not hold."""

import json

import pytest
from scripted import SILENT, Scripted, says
from trips import TRIPS, TRIPS_BOOK, trips_book

import onlyif
from onlyif.views.message import as_markdown
from onlyif.views.summary import as_brief

DOG = "Can I bring a dog?"
TRAINED = {
    "id": "c1",
    "unit": 8,
    "quote": "it is house-trained",
    "text": "It is house-trained.",
    "question": "Is it?",
}


def model():
    rule = {"conditions": [TRAINED], "answers": [{"text": "yes", "unit": 8, "rule": "c1"}]}
    verify = says("c1", "satisfied", "He is house-trained")
    replies = {"same_question": {"number": None}, "identify": rule}
    return Scripted(replies=replies | {"verify": lambda given: verify if "situation" in given else SILENT})


@pytest.mark.parametrize("method", ["auto", "conditions"])
@pytest.mark.parametrize("padding", [0, 700], ids=["short", "long"])
def test_it_is_answered_from_the_documents_and_marked_in_every_view(tmp_path, method, padding):
    document = TRIPS + "".join(f"\nRoom {n} has a desk.\n" for n in range(padding))
    told = {"scenario": "He is house-trained.", "method": method, "model": model()}
    result = onlyif.ask(document, DOG, rule=trips_book(tmp_path), **told)
    assert (result.status, result.answers[0].text) == ("answered", "yes")
    assert (result.reviewed, result.is_yes, result.decision) == (False, False, None)
    for view in (str(result), as_brief(result), as_markdown(result), result._repr_html_()):
        assert "Not reviewed" in view.splitlines()[0]
    assert not result.what_if({"c1": True}).is_yes
    assert onlyif.ask(document, DOG, **told).is_yes


@pytest.mark.parametrize(
    ("question", "facts", "book", "advice"),
    [
        (DOG, {"grade": "staff"}, TRIPS_BOOK, "It decides: How much leave"),
        (DOG, {"trips[0].miles": 3}, TRIPS_BOOK, "It decides"),
        ("milage", None, TRIPS_BOOK, "Did you mean mileage?"),
        ("car_parking", None, TRIPS_BOOK, "Did you mean parking?"),
        ("sick_pay", None, TRIPS_BOOK, "It decides"),
        (DOG, None, TRIPS_BOOK.replace("need a porter}", "need a trolley}"), "It decides"),
    ],
)
def test_but_not_where_the_book_was_plainly_meant_or_is_out_of_order(tmp_path, question, facts, book, advice):
    result = onlyif.ask(TRIPS, question, rule=trips_book(tmp_path, book), facts=facts, model=model())
    assert (result.status, result.reviewed, advice in result.warnings[0]) == ("not_covered", False, True)


def test_nor_in_a_batch(cli, tmp_path):
    (tmp_path / "trips.md").write_text(TRIPS, encoding="utf-8")
    (tmp_path / "in.jsonl").write_text(json.dumps({"question": DOG, "scenario": "It is house-trained."}))
    given = ["-d", tmp_path / "trips.md", "--rule", trips_book(tmp_path), "-m", "local:small"]
    cli("batch", tmp_path / "in.jsonl", "-o", tmp_path / "out.jsonl", *given)
    assert json.loads((tmp_path / "out.jsonl").read_text())["result"]["status"] == "not_covered"
    assert "Not reviewed" in cli("ask", *given[1:], "-q", DOG, "-s", "It is house-trained.").stdout


@pytest.mark.parametrize(
    ("old", "new", "is_yes"),
    [
        ("", "", True),
        ("    question: Can I use", "    note: Check it.\n    question: Can I use", False),
        ("rule: has_permit,", "rule: has_permit, hedge: can,", False),
        ("rule: has_permit,", "rule: has_permit, ruling: A day pass counts.,", False),
        ("rule: has_permit,", "rule: has_permit, ruling: A day pass counts., approved: true,", True),
        ("rule: has_permit,", "rule: has_permit and carried_over < 5,", False),
        ("rule: has_permit,", "rule: carried_over > 5 or has_permit,", True),
    ],
)
def test_only_a_plain_reviewed_yes_is_a_yes(tmp_path, old, new, is_yes):
    book = trips_book(tmp_path, TRIPS_BOOK.replace(old, new))
    result = onlyif.ask(TRIPS, "parking", rule=book, facts={"has_permit": True})
    assert (result.answers[0].text, result.reviewed, result.is_yes) == ("yes", True, is_yes)
    assert json.loads(result.model_dump_json())["is_yes"] == is_yes
