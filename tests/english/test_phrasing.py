import pytest

from onlyif.english.phrasing import affirmative, as_question, denied, in_mid_sentence


@pytest.mark.parametrize(
    ("statement", "question"),
    [
        ("You live in the zone.", "Do you live in the zone?"),
        ("you're under 19", "Are you under 19?"),
        ("you have a child", "Do you have a child?"),
        ("you have already had it", "Have you already had it?"),
        ("you bought it in a sale", "Did you buy it in a sale?"),
        ("your manager has approved it", "Has your manager approved it?"),
        ("the food needs a fridge", "Does the food need a fridge?"),
        ("company directors", "Does this apply: company directors?"),
    ],
)
def test_a_condition_becomes_a_question(statement, question):
    assert as_question(statement) == question


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("you don’t own a car", ("you own a car", True)),
        ("it does not work", ("it works", True)),
        ("you did not buy it", ("you bought it", True)),
        ("you have never claimed", ("you have claimed", True)),
        ("your pay is not more than £9", ("your pay is not more than £9", False)),
        ("you own a car that is not taxed", ("you own a car that is not taxed", False)),
    ],
)
def test_only_the_main_verbs_denial_moves_into_the_rule(clause, expected):
    assert affirmative(clause) == expected


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Your son has special needs.", "your son does not have special needs"),
        ("Their jury service lasts 3 months.", "their jury service does not last 3 months"),
        ("The red flag is flying.", "the red flag is not flying"),
        ("He is outside the U.S.", "he is not outside the U.S."),
        ("You are not a student.", "you are a student"),
        ("You work and you pay.", "it is not true that you work and you pay"),
    ],
)
def test_a_condition_is_denied_as_a_person_would_deny_it(statement, expected):
    assert denied(in_mid_sentence(statement)) == expected
