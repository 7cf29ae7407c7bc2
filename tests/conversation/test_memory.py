import pytest
from langgraph.checkpoint.memory import InMemorySaver
from scripted import PERMIT, PERMIT_RULE, SILENT, Scripted, says

import onlyif
from onlyif.english.turns import question_in

THREAD = {"configurable": {"thread_id": "1"}}
HARBOUR = """# Moorings

You can rent a mooring if you are a member and you hold a licence.

# Mooring fee

| Boat length | Fee |
|---|---|
| under 8 metres | £90 |
| 8 metres or more | £140 |

# Lockers

You can use a locker if you are a member.
"""
MOORING, LOCKER = "Can I rent a mooring?", "Can I use a locker?"


def chat(*turns, saver=InMemorySaver, document=HARBOUR, model=None, **context):
    graph, history, said = (
        onlyif.build_chat_graph(document, model=model, checkpointer=saver and saver()),
        [],
        [],
    )
    for words in turns:
        history = graph.invoke({"messages": [*([] if saver else history), words]}, THREAD, context=context)[
            "messages"
        ]
        said.append(history[-1].content)
    return said


@pytest.mark.parametrize("saver", [None, InMemorySaver])
def test_what_was_said_is_remembered_and_shown(saver):
    last = chat(f"I'm a member. {MOORING}", LOCKER, saver=saver)[-1]
    assert last.startswith("**Yes.**\n\nFrom what you said earlier: I'm a member.")


def test_it_can_start_each_question_afresh():
    assert chat(f"I'm a member. {MOORING}", LOCKER, remember=False)[-1].endswith("Are you a member?")


def test_a_reply_is_remembered_and_a_correction_replaces_it():
    said = chat(MOORING, "yes", LOCKER, f"Sorry, I am not a member. {MOORING}", "What do you know about me?")
    assert (said[2][:8], said[3][:7]) == ("**Yes.**", "**No.**")
    assert ("I am not a member" in said[4], "Are you a member? Yes" in said[4]) == (True, False)


@pytest.mark.parametrize(
    "second",
    ["Can I get the boiler grant?", pytest.param("what about the boiler grant?", marks=pytest.mark.writer)],
)
def test_a_reply_about_one_it_is_not_carried_to_another(second):
    grants = "".join(
        f"# {name} grant\n\nYou can get the {name.lower()} grant unless you have had it before.\n\n"
        for name in ("Roof", "Boiler")
    )
    said = chat("Can I get the roof grant?", "no", second, document=grants)
    assert (said[1][:8], said[2].endswith("Have you had it before?")) == ("**Yes.**", True)


@pytest.mark.writer
def test_a_follow_up_is_understood_and_my_facts_are_not_my_partners():
    said = chat(f"I'm a member and my boat is 6 metres long. {MOORING}", "and how much?")
    assert said[1].startswith("**£90.**\n\nTaken to mean: How much")
    said = chat(f"I'm a member. {LOCKER}", "what about my partner?")
    assert (said[1].startswith("**It depends"), "Can my partner use a locker?" in said[1]) == (True, True)


@pytest.mark.parametrize(
    "aside", ["Why do you ask?", "what does that mean?", "Why do you need to know that?"]
)
def test_an_aside_gets_the_documents_words_and_the_question_again(aside):
    said = chat(f"I'm a member. {MOORING}", aside, "Have done for years.")
    assert ('"you hold a licence"' in said[1], said[1].endswith("Do you hold a licence?")) == (True, True)
    assert said[2].startswith("**Yes.**")


@pytest.mark.parametrize(
    ("words", "asks"),
    [
        ("Have done for years.", False),
        ("When I was 18", False),
        ("Did that last week", False),
        ("can I use a locker", True),
        ("why", True),
        ("and how much?", True),
    ],
)
def test_what_counts_as_a_question_while_a_reply_is_awaited(words, asks):
    assert bool(question_in(words, awaits_reply=True)) == asks


def test_with_a_checkpointer_no_turn_is_verified_twice():
    central = says("c1", "satisfied", "My flat is central")
    model = Scripted(replies={"identify": PERMIT_RULE, "verify": [central, SILENT]})
    said = chat("My flat is central. Can I get a permit?", "yes", "It varies.", document=PERMIT, model=model)
    assert [each["situation"] for each in model.given("verify")] == ["My flat is central.", "It varies."]
    assert said[-1].startswith("**Yes.**")


@pytest.mark.parametrize(("options", "asked"), [((), 0), (("--forget",), 1)])
def test_the_command_remembers_and_explains_too(cli, tmp_path, options, asked):
    (tmp_path / "harbour.md").write_text(HARBOUR, encoding="utf-8")
    typed = f"{MOORING}\nI'm a member.\nWhy do you ask?\nyes\n{LOCKER}\n\n"
    said = cli("chat", tmp_path / "harbour.md", "--store", tmp_path / "s", *options, typed=typed).stdout
    assert (said.count("Do you hold a licence?"), said.count("Are you a member?")) == (2, asked)
    assert ("I ask because" in said, "From what you said earlier" in said) == (True, not asked)
