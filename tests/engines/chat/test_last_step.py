"""A chat model fits a solved rule to the person, and code holds it to the verdicts."""

import csv
from datetime import date

import pytest
import yaml
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from scripted import PERMIT, SILENT, Scripted, says, stage_of

import onlyif
from onlyif.batch.writing.line_formats import COLUMNS, Csv
from onlyif.engines import choice
from onlyif.nodes import identify
from onlyif.views.message import as_markdown
from onlyif.views.page import as_html
from onlyif.views.summary import as_brief, headline

PLOTS = """# Plots

Residents can rent a plot for £40 a year.

Nobody who has been evicted from a plot may rent one."""
FEES = """# Fees

Members pay up to £10 a month by card, and guests pay £25.

Schools are invoiced each term."""
ASSUMING = "Yes, assuming you have not been evicted from a plot."


def condition(name, unit, quote, text, is_side=False):
    return {
        "id": name,
        "unit": unit,
        "quote": quote,
        "text": text,
        "question": f"{text}?",
        "is_side": is_side,
    }


PLOT_RULE = {
    "conditions": [
        condition("c1", 1, "Residents", "You are a resident."),
        condition("c2", 2, "has been evicted from a plot", "You have been evicted from a plot.", True),
    ],
    "answers": [{"text": "yes", "unit": 1, "rule": "c1 and not c2"}],
}
FEE_RULE = {
    "conditions": [condition("c1", 1, "Members", "You are a member.")],
    "answers": [
        {"text": "up to £10", "unit": 1, "rule": "c1"},
        {"text": "£25", "unit": 1, "rule": "not c1"},
        {"text": "invoiced each term", "unit": 2},
    ],
}
RESIDENT, MEMBER = says("c1", "satisfied", "I live here"), says("c1", "satisfied", "I joined")


def concluded(*answers, detail=None, **mentioned):
    return {
        "reasoning": "",
        "answers": [{"number": each} if isinstance(each, int) else each for each in answers],
        "only_mention": [{"id": name, "is_true": holds} for name, holds in mentioned.items()],
        "detail": detail,
    }


def plot(conclude, verify=RESIDENT, scenario="I live here.", **more):
    model = Scripted(replies={"identify": PLOT_RULE, "verify": verify, "conclude": conclude})
    return onlyif.ask(PLOTS, "Can I rent a plot?", scenario=scenario, model=model, **more), model


def fee(conclude, verify=SILENT):
    model = Scripted(replies={"identify": FEE_RULE, "verify": verify, "conclude": conclude})
    return onlyif.ask(FEES, "What do I pay?", scenario="I joined.", model=model)


def texts(result):
    return [each.text for each in result.answers]


def test_it_sees_the_person_the_date_the_passages_the_verdicts_and_the_outcome():
    _, model = plot(concluded(0), today=date(2031, 5, 6))

    (given,) = model.given("conclude")
    assert (given["situation"], given["today"]) == ("I live here.", "2031-05-06")
    assert "for £40 a year" in given["passages"]
    assert (given["true"], list(given["to sort"])) == (["You are a resident."], ["c2"])
    assert given["answers"] == {"0": "yes (turns on c2)"}


def test_what_is_only_mentioned_is_assumed_in_every_headline_and_is_no_plain_yes():
    result, _ = plot(concluded(0, c2=False))

    assert (result.status, texts(result), result.is_yes) == ("answered", ["yes"], False)
    assert [(each.name, each.value) for each in result.assumed] == [("c2", False)]
    assert result.conditions[1].verdict == "not_mentioned"
    line = Csv().joined(1, Csv().rendered(result), "")
    row = dict(zip(COLUMNS, next(csv.reader([line.decode()])), strict=True))
    assert row["answer"] == "yes (assumed)"
    for shown in (str(result), as_html(result), as_brief(result), as_markdown(result), row["summary"]):
        assert ASSUMING[:-1] in shown.splitlines()[0] or f"<strong>{ASSUMING}" in shown


def test_an_assumption_can_be_put_right_with_no_model_even_once_stored():
    result, _ = plot(concluded(0, c2=False))
    stored = onlyif.Result.model_validate_json(result.model_dump_json())

    assert texts(stored.what_if({"c2": True})) == ["no"]
    assert stored.what_if({"c2": False}).is_yes


def test_a_condition_that_defines_who_is_eligible_is_never_assumed():
    result, _ = plot(concluded(0, c1=True, c2=False), verify=SILENT)

    assert (result.status, result.answers[0].missing) == ("conditional", ["c1"])


def test_it_cannot_go_against_a_verdict():
    evicted = says("c2", "satisfied", "I was evicted")

    result, _ = plot(concluded({"number": 0, "text": "yes"}, c2=False), evicted, "I was evicted.")

    assert (texts(result), result.assumed) == (["no"], [])


@pytest.mark.parametrize(("detail", "kept"), [("£40 a year", "£40 a year"), ("£4 a year", None)])
def test_a_detail_is_the_documents_own_words(detail, kept):
    result, _ = plot(concluded(0, detail=detail, c2=False))

    assert result.answers[0].detail == kept
    assert ("a year" in headline(result)) == bool(kept)


def test_an_answer_for_other_people_is_left_out():
    assert texts(fee(concluded(0, 1))) == ["up to £10", "£25"]


def test_an_answer_whose_conditions_are_met_cannot_be_left_out():
    assert texts(fee(concluded(1), MEMBER)) == ["up to £10", "invoiced each term"]


