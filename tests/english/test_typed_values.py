"""The ways that people and spreadsheets write one value. Each is read in full, or is unknown with a cause."""

import json
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from onlyif.engines.adoption import unplaced
from onlyif.english import doubts
from onlyif.english.values import NoValue, read_value, says_nothing
from onlyif.errors import InputError
from onlyif.facts import as_fact
from onlyif.migrations.books import book_from
from onlyif.review.examples import decided
from onlyif.rules.book import BookVariable
from onlyif.rules.book_file import Lines
from onlyif.rules.evaluator import Program
from onlyif.rules.given import Span

TODAY = date(2025, 6, 15)
UNITS = {
    "plain": "",
    "salary": "£ a year",
    "savings": "GBP",
    "francs": "CHF",
    "rent": "€ a month",
    "dinars": "KWD",
    "score": "points",
    "share": "%",
    "warmth": "°C",
    "weight": "kg",
    "drink": "litres",
    "trip": "miles",
    "worked": "hours a week",
    "leave": "days",
}
VARIABLES = {name: {"type": "number", "unit": unit} for name, unit in UNITS.items()} | {
    "age": {"type": "number", "unit": "years old", "since": True, "whole": True},
    "service": {"type": "number", "unit": "months", "since": True},
    "waited": {"type": "number", "unit": "days", "since": True},
    "family": {"type": "number", "unit": "children", "whole": True},
    "born": {"type": "date"},
    "start_date": {"type": "date"},
    "expires": {"type": "date"},
}

