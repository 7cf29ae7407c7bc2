from pathlib import Path

import pytest
import yaml
from library import BOOK

from onlyif.rules.book_file import parse_yaml
from onlyif.rules.book_writing import as_yaml, rewritten

MOVED = "# Comments that stood on lines which have been rewritten:\n"
ROOT = Path(__file__).parents[2]
BOOKS = [*ROOT.glob("examples/*.yaml"), *ROOT.glob("tests/stored/**/*.yaml"), *ROOT.glob("tests/*/book.yaml")]


def data_in(text):
    return parse_yaml(text, "book")[0]


@pytest.mark.parametrize("path", BOOKS, ids=lambda path: path.name)
def test_adding_a_key_leaves_every_word_as_it_was(path):
    text = path.read_text(encoding="utf-8")
    written = rewritten(text, data_in(text) | {"added": {"a": "b"}})
    assert written.split() == f"{text}added:\n  a: b\n".split()


@pytest.mark.parametrize(
    "text",
    ["no", "007", "1e3", "null", "~", "", "a: b", "# x", "- a", "\x1b[2J", "a\u2028b", "1:30", "<<", "="],
)
def test_text_stays_text_for_any_reader(text):
    written = as_yaml({"format": "3", "accepted": {text: text}, "weekend": [text]})
    assert yaml.safe_load(written) == {"format": 3, "accepted": {text: text}, "weekend": [text]}


def test_no_comment_is_lost_with_the_line_that_it_stood_on():
    data = data_in(BOOK)
    del data["variables"]["age"], data["conditions"]["member"], data["values"], data["examples"][0]
    written = rewritten(BOOK, data)
    assert data_in(written) == data
    for comment in ("reworded", "The insurer insists", "set in March", "What people ask", "a real case"):
        assert written.count(f"# {comment}") == 1


def test_an_edit_does_not_spread_through_an_alias():
    text = "format: 3\nvariables:  # shared\n  a: &both {type: number}\n  b: *both\n"
    data = data_in(text)
    data["variables"]["a"] = {"type": "date"}
    assert (data_in(written := rewritten(text, data)), "# shared" in written) == (data, True)


@pytest.mark.parametrize(
    ("without", "added"),
    [
        ("a:\n  x:\n    ruling: R\n{}\n# About b.\nb: 1\n", "    approved: true\n"),
        ("a:\n  x:\n    ruling: R\n{}    unit: days\n", "    approved: true\n"),
        ("a:\n- p: 1\n{}\n# About b.\nb: 1\n", "- p: 2\n"),
        ("a:\n  x: 1\n{}\nb: 1\n", "  z: 2\n"),
        ("a:\n- p: 1\n{}# About 3.\n- p: 3\n", "- p: 2\n"),
    ],
)
def test_a_comment_stays_above_its_line_when_another_comes_or_goes(without, added):
    short, long = without.format(""), without.format(added)
    assert rewritten(short, parse_yaml(long, "")[0]) == long
    assert rewritten(long, parse_yaml(short, "")[0]) == short


def test_a_comment_stays_above_the_line_that_it_is_about():
    text = "v:\n# one\n- {w: a}  # c\n# two\n- w: b  # d\n  t: |\n    # text\n    x\n\n# three\nx: 1\n"
    data = data_in(text)
    assert rewritten(text, data | {"x": "2"}) == text.replace("x: 1", "x: 2")
    assert rewritten(text, data | {"v": data["v"][:1]}).endswith("# three\nx: 1\n\n" + MOVED + "# d\n")
