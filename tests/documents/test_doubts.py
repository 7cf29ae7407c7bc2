"""What a reader doubts, or cannot read, keeps an answer from being plain in every way of asking."""

import json

import pytest
from scripted import PERMIT_RULE, Scripted, says

import onlyif
from onlyif.documents import files
from onlyif.documents.blocks import Block, loose_block

QUESTION = "Can I get a permit?"
RULE = "You can get a permit if you live in the zone and earn under £20,000 a year."
BLURRED, MISSING = "its columns may be out of order", "page 2 is a scan"
BOOK = """format: 2
conditions:
  local: {text: You live in the zone., quote: you live in the zone}
decisions:
  permit:
    question: Can I get a permit?
    answers:
    - {text: yes, rule: local, quote: You can get a permit}
"""


def paragraph(words, doubt=None):
    block = loose_block("paragraph", words)
    block.doubt = doubt
    return block


@pytest.fixture
def read_as(tmp_path, monkeypatch):
    """Makes a file that its reader gives as these blocks."""
    known = {}
    monkeypatch.setattr(files, "read_bytes", lambda data, source: (known[data.decode()], []))

    def made(*blocks):
        name = f"{len(known)}.pdf"
        known[name] = [loose_block("heading", "Permits", 1), *blocks]
        (tmp_path / name).write_text(name, encoding="utf-8")
        return tmp_path / name

    return made


@pytest.fixture
def book(tmp_path):
    (tmp_path / "book.yaml").write_text(BOOK, encoding="utf-8")
    return tmp_path / "book.yaml"


@pytest.fixture(params=[BLURRED, MISSING])
def doubted(request, read_as):
    if request.param == BLURRED:
        return read_as(paragraph(RULE, BLURRED)), BLURRED
    return read_as(paragraph(RULE), Block.unread(MISSING)), MISSING


def test_a_books_yes_and_no_are_not_plain_and_say_why(doubted, book):
    path, reason = doubted
    result = onlyif.ask(path, QUESTION, rule=book, facts={"local": True})
    assert (result.answers[0].text, result.is_yes) == ("yes", False)
    assert result.doubts == [f"{reason} ({path})"]
    assert any(reason in warning for warning in result.warnings)
    stored = onlyif.Result.model_validate_json(result.model_dump_json())
    assert str(stored.what_if({"local": False})).startswith(f"Not certain, since {reason} ({path}). No.")


def test_it_travels_as_json_to_a_graph_whose_model_writes_the_rule(doubted):
    path, reason = doubted
    met = {
        "reasoning": "",
        "verdicts": [says(n, "satisfied", "I qualify")["verdicts"][0] for n in ("c1", "c2")],
    }
    model = Scripted(replies={"identify": PERMIT_RULE, "verify": met})
    documents = json.loads(json.dumps(onlyif.load_documents(path)))
    given = {"documents": documents, "question": QUESTION, "scenario": "I qualify."}
    result = onlyif.build_graph(model=model, method="conditions").invoke(given)["result"]
    assert (result["status"], result["is_yes"]) == ("answered", False)
    assert result["doubts"] == [f"{reason} ({path})"]


def test_a_doubt_elsewhere_leaves_the_answer_plain(read_as, book):
    policy = read_as(paragraph(RULE), paragraph("Bins are emptied weekly.", BLURRED))
    other = read_as(paragraph("Dogs are kept on a lead."), Block.unread(MISSING))
    result = onlyif.ask([other, policy], QUESTION, rule=book, facts={"local": True})
    assert (result.is_yes, result.doubts) == (True, [])


def test_an_item_is_in_doubt_where_its_lead_in_is(read_as):
    path = read_as(paragraph("Not covered:", BLURRED), loose_block("item", "floods", 1))
    assert [unit.get("doubt") for unit in onlyif.load_documents(path)[0]["units"]] == [None, BLURRED, BLURRED]


def test_what_the_documents_do_not_cover_may_be_on_an_unread_page(read_as, book):
    path = read_as(paragraph(RULE), Block.unread(MISSING))
    result = onlyif.ask(path, "Can I keep a dog?", rule=book, facts={"local": True})
    assert (result.status, result.doubts) == ("not_covered", [f"{MISSING} ({path})"])
