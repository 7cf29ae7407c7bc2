from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import onlyif
from onlyif.english.arithmetic import compute
from onlyif.english.figures import find_quantities
from onlyif.english.quantities import meets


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
        ("under £20,000 a year", "£400pw", False),
        ("under £20,000 a year", "£1,500 pcm", True),
        ("under £20,000 a year", "£1,000 every two weeks", False),
        ("under £20,000 a year", "£500 biweekly", None),
        ("under £20,000 a year", "£900 per term", None),
        ("under £20,000", "£25.000", False),
        ("under £20", "£1.459", None),
        ("over £20,000", "£25-30k", True),
        ("over €5,000", "7.250,00 €", True),
        ("over €85,000", "€112 500", True),
        ("under US$10,000", "HK$900", None),
        ("under $10,000", "$900 CAD", None),
        ("under £500", "CHF 20", None),
        ("at least £100", "-£250", False),
        ("at least £1", "99p", False),
        ("under £2,000", "1500", True),
        ("cannot exceed £500", "£600", False),
        ("must not be over £500", "£400", True),
        ("no more than 23 kg", "23,5 kg", False),
        ("no more than 23 kg", "30", None),
        ("no more than 75 kg", "11st 4lb", True),
        ("at least 6 feet", "5'11\"", False),
        ("below 38°C", "98.9F", True),
        ("over 1.25 acres", "1 1/2 acres", True),
        ("more than 30%", "a quarter of them", False),
        ("more than 5%", "1/3", None),
        ("more than 135 minutes", "2 hours 30 minutes", True),
        ("at least 6 months", "a quarter of a year", False),
        ("within 10 working days", "12 days", None),
        ("before 5pm", "4:30pm", True),
        ("before 5pm", "5:30", None),
        ("before 6 April 1960", "1960/12/01", False),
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


@pytest.mark.parametrize(
    ("condition", "scenario", "verdict"),
    [
        ("you are 18 or over", "I was born on 16 June 2007.", "contradicted"),
        ("you are 18 or over", "I was born on 15 June 2007.", "satisfied"),
        ("you have worked here for at least 6 months", "I started here last March.", "contradicted"),
        (
            "you claim within 30 days of the fire",
            "The fire was on 2 May 2024 and I claimed on 20 May 2024.",
            "satisfied",
        ),
        ("you are 18 or over", "I will be 18 next month.", "not_mentioned"),
        ("your income is under £20,000", "I was on £15,000 but now I earn £25,000.", "contradicted"),
        (
            "your income is under £20,000",
            "I earn £12,000 in one job and £11,000 in another.",
            "not_mentioned",
        ),
        ("your income is under £20,000", "My income is £2,5,000.", "not_mentioned"),
    ],
)
def test_the_local_judge_picks_the_figure_and_code_compares(condition, scenario, verdict):
    result = onlyif.ask(
        f"You can join if {condition}.", "Can I join?", scenario=scenario, today=date(2025, 6, 15)
    )
    assert [each.verdict for each in result.conditions] == [verdict]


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
        ("years", ["31 December 2023", "1 January 2024"], "0"),
        ("sum", ["1500", "1200"], "2700"),
        ("days", ["28 February 2024", "1 March 2024"], "2"),
        ("least", ["3 May 1950", "9 April 1950"], "second"),
        ("greatest", ["5", "5"], None),
        ("sum", ["12", "many"], None),
    ],
)
def test_computes(operation, operands, expected):
    assert compute(operation, operands, ["first", "second"]) == expected
