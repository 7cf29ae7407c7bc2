import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import onlyif

GRANT = """You can get the grant if all of these apply:
- you are a full-time student
- you receive Housing Benefit
- you earn less than £15,000 a year
- you do not own a car
"""


def ask(facts, scenario=""):
    return onlyif.ask(GRANT, "Can I get the grant?", facts=facts, scenario=scenario)


def verdicts(result):
    return {each.id: each.verdict for each in result.conditions if each.verdict != "not_mentioned"}


@pytest.mark.parametrize(
    ("facts", "expected"),
    [
        ({"c1": True, "C4": False}, {"c1": "satisfied", "c4": "contradicted"}),
        ({"Are you a student?": False}, {"c1": "contradicted"}),
        ({"Are you a part-time student?": True}, {}),  # left to be asked
        ({"Are you a part-time student?": False}, {}),
        ({"Do you get Housing Benefit?": True}, {"c2": "satisfied"}),
        ({"Do you receive Child Benefit?": True}, {}),
        ({"Does your brother receive Housing Benefit?": True}, {}),
        ({"Do you earn more than £20,000 a year?": True}, {"c3": "contradicted"}),
        ({"Do you earn more than £10,000 a year?": False}, {"c3": "satisfied"}),
        ({"Do you earn less than £50,000 a year?": True}, {}),
        ({"Do you own a boat?": True}, {}),
        ({"Do you own a house?": False}, {}),
        ({"Are you a full-time teacher?": True}, {}),
        ({"I do not own a car": True}, {"c4": "contradicted"}),
    ],
)
def test_facts_settle_what_they_speak_of(facts, expected):
    assert verdicts(ask(facts)) == expected


def test_facts_outrank_the_scenario_and_fill_because():
    first = ask({"Are you a full-time student?": False}, "I am a full-time student.").conditions[0]
    assert (first.verdict, first.because) == ("contradicted", "Are you a full-time student? No")


def test_an_unknown_id_is_an_error():
    with pytest.raises(onlyif.InputError, match=r"no condition c9.*c1, c2, c3, c4"):
        ask({"c9": True})


@pytest.mark.parametrize(
    ("facts", "warning"),
    [({"Do you like jazz?": True}, "bears on no"), ({"c1": True, "Are you a student?": False}, "conflict")],
)
def test_idle_or_conflicting_facts_warn_and_decide_nothing(facts, warning):
    result = ask(facts)
    assert verdicts(result) == {}
    assert warning in result.warnings[0]


FACTS = [
    ("Are you a student?", False),
    ("c1", True),
    ("Do you own a car?", False),
    ("Do you get Housing Benefit?", True),
]


@settings(max_examples=6)
@given(st.permutations(FACTS))
def test_the_order_of_facts_changes_nothing(shuffled):
    assert ask(dict(shuffled)).model_dump(exclude={"usage"}) == ask(dict(FACTS)).model_dump(exclude={"usage"})


@pytest.mark.parametrize(
    ("replies", "verdict"),
    [
        ({"England": False}, "not_mentioned"),
        ({"England": False, "Wales": True}, "satisfied"),
        ({"England": False, "Scotland or Wales": False}, "contradicted"),
    ],
)
def test_denying_one_alternative_leaves_the_others_open(replies, verdict):
    facts = {f"Do you live in {place}?": value for place, value in replies.items()}
    document = "You can get the grant if you live in England, Scotland or Wales."
    result = onlyif.ask(document, "Can I get the grant?", facts=facts, model="local:small")
    assert [each.verdict for each in result.conditions] == [verdict]
