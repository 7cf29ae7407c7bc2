"""A verdict that would rest on an inference is right or unknown. The real judge runs."""

from datetime import date

import pytest

from onlyif.engines.local.judge import decide


@pytest.mark.parametrize(
    ("said", "condition", "may_be"),
    [
        ("I am a permanent employee and I earn £31,000 a year.", "You have passed your probation.", {None}),
        ("I'm off work on doctor's orders.", "You have a doctor's note.", {None}),
        ("I cancelled the trip on doctor's orders.", "You cancelled for medical reasons.", {True}),
        ("I haven't asked my manager.", "Your manager has approved it.", {None, False}),
        ("My account balance is £250 overdrawn.", "Your account balance is at least £100.", {None, False}),
        ("My account is £900 in the red.", "Your account balance is under £100.", {None, True}),
        ("My balance is £250.", "Your account balance is at least £100.", {True}),
    ],
)
def test_it_is_right_or_unknown(said, condition, may_be):
    assert decide(said, condition, date(2026, 1, 1)).holds in may_be
