"""Amounts that code can see to be doubtful. No model runs."""

import pytest

from onlyif.documents.quoting import locate
from onlyif.documents.text import read_text
from onlyif.engines.answer_doubts import misread_amounts, tiers_at_once
from onlyif.engines.protocol import Inquiry
from onlyif.rules.answers import Answer, Condition, Outcome

TIERS = "The fee is £40 for adults. Students pay £25. Children pay £10."
TABLE = "| Plan | Monthly | Yearly |\n|---|---|---|\n| Basic | £5 | £50 |\n| Family | £9 | £90 |"


def doubts(text, answer, said, question="How much is it?", **verdicts):
    units = read_text(text, "fees.md")
    conditions = [
        Condition(id=name, text=name, question="", quote=locate(name, units).quote(), verdict=verdict)
        for name, verdict in verdicts.items()
    ]
    given = Answer(text=answer, rule=" and ".join(verdicts) or None, quote=locate(answer, units).quote())
    outcome = Outcome(answers=[given], conditions=conditions)
    return list(misread_amounts(outcome, units, Inquiry(question, said)))


@pytest.mark.parametrize(
    ("answers", "is_doubted"),
    [
        ([("£40", None), ("£25", "c1")], True),
        ([("by post", "c1"), ("by email", "c2")], True),
        ([("a passport", None), ("a photo", None)], False),
        ([("£40", "c1")], False),
    ],
)
def test_two_tiers_at_once(answers, is_doubted):
    outcome = Outcome(answers=[Answer(text=text, rule=rule) for text, rule in answers])
    assert bool(tiers_at_once(outcome)) == is_doubted


def test_one_figure_of_several_needs_a_condition_that_holds():
    assert "£25" in doubts(TIERS, "£40", "I am a student.")[0]
    assert doubts(TIERS, "£40", "I am 9.", Students="contradicted")
    assert doubts(TIERS, "£25", "I am a student.", Students="satisfied") == []
    assert doubts("The fee is £40. Pay within 7 days.", "£40", "") == []


def test_a_tier_whose_limit_the_person_fails():
    text = "Staff with more than 5 years of service get £300."
    assert "more than 5 years" in doubts(text, "£300", "I have worked here for 2 years.")[0]
    assert doubts(text, "£300", "I have worked here for 8 years.") == []


@pytest.mark.parametrize(
    ("answer", "question", "is_doubted"),
    [
        ("£90", "What is the yearly price of the Family plan?", False),
        ("£50", "What is the yearly price of the Family plan?", True),
        ("£9", "What is the yearly price of the Family plan?", True),
        ("£90", "What is the yearly price?", True),
        ("£90", "What is the price of the Family plan?", True),
    ],
)
def test_a_cell_is_picked_by_its_row_and_its_column(answer, question, is_doubted):
    assert bool(doubts(TABLE, answer, "", question)) == is_doubted


def test_a_condition_can_pick_the_row():
    assert doubts(TABLE, "£90", "We are four.", "What is the yearly price?", Family="satisfied") == []
