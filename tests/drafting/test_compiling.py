import json
from pathlib import Path

import pytest
from library import BOOK, FACTS, POLICY, write
from scripted import Scripted

import onlyif
from onlyif.drafting import compiling
from onlyif.loading import load, load_rule, units_in
from onlyif.rules.book_file import parse_yaml

PEOPLE = {
    "examples": [
        {"decision": "borrow", "about": "Just 18.", "facts": {"member": True, "age": 18}, "expect": "yes"},
        {"decision": "charge", "about": "No cap.", "facts": {"days_late": 20}, "expect": 40},
        {"decision": "locker", "facts": {"volunteer": False}, "expect": "no"},
    ]
}


class Named(Scripted):
    """Its replies are kept on disk."""

    model_name: str = "named"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch, empty_cache):
    monkeypatch.chdir(tmp_path)


def compiled(model, said=None):
    drafted = compiling.compile_book(load(POLICY)[0], model, say=(said if said is not None else []).append)
    write("book.yaml", drafted.text)
    return load_rule("book.yaml").book, [*drafted.notes, *drafted.warnings]


def test_mistakes_go_back_for_repair_and_a_disagreement_goes_to_the_owner(cli):
    wrong = [BOOK.replace("rule: volunteer", "rule: helper"), BOOK.replace("quote: Members", "quote: Anyone")]
    model = Scripted(replies={"write_book": [*wrong, BOOK], "make_people": PEOPLE})
    book, notes = compiled(model)
    repairs = [each["messages"][-1].content for each in model.calls[1:3]]
    assert ("helper" in repairs[0], '"Anyone"' in repairs[1]) == (True, True)
    assert [each.disputed for each in book.examples] == [False, False, False, True, False]
    assert [each.partition(":")[0] for each in notes] == ["To approve", "To settle"]
    assert "For days_late=20 (No cap.), it expects 40 and gets £30." in notes[1]
    write("policy.md", POLICY)
    assert [
        cli("check", "policy.md", "--rule", "book.yaml", *each).exit_code for each in ([], ["--strict"])
    ] == [0, 1]


def test_the_second_reader_never_sees_a_rule_or_what_the_book_gave():
    unreadable = {
        "examples": [*PEOPLE["examples"], {"decision": "borrow", "facts": {"age": "old"}, "expect": "no"}]
    }
    model = Scripted(replies={"write_book": BOOK, "make_people": [unreadable, PEOPLE]})
    compiled(model)
    seen = "".join(each.content for each in model.calls[-1]["messages"])
    assert ("up to £30" in seen, "age is not given in the form" in seen) == (True, True)
    assert not any(
        each in seen for each in ("Sundays", "late_charge", "age >= 18", "member and adult", "gets £30")
    )


def test_repairs_are_bounded_and_a_book_that_loads_is_kept_but_gives_no_plain_yes():
    failing = BOOK.replace("age >= 18", "age >= 16")
    model = Scripted(replies={"write_book": failing, "make_people": "No."})
    _, notes = compiled(model)
    assert len(model.given("write_book")) == 4
    assert notes[0].startswith("To mend: borrow: the example at line")
    assert notes[-1].startswith("The second reader gave no usable example")
    assert not onlyif.ask(POLICY, "borrow", rule="book.yaml", facts=FACTS["borrow"]).is_yes
    with pytest.raises(onlyif.ModelError, match="holds no rulebook"):
        compiled(Scripted(replies={"write_book": "Sorry."}))


def one_part(given):
    """The entries of BOOK that quote this part."""
    data, reply = parse_yaml(BOOK, "")[0], {"format": 3}
    if "## Borrowing" in given["part"]:
        conditions = {key: data["conditions"][key] for key in ("member", "adult")}
        reply |= {
            "variables": data["variables"],
            "conditions": conditions,
            "decisions": {"borrow": data["decisions"]["borrow"]},
        }
    if "## Late" in given["part"]:
        assert "days_late:" in given["book"]
        reply |= {"values": data["values"], "decisions": {"charge": data["decisions"]["charge"]}}
    if "## Lockers" in given["part"]:
        reply |= {
            "conditions": {"volunteer": data["conditions"]["volunteer"]},
            "decisions": {"locker": data["decisions"]["locker"]},
        }
    return json.dumps(reply)


def test_a_long_policy_is_compiled_in_parts_that_share_variables_and_carries_on_after_a_stop(monkeypatch):
    def stopping(given):
        if "## Lockers" in given["part"]:
            raise ConnectionError
        return one_part(given)

    monkeypatch.setattr(compiling, "PART_WORDS", 18)
    with pytest.raises(onlyif.ModelError):
        compiled(Named(replies={"write_book": stopping}))
    model, said = Named(replies={"write_book": one_part, "make_people": PEOPLE}), []
    book, _ = compiled(model, said)
    assert (list(book.decisions), list(book.variables)) == (list(FACTS), ["age", "days_late"])
    assert [each["part"].partition("\n")[0] for each in model.given("write_book")] == ["## Lockers"]
    assert "Writing part 4 of 4, from Lockers" in said


def test_a_part_never_ends_within_a_list_or_a_table_and_none_is_empty():
    text = (Path(__file__).parents[1] / "policy" / "policy.md").read_text(encoding="utf-8")
    units = units_in(load(text)[0])[0]
    for words in (1, 10, 40, 10_000):
        parts = list(compiling.parts_of(units, words))
        assert [unit for part in parts for unit in part] == units
        assert not any(part[0].kind in ("item", "row") for part in parts)
