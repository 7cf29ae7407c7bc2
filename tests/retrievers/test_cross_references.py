"""Rules that reach across a document: references, definitions, exclusions and worked examples."""

from datetime import date

import pytest
from scripted import Scripted

import onlyif
from onlyif.documents.text import read_text
from onlyif.engines.amounts import add_amounts
from onlyif.engines.local.filling import values_in
from onlyif.engines.protocol import Inquiry, Wanted
from onlyif.english.worked_examples import without_examples
from onlyif.facts import Person
from onlyif.retrievers.chunks import make_chunks
from onlyif.retrievers.expansion import rule_around
from onlyif.rules.book import BookAnswer, book_of_one_question
from onlyif.rules.evaluator import Program
from onlyif.solving import solve

REGULATIONS = """1. TERMS

1.1 "Cadet" means a member who is under 18.
1.2 "Launch" means the club's motor boat.

2. HIRE

2.1 Subject to clause 3.1, a member may hire a dinghy.

3. SAFETY

3.1 A boat goes out only where:
    (a) the helm:
        (i) holds a certificate; or
        (ii) has an instructor aboard; and
    (b) the flag is green.

4. CATERING

4.1 The galley opens at 9.

5. RACING

5.1 Notwithstanding regulation 3.1(b), racers may go out under an amber flag.
"""


def test_numbered_regulations_keep_their_nesting():
    units = read_text(REGULATIONS, "rules")
    labels = {unit.id: unit.label for unit in units}
    assert [(each.label, labels[each.parent]) for each in units if each.label.startswith("(")] == [
        ("(a)", "3.1"),
        ("(i)", "(a)"),
        ("(ii)", "(a)"),
        ("(b)", "3.1"),
    ]
    assert {"1.1", "1.2"} <= {*labels.values()}


def test_a_hit_brings_the_clause_that_it_is_subject_to_and_the_override_of_that():
    chunks = make_chunks(read_text(REGULATIONS, "rules"))
    assert [chunks[n].units[0].label for n in rule_around(chunks, 1)] == ["2.1", "3.1", "5.1"]


@pytest.mark.parametrize(("who", "expected"), [("mother", "satisfied"), ("cousin", "not_mentioned")])
def test_a_defined_term_is_judged_by_the_documents_meaning_and_quoted(who, expected):
    definition = "Close relative means your spouse, parent or child."
    policy = f"# Terms\n\n{definition}\n\n# Refunds\n\nYou can get a refund if a close relative has died."
    (condition,) = onlyif.ask(policy, "Can I get a refund?", scenario=f"My {who} has died.").conditions
    assert (condition.verdict, [each.text for each in condition.definitions]) == (expected, [definition])


@pytest.mark.writer
def test_an_exclusion_in_another_section_joins_the_rule_or_leaves_it_unsure():
    policy = (
        "# Refunds\n\nYou can get a refund if you have a receipt.\n\n# Opening hours\n\nWe open at nine.\n\n"
        "# Sales\n\nNo refund is given for goods bought in a sale."
    )
    asked = {"question": "Can I get a refund?", "scenario": "I have a receipt. I bought it in the sale."}
    result = onlyif.ask(policy, **asked)
    assert (result.status, result.answers[0].text) == ("answered", "no")
    assert "Sales" in {each.quote.section for each in result.conditions}
    assert onlyif.ask(policy, **asked, model="local:small").unsure


MILEAGE = "Drivers are paid 45p per mile. For example, a trip of 100 miles pays £45."


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (MILEAGE, "Drivers are paid 45p per mile."),
        ("Pay is £9.\n\n## Worked example\n\nAl gets £18.", "Pay is £9."),
        ("Show proof. For example, a passport.", "Show proof. For example, a passport."),
    ],
)
def test_a_worked_example_is_not_read_as_the_rule(text, kept):
    assert [unit.text for unit in without_examples(read_text(text, "pay"))] == [kept]


def rate(text="45p per mile", formula=None, unit="miles"):
    inputs = [{"name": "miles", "unit": unit, "question": "How far?"}]
    amount = formula and {"formula": formula, "unit": "£", "inputs": inputs}
    return {"conditions": [], "answers": [{"text": text, "unit": 0, "amount": amount}]}


def paid(*rules):
    values = {
        "reasoning": "",
        "verdicts": [],
        "values": [{"name": "miles", "words": "30 miles", "value": "30 miles"}],
    }
    model = Scripted(replies={"identify": list(rules), "verify": values})
    return onlyif.ask(MILEAGE, "How much am I paid?", scenario="I drove 30 miles.", model=model), model


def test_a_chat_model_may_not_answer_from_an_example_or_invent_a_rate():
    for bad, cause in ((rate("£45"), "worked example"), (rate(formula="miles * 0.65"), "0.65")):
        result, model = paid(bad, rate(formula="miles * 0.45"))
        assert (result.answers[0].amount, cause in model.calls[1]["messages"][-1].content) == ("£13.50", True)


@pytest.mark.parametrize(
    "rules",
    [
        (rate("£45"), rate(formula="miles * 0.45", unit="as on the clock")),
        (rate(formula="miles * 0.65"), rate("£45")),
    ],
)
def test_a_formula_past_repair_loses_only_the_working(rules):
    result, _ = paid(*rules)
    assert ([(each.text, each.formula) for each in result.answers], result.variables) == (
        [("45p per mile", None)],
        [],
    )


def test_an_answer_that_is_certain_is_not_shown_as_a_rival_of_an_open_one():
    theft = {"id": "c1", "unit": 0, "quote": "for theft", "text": "It was theft.", "question": "Theft?"}
    answers = [{"text": "your receipts", "unit": 0}, {"text": "a police report", "unit": 0, "rule": "c1"}]
    model = Scripted(replies={"identify": {"conditions": [theft], "answers": answers}})
    result = onlyif.ask("Send your receipts and, for theft, a police report.", "What do I send?", model=model)
    assert str(result).startswith("It depends: your receipts; and a police report if it was theft.\n")


@pytest.mark.parametrize(("cap", "amount"), [("", "£13.50"), (", up to £10", "£10"), (", less £5", None)])
def test_the_local_engine_works_out_a_rate_only_where_it_reads_every_sum(cap, amount):
    (unit,) = read_text(f"We pay 45p per mile{cap}.", "pay")
    book = book_of_one_question("How much?", [BookAnswer(text="45p per mile", found=unit.quote(7, 19))])
    add_amounts(book, [unit])
    said = "I drove 30 miles on day 2."
    values = values_in([said], [Wanted(*each) for each in book.variables.items()], Inquiry("How much?", said))
    assert solve(Program(book), Person(values=values), date.min).answers[0].amount == amount
