import pytest
from langchain_core.documents import Document
from scripted import PERMIT, PERMIT_RULE, Scripted, says

import onlyif
from onlyif.asking import make_request, run
from onlyif.english.questions import is_yes_no, split_options
from onlyif.english.tasks import infer_task
from onlyif.evaluation.predictions import options_for
from onlyif.nodes.graph_options import GraphOptions
from onlyif.prompts import evidence as prompts

FACT = "The mill was built in 1820."
LONG = f"{FACT} It closed in 1875.\n\n" + "Swans nest on the pond every spring. " * 40
TOWNS = [
    Document(text, metadata={"title": title})
    for title, text in {
        "The Salt Ledger": (
            "The Salt Ledger is a novel by Imre Calloway. It was published in 1931 and follows a clerk."
        ),
        "Imre Calloway": (
            "Imre Calloway was a novelist. He was born in Tarnwick. He kept bees for forty years."
        ),
        "The Iron Ledger": "The Iron Ledger is a novel by Petra Voss. It was published in 1912.",
        "Petra Voss": "Petra Voss was a novelist and painter. She was born in Eldmouth.",
        "Harbour Museum": "The museum holds 120 paintings and 45 maps. "
        + "Its rooms are repainted often. " * 35,
    }.items()
]


def reply(*answers, quotes=(FACT,), **more):
    return {
        "evidence": [{"quote": each} for each in quotes],
        "explanation": "why",
        "answers": list(answers),
        **more,
    }


def ask(question, document=LONG, first=None, second=None, **options):
    model = Scripted(replies={"e_step": first or reply("guess"), "g_step": second or reply("1820")})
    return onlyif.ask(document, question, method="evidence", model=model, **options), model


@pytest.mark.parametrize(
    ("question", "task", "answer"),
    [
        ("When was it built?", "qa", "1820"),
        ("When was it built?\nA. 1820\nB. 1920", "multiple_choice", "A"),
        ("Claim: the mill dates from 1820.", "fact_verification", "SUPPORTS"),
        ("Visitor: I love mills.\nGuide: So do I.\nVisitor: Tell me more.", "dialogue", "It is old."),
        ("Explain the mill's history.", "long_form", "It was built, then closed."),
    ],
)
def test_each_task_is_inferred_and_both_steps_share_its_instruction(question, task, answer):
    result, model = ask(question, first=reply(answer), second=reply(answer))
    assert (result.route.task, result.answers[0].text) == (task, answer)
    assert [call["messages"][0].content.startswith(prompts.TASKS[task]) for call in model.calls] == [
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("question", "forced", "variant", "reason"),
    [
        ("When was it built?", None, "base", "read from the text"),
        ("How many years did it run?", None, "pro", "arithmetic"),
        ("What can be inferred about the mill?", None, "pro", "logical"),
        ("What most likely powered it?", None, "pro", "commonsense"),
        ("When was it built?", "pro", "pro", "caller"),
        ("How many years did it run?", "base", "base", "caller"),
    ],
)
def test_chooses_base_or_pro_and_says_why(question, forced, variant, reason):
    result, model = ask(question, variant=forced)
    assert result.route.variant == variant
    assert reason in result.route.reason
    assert prompts.VARIANTS[variant] in model.calls[0]["messages"][0].content
    steps = onlyif.build_graph(model=model, method="evidence").stream(
        {"documents": [FACT], "question": question, "variant": forced}
    )
    assert [name for step in steps for name in step] == ["read", f"e_step_{variant}", "ground", "report"]


@pytest.mark.parametrize(
    ("question", "forced", "chosen", "has_original", "has_guess"),
    [
        ("When was it built?", None, "evidence", False, False),
        ("When was it built and when did it close?", None, "evidence_and_original", True, False),
        ("Explain the mill.", None, "provisional", False, True),
        ("When was it built?", "adaptive", "evidence_and_original", True, False),
        ("mill construction year", "adaptive", "evidence", False, False),
    ],
)
def test_the_g_step_reads_the_chosen_context(question, forced, chosen, has_original, has_guess):
    result, model = ask(question, g_context=forced)
    context = model.given("g_step")[0]["context"]
    assert (result.route.g_step, "Swans" in context, "guess" in context) == (chosen, has_original, has_guess)
    assert FACT in context
    assert result.answers[0].text == "1820"


NOTICE = "We give notice as follows:\n\n1. a week for juniors\n2. a month for seniors\n\n" + LONG


