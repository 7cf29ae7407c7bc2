import json
import subprocess
import sys
from pathlib import Path

import pytest
from policies import CAN_I, FEES, GRANT
from scripted import Scripted

import onlyif
from onlyif.review.one_question import identify_rule
from onlyif.rules.book_writing import as_yaml

POLICY = Path(__file__).parents[1] / "policy" / "policy.docx"
MET = {"c1": True, "c2": False, "c3": True, "c4": True, "c5": False}


@pytest.fixture
def rule(cli, grant, tmp_path):
    assert cli("rules", grant, "-q", CAN_I, "-o", tmp_path / "rule.yaml").exit_code == 0
    return tmp_path / "rule.yaml"


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return text[: text.index(old)].count("\n") + 1


def essence(result):
    return (
        result.status,
        result.answers,
        result.ruled_out,
        [(each.id, each.verdict, each.quote) for each in result.conditions],
    )


@pytest.mark.parametrize(
    ("document", "question"),
    [
        (GRANT, CAN_I),
        (GRANT.replace("own your home", "**own** your\n  [home](x)").replace("\n", "\r\n"), CAN_I),
        (FEES.replace("£4", "£2"), "How much is the fee?"),
        pytest.param(
            "Rooms are for hire if you are a member. You can park if you are a member.",
            "Can I park?",
            marks=pytest.mark.writer,
        ),
        pytest.param(POLICY, "Can I get the allowance?", marks=pytest.mark.writer),
        (POLICY, "Can I rent a locker?"),
    ],
)
def test_an_unedited_file_gives_the_same_result(document, question, tmp_path):
    (path := tmp_path / "rule.yaml").write_text(
        as_yaml(identify_rule(document, question)[0]), encoding="utf-8"
    )
    reviewed = onlyif.ask(document, question, rule=path)
    assert reviewed.conditions
    assert (essence(reviewed), reviewed.warnings) == (essence(onlyif.ask(document, question)), [])


def test_a_correction_replaces_identification(grant, rule):
    edit(rule, "c3 and c4", "(c3 or c4)")
    model = Scripted(replies={})
    assert (
        onlyif.ask(grant, CAN_I, rule=rule, facts=MET | {"c4": False}, model=model).answers[0].text == "yes"
    )


def test_with_facts_no_model_is_loaded(grant, rule):
    script = (
        "import sys, onlyif, pathlib; "
        f"print(onlyif.ask(pathlib.Path({str(grant)!r}), {CAN_I!r}, rule={str(rule)!r}, "
        f"facts={{'c3': False}}).answers[0].text, "
        "{'ctranslate2', 'onnxruntime', 'faiss', 'openai'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "no set()\n"


def test_the_file_gives_the_question_and_survives_a_moved_source(cli, grant, rule):
    moved = grant.rename(grant.with_name("moved.md"))
    result = json.loads(cli("ask", moved, "--rule", rule, "--json").stdout)
    assert (result["question"], result["warnings"]) == (CAN_I, [])


def test_a_changed_source_names_the_quotes_that_no_longer_match(grant, rule):
    edit(grant, "had it before.", "had it before. Flats are excluded.")
    with pytest.raises(onlyif.InputError, match=r'"Flats are excluded\." is new'):
        onlyif.ask(grant, CAN_I, rule=rule)
    edit(grant, "under 5", "under 50")
    edit(grant, "Flats are excluded.", "\n\n# Toys\n\nBorrow one if you have a child under 5.")
    with pytest.raises(onlyif.InputError, match='no longer match: c2 "you have a child under 5"\\.'):
        onlyif.ask(grant, CAN_I, rule=rule)


def test_another_question_is_warned_of(grant, rule):
    assert CAN_I in onlyif.ask(grant, "Must I repay it?", rule=rule).warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 3", "format: 4", "Upgrade"),
        ("not c5", "not c5 and c9", "c9 is not among"),
        ("not c5", "not (c5", "brackets"),
        ("  c2:", "  c1:", "twice"),
        ("  c2:", "  Second one:", "lower-case words"),
        ("    quote: you own", "    qoute: you own", "no such key"),
        ("text: You own your home.", "text: Note: you own it.", "colon"),
        ("text: You own your home.", "text: 'You own it.", "quotation marks"),
        ("text: You own your home.", "text: [a]", "must be text"),
        ("text: You own your home.", "text: !!python/object/apply:os.getcwd []", "must be text"),
        ("  c5:", "  c6: {text: a, quote: b}\n  c5:", "no answer's rule uses it"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(cli, grant, rule, old, new, cause):
    line = edit(rule, old, new)
    refused = cli("ask", grant, "--rule", rule)
    assert refused.exit_code == 2
    assert f"rule.yaml, line {line}: " in refused.stderr
    assert cause in refused.stderr


def test_a_bare_yes_is_text(grant, rule):
    edit(rule, "'yes'", "Yes")
    assert onlyif.ask(grant, CAN_I, rule=rule, facts={"c3": False}).answers[0].text == "no"


def test_corrections_are_not_overwritten(cli, grant, rule):
    assert "--force" in cli("rules", grant, "-q", CAN_I, "-o", rule).stderr


def test_a_no_lists_the_smallest_changes():
    result = onlyif.ask(GRANT, CAN_I, facts={"c1": False, "c2": False, "c5": True})
    assert result.answers[0].why_not == [["c1", "c5"], ["c2", "c5"]]
    assert "or you have a child under 5 and you have not had it before" in str(result)


@pytest.mark.parametrize("change", [{"c3": True}, {"c3": None}, {"c3": True, "c5": True}, {}])
def test_what_if_equals_asking_again(change):
    stored = onlyif.ask(GRANT, CAN_I, facts=MET | {"c3": False}).model_dump_json()
    result = onlyif.Result.model_validate_json(stored)
    facts = {name: value for name, value in (MET | {"c3": False} | change).items() if value is not None}
    assert essence(result.what_if(change)) == essence(onlyif.ask(GRANT, CAN_I, facts=facts))
    assert result.model_dump_json() == stored


def test_what_if_moves_between_tiers():
    result = onlyif.ask(FEES, "How much is the fee?", scenario="I am 30.")
    assert [each.text for each in result.what_if({"c3": True}).answers] == ["£4"]
    assert [each.text for each in result.what_if({"c2": False}).what_if({"c1": True}).answers] == ["£2"]
    with pytest.raises(onlyif.InputError, match="c1, c2, c3"):
        result.what_if({"Are you tall?": True})
