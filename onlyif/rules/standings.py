"""Where each condition and variable stands, for the result."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction

from onlyif.documents.units import Quote
from onlyif.rules.answers import VERDICTS, Condition, Variable
from onlyif.rules.book import BookVariable
from onlyif.rules.evaluator import Evaluation
from onlyif.rules.given import Span
from onlyif.rules.unknowns import attempt
from onlyif.rules.wording import as_value, path_in_words

PATH = re.compile(r"[a-z][a-z0-9_]*(?:\[[0-9]{1,4}\]\.[a-z][a-z0-9_]*)*")


def variable_at(variables: Mapping[str, BookVariable], path: str) -> BookVariable | None:
    """By its name, or as `trips[1].miles`."""
    if path in variables:
        return variables[path]
    if not PATH.fullmatch(path):
        return None
    variable, within = None, variables
    for name in re.split(r"\[[0-9]+\]\.", path):
        if (variable := within.get(name)) is None:
            return None
        within = variable.fields
    return variable


def verdicts_of(run: Evaluation) -> dict[str, bool]:
    tests = {name: attempt(run.named, name) for name in run.book.conditions}
    return {name: each for name, each in tests.items() if type(each) is bool}


def conditions_of(run: Evaluation, verdicts: Mapping[str, bool]) -> list[Condition]:
    tested = run.program.tested
    return [
        Condition(
            id=name,
            text=each.text,
            verdict=VERDICTS[holds := None if name in run.assumed else verdicts.get(name)],
            because=None if holds is None else _because(run, name),
            question=each.question or each.text,
            quote=each.found or Quote(source="", text=each.quote or "", start=0, end=0),
            context=each.context,
            definitions=[cited.found for cited in each.see if cited.found],
            variable=tested.get(name),
            test=each.limit if name in tested else None,
        )
        for name, each in run.book.conditions.items()
    ]


def _because(run: Evaluation, name: str) -> str | None:
    facts, tested = run.facts, run.program.tested
    if name in facts.verdicts:
        return facts.because.get(name)
    behind = [tested[name]] if name in tested else run.program.behind(name)
    if said := [
        facts.because[each] for each in behind if facts.values.get(each) is not None and each in facts.because
    ]:
        return "; ".join(said)
    others = [each for each in facts.verdicts if each in behind or tested.get(each) in behind]
    return facts.because.get(max(others, key=facts.verdicts.__getitem__)) if others else None


def variables_of(run: Evaluation, missing: Iterable[str]) -> list[Variable]:
    """The book's own, then each field of a list that is missing."""
    found = []
    for path in (*run.book.variables, *(each for each in missing if "[" in each)):
        variable, value = variable_at(run.book.variables, path), run.facts.values.get(path)
        assert variable
        question = variable.question or path
        if "[" in path:
            question = f"{path_in_words(path.rpartition('.')[0]).capitalize()}: {question}"
        is_exact = value is not None and not isinstance(value, Span | list)
        found.append(
            Variable(
                name=path,
                type=variable.type,
                unit=variable.unit,
                options=variable.options,
                question=question,
                value=(str(value) if isinstance(value, Fraction) else as_value(value)) if is_exact else None,
                because=run.facts.because.get(path),
            )
        )
    return found