READ = [
    ("plain", "-8", "-8|−8|–8|(8)|minus 8|-8.0|-8e0"),
    ("plain", "1500", "1,500|+1500|1'500|1’500.00|1 500|1\u202f500|1\u2009500,0|1\xa0500|1.500,00|1.5E+03"),
    ("plain", "1500", "1,5E+03|1.5k|001500|\u200e1500|１５００"),
    ("plain", "0.75", "0,750|0.750|00,750|,75|.75|0,75|3/4|¾|7.5e-1"),
    ("plain", "1234567", "1,234,567|1.234.567|12,34,567|1'234'567"),
    ("plain", "0.30000000000000004", "0.30000000000000004"),
    ("salary", "30000", "£30,000|30,000|30,000.00|30,000 £|30000 GBP|GBP30,000|£30,000 GBP|30k|£30 000"),
    ("salary", "30000", "30000,00|£30,000 p.a.|30000pa|£30,000 annually|thirty grand|£30000,-|£0.030M"),
    ("salary", "18000", "£1,500 a month|£1,500 monthly|1500 pcm|£1,500/month|£4,500 quarterly"),
    ("salary", "-250", "(£250)|£(250)|(250.00)|-£250|£-250|−£250"),
    ("savings", "5000", "5000|£5,000|5,000 GBP|GBP 5000|gbp 5000|5k"),
    ("francs", "5000", "5'000|CHF 5'000.00|CHF 5’000.–|5000.-|5000 CHF|CHF5000|chf 5000"),
    ("rent", "1000.5", "1.000,50 €|€1.000,50|1 000,5 €|1000.50 EUR|€12,006 a year"),
    ("dinars", "1.5", "1.500|KWD 1.500"),
    ("score", "1", "1|1 point|1 Points"),
    ("share", "95.5", "95.5|95.5%|95,5 %|95.5 percent"),
    ("share", "0.5", "0.5%|0,5 %|0,500%"),
    ("warmth", "-8", "-8|−8 °C|-8C|-8°|-8 degrees|-8 ºC|-8℃|17.6°F|-8,0|(8)|－８．０"),
    ("weight", "0.75", "0,750|0,750 kg|750 g|0.750kg"),
    ("weight", "19125", "19,125"),
    ("weight", "19.125", "19.125|19kg 125g"),
    ("drink", "0.5", "500 ml|500 ML"),
    ("trip", "0.5", "0,500|0,500 miles|1/2|½ mile"),
    ("worked", "37.5", "37,5|37 hours 30|37 1/2|37.5h/w|37.5 hours weekly"),
    ("family", "1", "1|1.0|one|1 child"),
    ("age", "55", "15/06/70|15-Jun-70|15.06.70|15 June '70|19700615|1970-01-01|1970-06-15T10:00:00Z|55,9"),
    ("age", "15", "15/06/10|15 years 11 months"),
    ("service", "72", "6 years|2019-06-15|15/06/19|15-JUN-2019 09:30|5 yrs 12 mths"),
    ("waited", "2", "48 hours|2025-06-13"),
    ("born", "1965-06-15", "15-Jun-65|15/06/65|6/15/65|15Jun1965|June 15, 65"),
    ("start_date", "1985-06-15", "15/06/85"),
    ("start_date", "2015-03-20", "20/03/15|20.3.15|20 March 15"),
    ("expires", "2015-03-20", "2015-03-20T10:00:00Z|2015-03-20T23:30:00-05:00|2015-03-20 00:00:00.000"),
    ("expires", "2015-03-20", "20/03/2015 10:00|3/20/2015 12:00:00 AM|20150320|2015/3/20|20. 3. 2015"),
    ("expires", "2015-03-20", "Friday, 20 March 2015|Mar 20th, 2015|2015-Mar-20|the 20th of March 2015"),
]
UNKNOWN = [
    ("plain", doubts.NOT_UNDERSTOOD, "8-|- 8|--5|12 34|5 apples|5?|~5|5 or 6|2²|10^3|1e99|#DIV/0!"),
    ("plain", doubts.COMMA, "1234,567|30,0000"),
    ("salary", doubts.NOT_UNDERSTOOD, "£1,500 twice a month|£1,500 biweekly|£1,500 semi-monthly|250 DR"),
    ("salary", doubts.NOT_UNDERSTOOD, "£30,000 pro rata|£30,000 + bonus|£1,500 x 12|£5 every 0 weeks"),
    ("salary", doubts.NOT_UNDERSTOOD, "$100 to £200|€500 GBP|£1,500 a month to £30,000 a year"),
    ("salary", doubts.OTHER_UNIT, "$30,000|30000 USD|£15/hr|30%|3 months"),
    ("savings", doubts.OTHER_UNIT, "5000 EUR|£500 per person|£5 an hour"),
    ("plain", doubts.OTHER_UNIT, "5%|5 kg"),
    ("score", doubts.NOT_UNDERSTOOD, "5 poi|5 out of 10|(5)"),
    ("score", doubts.SLASH, "5/10|3/4"),
    ("weight", doubts.NOT_UNDERSTOOD, "11st 40|1kg -5g|2 x 10kg|20 kg each|1 m to 3 kg"),
    ("weight", doubts.OTHER_UNIT, "20 m|20 kg a week"),
    ("trip", doubts.SHORT_UNIT, "5m|5k"),
    ("worked", doubts.OTHER_UNIT, "5 days|7.5 hours a day|7:30"),
    ("leave", doubts.OTHER_UNIT, "8 hours|5 days a week"),
    ("leave", doubts.NOT_COUNTED, "2024-01-01|1 May 2024|15-Jun-24|yesterday|0000-00-00"),
    ("age", doubts.PLACEHOLDER, "0000-00-00|00/00/0000|1900-01-00|1900-01-01|1899-12-30|0001-01-01|00000000"),
    ("age", doubts.IMPOSSIBLE, "-1|200|999|1850-03-20"),
    ("age", doubts.YEAR_OR_COUNT, "1970"),
    ("age", doubts.SERIAL, "25569"),
    ("age", doubts.FUTURE, "2030-01-01"),
    ("age", doubts.CENTURY, "16/06/25"),
    ("service", doubts.CENTURY, "20/07/25|20/07/40"),
    ("born", doubts.PLACEHOLDER, "00/01/1900|01/01/1900|1753-01-01|9999-12-31|0015-03-20"),
    ("born", doubts.NO_SUCH_DAY, "2015-02-30|31/04/2015|2015-20-03|32/01/15|Monday, 20 March 2015"),
    ("born", doubts.SERIAL, "42083|42083.5"),
    ("born", doubts.NO_YEAR, "20 March|Mar 15"),
    ("born", doubts.NOT_UNDERSTOOD, "0|3000|2011-12|Q1 2015|20/03/2015?|1426845600"),
    ("expires", doubts.CENTURY, "15/06/70|15/06/24|15-Jun-65|before 15/06/70|March '15"),
]
EITHER = [
    ("salary", "£30.000", 30, 30000, doubts.POINT),
    ("plain", "£1.500", 1.5, 1500, doubts.POINT),
    ("savings", "1.500", 1.5, 1500, doubts.POINT),
    ("share", "0,96", Fraction("0.96"), 96, doubts.SHARE),
    ("salary", "£25k-30k", 25000, 30000, None),
    ("born", "03/04/2015", date(2015, 3, 4), date(2015, 4, 3), doubts.ORDER),
    ("born", "20-03-15", date(2015, 3, 20), date(2020, 3, 15), doubts.ORDER),
    ("born", "03/2015", date(2015, 3, 1), date(2015, 3, 31), None),
    ("born", "2015-06-20T23:00:00Z", date(2015, 6, 20), date(2015, 6, 21), doubts.MIDNIGHT),
]


