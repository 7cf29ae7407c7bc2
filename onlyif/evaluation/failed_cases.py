"""Why a case failed: what was expected, what came, and the condition that made the difference."""

from collections.abc import Iterator

from onlyif.evaluation.items import Item
from onlyif.result import Result
from onlyif.views.summary import headline

_WORDS = {"satisfied": "true", "contradicted": "false", "not_mentioned": "unknown"}
_VALUES = {"true": True, "false": False, "unknown": None}


def failure(item: Item, result: Result) -> list[str]:
    causes = list(_causes(item, result)) or [_no_cause(result)]
    return [f"Expected: {item.expected}", f"Got: {headline(result)}", *causes]


def _causes(item: Item, result: Result) -> Iterator[str]:
    """Each verdict that, changed alone, would pass the case."""
    for condition in result.conditions:
        now = _WORDS[condition.verdict]
        passing = [
            word
            for word, value in _VALUES.items()
            if word != now and item.score(result.what_if({condition.id: value}))["passed"]
        ]
        if passing:
            because = f' from "{condition.because}"' if condition.because else ""
            needed = " or ".join(passing)
            yield f'{condition.id} "{condition.text}" was {now}{because}. It passes if that is {needed}.'


def _no_cause(result: Result) -> str:
    if not result.conditions:
        return "No rule with conditions was read."
    verdicts = "; ".join(f'{each.id} "{each.text}" {_WORDS[each.verdict]}' for each in result.conditions)
    rules = "; ".join(f"{each.text} if {each.rule}" for each in result.answers)
    return f"No one verdict explains it, so check the rule: {rules}. {verdicts}."
