"""A result in a sentence, or a few lines."""

import re

from onlyif.core.answers import Answer, Condition
from onlyif.core.formulas import read_formula
from onlyif.core.outcome import OPPOSITE
from onlyif.core.result import Result
from onlyif.core.rules import Group, Rule, parse
from onlyif.core.units import Quote
from onlyif.english.asking import as_asked
from onlyif.english.phrasing import denied, in_mid_sentence

WOULD_CHANGE = "The answer could change if:"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    """Text that cannot move a terminal's cursor or pass for another line."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def safe_json(text: str) -> str:
    """The same JSON, with the control characters that JSON allows in a string escaped too."""
    return _CONTROL.sub(lambda found: "\n" if found[0] == "\n" else f"\\u{ord(found[0]):04x}", text)


def place(quote: Quote) -> str:
    return one_line(
        " › ".join(filter(None, [quote.source, quote.section, f"page {quote.page}" if quote.page else None]))
    )


def in_passing(condition: Condition) -> str:
    return in_mid_sentence(
        condition.text, "" if ": " in condition.text else f"{condition.quote.words}{condition.context}"
    )


def headline(result: Result) -> str:
    if result.unsure:
        return "Not sure. Read the passage yourself."
    if not result.answers:
        return "The documents do not cover this question."
    texts = list(dict.fromkeys(answer.text for answer in result.answers))
    if result.status == "answered":
        if texts == ["none"] and result.ruled_out:
            return "None of the document's options applies."
        text = one_line("; ".join(texts))
        text = text[0].upper() + text[1:] if re.match(r"[a-z]+(?:[ ,;]|$)", text) else text
        if hedge := next(
            (each.hedge for each in result.answers if each.hedge and not each.by_refutation), None
        ):
            return one_line(f'Not certain: {"; ".join(texts)}, but the document says only "{hedge}".')
        return text if text.endswith((".", "!", "?")) else f"{text}."
    firm, still_open = ([each for each in result.answers if bool(each.missing) == n] for n in (False, True))
    if firm:
        extras = (f"{each.text} if {_what_is_left(each, result)}" for each in still_open)
        return one_line(f"It depends: {'; '.join(each.text for each in firm)}; and {'; '.join(extras)}.")
    if len(result.answers) > 1:
        return one_line(f"It depends: {' or '.join(texts)}.")
    answer, left = result.answers[0], _what_is_left(result.answers[0], result)
    if answer.text in OPPOSITE:
        return one_line(f"It depends: {answer.text} if {left}; otherwise {OPPOSITE[answer.text]}.")
    return one_line(f"{answer.text}, only if {left}.")


def _what_is_left(answer: Answer, result: Result) -> str:
    conditions = {each.id: each for each in result.conditions}
    if len(answer.missing) > 3 or answer.rule is None:
        return "the remaining conditions are met"

    def words(rule: Rule[str], negated: bool, outer: str) -> str:
        if not isinstance(rule, Group):
            text = in_passing(conditions[rule]) if rule in answer.missing else ""
            return denied(text) if text and negated else text
        if rule.operator == "not":
            return words(rule.parts[0], not negated, outer)
        joint = (
            "and/or"
            if rule.operator == "at_least"
            else "and"
            if (rule.operator == "and") != negated
            else "or"
        )
        parts = list(dict.fromkeys(filter(None, (words(part, negated, joint) for part in rule.parts))))
        alone = len(parts) == len(answer.missing)
        joined = f" {joint} ".join(parts)
        return f"({joined})" if len(parts) > 1 and outer not in ("", joint) and not alone else joined

    phrase = words(parse(answer.rule), False, "")
    return (
        "enough of the remaining conditions hold"
        if " and/or " in phrase and "at_least" in answer.rule
        else phrase
    )


def why_not(result: Result) -> list[str]:
    """For a "no", each smallest change as the words that would have to be true."""
    conditions = {each.id: each for each in result.conditions}

    def reversed_words(condition: Condition) -> str:
        return denied(in_passing(condition)) if condition.verdict == "satisfied" else in_passing(condition)

    return [
        one_line(" and ".join(reversed_words(conditions[name]) for name in change))
        for answer in result.answers
        for change in answer.why_not
    ]


def premises(result: Result) -> list[str]:
    """What the answer rests on that no one condition shows."""
    taken = [f"Taken to mean: {result.understood_as}"] * bool(result.understood_as)
    taken += [f"You said: {each.because}" for each in result.joint_facts]
    taken += [f"Working: {each.working}" for each in result.answers if each.working]
    if lacking := lacking_figures(result):
        taken.append(f"The amount is not worked out, for want of: {', '.join(lacking)}.")
    return [one_line(each) for each in taken + [f"Today is taken to be {result.today}."] * bool(result.today)]


def lacking_figures(result: Result) -> list[str]:
    wanted = {name for each in result.answers if each.formula for name in read_formula(each.formula).names}
    return [each.name for each in result.variables if each.name in wanted and each.value is None]


def next_to_ask(result: Result) -> str | None:
    variable = next((each for each in result.variables if each.name == result.next_variable), None)
    return as_asked(variable) if variable else result.next_question


def deciding_quotes(result: Result) -> list[Quote]:
    missing = {name for answer in result.answers for name in answer.missing}
    return (
        [each.quote for each in result.conditions if each.because or each.id in missing] or result.evidence
    )[:5]


def as_brief(result: Result) -> str:
    missing = {name for answer in result.answers for name in answer.missing}
    lines = [headline(result), *premises(result)]
    lines += [f"Unknown: {one_line(each.question)}" for each in result.conditions if each.id in missing]
    wanted = {each.variable for each in result.conditions if each.id in missing} | {result.next_variable}
    lines += [
        f"Can be given as the fact {each.name}: {one_line(as_asked(each))}"
        for each in result.variables
        if each.name in wanted
    ]
    lines += [f"{WOULD_CHANGE} {change}" for change in why_not(result)[:3]]
    lines += [f'Source: "{one_line(quote.words)}" ({place(quote)})' for quote in deciding_quotes(result)]
    return "\n".join([*lines, *(f"Warning: {one_line(warning)}" for warning in result.warnings)])
