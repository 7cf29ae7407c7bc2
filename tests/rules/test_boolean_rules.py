"""Boolean rules, held against brute force."""

from datetime import date
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onlyif.rules.book import BookAnswer, BookCondition, book_of_one_question
from onlyif.rules.ceilings import CONDITIONS_OF_A_RULE
from onlyif.rules.changes import MAX_CHANGES
from onlyif.rules.deciding import decide
from onlyif.rules.evaluator import Program
from onlyif.rules.given import Facts
from onlyif.rules.logic import counted, leaves, parse_logic, write
from onlyif.rules.syntax import Node, RuleError, parse

NAMES = [f"c{n}" for n in range(1, 6)]


def groups(inner):
    parts = st.lists(inner, min_size=2, max_size=4).map(tuple)

    def counting(each):
        return st.integers(1, len(each)).map(
            lambda k: Node("call", (Node("number", value=k), *each), "at_least")
        )

    return st.one_of(
        inner.map(lambda part: Node("not", (part,))),
        st.builds(Node, st.sampled_from(["and", "or"]), parts),
        parts.flatmap(counting),
    )


rules = st.recursive(st.sampled_from(NAMES), groups, max_leaves=12)
verdicts = st.dictionaries(st.sampled_from(NAMES), st.booleans())


def truth(rule, world):
    if isinstance(rule, str):
        return world[rule]
    if rule.operator == "call":
        return sum(truth(part, world) for part in rule.parts[1:]) >= counted(rule)
    held = [truth(part, world) for part in rule.parts]
    return {"not": not held[0], "and": all(held), "or": any(held)}[rule.operator]


def outcome(answers, known=(), joint=(), names=NAMES):
    offered = [BookAnswer(text=text, rule=rule) for text, rule in answers.items()]
    conditions = {name: BookCondition(text=name, question=f"Is {name} so?") for name in names}
    program = Program(book_of_one_question("Is it?", offered, conditions))
    return decide(program, Facts(date.min, verdicts=dict(known), joint=list(joint)))


def solved(rule, known, *joint):
    (answer,) = outcome({"yes": write(rule)}, known, map(write, joint)).answers
    return None if answer.missing else answer.text == "yes", answer


@given(rules, verdicts)
def test_agrees_with_brute_force(rule, known):
    unknown = [name for name in NAMES if name not in known]
    worlds = [
        known | dict(zip(unknown, each, strict=True)) for each in product([False, True], repeat=len(unknown))
    ]
    outcomes = {truth(rule, world) for world in worlds}
    matters = {
        name for name in unknown for w in worlds if truth(rule, w) != truth(rule, w | {name: not w[name]})
    }
    value, answer = solved(rule, known)
    assert value == (outcomes.pop() if len(outcomes) == 1 else None)
    assert set(answer.missing) == matters


@given(rules, verdicts, rules)
def test_agrees_with_brute_force_under_a_premise(rule, known, premise):
    worlds = [dict(zip(NAMES, values, strict=True)) | known for values in product([False, True], repeat=5)]
    outcomes = {truth(rule, world) for world in [each for each in worlds if truth(premise, each)] or worlds}
    value, answer = solved(rule, known, premise)
    assert value == (outcomes.pop() if len(outcomes) == 1 else None)
    assert set(answer.missing) <= set(solved(rule, known)[1].missing)


@given(rules, st.data())
def test_the_smallest_changes_are_those_that_brute_force_finds(rule, data):
    known = data.draw(st.dictionaries(st.sampled_from(sorted(set(leaves(rule)))), st.booleans()))
    working = [
        set(change)
        for size in range(len(known) + 1)
        for change in combinations(known, size)
        if solved(rule, known | {name: not known[name] for name in change})[0] is not False
    ]
    smallest = [each for each in working if each and not any(other < each for other in working)]
    found = list(map(set, solved(rule, known)[1].why_not))
    assert all(each in smallest for each in found)
    assert len(found) == min(len(smallest), MAX_CHANGES)


@given(rules, st.fixed_dictionaries(dict.fromkeys(NAMES, st.booleans())))
def test_a_written_rule_parses_to_the_same_meaning(rule, world):
    assert truth(parse(write(rule)), world) == truth(rule, world)


@given(
    st.lists(st.sampled_from(["c1", "and", "or", "not", "(", ")", ",", "at_least", "2", "²", "x"])).map(
        " ".join
    )
)
def test_any_text_is_a_rule_or_a_rule_error(text):
    try:
        rule = parse_logic(text)
    except RuleError:
        return
    assert parse_logic(write(rule)) == rule


@pytest.mark.parametrize(
    "text",
    [
        "",
        "c1 and",
        "c1 c2",
        "c1 # c2",
        "c1 > 2",
        "__import__('os')",
        "at_least(3, c1, c2)",
        "not " * 99 + "c1",
    ],
)
def test_a_model_may_write_only_logic(text):
    with pytest.raises(RuleError):
        parse_logic(text)


def test_a_condition_that_occurs_twice_may_not_matter():
    assert solved(parse("(c1 and c2) or (c1 and not c2)"), {})[1].missing == ["c1"]


def test_solves_the_largest_rule():
    names = [f"c{n}" for n in range(CONDITIONS_OF_A_RULE)]
    assert outcome({"yes": f"at_least(100, {', '.join(names)})"}, names=names).answers[0].missing == names


def test_a_false_rule_gives_the_opposite_answer():
    (answer,) = outcome({"yes": "c1 and c2"}, {"c1": False}).answers
    assert (answer.text, answer.rule, answer.by_refutation, answer.why_not) == (
        "no",
        "not (c1 and c2)",
        True,
        [["c1"]],
    )


def test_every_tier_refuted_gives_none():
    found = outcome({"£1": "c1", "£2": "c2"}, {"c1": False, "c2": False})
    assert [[each.text for each in own] for own in (found.answers, found.ruled_out)] == [
        ["none"],
        ["£1", "£2"],
    ]


def test_the_most_decisive_question_comes_first():
    assert outcome({"yes": "(c1 or c2) and c3"}).next_question == "Is c3 so?"
