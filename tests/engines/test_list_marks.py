"""How a list is marked does not reach the local models, unless the text refers to its numbers."""

import pytest

from onlyif.documents.text import read_text
from onlyif.documents.units import outline
from onlyif.engines.list_marks import with_plain_marks

ENTRIES = ("have lived here for 2 years", "rent a flat", "are retired")


def as_read(marks, lead_in="Grants go to people who:", after=""):
    entries = "\n".join(f"{mark} {entry}" for mark, entry in zip(marks.split(), ENTRIES, strict=True))
    return outline(with_plain_marks(read_text(f"{lead_in}\n\n{entries}\n\n{after}", "policy.md")))


@pytest.mark.parametrize("marks", ["1. 2. 3.", "(a) (b) (c)", "(i) (ii) (iii)", "1) 2) 3)", "• • •", "* * *"])
@pytest.mark.parametrize("lead_in", ["Grants go to people who:", "You must meet 2 of these:"])
def test_every_list_has_one_form(marks, lead_in):
    assert as_read(marks, lead_in) == as_read("- - -", lead_in)


@pytest.mark.parametrize(
    ("marks", "after"),
    [
        ("1. 2. 3.", "Rule 2 is waived for carers."),
        ("1. 2. 3.", "Carers need not meet condition 2."),
        ("(a) (b) (c)", "Carers need not meet (b)."),
        ("(a) (b) (c)", "# Carers\n\nClause 4(b) is waived."),
    ],
)
def test_a_list_that_is_referred_to_keeps_its_marks(marks, after):
    assert all(f"\n{mark} " in as_read(marks, after=after) for mark in marks.split())
