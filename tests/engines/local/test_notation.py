"""Whatever a model would like to write, only a sound rule gets through."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onlyif.documents.quoting import find_words
from onlyif.engines.local.notation import Notation
from onlyif.rules.logic import leaves

PASSAGE = "Members may park for £4 a day, or £2 with a badge. No vans over 3 tonnes."
YES_NO, AMOUNT = Notation(PASSAGE, "Can I park?"), Notation(PASSAGE, "How much is it?")
TWO = "c1 Members => you are a member\nc2 vans over 3 tonnes => your van is over 3 tonnes\n"


def gets_through(notation, text):
    return all(notation.allows(text[:end], False) for end in range(1, len(text) + 1)) and notation.allows(
        text, True
    )


@pytest.mark.parametrize(
    ("notation", "text"),
    [
        (YES_NO, "none"),
        (YES_NO, TWO + "A yes <= c1 and not c2"),
        (YES_NO, TWO + "A no <= not (c1 or at_least(1, c1, c2))"),
        (YES_NO, "E No vans\nA no <= always"),
        (AMOUNT, "c1 with a badge => you have a badge\nA £4 a day <= not c1\nA £2 <= c1"),
    ],
)
def test_a_sound_rule_can_be_written(notation, text):
    assert gets_through(notation, text)


@pytest.mark.parametrize(
    ("notation", "text"),
    [
        (YES_NO, "c1 Guests => you are a guest\nA yes <= c1"),
        (YES_NO, "c1 Mem => you are a member\nA yes <= c1"),
        (YES_NO, "c1 vans => your van is over 5 tonnes\nA no <= c1"),
        (YES_NO, "c1 Members => you are a member\nc2 park => You are a member.\nA yes <= c1 and c2"),
        (YES_NO, TWO + "A yes <= c1 and c3"),
        (YES_NO, TWO + "A yes <= (c1 and c2"),
        (YES_NO, TWO + "A yes <= always"),
        (YES_NO, TWO + "A yes <= c1\nA no <= c2"),
        (YES_NO, TWO + "A £2 <= c1"),
        (YES_NO, TWO),
        (YES_NO, "A yes <= always"),
        (YES_NO, "none\nA yes <= always"),
        (AMOUNT, TWO + "A £9 <= c1"),
    ],
)
def test_an_unsound_one_cannot(notation, text):
    assert not gets_through(notation, text)


PIECES = "c1 |c2 |Members|a badge|Guests| => you do|\n|A |yes|£2| <= |c1|c2|c3| and |not |(|)|always|E |none"


@given(st.sampled_from([YES_NO, AMOUNT]), st.randoms(use_true_random=False))
def test_any_choice_among_allowed_pieces_ends_in_a_sound_rule_or_in_none(notation, random):
    text = ""
    for _ in range(25):
        if allowed := [each for each in PIECES.split("|") if notation.allows(text + each, False)]:
            text += random.choice(allowed)
        if notation.allows(text, True):
            written = notation.read(text)
            assert all(find_words(quote, PASSAGE) for quote, _ in written.conditions.values())
            assert all(set(leaves(rule)) <= written.conditions.keys() for _, rule in written.answers if rule)
            assert written.is_none != bool(written.answers)
