"""A mistake names its line and its fix, and a hostile book is refused before it can do harm."""

import time

import pytest
from small_books import answer_to, load, with_formula

from onlyif.errors import InputError
from onlyif.rules import ceilings
from onlyif.rules.book_file import read_book_text

# The mistake is on the last line.
MISTAKES = [
    ("variabels: {}", "Check its spelling"),
    ("weekend: [caturday]", "such as [saturday, sunday]"),
    ("holidays:\n- Christmas", "write a date as 2024-03-31"),
    ("variables:\n  Pay: {type: number}", "lower-case words"),
    ("variables:\n  a: {type: number}\n  a: {type: date}", "Rename or delete one"),
    ("variables:\n  a: {type: money}", "'number', 'date'"),
    ("variables:\n  a: {type: choice}", "a choice needs `options`"),
    ("variables:\n  a: {type: choice, options: zones}", "Add it there"),
    ("variables:\n  a: {type: choice, options: *zones}", "Write the value out"),
    ("variables:\n  a: {type: list}", "a list needs `fields`"),
    ("variables:\n  a: {type: date, whole: true}", "Delete it"),
    ("variables:\n  a:\n    type: number\n    assume: lots", "Write plain digits"),
    ("variables: {a: {type: date}}\nvalues:\n  a: {formula: 1, quote: q}", "Rename one"),
    ("conditions:\n  a: {text: So.}", "quote: it is missing. Add it"),
    ("conditions:\n  a:\n    text: So.\n    quote: q\n    test: over 5", "`when: age >= 18`"),
    ("conditions:\n  a:\n    text: So.\n    quote: q\n    when: 5", "Compare it with something"),
    ("values:\n  a: {formula: 1}", "Add the document's words"),
    ("values:\n  a: {quote: q}", "Give it just one"),
    ("values:\n  a: {formula: 1, quote: up to £1,500}", "holds a comma in quotation marks"),
    ("values:\n  a: {formula: a + 1, quote: q}", "a uses a. Break the circle"),
    ("values:\n  a: {formula: asked, quote: q}", "Break the circle"),
    ("values:\n  a: {of: [x, x], formula: x, quote: q}", "Rename one"),
    ("values:\n  a:\n    quote: q\n    formula: 1 +", "Check its brackets"),
    ("values:\n  a:\n    quote: q\n    formula: 1,500", "Drop the comma"),
    ("values:\n  a:\n    quote: q\n    formula: min(5,1,000)", "Drop the comma"),
    ("values:\n  a:\n    quote: q\n    formula: today + working_days(1)", "`holidays: []`"),
    ("values:\n  a:\n    quote: q\n    cases:\n    - {when: 1 > 2, then: 1}\n    - {then: today}", "alike"),
    (
        "values:\n  a:\n    quote: q\n    cases:\n    - {from: 2025-02-01, until: 2025-01-01, then: 1}",
        "`from`",
    ),
    ("values:\n  a:\n    quote: q\n    table:\n      by: [1]\n      rows:\n      - [1, 2, 3]", "Give it 2"),
    ("examples:\n- {decision: other, expect: 1}", "not among the decisions"),
    ("examples:\n- decision: asked\n  expect: 1\n  facts: {pay: 1}", "no variable or condition"),
]


@pytest.mark.parametrize(("sections", "fix"), MISTAKES)
def test_a_mistake_names_its_line_and_its_fix(sections, fix):
    with pytest.raises(InputError, match=rf"^book.yaml, line {sections.count(chr(10)) + 2}: ") as refusal:
        load(with_formula("a" if "asked, quote" in sections else "1", sections))
    assert fix in str(refusal.value)


def chain(count, first, step, of=""):
    """Values up to `v{count}`. In `step`, @ is the one before."""
    formulas = [first, *(step.replace("@", f"v{n}") for n in range(count))]
    lines = (f"  v{n}: {{of: [{of}], formula: '{each}', quote: q}}" for n, each in enumerate(formulas))
    return "\n".join(["values:", *lines])


def aliases(step):
    return "options:\n  a0: &a0 [x]\n" + "\n".join(
        f"  a{n + 1}: &a{n + 1} {step.replace('@', f'*a{n}')}" for n in range(60)
    )


HOSTILE = {
    "brackets": ("(" * 5000 + "1" + ")" * 5000, "", "nested more than 40"),
    "signs": ("-" * 15000 + "1", "", "nested more than 40"),
    "fields": ("today" + ".a" * 9000, "", "nested more than 40"),
    "long expression": ("1 + " * 6000 + "1", "", "20,000 characters"),
    "nested YAML": ("1", "options: " + "[" * 100 + "]" * 100, "nested more than 16"),
    "alias bomb": ("1", aliases("[@, @, @, @, @, @]"), "5,000,000 bytes"),
    "nested aliases": ("1", aliases("[@]"), "nested more than 16"),
    "alias of itself": ("1", "options: &a {a: *a}", "alias of nothing"),
    "range": ("sum(range(1e20))", "", "10,000 items"),
    "loops": ("sum(1 for a in range(9999) for b in range(9999) for c in range(9999))", "", "steps"),
    "working days": ("today + working_days(1e9)", "holidays: []", "steps"),
    "far date": ("today + months(1e25)", "", "outside the calendar"),
    "squaring": ("v40", chain(40, "99", "@ * @"), "too long to hold"),
    "doubling": ("len(v40)", chain(40, "[1]", "@ + @"), "10,000 items"),
    "lists of lists": ("v40", chain(40, "[1]", "[@, @]"), "nested more than 12"),
    "repeated text": ("[v0 for a in range(9999)]", chain(0, f'"{"a" * 19000}"', ""), "steps"),
    "chain": ("v500", chain(500, "1", "@ + 1"), "more than 50"),
    "deep chain": ("v49", chain(49, "1", "abs(" * 38 + "@" + ")" * 38), "nested too deeply"),
    "calls": ("v45(1)", chain(45, "p", "@(p * 2) + @(p * 2 + 1)", "p"), "steps"),
}


@pytest.mark.parametrize(("formula", "sections", "limit"), HOSTILE.values(), ids=HOSTILE)
def test_a_hostile_book_is_refused_quickly(formula, sections, limit):
    start = time.process_time()
    with pytest.raises(InputError, match=limit):
        answer_to(formula, sections)
    assert time.process_time() - start < 10


def test_a_giant_file_is_refused_unread(tmp_path):
    (tmp_path / "book.yaml").write_bytes(b"#" * (ceilings.FILE_BYTES + 1))
    with pytest.raises(InputError, match="Keep it under 5,000,000 bytes"):
        read_book_text(tmp_path / "book.yaml")


def test_a_chain_at_the_limit_is_answered():
    assert answer_to("v49", chain(49, "1", "sum(max(@, 1) + n for n in [1])")).value == "50"


def test_a_value_is_checked_once_for_arguments_that_are_alike():
    sections = chain(45, "1", '@("a" if True else p) + @("a" if False else p)', "p")
    assert answer_to('v45("a")', sections).value == str(2**45)
