"""What a verdict says of the variables behind it, and what is done when the facts cannot all be true."""

from dataclasses import replace
from datetime import date
from typing import Any

from onlyif.rules.evaluator import Evaluation, Program
from onlyif.rules.forks import SPLIT
from onlyif.rules.given import Facts
from onlyif.rules.logic import leaves
from onlyif.rules.syntax import parse
from onlyif.rules.unknowns import Fork, attempt


def consistent(program: Program, facts: Facts, *, assumes: bool = True) -> tuple[Evaluation, list[str]]:
    """An evaluation that knows what follows from the verdicts, and the names that had to be made unknown."""
    book, torn = program.book, list[str]()
    while True:
        run = Evaluation(program, facts, assumes=assumes)
        if (name := _take_verdicts(run)) is None:
            return run, torn
        behind = set(program.behind(name))
        if guessed := behind & {each.partition("[")[0] for each in run.assumed} - facts.values.keys():
            facts = replace(
                facts, values=facts.values | dict.fromkeys(guessed)
            )  # what was said outranks them
            continue
        doubted = [each for each in facts.verdicts if behind.intersection(program.behind(each))]
        doubted += [each for each in behind if each in book.variables]
        values = {key: each for key, each in facts.values.items() if key.partition(" ")[0] not in doubted}
        facts = replace(
            facts,
            values=values | dict.fromkeys(doubted),
            verdicts={key: each for key, each in facts.verdicts.items() if key not in doubted},
        )
        torn += doubted


def _take_verdicts(run: Evaluation) -> str | None:
    """The first condition whose verdict cannot be so, if there is one."""
    unknowns, conditions, premise = run.unknowns, run.book.conditions, True
    for name, holds in run.facts.verdicts.items():
        if conditions[name].when is not None:
            test = _may_be(run, attempt(run.when, name), holds)
            if (premise := unknowns.joined(False, [premise, test])) is False:
                return name
    run.take_as_true(premise)
    if run.facts.joint:
        tests = [_may_be(run, attempt(run.test, each), True) for each in run.facts.joint]
        run.take_as_true(unknowns.joined(False, [premise, *tests]) or premise)  # else they are set aside
    return None


def _may_be(run: Evaluation, test: Any, holds: bool) -> Any:
    """A fault rules nothing out."""
    found = run.unknowns.merge(lambda each: SPLIT if type(each) is Fork else each is not (not holds), test)
    return run.unknowns.truth(found)


def verdicts_following(program: Program, rule: str) -> dict[str, bool | None]:
    """What a rule that is known to hold says of each condition in it."""
    run = Evaluation(program, Facts(date.min), assumes=False, frees=program.book.conditions)
    premise = run.test(rule)
    tests = {name: run.unknowns.given(run.named(name), premise) for name in leaves(parse(rule))}
    return {name: each if type(each) is bool else None for name, each in tests.items()}
