"""Rules that a document spells out are read with no rule writer, and all others are left alone."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from policies import CAN_I, FEES, GRANT

import onlyif
from onlyif.documents.text import read_text
from onlyif.engines.local.structure import Clarity, provisions_in
from onlyif.rules.logic import leaves

ENTRIES = "\n- you rent\n- you are retired\n- you do not own a car"


@pytest.fixture
def no_writer(monkeypatch, empty_cache):
    def refuse(model):
        raise AssertionError("the rule writer was loaded")

    monkeypatch.setattr("onlyif.engines.local.rule_writer.load_decoder", refuse)


@pytest.mark.parametrize("model", ["local", "local:small"])
@pytest.mark.parametrize(
    ("document", "question", "answers"),
    [
        (GRANT, CAN_I, [("yes", "(c1 or c2) and c3 and c4 and not c5")]),
        ("You can get the grant if any of these apply:" + ENTRIES, CAN_I, [("yes", "c1 or c2 or not c3")]),
        (
            "You can get the grant if at least 2 of these apply:" + ENTRIES,
            CAN_I,
            [("yes", "at_least(2, c1, c2, not c3)")],
        ),
        ("To get the grant you must:\n- be retired\n- not own a car", CAN_I, [("yes", "c1 and not c2")]),
        ("If you rent, you can get the grant unless you own a car.", CAN_I, [("yes", "c1 and not c2")]),
        ("You do not have to pay the toll if you live here.", "Must I pay the toll?", [("no", "c1")]),
        ("You do not have to pay the toll if you live here.", "Am I exempt from the toll?", [("yes", "c1")]),
        (FEES, "How much is the fee?", [("£2", "c1"), ("£9", "c2"), ("£4", "c3")]),
        (
            "The fee is:\n- £5 if you rent\n- £8 if you own",
            "How much is the fee?",
            [("£5", "c1"), ("£8", "c2")],
        ),
    ],
)
def test_plain_structure_needs_no_writer(document, question, answers, model, no_writer):
    assert [(each.text, each.rule) for each in onlyif.ask(document, question, model=model).answers] == answers


def test_the_readmes_policy_needs_no_writer(no_writer):
    policy = Path(__file__).parents[3] / "examples" / "home-office-policy.md"
    assert len(onlyif.ask(policy, "Can I claim the equipment allowance?").conditions) == 5
    assert len(onlyif.ask(policy, "How much is the broadband payment?").answers) == 3


@pytest.mark.parametrize(
    "document",
    [
        "The grant is for retired tenants.",
        "You can get the grant if you are retired and either:" + ENTRIES,
        "You can get the grant if none of these apply:" + ENTRIES,
        "You can get the grant if you rent and you are retired or you are ill.",
        "You can get the grant if you rent. Landlords cannot get the grant.",
    ],
)
@pytest.mark.parametrize("model", ["local:small", "local:google/flan-t5-base"])
def test_without_a_writer_any_other_wording_is_not_sure(document, model, no_writer):
    result = onlyif.ask(document, CAN_I, scenario="I am retired and I rent.", model=model)
    assert (result.status, result.unsure, result.answers) == ("not_covered", True, [])
    assert result.evidence[0].text == document.splitlines()[0]
    assert "Use the model local" in result.warnings[-1]


@pytest.mark.parametrize("model", ["local:small", "local:google/flan-t5-base"])
def test_without_a_writer_a_plain_figure_is_read_from_evidence(model, no_writer):
    result = onlyif.ask("The application fee is £45. Forms are online.", "How much is the fee?", model=model)
    assert [each.text for each in result.answers] == ["£45"]


WORDS = "You can get it|you|are|must|not|if|If|unless|and|or|either|one of these|"
WORDS += "£5|own a car|,|:|;|.|(|\n- |\n  - |\n\n|\n# "


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split("|")), min_size=1, max_size=14).map(" ".join))
def test_whatever_is_read_stands_on_the_documents_words(text):
    for provision in provisions_in(read_text(text, "s")):
        for clause in leaves(provision.rule) if provision.clarity != Clarity.UNREAD else ():
            quote = clause.passage.quote()
            assert quote.text == text[quote.start : quote.end] != ""