def test_an_answer_that_was_left_out_comes_back_when_the_facts_lead_to_it():
    result = fee(concluded(0))

    assert (texts(result), result.status) == (["up to £10"], "conditional")
    assert texts(result.what_if({"c1": False})) == ["£25"]


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("up to £10 a month", "up to £10 a month"),
        ("£10 a month", "up to £10"),
        ("up to £10 a week", "up to £10"),
        ("£25", "up to £10"),
        ("up to £10 a month by card, and guests pay £25", "up to £10"),
    ],
)
def test_an_answer_is_reworded_only_as_more_of_itself(words, kept):
    assert texts(fee(concluded({"number": 0, "text": words}), MEMBER)) == [kept]


def test_a_reply_that_twice_names_no_real_answer_changes_nothing():
    result, model = plot(concluded(7, c2=False))

    assert (result.answers[0].missing, len(model.given("conclude"))) == (["c2"], 2)


def test_a_reply_that_cannot_be_read_is_an_error():
    with pytest.raises(onlyif.ModelError, match="no JSON"):
        plot("Certainly!")


def test_one_persons_conclusion_does_not_reach_the_next():
    replies = {"identify": PLOT_RULE, "verify": RESIDENT, "conclude": [concluded(0, c2=False), concluded(0)]}
    model = Scripted(replies=replies)

    first, second = (
        onlyif.ask(PLOTS, "Can I rent a plot?", scenario="I live here.", model=model) for _ in range(2)
    )

    assert (first.status, second.status, len(model.given("identify"))) == ("answered", "conditional", 1)


def test_an_interview_does_not_ask_what_is_only_mentioned():
    model = Scripted(replies={"identify": PLOT_RULE, "verify": SILENT, "conclude": concluded(0, c2=False)})
    graph, config = onlyif.build_graph(model=model, checkpointer=InMemorySaver()), {"thread_id": "1"}
    request = {"documents": [PLOTS], "question": "Can I rent a plot?", "scenario": "I garden."}

    graph.invoke(request | {"interactive": True}, {"configurable": config})
    ended = graph.invoke(Command(resume="yes"), {"configurable": config})

    assert headline(onlyif.Result.model_validate(ended["result"])) == ASSUMING
    assert len(model.given("conclude")) == 1


def test_it_is_skipped_where_the_person_has_said_nothing():
    result, model = plot(concluded(0, c2=False), scenario="")

    assert (result.status, model.given("conclude")) == ("conditional", [])


def test_it_never_runs_on_a_reviewed_rule(tmp_path):
    rule = {
        "format": 3,
        "conditions": {"resident": {"text": "You are a resident.", "quote": "Residents"}},
        "decisions": {
            "plot": {
                "question": "Can I rent a plot?",
                "answers": [{"text": "yes", "rule": "resident", "quote": "can rent a plot"}],
            }
        },
    }

    (path := tmp_path / "rule.yaml").write_text(yaml.safe_dump(rule), encoding="utf-8")

    result, model = plot(concluded(0), says("resident", "satisfied", "I live here"), rule=path)

    assert (result.is_yes, model.given("conclude")) == (True, [])


def in_a_new_process(monkeypatch):
    monkeypatch.setattr(identify, "_identified", type(identify._identified)(8))
    choice._named.cache_clear()


def test_a_chat_models_rule_outlasts_the_process_and_holds_nothing_of_the_person(
    server, empty_cache, monkeypatch
):
    def stages_for(model, scenario):
        in_a_new_process(monkeypatch)
        server.requests.clear()
        result = onlyif.ask(PERMIT, "Can I get a permit?", scenario=scenario, model=model)
        assert result.answers[0].rule == "c1 and c2"
        return [stage_of(each["messages"][0]["content"]) for each in server.requests]

    assert "identify" in stages_for("openai:m", "I keep ferrets.")
    assert stages_for("openai:m", "I keep bees.") == ["verify", "conclude"]
    assert "identify" in stages_for("openai:another", "I keep bees.")
    entries = list((empty_cache / "rules").iterdir())
    assert entries
    assert not any(b"I keep" in each.read_bytes() for each in entries)
    for each in entries:
        each.write_bytes(each.read_bytes()[:-9])
    assert "identify" in stages_for("openai:m", "I keep bees.")


def test_a_model_with_no_name_keeps_nothing_on_disk(empty_cache):
    plot(concluded(0))

    assert not (empty_cache / "rules").exists()


def test_an_entry_that_two_lists_share_reaches_the_model_under_both():
    filler = "\n\n".join(f"Room {n} has a desk, a lamp, a chair and a view of the yard." for n in range(20))
    lists = "By day, bring:\n\n- a pass\n- a key\n\nBy night, bring:\n\n- a pass\n- a torch"
    text = f"# Hire\n\n{lists}\n\n{filler}"
    rule = {
        "conditions": [
            condition("c1", 2, "a pass", "You bring a pass by day."),
            condition("c2", 5, "a pass", "You bring a pass by night."),
        ],
        "answers": [{"text": "yes", "unit": 1, "rule": "c1 or c2"}],
    }
    model = Scripted(replies={"identify": rule, "verify": SILENT})

    onlyif.ask(text, "Can I get in?", scenario="I have a pass.", model=model)

    assert model.given("verify")[0]["context"].endswith(
        "By day, bring:\n- a pass\nBy night, bring:\n- a pass"
    )


def test_an_entry_of_the_answers_own_list_is_never_assumed():
    text = "# Plots\n\nTo rent a plot you must:\n\n- live here\n- never have been evicted"
    evicted = condition("c2", 3, "have been evicted", "You have been evicted.", is_side=True)
    rule = PLOT_RULE | {"conditions": [condition("c1", 2, "live here", "You live here."), evicted]}
    model = Scripted(replies={"identify": rule, "verify": RESIDENT, "conclude": concluded(0, c2=False)})

    result = onlyif.ask(text, "Can I rent a plot?", scenario="I live here.", model=model)

    assert (result.answers[0].missing, result.assumed) == (["c2"], [])
