"""The local parser takes any words without failing, and quotes only what is there."""

from hypothesis import given, settings
from hypothesis import strategies as st

from onlyif.core.result import Answer
from onlyif.core.rules import leaves, parse
from onlyif.engines.local.claims import claims_in
from onlyif.engines.local.engine import LocalEngine
from onlyif.engines.local.statements import fact_statement, read_statements
from onlyif.engines.local.tiers import tier_sets
from onlyif.readers.text import read_text

PHRASES = (
    "You can get it|you|are|must|not|no|if|If|unless|except|and|or|but|either|who|because|to|for|To "
    "qualify|Staff"
    "|need a|one of these|all of the following|at least 2 of|£5|over 18|it|own a car|is available "
    "to|include|such as"
    "|,|:|;|.|-|(|)|\n- |\n  - |\n\n|\n# |otherwise|within 3 days|I|my son"
)
texts = st.lists(st.sampled_from(PHRASES.split("|")), min_size=1, max_size=14).map(" ".join)


@settings(max_examples=600)
@given(texts)
def test_any_document_gives_a_sound_rule_or_none(text):
    units = read_text(text, "s")
    tier_sets(units, "How much is it?")
    rulebook = LocalEngine().identify(units, "Can I get it?", [Answer(text="yes")])
    used = {name for answer in rulebook.answers if answer.rule for name in leaves(parse(answer.rule))}
    assert used == {condition.id for condition in rulebook.conditions}
    for condition in rulebook.conditions:
        assert condition.quote.text == text[condition.quote.start : condition.quote.end] != ""
        assert list(leaves(claims_in(condition.text)))


@settings(max_examples=600)
@given(texts)
def test_any_scenario_is_read_in_its_own_words(text):
    assert all(statement.words in text for statement in read_statements(text))
    assert fact_statement(text, True).words == text
