"""From a book's first decision and a person's facts to the answers, what is missing, and the working."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any

from onlyif.errors import InputError
from onlyif.rules.answers import Answer, Assumption, Outcome, Step
from onlyif.rules.book import OPPOSITE, BookAnswer
from onlyif.rules.changes import smallest_changes
from onlyif.rules.dependencies import reached_from
from onlyif.rules.evaluator import Evaluation, Program
from onlyif.rules.given import Facts
from onlyif.rules.logic import join, negate, write
from onlyif.rules.missing import Lacks, Standing, next_to_ask, standing
from onlyif.rules.premises import consistent
from onlyif.rules.standings import conditions_of, variables_of, verdicts_of
from onlyif.rules.syntax import Expression, parse
from onlyif.rules.unknowns import Fault
from onlyif.rules.wording import as_value, shown
from onlyif.rules.working import figures_of, reason_for, settled, shown_or_unknown, steps_of, unit_of_answer

SHORT_ANSWER_WORDS = 10
FACTS_SHOWN = 12
CONFLICT = "What was said of {} cannot all be true, so these are in conflict and unknown."


def decide(
    program: Program,
    facts: Facts,
    passed: Collection[str] = (),
    *,
    explains: bool = True,
    cites: bool = False,
    assumes: bool = True,
) -> Outcome:
    """`passed` could not be settled by the person, and so are not asked again.

    Unless it `explains`, only an open answer has a reason. There is no `why_not`, nor any step
    but a draft ruling. If it only `cites`, every answer has its reason, and the steps have no working.
    """
    try:
        return _decided(program, facts, passed, explains, cites, assumes)
    except RecursionError:
        raise InputError(
            "The rule is nested too deeply to work out. Build its values on fewer others."
        ) from None


def _decided(
    program: Program, facts: Facts, passed: Collection[str], explains: bool, cites: bool, assumes: bool
) -> Outcome:
    book, (run, torn) = program.book, consistent(program, facts, assumes=assumes)
    name, decision = next(iter(book.decisions.items()))
    try:
        standings = standing(run, decision.answers)
    except Fault as fault:
        raise _error(run, fault, name) from None
    used, assumed, by_today = list(run.used), dict(run.assumed), run.by_today
    verdicts = verdicts_of(run)
    lacks = Lacks(run, standings, verdicts)
    run.unknowns.steps = 0  # showing an answer goes over the same ground again
    outcome = Outcome(by_today=by_today, torn=torn)
    for own, missing in zip(standings, lacks.missing, strict=True):
        answer = _answer(run, own, missing)
        if answer.rule and (explains or cites or missing):
            answer.reason = reason_for(run, parse(answer.rule), missing)
        (outcome.ruled_out if own.holds is False else outcome.answers).append(answer)
    if outcome.ruled_out and not outcome.answers:
        _refute(outcome)
    for answer in outcome.answers if explains else ():
        if answer.text in ("no", "none") and answer.rule and not answer.missing:
            with suppress(InputError):  # too tangled to say, though the answer itself is known
                answer.why_not = smallest_changes(program, run.facts, negate(parse(answer.rule)), verdicts)
    outcome.assumed = list(leaned_on(run, assumed))
    outcome.conditions = conditions_of(run, verdicts)
    outcome.variables = variables_of(run, lacks.in_order)
    next_to_ask(outcome, lacks, passed)
    outcome.steps = [*_own_rulings(name, standings), *steps_of(run, used, with_working=explains, cites=cites)]
    if torn:
        outcome.warnings = [CONFLICT.format(", ".join(torn))]
    notes = (each.note for each in book.decisions.values())
    outcome.warnings += dict.fromkeys(each for each in notes if each)
    return outcome


def _answer(run: Evaluation, own: Standing, missing: list[str]) -> Answer:
    offered = own.answer
    unit = unit_of_answer(run.book, offered)
    answer = Answer(
        text=offered.text,
        rule=own.rule,
        missing=missing,
        quote=offered.found,
        hedge=offered.hedge,
        formula=offered.formula,
        unit=unit,
    )
    if offered.formula is None or own.holds is False or (value := settled(run, own.value)) is None:
        return answer
    answer.value, answer.amount, answer.working = figures_of(run, offered.formula, value, unit)
    answer.text, answer.defined_as = text_with_amount(answer.amount, offered.text), offered.text
    return answer


def text_with_amount(amount: str, words: str) -> str:
    return f"{amount} ({words})" if len(words.split()) <= SHORT_ANSWER_WORDS else amount


def _refute(outcome: Outcome) -> None:
    refuted = outcome.ruled_out
    opposite = OPPOSITE.get(refuted[0].text) if len(refuted) == 1 else None
    rules: list[Expression] = [parse(each.rule) for each in refuted if each.rule]
    changes = {"text": opposite or "none", "rule": write(negate(join("or", rules))), "by_refutation": True}
    changes |= {"formula": None, "unit": "", "reason": refuted[0].reason if opposite else None}
    outcome.answers, outcome.ruled_out = [refuted[0].model_copy(update=changes)], [] if opposite else refuted


def _own_rulings(name: str, standings: Sequence[Standing]) -> Iterator[Step]:
    is_refuted = all(each.holds is False for each in standings)
    answers: list[BookAnswer] = [each.answer for each in standings if is_refuted or each.holds is not False]
    for answer in (each for each in answers if each.ruling):
        yield Step(name=name, quote=answer.found, ruling=answer.ruling, is_draft=not answer.approved)


def leaned_on(run: Evaluation, assumed: dict[str, Any]) -> Iterator[Assumption]:
    """Those that the answer would lack, were nothing assumed."""
    needed: Collection[str] = assumed
    if assumed:
        with suppress(InputError, Fault):
            bare, _ = consistent(run.program, run.facts, assumes=False)
            standings = standing(bare, run.book.decision.answers)
            needed = {name for each in standings for name in bare.unknowns.needs(each.holds, each.value)}
            conditions = assumed.keys() & run.book.conditions
            needed |= {each for each in conditions if needed.intersection(run.program.behind(each))}
    for name, value in assumed.items():
        if name in needed or name.partition("[")[0] in needed:
            yield Assumption(name=name, value=value if isinstance(value, bool) else _assumed_text(value))


def _assumed_text(value: Any) -> str:
    return as_value(value) if not isinstance(value, list) else f"{len(value)} items" if value else "none"


def _error(run: Evaluation, fault: Fault, decision: str) -> InputError:
    book, place = run.book, fault.place or decision
    answers = () if fault.place else book.decisions[decision].answers
    roots = [parse(text) for each in answers for text in (each.rule, each.formula) if text] or [place]
    given = dict(fault.scope)
    for record in fault.scope.values():
        given |= (
            {f"{record.path}.{key}": each for key, each in record.items()}
            if getattr(record, "path", "")
            else {}
        )
    given |= {name: run.named(name) for name in reached_from(book, roots) if name in book.variables}
    facts = [f"{name}={shown_or_unknown(run, each)}" for name, each in given.items()]
    facts += [f"{name}={shown(holds)}" for name, holds in run.facts.verdicts.items()]
    return InputError(
        f"{place} cannot be worked out for {', '.join(facts[:FACTS_SHOWN]) or 'anyone'}: {fault}. "
        "Check those facts. If they are right, the rule needs a case for them."
    )
