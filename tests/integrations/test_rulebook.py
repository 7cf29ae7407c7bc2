import random
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from books import CLUB, book_file
from langchain_core.documents import Document
from refunds import BOOK, EXAMPLES, POLICY, copied, on_record, rewrite

import onlyif

ALLOWED = on_record(amount=50, unused=True)
TODAY = date(2026, 6, 1)
TRIP = {"start": date(2026, 5, 11), "miles": Decimal("30.5"), "nights": 2, "city": "London"}
CHOICES = {
    "refund": {
        "amount": [50, 500, "£20", "about a hundred or 3", None],
        "price_paid": [80],
        "delivered": [date(2026, 5, 20), "2026-01-01", "2026"],
        "within_30_days": [True, False],
        "The item is unused.": [True, "no"],
        "faulty": [True, False, None],
        "final_sale": [False],
        "refunded_before": [False],
    },
    "claim_total": {
        "approved": [True, False],
        "office": ["London", "Manchester"],
        "trips": [[], [TRIP], [TRIP, {"miles": 3}]],
    },
    "How much is the fee?": {"age": [10, 70, date(1990, 1, 1), "over 16"], "plan": ["gold"]},
}


def people(decision, count):
    pick = random.Random(0)
    for _ in range(count):
        yield {name: pick.choice(each) for name, each in CHOICES[decision].items() if pick.random() < 0.8}


def timeless(result):
    fields = result.model_dump(exclude={"usage": {"seconds"}})
    if any("in conflict" in each for each in result.warnings):  # the graph forgets these, to ask again
        return fields | {"person": None, "warnings": sorted(result.warnings)}
    return fields


@pytest.mark.parametrize("decision", CHOICES)
def test_it_gives_the_result_that_ask_gives(decision, tmp_path):
    documents, rule = {
        "refund": (POLICY, BOOK),
        "claim_total": (EXAMPLES / "expenses-policy.md", EXAMPLES / "expenses-book.yaml"),
        "How much is the fee?": (Document(CLUB, metadata={"edition": 3}), book_file(tmp_path)),
    }[decision]
    book = onlyif.Rulebook(documents, rule=rule)
    for facts in people(decision, 12):
        asked = onlyif.ask(documents, decision, rule=rule, facts=facts, today=TODAY)
        assert timeless(book.decide(decision, facts, today=TODAY)) == timeless(asked)


def test_threads_that_share_one_get_their_own_answers():
    everyone, shared, alone = list(people("refund", 120)), *(onlyif.Rulebook(POLICY, rule=BOOK) for _ in "ab")
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda facts: shared.decide("refund", facts, today=TODAY), everyone))
    expected = [alone.decide("refund", facts, today=TODAY) for facts in everyone]
    assert [each.answers for each in results] == [each.answers for each in expected]


@pytest.mark.parametrize(
    ("decision", "facts", "cause"),
    [
        ("refnd", {}, "no decision 'refnd'. Use one of: refund"),
        ("refund", {"amonut": 5}, "no variable or condition amonut"),
        ("refund", {"Is it still in its box?": True}, "no model is here to read it"),
        ("refund", {"amount": object()}, "facts amount"),
    ],
)
def test_what_only_a_model_could_read_is_an_error(decision, facts, cause):
    with pytest.raises(onlyif.InputError, match=cause):
        onlyif.Rulebook(POLICY, rule=BOOK).decide(decision, facts)


def test_it_follows_its_files(tmp_path):
    policy, rule = copied(tmp_path)
    book = onlyif.Rulebook(policy, rule=rule)
    assert book.decide("refund", ALLOWED).is_yes
    rewrite(rule, "days(30)", "days(3)")
    assert not book.decide("refund", ALLOWED).is_yes
    rule.unlink()
    for _ in range(2):
        with pytest.raises(onlyif.InputError, match="refund-book"):
            book.decide("refund", ALLOWED)
    copied(tmp_path)
    assert book.decide("refund", ALLOWED).is_yes


def test_it_follows_a_folder_from_wherever_the_program_has_moved_to(tmp_path, monkeypatch):
    (tmp_path / "policies").mkdir()
    policy, _ = copied(tmp_path / "policies")
    monkeypatch.chdir(tmp_path)
    book = onlyif.Rulebook(Path("policies"), rule="policies/refund-book.yaml")
    monkeypatch.chdir(tmp_path / "policies")
    policy.touch()
    assert book.decide("refund", ALLOWED).is_yes
    rewrite(policy, "the item is unused", "the item is sealed")
    with pytest.raises(onlyif.InputError, match="the item is"):
        book.decide("refund", ALLOWED)


def test_a_book_with_no_sources_is_held_to_the_text_that_it_was_loaded_with(tmp_path):
    policy, rule = tmp_path / "club.md", book_file(tmp_path)
    policy.write_text(CLUB, encoding="utf-8")
    book, facts = onlyif.Rulebook(policy, rule=rule), {"income": 5, "plan": "gold", "age": 70}
    rewrite(policy, "gold plan.", "gold plan. Those in arrears cannot.")
    with pytest.raises(onlyif.InputError, match="Those in arrears cannot"):
        book.decide("bursary", facts)
    assert book.decide("fee", facts).answers[0].text == "£170"
    rewrite(rule, "low_income and on_gold", "on_gold and low_income")
    assert book.decide("bursary", facts).is_yes