@pytest.mark.parametrize(
    "cited",
    [
        "We give notice as follows:",
        "2. a month for seniors",
        "[2] 2. a month for seniors",
        "as follows: 1. a week for juniors 2. a month for seniors",
        "as follows: a week for juniors a month for seniors",
    ],
)
def test_the_g_step_reads_a_lead_in_with_its_entries(cited):
    second = reply("a month", quotes=["a month for seniors"])
    result, model = ask("What notice do seniors get?", NOTICE, reply("a month", quotes=[cited]), second)
    context = model.given("g_step")[0]["context"]
    assert ("as follows" in context, "a month for seniors" in context, "Swans" in context) == (
        True,
        True,
        False,
    )
    assert (result.answers[0].quote.text, result.warnings) == ("a month for seniors", [])


@pytest.mark.parametrize(
    ("question", "second"),
    [("When was it built?", reply("1720")), ("Is it new?", reply("yes", quotes=["The mill is new."]))],
)
def test_a_g_steps_answer_that_the_text_does_not_bear_is_only_provisional(question, second):
    result, _ = ask(question, first=reply(second["answers"][0]), second=second)
    assert (result.status, result.provisional) == ("not_covered", second["answers"][0])


@pytest.mark.parametrize("method", ["direct", "evidence"])
def test_one_prompt_can_pair_each_answer_with_its_conditions(method):
    paired = [{"answer": "a week", "quote": "for juniors"}, {"answer": "a month", "quote": "for seniors"}]
    good = reply("a week", "a month", quotes=["We give notice"], open_conditions=paired)
    invented = good | {"open_conditions": [{"answer": "a week", "quote": "for interns"}]}
    model = Scripted(replies={"direct": [invented, good], "e_step": [invented, good]})
    result = onlyif.ask(NOTICE[:80], "What notice do I get?", method=method, model=model)
    assert [(each.text, each.missing) for each in result.answers] == [("a week", ["c1"]), ("a month", ["c2"])]


@pytest.mark.parametrize(
    ("question", "task"),
    [
        ("Age: 34\nTown: Leeds", "qa"),
        ("Age: 34\nTown: Leeds\nCan I get a permit?", "qa"),
        ("Age: 34\nTown: Leeds. Can I get a permit?", "qa"),
        ("Job: I am a nurse.\nHome: I rent a flat.\nCan I get a permit?", "qa"),
        ("Guide: This is the mill.\nVisitor: How old is it?", "dialogue"),
        ("A: hi\nB: hello\nA: mills", "dialogue"),
    ],
)
def test_a_form_is_not_a_dialogue(question, task):
    assert infer_task(question) == task


@pytest.mark.parametrize(("options", "first"), [({}, "identify"), ({"variant": "base"}, "e_step")])
def test_auto_leaves_a_text_with_no_rules_to_evidence(options, first):
    no_rules = {"conditions": [], "answers": [], "only_facts": True}
    model = Scripted(replies={"identify": no_rules, "e_step": reply("1820")})
    result = onlyif.ask(FACT, "When was it built?", model=model, **options)
    assert (result.answers[0].text, model.calls[0]["stage"], len(model.calls)) == ("1820", first, 2)


def test_invented_evidence_never_reaches_the_g_step():
    result, model = ask(
        "When was it built?", first=reply("1720", quotes=[FACT, "The mill was built in 1720."])
    )
    (given,) = model.given("g_step")
    assert (FACT in str(given), "1720" in str(given)) == (True, False)
    assert "1720" in result.warnings[0]


@pytest.mark.parametrize(("operands", "expected"), [(["1820", "1875"], "55"), (["1820", "1900"], "50")])
def test_code_does_the_arithmetic_from_grounded_numbers_only(operands, expected):
    worked = reply("50", calculation={"operation": "years", "operands": operands})
    assert ask("How many years did it run?", LONG[:50], worked)[0].answers[0].text == expected


@pytest.mark.parametrize("method", ["direct", "cot", "self_ask", "code"])
def test_each_baseline_is_one_call_and_the_same_result(method):
    answer = {
        "reasoning": "raise SystemExit",
        "answers": ["Yes"],
        "open_conditions": [{"quote": "you live in the zone", "answer": "yes"}],
    }
    result = onlyif.ask(
        PERMIT, "Can I get a permit?", method=method, model=Scripted(replies={method: answer})
    )
    assert (result.status, result.answers[0].text, result.usage.model_calls) == ("conditional", "yes", 1)
    assert result.conditions[0].quote.text == "you live in the zone"


