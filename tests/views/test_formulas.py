import re
from pathlib import Path

import pytest

from onlyif.drafting.finishing import read_back
from onlyif.rules.syntax import parse
from onlyif.views.formulas import Wording

PAGE = (Path(__file__).parent.parent.parent / "docs" / "language.md").read_text(encoding="utf-8")
WORDING = Wording(read_back(re.findall(r"(?s)```yaml\n(.*?)```", PAGE)[1]).book, lambda *_: "#")


def words(text):
    return WORDING.words(parse(text)).striptags()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("pay - (bonus - 1) * 2 / (3 * age)", "pay − (bonus − 1) × 2 ÷ (3 × age)"),
        ("pay - (bonus + 1)", "pay − (bonus + 1)"),
        ("max(0, min(pay, 300) - 75)", "the larger of 0 and ((the smaller of pay and 300) − 75)"),
        ("100 < pay <= 200", "100 is less than pay and pay is at most 200"),
        ("today <= start + months(3)", "today is on or before start + 3 months"),
        (
            "max(start, date(2024, 4, 6)) - working_days(1)",
            "(the later of start and 6 April 2024) − 1 working day",
        ),
        ("years_between(start, today) >= 5", "the whole years from start to today is at least 5"),
        ('zone not in ["home", "europe"]', "zone is not one of [“home”, “europe”]"),
        ("member or urgent and not adult", "member is true or (urgent is true and adult is not true)"),
        ("not (pay > 5 or member)", "it is not so that (pay is more than 5 or member is true)"),
        (
            "1 if member else 2 if pay < 9 else 3",
            "1 if member is true, or else 2 if pay is less than 9, or else 3",
        ),
        ("round(pay * 0.45, 2)", "(pay × 0.45) rounded to 2 decimal places"),
        ("share(pay, parts=4)", "share (for whole: pay; parts: 4)"),
        (
            "sum(b.kg for b in bags if b.tagged)",
            "the total of (b’s kg, for each b in bags where b’s tagged is true)",
        ),
        ("any(b.kg > 9 for b in bags)", "for at least one b in bags: b’s kg is more than 9"),
        ('sorted(bags, key="kg", reverse=True)', "bags in order by “kg”, highest first"),
        ('"<b>" == zone', "“<b>” is zone"),
    ],
)
def test_an_expression_is_put_in_words(code, expected):
    assert words(code) == expected


def test_expressions_that_differ_never_read_alike_or_as_code():
    rows = re.findall(
        r"(?m)^\| `(.+?)` \|.*\| (?!refused)[^|]+ \|$", PAGE.partition("### Numbers and text")[2]
    )
    worded = {parse(each): words(each) for each in rows}
    assert len(set(worded.values())) == len(worded) > 70
    assert [each for each in worded.values() if re.search(r"[_=<>*{]|\w\(", each)] == []


def test_a_test_becomes_a_list_in_the_conditions_own_words():
    test = WORDING.test(parse("resident and not (adult or pay > 5)"))
    first, second = test.parts
    assert [each.words.striptags() for each in (test, first, second, *second.parts)] == [
        "all of these hold:",
        "You live here.",
        "none of these holds:",
        "You are 18 or over.",
        "pay is more than 5",
    ]
