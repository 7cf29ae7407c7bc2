"""The working of an amount or a date, as lines that a person can follow."""

from typing import NamedTuple

from onlyif.documents.units import Quote
from onlyif.result import Result
from onlyif.rules.answers import Step
from onlyif.views.summary import expression_in_words, one_line
from onlyif.views.sums import is_code, sum_in_words

MOST_SHOWN = 200
LONGEST = 100


class StepLine(NamedTuple):
    depth: int
    label: str
    sum: str
    """What it came to, and how."""
    since: str
    """Why its case was taken, as a clause to follow the sum."""
    quote: Quote | None
    ruling: str


def steps_title(result: Result) -> str:
    return "Worked out so far" if _is_partial(result) else "Step by step"


def _is_partial(result: Result) -> bool:
    return any(each.missing and each.value is None for each in result.answers)


def step_lines(result: Result) -> list[StepLine]:
    steps = [each for each in result.steps if each.amount is not None and not each.is_aside]
    lines: list[StepLine] = []
    # An unknown step is not shown, so its parts would seem to belong to whichever came before.
    is_flat = _is_partial(result)
    for step in steps[:MOST_SHOWN]:
        depth = min(step.depth, lines[-1].depth + 1 if lines and not is_flat else 0)
        ruling = f"{'Draft ruling' if step.is_draft else 'Ruling'}: {step.ruling}" if step.ruling else ""
        lines.append(StepLine(depth, _label(step), _sum(step), _since(step), step.quote, one_line(ruling)))
    if len(steps) > MOST_SHOWN:
        lines.append(
            StepLine(0, "and more", f"{len(steps) - MOST_SHOWN:,} steps are not shown", "", None, "")
        )
    return lines


def _label(step: Step) -> str:
    given = "; ".join(each if " no. " in each else f"{name}: {each}" for name, each in step.arguments.items())
    return expression_in_words(step.name + (f" ({given})" if given else ""))


def _sum(step: Step) -> str:
    """A formula that is long, or whose figures could not be filled in, says less than its quote."""
    working, amount = step.working or "", expression_in_words(step.amount or "")
    is_a_sum = any(sign in working for sign in (" + ", " - ", " × ", " / ", "(", "<", ">"))
    if is_a_sum and len(working) < LONGEST and not is_code(working):
        return f"{one_line(sum_in_words(working))} = {amount}"
    return amount


def _since(step: Step) -> str:
    because = one_line(sum_in_words(step.because or ""))
    is_in_the_label = any(because == f"{name} is {each}" for name, each in step.arguments.items())
    return f", since {because}" if 0 < len(step.because or "") < LONGEST and not is_in_the_label else ""
