"""A rule as the rows of a tree, for any view to draw."""

from dataclasses import dataclass, field

from onlyif.core.answers import Answer, Condition
from onlyif.core.outcome import known_values
from onlyif.core.result import Result
from onlyif.core.rules import Group, Rule, leaves, negate, parse
from onlyif.core.solver import solve
from onlyif.views.summary import in_passing, one_line

MEANINGS = {"✓": "holds", "✗": "fails", "?": "unknown", "·": "no longer matters"}


@dataclass
class Branch:
    mark: str
    label: str
    condition: Condition | None = None
    children: list["Branch"] = field(default_factory=list)


def branches(answer: Answer, result: Result) -> Branch | None:
    if answer.rule is None:
        return None
    conditions, known = {each.id: each for each in result.conditions}, known_values(result.conditions)

    def grow(rule: Rule[str]) -> Branch:
        value = solve(rule, known, [parse(each.rule) for each in result.joint_facts]).value
        matters = any(name in answer.missing for name in leaves(rule))
        mark = ("?" if matters else "·") if value is None else "✓" if value else "✗"
        if not isinstance(rule, Group):
            return Branch(mark, one_line(in_passing(conditions[rule])), conditions[rule])
        if rule.operator == "not":
            inner = grow(rule.parts[0])
            label = (
                "none of" if inner.label == "one of" else f"not{':' if inner.condition else ''} {inner.label}"
            )
            return Branch(mark, label, inner.condition, inner.children)
        label = {"and": "all of", "or": "one of", "at_least": f"at least {rule.count} of"}[rule.operator]
        return Branch(mark, label, children=[grow(part) for part in rule.parts])

    rule = parse(answer.rule)
    # A settled "no" reads best as the document's own rule with the failure marked.
    return grow(negate(rule) if answer.by_refutation else rule)
