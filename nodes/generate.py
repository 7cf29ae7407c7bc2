"""Gives the answer in the light of the verdicts.

Where a rule decides, a chat model fits its answers to the person. Where there is none, a model reads.
"""

from onlyif import solving
from onlyif.engines.grounding import grounded
from onlyif.engines.protocol import Conclusion
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.state import State, Update
from onlyif.rules.answers import Outcome
from onlyif.rules.book import Book


def awaits_the_last_step(state: State, options: GraphOptions) -> bool:
    """It comes once, before any interview, so that nobody is asked what need only be mentioned."""
    is_done = state.conclusion is not None or bool(state.asked)
    is_models_own = state.has_rule and not (state.is_reviewed or state.doubt or options.for_review)
    has_spoken = bool(state.request.scenario.strip() or state.notes)
    has_solver = options.ablation not in ("no_verdicts", "no_interpreter")
    is_due = is_models_own and has_spoken and has_solver and not is_done
    return is_due and options.engine(state).concluder is not None


def generate(state: State, options: GraphOptions) -> Update:
    if awaits_the_last_step(state, options):
        return _concluded(state, options)
    if state.outcome and not state.only_facts:
        return {"outcome": state.outcome}
    conditions = state.outcome.conditions if state.outcome else []
    reading = options.engine(state).answerer.generate(state.units, state.inquiry_with_facts, conditions)
    evidence, warnings = grounded(reading.citations, state.units)
    return {"reading": reading, "evidence": evidence, "warnings": {"generate": warnings}, "outcome": None}


def _concluded(state: State, options: GraphOptions) -> Update:
    """The model only edits the rule. The evaluator then decides again, so no verdict can be overruled."""
    concluder, before = options.engine(state).concluder, state.outcome or Outcome()
    assert concluder
    assert state.book
    unclear = {name for name, each in state.findings.items() if each.is_unclear}
    side = {name for each in before.answers for name in each.missing} & set(state.side_conditions) - unclear
    conclusion = concluder.conclude(state.units, state.inquiry_with_facts, before, side)
    book = _fitted(state.book, before, conclusion)
    outcome = solving.solve(solving.program_for(book), state.person, state.inquiry.today, state.passed)
    for answer in outcome.answers:
        answer.detail = conclusion.detail if answer.text == before.answers[0].text else None
    return {"conclusion": conclusion, "book": book, "outcome": outcome}


def _fitted(book: Book, outcome: Outcome, conclusion: Conclusion) -> Book:
    book = book.model_copy(deep=True)
    for name, holds in conclusion.only_mentioned.items():
        book.conditions[name].assume = holds
    numbers = {
        (each.defined_as or each.text, each.rule): n
        for n, each in enumerate(outcome.answers)
        if not each.by_refutation
    }
    for answer in book.decision.answers:
        if (n := numbers.get((answer.text, answer.rule))) is not None:
            answer.is_set_aside = n not in conclusion.answers
            answer.text = answer.text if answer.formula else conclusion.answers.get(n, answer.text)
    return book
