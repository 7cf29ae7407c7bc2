import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scripted import Scripted

import onlyif
from onlyif.documents.quoting import find_words, locate
from onlyif.documents.text import read_text

sentences = st.builds(
    "{} {} not {} more than £{:,} for {}.".format,
    st.sampled_from(["Members", "The club’s staff", "Caf\u00e9 owners"]),
    st.sampled_from(["may", "will", "do"]),
    st.sampled_from(["claim", "spend"]),
    st.integers(10, 99_999),
    st.sampled_from(["“extras”", "travel – by rail", "food & drink"]),
)
LAYOUTS = [
    lambda text: f"# Title\r\n\r\n{text.replace(' not ', ' **not**' + chr(10))}",
    lambda text: (
        f"<p>{text.replace('&', '&amp;').replace('£', '&pound;').replace(' not ', '  <b>not</b> ')}</p>"
    ),
    lambda text: f"\ufeffRules:\n• {text.replace(' ', chr(0xA0))}",
]
ALTERATIONS = [
    lambda text: text.replace(" not ", " "),
    lambda text: re.sub(r"£(\d)", r"£9\1", text),
    lambda text: text.replace("more", "less"),
    lambda text: re.sub(r"\d for.*", "", text),
]


def retyped(text):
    return text.translate(str.maketrans("’“”–", '\'""-')).replace(" ", "  ")


def ask_with_evidence(document, quote):
    model = Scripted(
        replies={"e_step": {"evidence": [{"quote": quote}], "explanation": "", "answers": ["some"]}}
    )
    return onlyif.ask(document, "What is the limit?", method="evidence", model=model)


@given(sentences, st.sampled_from(LAYOUTS))
def test_a_retyped_quotation_comes_back_as_an_exact_slice(sentence, layout):
    document = layout(sentence)
    (quote,) = ask_with_evidence(document, retyped(sentence)).evidence
    assert quote.text == document[quote.start : quote.end]
    assert "not" in quote.text


@given(sentences, st.sampled_from(LAYOUTS), st.sampled_from(ALTERATIONS))
def test_an_altered_quotation_is_dropped(sentence, layout, alter):
    result = ask_with_evidence(layout(sentence), alter(sentence))
    assert (result.status, result.evidence, result.provisional) == ("not_covered", [], "some")
    assert any("Dropped evidence" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("You can", "You can’t go"),
        ("£1", "£1,200"),
        ("5%", "2.5%"),
        ("refundable", "non-refundable"),
        ("...", "a..."),
    ],
)
def test_a_match_cannot_split_a_word_or_a_figure(words, text):
    assert find_words(words, text) is None


def test_a_fragment_is_widened_to_keep_its_negation():
    result = ask_with_evidence("It is not true that pets are allowed. Bring a towel.", "pets are allowed")
    assert [quote.text for quote in result.evidence] == ["It is not true that pets are allowed."]


def test_the_cited_unit_is_preferred():
    assert locate("same words", read_text("Same words.\n\nSame words.", "s"), cited=1).unit.id == 1
