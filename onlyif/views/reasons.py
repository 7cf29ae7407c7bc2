"""An answer's reason as the rows of a tree, for any view to draw."""

from dataclasses import dataclass, field

from onlyif.result import Result
from onlyif.rules.answers import Answer, Condition, Reason
from onlyif.views.summary import expression_in_words, in_passing, one_line

MEANINGS = {"✓": "holds", "✗": "fails", "?": "unknown", "·": "no longer matters"}


@dataclass
class Row:
    mark: str
    label: str
    condition: Condition | None = None
    note: str = ""
    """What a test came to, or that a condition was assumed."""
    children: list["Row"] = field(default_factory=list)


def rows_of(answer: Answer, result: Result) -> Row | None:
    conditions, assumed = (
        {each.id: each for each in result.conditions},
        {each.name for each in result.assumed},
    )

    def grow(reason: Reason) -> Row:
        mark = {True: "✓", False: "✗", None: "?" if reason.matters else "·"}[reason.holds]
        note = "assumed" if reason.text in assumed else ""
        if reason.kind == "condition":
            return Row(mark, one_line(in_passing(conditions[reason.text])), conditions[reason.text], note)
        if reason.kind == "test":
            is_filled = reason.working and reason.working != reason.text.replace(" * ", " × ")
            return Row(
                mark,
                expression_in_words(reason.text),
                note=expression_in_words(reason.working or "") if is_filled else note,
            )
        if reason.kind == "not":
            inner = grow(reason.parts[0])
            label = (
                "none of" if inner.label == "one of" else f"not{'' if inner.children else ':'} {inner.label}"
            )
            return Row(mark, label, inner.condition, inner.note, inner.children)
        label = {"and": "all of", "or": "one of", "at_least": f"at least {reason.text} of"}[reason.kind]
        return Row(mark, label, children=[grow(part) for part in reason.parts])

    return grow(answer.reason) if answer.reason else None
