import pytest
from hypothesis import given
from hypothesis import strategies as st

from onlyif.core.arithmetic import compute
from onlyif.core.figures import find_quantities
from onlyif.core.quantities import meets


@pytest.mark.parametrize(
    ("limit", "stated", "expected"),
    [
        ("at least £18,000", "£16.5k", False),
        ("at least £18,000", "16.5k", False),
        ("at most 5 days", "carry over 3 days", True),
        ("at least £18,000", "£18,000", True),
        ("more than £18,000", "£18,000", False),
        ("no more than £500", "five hundred pounds", True),
        ("under £500", "£500", False),
        ("£500 or less", "£500", True),
        ("at least £18,000 a year", "£1,500 a month", True),
        ("at least £18,000 a year", "£346 per week", False),
        ("at least £18,000 a year", "£12 an hour", None),
        ("under £18,000", "£2,000 a month", None),
        ("under £18,000", "$2,000", None),
        ("at least £18,000", "about £18,000", None),
        ("at least £18,000", "over £20,000", True),
        ("at least £18,000", "over £10,000", None),
        ("over £1.5m", "£2 million", True),
        ("aged 66 or over", "sixty-six years old", True),
        ("aged 16 to 19", "19 years old", True),
        ("between 50 and 100 km", "20 km", False),
        ("at least 3 but fewer than 15 years", "15 years", False),
        ("at least 2 years", "18 months", False),
        ("at least 2 years", "2 years and 3 months", True),
        ("at least 1 year", "12 months", True),
        ("more than 3 hours", "90 minutes", False),
        ("within 30 days", "a month", None),
        ("in the last 12 months", "3 weeks", True),
        ("at least 6 months", "3 days a week", None),
        ("more than 10 miles", "20 km", True),
        ("fewer than 50 members", "two hundred and five members", False),
        ("before 1 September 2024", "31 August 2024", True),
        ("before 1 September 2024", "September 1st, 2024", False),
        ("on or after 1 September 2024", "2024-09-01", True),
        ("before 1 September 2024", "March 2023", True),
        ("before 1 September 2024", "2024", None),
        ("before 1 June 2024", "03/09/2024", None),
        ("before 1 June 2024", "3 May", None),
        ("at least £18,000", "3 years", None),
    ],
)
def test_compares(limit, stated, expected):
    (required,), (given_figure,) = find_quantities(limit), find_quantities(stated)
    assert meets(given_figure, required) is expected


@pytest.mark.parametrize(
    "text", ["Plan 2", "section 12", "one of the following", "form SA100", "31 February 2024"]
)
def test_labels_and_impossible_dates_are_no_quantities(text):
    assert find_quantities(text) == ()


PIECES = [
    "£",
    "0",
    "16",
    "1,200",
    "2024",
    "to",
    "-",
    "and",
    "between",
    "years",
    "old",
    "a",
    "May",
    "over",
    "or more",
    "km",
    "half",
    ".",
]


@given(st.lists(st.sampled_from(PIECES)).map(" ".join) | st.text())
def test_any_text_gives_well_formed_quantities(text):
    for quantity in find_quantities(text):
        assert 0 <= quantity.start < quantity.end <= len(text)
        assert quantity.low <= quantity.high


@pytest.mark.parametrize(
    ("operation", "operands", "expected"),
    [
        ("sum", ["1,200 crates", "thirty"], "1230"),
        ("difference", ["0.1", "0.3"], "0.2"),
        ("count", ["oak", "ash"], "2"),
        ("complement", ["37.5%"], "62.5"),
        ("years", ["1921", "4 May 1904"], "17"),
        ("days", ["28 February 2024", "1 March 2024"], "2"),
        ("least", ["3 May 1950", "9 April 1950"], "second"),
        ("greatest", ["5", "5"], None),
        ("sum", ["12", "many"], None),
    ],
)
def test_computes(operation, operands, expected):
    assert compute(operation, operands, ["first", "second"]) == expected