def each_of(rows):
    return [(name, words, expected) for name, expected, forms in rows for words in forms.split("|")]


def read(name, value, today=TODAY, **options):
    return read_value(name, BookVariable(**VARIABLES[name]), as_fact(value), today, **options)


@pytest.mark.parametrize(("name", "words", "expected"), each_of(READ))
def test_it_is_read(name, words, expected):
    is_a_date = VARIABLES[name]["type"] == "date"
    assert read(name, words).value == (date.fromisoformat(expected) if is_a_date else Fraction(expected))


@pytest.mark.parametrize(("name", "words", "doubt"), each_of(UNKNOWN))
def test_it_is_unknown_with_its_cause(name, words, doubt):
    assert read(name, words) == (None, False, doubt)


@pytest.mark.parametrize(("name", "words", "low", "high", "doubt"), EITHER)
def test_two_readings_give_a_span(name, words, low, high, doubt):
    low, high = (each.toordinal() if isinstance(each, date) else each for each in (low, high))
    assert read(name, words) == (Span((low, 0), (high, 1)), False, doubt)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("salary", 1.459, Fraction("1.459")),
        ("salary", Decimal("30.000"), 30),
        ("share", 0.96, Fraction("0.96")),
        ("share", Decimal(1) / 3, Fraction(Decimal(1) / 3)),
        ("waited", 2019, 2019),
        ("waited", 0.1 + 0.2, Fraction("0.30000000000000004")),
        ("weight", 1e-7, Fraction(1, 10**7)),
        ("born", date(1900, 1, 1), date(1900, 1, 1)),
        ("expires", date.max, date.max),
        ("expires", date.min, date.min),
        ("expires", datetime(2015, 6, 20, 23), date(2015, 6, 20)),
    ],
)
def test_a_programs_value_is_exact(name, value, expected):
    assert read(name, value).value == expected


def test_a_conversion_that_is_not_exact_names_the_unit_to_give():
    assert read("service", "3 months", into="days").doubt == doubts.inexact_in("days")


def test_a_programs_value_is_exact_in_another_unit():
    assert read("salary", 1.125, bare_unit="£ a month").value == Fraction("13.5")
    assert read("warmth", 100, into="°F").value == 212


@pytest.mark.parametrize(("today", "age"), [(date(2026, 2, 28), 17), (date(2026, 3, 1), 18)])
def test_one_born_on_29_february_comes_of_age_on_1_march(today, age):
    assert read("age", "2008-02-29", today).value == age


PIECES = [*"0123456789,.-/'( )%£e+kT:", "00", "2015", "Jun", " a month", "GBP", " to ", "kg", "9999"]


@given(st.sampled_from(list(VARIABLES)), st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_is_a_value_or_has_a_cause(name, words):
    try:
        value, _, doubt = read(name, words)
    except NoValue:
        return
    assert value is not None or doubt or says_nothing(words)


def outcome(formula, variables, facts):
    answer = {"text": "it", "formula": formula, "quote": "q"}
    book = {"format": 3, "variables": variables, "decisions": {"it": {"question": "?", "answers": [answer]}}}
    return decided(Program(unplaced(book_from(book, Lines()), "it")), facts, TODAY)


def test_what_is_not_read_takes_no_assume_and_the_warning_gives_the_fix():
    found = outcome("age", {"age": VARIABLES["age"] | {"assume": 40}}, {"age": "0000-00-00"})
    assert (found.status, found.assumed) == ("conditional", [])
    assert found.warnings == [
        'The fact "age: 0000-00-00" is taken as unknown, because systems write that where they have no date. '
        "Give the real date, or leave it blank."
    ]


def test_a_lists_fields_are_read_alike():
    def total(*costs):
        bills = {"type": "list", "fields": {"cost": VARIABLES["francs"]}}
        items = json.dumps([{"cost": each} for each in costs])
        return outcome("sum(b.cost for b in bills)", {"bills": bills}, {"bills": items})

    assert total("CHF 1'000.–", "(250)", 1.25, "0,750").answers[0].value == "752"
    assert "bills[1].cost: 1.500" in total(5, "1.500").warnings[0]
    with pytest.raises(InputError, match="must be a number"):
        total(float("nan"))


@pytest.mark.parametrize("unit", ["months", "years", "years old"])
def test_whole_units_since_a_date_are_the_exact_count_rounded_down(unit):
    today = date(2025, 2, 28)
    whole, exact = (BookVariable(type="number", unit=unit, since=True, whole=each) for each in (True, False))
    for days in range(0, 1500, 13):
        day = date.fromordinal(today.toordinal() - days).isoformat()
        assert read_value("x", whole, day, today).value == read_value("x", exact, day, today).value // 1
