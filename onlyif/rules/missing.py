"""Which answers stand, what each still lacks, and what is best asked next."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from onlyif.rules.answers import Outcome
from onlyif.rules.book import BookAnswer
from onlyif.rules.evaluator import Evaluation
from onlyif.rules.forks import Unknowns
from onlyif.rules.logic import join, write
from onlyif.rules.syntax import parse
from onlyif.rules.unknowns import Fork, attempt, forks_and_leaves, raising


class Standing(NamedTuple):
    answer: BookAnswer
    rule: str | None
    holds: Any
    value: Any
    """What its formula comes to wherever it holds."""


def standing(run: Evaluation, answers: Sequence[BookAnswer]) -> list[Standing]:
    """One that was set aside comes back once its rule is settled, or when no other is left."""
    every = list(_standing(run, answers))
    kept = [e for e in every if not e.answer.is_set_aside or (e.rule and type(e.holds) is bool)]
    return kept if any(each.holds is not False for each in kept) else every


def _standing(run: Evaluation, answers: Sequence[BookAnswer]) -> Iterator[Standing]:
    unknowns = run.unknowns
    alike: dict[object, list[tuple[BookAnswer, Any]]] = {}
    for answer in answers:
        holds = raising(unknowns.given(run.test(answer.rule), run.premise))
        key = (answer.text, answer.formula, answer.unit, answer.hedge) if type(holds) is Fork else id(answer)
        alike.setdefault(key, []).append((answer, holds))
    for group in alike.values():
        # Tiers that pay the same may cover everyone between them.
        if (
            len(group) > 1
            and unknowns.given(unknowns.joined(True, [e[1] for e in group]), run.premise) is True
        ):
            rule = write(join("or", (parse(each.rule or "True") for each, _ in group)))
            yield Standing(group[0][0], rule, True, _value_of(run, group[0][0], True))
        else:
            yield from (
                Standing(each, each.rule, holds, _value_of(run, each, holds)) for each, holds in group
            )


def _value_of(run: Evaluation, answer: BookAnswer, holds: Any) -> Any:
    if answer.formula is None or holds is False:
        return None
    value = attempt(run.evaluate, answer.formula)
    value = run.unknowns.given(value, run.unknowns.joined(False, [run.premise, holds]))
    return raising(value) if holds is True else value


class Lacks:
    """A variable that only plain comparisons test is lacking under the ids of those that can still matter."""

    def __init__(self, run: Evaluation, standings: Sequence[Standing], verdicts: Mapping[str, bool]) -> None:
        tested = run.program.tested
        self.missing = [
            [] if each.holds is True and each.value is None else run.unknowns.needs(each.holds, each.value)
            for each in standings
        ]
        rules = [each.holds for each in standings]
        if not set(tested.values()).isdisjoint(name for each in self.missing for name in each):
            rules = self._by_condition(run, standings, verdicts)
        influence: dict[str, float] = {}
        for rule in rules:
            for name, weight in _influence(rule).items():
                influence[name] = influence.get(name, 0) + weight
        names = dict.fromkeys(name for each in self.missing for name in each)
        self.in_order = sorted(names, key=lambda name: -round(influence.get(name, -1), 12))
        """The most decisive first, and what only a formula needs last."""

    def _by_condition(
        self, run: Evaluation, standings: Sequence[Standing], verdicts: Mapping[str, bool]
    ) -> list[Any]:
        """Evaluates again, with each open comparison as a yes or no of its own."""
        program, unknowns, rules = run.program, Unknowns(), []
        again = Evaluation(program, run.facts, held=verdicts, unknowns=unknowns, frees=program.tested)
        given = [attempt(again.test, each) for each in run.facts.joint]
        for n, own in enumerate(standings):
            exact = self.missing[n]
            if not exact:
                continue
            holds = own.holds if type(own.holds) is bool else attempt(again.test, own.rule)
            holds = unknowns.given(holds, unknowns.joined(False, given))
            value = None if own.value is None else attempt(again.evaluate, own.answer.formula)
            names = unknowns.needs(holds, unknowns.given(value, holds))
            names = [each for each in names if program.tested.get(each, each) in exact]
            covered = {program.tested.get(each, each) for each in names}
            self.missing[n] = names + [each for each in exact if each not in covered]
            rules.append(holds)
        return rules


def _influence(rule: Any) -> dict[str, float]:
    """How far each fact moves the chance that the rule holds, if every branch is as likely."""
    if type(rule) is not Fork:
        return {}
    forks = sorted(
        (each for each in forks_and_leaves(rule) if type(each) is Fork), key=lambda f: f.subject.level
    )
    chance: dict[Any, float] = {True: 1.0}
    for fork in reversed(forks):
        chance[fork] = sum(chance.get(each, 0) for each in fork.branches) / len(fork.branches)
    reached: dict[Any, float] = {rule: 1.0}
    influence: dict[str, float] = {}
    for fork in forks:
        chances = [chance.get(each, 0) for each in fork.branches]
        for name in fork.subject.needs:
            influence[name] = influence.get(name, 0) + reached[fork] * (max(chances) - min(chances))
        for branch in fork.branches:
            reached[branch] = reached.get(branch, 0) + reached[fork] / len(fork.branches)
    return influence


def next_to_ask(outcome: Outcome, lacks: Lacks, passed: Collection[str]) -> None:
    if not (open_names := [each for each in lacks.in_order if each not in passed]):
        return
    conditions = {each.id: each for each in outcome.conditions}
    variables = {each.name: each for each in outcome.variables if each.name not in passed}
    if (condition := conditions.get(open_names[0])) is None:
        outcome.next_variable, outcome.next_question = open_names[0], variables[open_names[0]].asked
        return
    outcome.next_condition, outcome.next_question = condition.id, condition.question
    if (variable := variables.get(condition.variable or "")) and not variable.because:
        # One yes or no is easier to give than a figure, and tells less.
        sharing = [
            each for each in open_names if each in conditions and conditions[each].variable == variable.name
        ]
        if len(sharing) > 1 or variable.name in open_names:
            outcome.next_variable = variable.name
