from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onlyif.core.answers import Answer, Condition
from onlyif.core.outcome import decide
from onlyif.core.rules import Group, RuleError, parse, write
from onlyif.core.solver import MAX_CONDITIONS, solve
from onlyif.core.units import Quote

NAMES = [f"c{n}" for n in range(1, 6)]


def groups(inner):
    parts = st.lists(inner, min_size=2, max_size=4).map(tuple)
    return st.one_of(
        inner.map(lambda part: Group("not", (part,))),
        st.builds(Group, st.sampled_from(["and", "or"]), parts),
        parts.flatmap(lambda each: st.integers(1, len(each)).map(lambda k: Group("at_least", each, k))),
    )


rules = st.recursive(st.sampled_from(NAMES), groups, max_leaves=12)
verdicts = st.dictionaries(st.sampled_from(NAMES), st.booleans())


def truth(rule, world):
    if isinstance(rule, str):
        return world[rule]
    held = sum(truth(part, world) for part in rule.parts)
    return {"not": held == 0, "and": held == len(rule.parts), "or": held > 0, "at_least": held >= rule.count}[
        rule.operator
    ]


@given(rules, verdicts)
def test_agrees_with_brute_force(rule, known):
    unknown = [name for name in NAMES if name not in known]
    worlds = [
        known | dict(zip(unknown, values, strict=True))
        for values in product([False, True], repeat=len(unknown))
    ]
    outcomes = {truth(rule, world) for world in worlds}
    matters = {
        name for name in unknown for w in worlds if truth(rule, w) != truth(rule, w | {name: not w[name]})
    }
    solution = solve(rule, known)
    assert solution.value == (outcomes.pop() if len(outcomes) == 1 else None)
    assert set(solution.missing) == matters


@given(rules, verdicts, rules)
def test_agrees_with_brute_force_under_a_premise(rule, known, premise):
    worlds = [dict(zip(NAMES, values, strict=True)) | known for values in product([False, True], repeat=5)]
    outcomes = {truth(rule, world) for world in [each for each in worlds if truth(premise, each)] or worlds}
    solution = solve(rule, known, [premise])
    assert solution.value == (outcomes.pop() if len(outcomes) == 1 else None)
    assert bool(solution.missing) == (solution.value is None)
    assert set(solution.missing) <= set(solve(rule, known).missing)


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
        rule = parse(text)
    except RuleError:
        return
    assert parse(write(rule)) == rule


@pytest.mark.parametrize(
    "text", ["", "c1 and", "c1 c2", "__import__('os')", "at_least(3, c1, c2)", "(" * 99 + "c1" + ")" * 99]
)
def test_rejects_what_is_not_a_rule(text):
    with pytest.raises(RuleError):
        parse(text)


def test_a_condition_that_occurs_twice_may_not_matter():
    assert solve(parse("(c1 and c2) or (c1 and not c2)"), {}).missing == ["c1"]


def test_solves_the_largest_rule():
    names = [f"c{n}" for n in range(MAX_CONDITIONS)]
    assert solve(parse(f"at_least(100, {', '.join(names)})"), {}).missing == names


def conditions(*states):
    quote = Quote(source="s", text="t", start=0, end=1)
    return [
        Condition(id=f"c{n}", text="", question=f"q{n}", quote=quote, verdict=v)
        for n, v in enumerate(states, 1)
    ]


def test_a_false_rule_gives_the_opposite_answer():
    outcome = decide([Answer(text="yes", rule="c1 and c2")], conditions("contradicted", "not_mentioned"))
    assert outcome.answers == [
        Answer(text="no", rule="not (c1 and c2)", by_refutation=True, why_not=[["c1"]])
    ]


def test_every_tier_refuted_gives_none():
    tiers = [Answer(text="£1", rule="c1"), Answer(text="£2", rule="c2")]
    outcome = decide(tiers, conditions("contradicted", "contradicted"))
    assert ([answer.text for answer in outcome.answers], outcome.ruled_out) == (["none"], tiers)


def test_the_most_decisive_question_comes_first():
    assert (
        decide(
            [Answer(text="yes", rule="(c1 or c2) and c3")], conditions(*["not_mentioned"] * 3)
        ).next_question
        == "q3"
    )
