"""The Pro path: splits a question into look-ups for the evidence model, and leaves the arithmetic to code."""

import re
from collections.abc import Callable
from typing import NamedTuple

from onlyif.documents.quoting import find_words
from onlyif.english.arithmetic import Operation, compute, value_of

LONGEST_OPERAND = 8
_PERIODS: dict[str, Operation] = {"years": "years", "months": "months", "days": "days"}
_EARLIER = r"first|earlier|earliest|older|oldest|sooner"
_LATER = r"last|later|latest|younger|youngest|newer|more recently|most recently|second"
_MORE = r"more|larger|bigger|higher|longer|taller|greater|most"
_FEWER = r"fewer|less|smaller|lower|shorter|fewest"


class Plan(NamedTuple):
    operation: Operation
    look_ups: list[str]
    labels: tuple[str, ...] = ()


def calculate(question: str, context: str, read: Callable[[list[str]], list[str]]) -> tuple[str, str] | None:
    """The answer and its working, or None unless every operand is in the context."""
    plan = _plan(question.strip().rstrip("?"))
    if plan is None:
        return None
    operands = read(plan.look_ups)
    if plan.operation == "count":
        operands = [each for each in re.split(r",? and |, ", operands[0]) if each]
        if len(operands) < 2 or any(value_of(each) is not None for each in operands):
            return None
    if len(set(operands)) < len(operands) or not all(find_words(each, context) for each in operands):
        return None
    if any(len(each.split()) > LONGEST_OPERAND for each in operands):
        return None  # a whole clause, whose figures may be of anything
    answer = compute(plan.operation, operands, plan.labels)
    return None if answer is None else (answer, f"{plan.operation} of {'; '.join(operands)}: {answer}")


def _plan(question: str) -> Plan | None:
    def match(pattern: str) -> re.Match[str] | None:
        return re.search(pattern, question, re.IGNORECASE)

    if found := match(
        r"how many (years|months|days)\b.*?\b(?:between|from) (.+?) (?:and|to|until) (.+)"
    ) or match(r"how many (years|months|days) (?:after|before) (.+?) (?:did|was|were) (.+)"):
        return Plan(_PERIODS[found[1].lower()], [f"When was {found[2]}?", f"When was {found[3]}?"])
    if found := match(r"how many (years|months|days) did (.+) last"):
        return Plan(_PERIODS[found[1].lower()], [f"When did {found[2]} start?", f"When did {found[2]} end?"])
    if found := match(
        r"how (many|much) (\w+ )?(?:more|fewer|less|longer|shorter|higher|lower|older) (.+?),? (?:than"
        r"|compared (?:to|with)) (.+)"
    ):
        return Plan("difference", [f"How {found[1]} {found[2] or ''}{found[n]}?" for n in (3, 4)])
    if found := match(r"difference (?:in (.+?) )?between (.+?) and (.+)"):
        return Plan("difference", [f"What is the {found[1] or 'number'} of {found[n]}?" for n in (2, 3)])
    if found := match(r"(.*percent.*?)(?: not|n't) (.+)"):
        return Plan("complement", [f"{found[1]} {found[2]}?"])
    if match(r"\b(?:total|combined|altogether|together|sum)\b") and (
        found := match(r"(.*\b(?:did|do|does|were|are|of|for|in)) (.+?) (?:and|or) (.+)")
    ):
        opening = re.sub(r"(?i)\b(?:in )?total |\bcombined |\bsum of ", "", found[1])
        parts = [
            *found[2].split(", "),
            re.sub(r"(?i),? (?:in total|combined|altogether|together)", "", found[3]),
        ]
        return Plan("sum", [f"{opening} {each.strip(',')}?" for each in parts])
    if choice := _choice(question):
        return choice
    if found := match(
        r"^how many (?:different )?(?!years|months|days|yards|points|percent|people)(\w+s\b.*)"
    ):
        return Plan("count", [f"List the {found[1]}."])
    return None


def _choice(question: str) -> Plan | None:
    found = re.search(r"^(.*?)[,:?] (?:the )?([^,]+?),? or (?:the )?(.+)$", question) or re.search(
        r"^((?:Was|Is|Did|Were)) (.+?) or (.+?) (?:\w+ed |born |come |happen )?(?:first|older|younger"
        r"|earlier|later)$",
        question,
    )
    if not found:
        return None
    labels, asked = (found[2], found[3]), question.replace(found[2], "").replace(found[3], "")
    if order := re.search(rf"\b(?:({_EARLIER})|{_LATER})\b", asked, re.IGNORECASE):
        verb = re.search(r"\b(born|died|[a-z]{3,}ed|built)\b", asked)
        event = verb[1] if verb else "born" if re.match(r"(?i)who", asked) else ""
        look_ups = [
            f"When did {label} die?" if event == "died" else f"When was {label} {event}".strip() + "?"
            for label in labels
        ]
        return Plan("least" if order[1] else "greatest", look_ups, labels)
    if size := re.search(rf"\b(?:({_FEWER})|{_MORE})\b(.*)", found[1], re.IGNORECASE):
        look_ups = [
            f"How many{size[2]} does {label} have?" if size[2] else f"What is the number for {label}?"
            for label in labels
        ]
        return Plan("least" if size[1] else "greatest", look_ups, labels)
    return None
