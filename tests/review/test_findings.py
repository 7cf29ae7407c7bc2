"""What `check` and `diff` say of a format 3 book."""

import pytest
from trips import TRIPS, TRIPS_BOOK, trips_book

HEAVY = TRIPS_BOOK.replace("rule: weight > 50", "rule: heavy").replace(
    "conditions:\n",
    "conditions:\n  heavy: {text: It weighs over 50 lbs., when: weight > 50, quote: over 50 lbs}\n",
)


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("leave_days + carried_over", "leave_days + weight", "mixes two units, days and lbs"),
        ("else 0.45) for", "else 0.45) + 0 for", None),
        ("t.miles * (0.20 if t.by_bike else 0.45)", "t.miles", "mixes two units, £ and miles"),
        ("when: weight > 50", "when: weight >= 50", "heavy: its `text` gives another limit than its `when`"),
        ("then: 30,", "then: 31,", "leave_days, case 1 has 31"),
        ("then: 25,", "then: 25, ruling: New staff too.,", "leave_days, case 3 has a draft ruling"),
    ],
)
def test_a_finding_is_made_only_where_there_is_cause(cli, tmp_path, old, new, finding):
    (tmp_path / "trips.md").write_text(TRIPS, encoding="utf-8")
    done = cli("check", tmp_path / "trips.md", "--rule", trips_book(tmp_path, HEAVY.replace(old, new)))
    found = [line for line in done.stdout.splitlines()[:-1] if "no decision uses" not in line]
    assert (done.exit_code, [finding in each for each in found]) == (0, [True] if finding else [])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("0.45", "0.50", "by_bike=no"),
        ("then: 30", "then: 31", "grade=manager"),
        ("weight > 50,", "weight >= 50,", "For weight=50: no before, yes now."),
        ("leave_days + carried_over", "carried_over + leave_days", "The rule changed."),
        ("quote: need a porter", "quote: a porter", "Only the words changed."),
    ],
)
def test_diff_never_calls_a_change_of_logic_one_of_words(cli, tmp_path, old, new, said):
    (tmp_path / "new.yaml").write_text(TRIPS_BOOK.replace(old, new), encoding="utf-8")
    assert said in cli("diff", trips_book(tmp_path), tmp_path / "new.yaml").stdout