@pytest.mark.parametrize(
    ("ablation", "rule", "answer", "stages"),
    [
        ("and_only", "c1 or c2", "no", {"identify", "verify", "conclude"}),
        ("or_only", "c1 and c2", "yes", {"identify", "verify", "conclude"}),
        ("no_augmentation", "c1 and c2", "no", {"identify", "verify", "conclude"}),
        ("no_verdicts", "c1 and c2", "yes", {"identify", "verify", "generate"}),
        ("no_interpreter", "c1 and c2", "yes", {"identify", "verify", "interpret"}),
        ("prompting_only", "c1 and c2", "yes", {"prompting_only"}),
    ],
)
def test_each_ablation_takes_away_its_part(ablation, rule, answer, stages):
    says_yes = {
        "reasoning": "",
        "evidence": [{"quote": "You can get a permit"}],
        "answers": ["yes"],
        "value": True,
    }
    identified = PERMIT_RULE | {"answers": [{"text": "yes", "rule": rule}]}
    model = Scripted(
        replies={
            "identify": identified,
            "verify": says("c1", "contradicted", "I moved away"),
            **dict.fromkeys(("generate", "interpret", "prompting_only"), says_yes),
        }
    )
    request = make_request(question="Can I get a permit?", scenario="I moved away.")
    result = run(
        GraphOptions("conditions", model, ablation=options_for(ablation, None).ablation), PERMIT, request
    )
    assert (result.answers[0].text, {call["stage"] for call in model.calls}) == (answer, stages)
    assert all(("context" in given) != (ablation == "no_augmentation") for given in model.given("verify"))
    assert all("conditions" not in given for given in model.given("generate"))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Can I claim?", True),
        ("When I retire, can I claim?", True),
        ("I moved house. Do I need to tell someone who works there?", True),
        ("Can you tell me how much it is?", False),
        ("If I retire, what do I get?", False),
        ("The author was born in which town?", False),
    ],
)
def test_tells_yes_no_questions(question, expected):
    assert is_yes_no(question) is expected


@pytest.mark.parametrize("method", ["evidence", "auto"])
def test_the_local_engine_takes_a_second_hop(method):
    result = onlyif.ask(TOWNS, "Where was the author of The Salt Ledger born?", method=method)
    assert (result.status, result.answers[0].text, result.conditions) == ("answered", "Tarnwick", [])
    assert {quote.source for quote in result.evidence} == {"The Salt Ledger", "Imre Calloway"}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Which was published first, The Salt Ledger or The Iron Ledger?", "Iron Ledger"),
        ("How many more paintings does the museum hold than maps?", "75"),
        ("Claim: Petra Voss was born in Eldmouth.", "SUPPORTS"),
        ("Claim: Petra Voss was born in Tarnwick.", "REFUTES"),
        ("What did Imre Calloway keep?\nA. horses\nB. bees\nC. sheep", "B"),
        ("Explain who Petra Voss was.", "novelist"),
        ("Visitor: I like novels.\nGuide: Good.\nVisitor: Who was Petra Voss?", "novelist"),
        pytest.param("Was Petra Voss a painter?", "yes", marks=pytest.mark.writer),
    ],
)
def test_the_local_engine_does_each_task(question, answer):
    result = onlyif.ask(TOWNS, question)
    assert answer in result.answers[0].text
    assert result.evidence
    assert result.conditions == []


@pytest.mark.parametrize("model", [pytest.param("local", marks=pytest.mark.writer), "local:small"])
@pytest.mark.parametrize("method", ["direct", "cot"])
def test_the_local_engine_runs_the_simple_baselines(method, model):
    assert "1820" in onlyif.ask(FACT, "When was the mill built?", method=method, model=model).answers[0].text


@pytest.mark.parametrize("method", ["self_ask", "code"])
def test_the_local_engine_says_when_a_method_needs_a_chat_model(method):
    with pytest.raises(onlyif.InputError, match="needs a chat model"):
        onlyif.ask(FACT, "When was the mill built?", method=method)


def test_an_option_may_end_in_a_letter():
    assert split_options("Which step?\nA. Replace b with d.\nB. Use plan b. Then stop.") == (
        "Which step?",
        {"A": "Replace b with d.", "B": "Use plan b. Then stop."},
    )


@pytest.mark.parametrize("question", ["Which? A. oats\nB. rye\nC. wheat", "Which?\nA. oats B. rye\nC. wheat"])
def test_options_may_share_a_line(question):
    assert split_options(question) == ("Which?", {"A": "oats", "B": "rye", "C": "wheat"})
