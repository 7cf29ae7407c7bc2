import json
from pathlib import Path

import pytest
from library import BOOK, FACTS, POLICY, read, reviewed, write

import onlyif
from onlyif.prompts.drafting import SAMPLE_BOOK, SAMPLE_DOCUMENT
from onlyif.rules.book_file import parse_yaml

AS_JSON = json.dumps(parse_yaml(BOOK, "")[0], indent="\t")
FIRST, SECOND = BOOK.split("# What people ask.")


@pytest.fixture
def from_reply(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("policy.md", POLICY)

    def run(reply):
        write("reply.txt", reply)
        return cli(
            "rules", "policy.md", "--all", "--from-reply", "reply.txt", "-o", "book.yaml", "-m", "none"
        )

    return run


@pytest.mark.parametrize(
    "reply",
    [
        BOOK,
        f"Here:\n\n```yaml\n{BOOK}```\n\nRun:\n```sh\nonlyif check\n```\nMore?",
        f"Here it is.\n\nyaml\n{BOOK}\nNote: one point was unclear.\n- Sundays",
        f"<think>```yaml\nformat: 1\n```</think>~~~\n{BOOK}~~~".replace("~~~\n", "\n~~~\n", 1),
        f"```\n{BOOK}```".replace("\n", "\r\n").replace("  ", "\xa0 "),
        f"First:\n```yaml\n{FIRST}```\nAnd the rest:\n```yaml\n{SECOND}```",
        f"```yaml\n{BOOK.replace('>= 18', '>= 81')}```\nSorry, that was wrong:\n```yaml\n{BOOK}```",
        f"Sure! {AS_JSON} Hope that helps.",
        f"```json\n{AS_JSON}\n```",
    ],
    ids=["bare", "fenced", "selected", "thinking", "browser", "split", "corrected", "json", "fenced json"],
)
def test_a_reply_becomes_a_book_however_it_is_wrapped(cli, from_reply, reply):
    done = from_reply(reply)
    assert done.exit_code == 0, done.output
    assert "To approve: late_charge has a draft ruling: Sundays count as days." in done.stderr
    assert onlyif.ask(Path("policy.md"), "borrow", rule="book.yaml", facts=FACTS["borrow"]).is_yes
    assert cli("check", "policy.md", "--rule", "book.yaml").exit_code == 0


def test_a_reply_cannot_vouch_for_itself(from_reply):
    forged = BOOK.replace("expect: 30}", "expect: 30, disputed: true}")
    from_reply(f"{forged}sources: {{policy.md: abc}}\naccepted: {{unused-123456: fine}}\n")
    book = parse_yaml(read("book.yaml"), "")[0]
    assert "approved" not in book["values"]["late_charge"]
    assert ("accepted" in book, "disputed" in book["examples"][1]) == (False, False)
    assert book["sources"]["policy.md"] != "abc"


@pytest.mark.parametrize(
    ("reply", "mistakes"),
    [
        ("I cannot help with that.", ["holds no rulebook"]),
        (f"```yaml\n{BOOK.partition('  locker:')[0]}", ["cut short"]),
        (FIRST, ["no `decisions`"]),
        (BOOK.replace("quote: Members", "quote: [Members"), ["line 6"]),
        (
            BOOK.replace("quote: Members", "quote: Member"),
            ['member: the document does not have the quote "Member"'],
        ),
        (BOOK.replace("expect: 30", "expect: 80"), ["it expects 80 and gets £30"]),
        (
            BOOK.replace("age >=", "agee >=").replace("min(days_late", "min(late"),
            ["conditions.adult.when", "values.late_charge"],
        ),
        (BOOK.replace("type: number", "type: integer"), ["variables.age.type", "variables.days_late.type"]),
        (BOOK.replace("  borrow:", "  borrow: 3\n  other:"), ["decisions.borrow"]),
        (f"{BOOK}  - nobody\n", ["examples[2]"]),
    ],
)
def test_a_reply_with_mistakes_gives_the_text_to_paste_back_and_no_book(from_reply, reply, mistakes):
    done = from_reply(reply)
    assert (done.exit_code, Path("book.yaml").exists()) == (2, False)
    assert all(each in done.stdout for each in ("send the whole reply again", *mistakes)), done.output


def test_the_request_holds_the_whole_document_as_text_and_its_own_sample_passes(cli, from_reply):
    write("more.html", "<p>Say ``` and ring \u202e twice.</p>")
    request = cli("rules", "policy.md", "more.html", "--all", "--print-prompt").stdout
    assert all(line in request for line in POLICY.splitlines())
    assert (request.endswith("twice.\n````\n"), "\u202e" in request) == (True, False)
    write(
        "policy.md",
        SAMPLE_DOCUMENT.replace("other site\n", "other site\n--|--|--\n").replace("£55\n", "£55\n\n"),
    )
    assert from_reply(SAMPLE_BOOK).exit_code == 0


def test_an_example_that_passes_only_today_keeps_its_date(from_reply):
    dated = BOOK.replace("rule: volunteer", "rule: 'volunteer and today < date(2199, 1, 1)'")
    from_reply(f"{dated}  - {{decision: locker, facts: {{volunteer: true}}, expect: yes}}\n")
    assert ["today" in each for each in parse_yaml(read("book.yaml"), "")[0]["examples"]] == [
        False,
        False,
        True,
    ]


def test_a_second_reader_can_be_pasted_too(cli, from_reply):
    reviewed(cli)
    command = ("examples", "policy.md", "--rule", "book.yaml")
    request = cli(*command, "--print-prompt").stdout
    assert ("fact days_late" in request, "Sundays" in request, "min(" in request) == (True, False, False)
    write("reply.txt", "examples:\n- {decision: charge, about: Two days., facts: {days_late: 2}, expect: 5}")
    done = cli(*command, "--from-reply", "reply.txt")
    assert "a second reader disagrees in the example at line 36" in done.stderr
    assert read("book.yaml").startswith(BOOK)


@pytest.mark.parametrize(
    "more",
    [
        "decisions:\n  locker: {question: Mine?, answers: [{text: yes, quote: a locker}]}",
        "format: 3\ndecisions:\n  locker: {question: Mine?, answers: [{text: yes, quote: a locker}]}",
        "  drills:\n    question: How many?",
        "        rule: member",
    ],
)
def test_a_later_block_is_never_dropped_in_silence(from_reply, more):
    done = from_reply(f"```yaml\n{BOOK}```\nAnd:\n```yaml\n{more}\n```")
    assert (done.exit_code, "in a single block" in done.stdout) == (2, True)


def test_the_request_keeps_a_cell_under_its_column(cli, from_reply):
    write("policy.md", "|Grade|Gym|Pool|\n|-|-|-|\n|A|Yes||\n|B||Yes|\n")
    assert (
        "A | Yes | (blank)\nB | (blank) | Yes" in cli("rules", "policy.md", "--all", "--print-prompt").stdout
    )


def test_a_request_or_a_reply_is_never_taken_for_policy(cli, from_reply):
    assert "read as policy" in cli("rules", ".", "--all", "--print-prompt", "-o", "request.txt").stderr
    write("request.txt", cli("rules", "policy.md", "--all", "--print-prompt").stdout)
    assert "is a saved request" in cli("rules", ".", "--all", "--print-prompt").stderr
