"""The working of an amount or a date, as lines that a person can follow."""

from typing import NamedTuple

from onlyif.documents.units import Quote
from onlyif.result import Result
from onlyif.rules.answers import Step
from onlyif.views.summary import expression_in_words, one_line

MOST_SHOWN = 200
LONGEST = 100


class StepLine(NamedTuple):
    depth: int
    label: str
    sum: str
    """What it came to, and how."""
    quote: Quote | None
    ruling: str


def step_lines(result: Result) -> list[StepLine]:
    steps = [each for each in result.steps if each.amount is not None and not each.is_aside]
    lines: list[StepLine] = []
    for step in steps[:MOST_SHOWN]:
        depth = min(step.depth, lines[-1].depth + 1 if lines else 0)  # one that is still unknown is not shown
        ruling = f"{'Draft ruling' if step.is_draft else 'Ruling'}: {step.ruling}" if step.ruling else ""
        lines.append(StepLine(depth, _label(step), _sum(step), step.quote, one_line(ruling)))
    if len(steps) > MOST_SHOWN:
        lines.append(StepLine(0, "and more", f"{len(steps) - MOST_SHOWN:,} steps are not shown", None, ""))
    return lines


def _label(step: Step) -> str:
    given = "; ".join(each if " no. " in each else f"{name}: {each}" for name, each in step.arguments.items())
    return expression_in_words(step.name + (f" ({given})" if given else ""))


def _sum(step: Step) -> str:
    """A formula that is long, or whose figures could not be filled in, says less than its quote."""
    working, text = step.working or "", step.amount or ""
    is_a_sum = any(sign in working for sign in (" + ", " - ", " × ", " / ", "(", "<", ">"))
    if is_a_sum and len(working) < LONGEST and not any(each in working for each in (" for ", "key=", "[")):
        text = f"{working} = {text}"
    if step.because and len(step.because) < LONGEST:
        text += f", since {step.because}"
    return expression_in_words(text)
