"""A result in a sentence, or a few lines."""

import re
from collections.abc import Iterator

from onlyif.documents.units import Quote
from onlyif.english.phrasing import denied, in_mid_sentence
from onlyif.result import Result
from onlyif.rules.answers import Answer, Assumption, Condition, Reason, Variable
from onlyif.rules.book import OPPOSITE, BookVariable
from onlyif.rules.wording import path_in_words, shown
from onlyif.views.decisive import decisive_quotes
from onlyif.views.sums import working_in_words

NOT_REVIEWED = "Not reviewed, since the rulebook does not hold this question."
LONGEST_TEST = 60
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


def expression_in_words(text: str) -> str:
    return one_line(text.replace("_", " "))


def headline(result: Result) -> str:
    """What was assumed is in the same sentence as the answer, since many read no further."""
    text = _headline(result)
    if assumed := "; ".join(_assumed(each, result) for each in _assumed_for_the_headline(result)):
        text = one_line(f"{text.removesuffix('.')}, assuming {assumed}.")
    details = dict.fromkeys(f'The document says: "{each.detail}".' for each in result.answers if each.detail)
    cautions = [NOT_REVIEWED] if result.outside_book else []
    if result.doubts and not result.unsure:
        cautions.append(one_line(f"Not certain, since {result.doubts[0]}."))
    return " ".join([*cautions, text, *map(one_line, details)])


def _assumed_for_the_headline(result: Result) -> list[Assumption]:
    """An amount's working may assume many fields, which are listed below it."""
    conditions = {each.id for each in result.conditions}
    is_closed = any(each.text in OPPOSITE for each in result.answers)
    return [each for each in result.assumed if is_closed or each.name in conditions]


def _headline(result: Result) -> str:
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
        extras = (" if ".join(filter(None, [each.text, _what_is_left(each, result)])) for each in still_open)
        return one_line(f"It depends: {'; '.join(each.text for each in firm)}; and {'; '.join(extras)}.")
    if len(result.answers) > 1:
        return one_line(f"It depends: {' or '.join(texts)}.")
    answer, left = result.answers[0], _what_is_left(result.answers[0], result)
    if not left or (answer.formula and answer.value is None):
        return one_line(f"It depends: {answer.text}{left and f', if {left}'}.")
    if answer.text in OPPOSITE:
        return one_line(f"It depends: {answer.text} if {left}; otherwise {OPPOSITE[answer.text]}.")
    return one_line(f"{answer.text}, only if {left}.")


def _what_is_left(answer: Answer, result: Result) -> str:
    """Empty where only its amount lacks something."""
    conditions = {each.id: each for each in result.conditions}
    if answer.reason is None:
        return "the remaining conditions are met" if answer.rule else ""
    if not answer.reason.matters:
        return ""
    open_ones = {each.text for each in _open_leaves(answer.reason)}
    if len(open_ones) > 3 or any(len(each) > LONGEST_TEST and each not in conditions for each in open_ones):
        return "the remaining conditions are met"

    def words(reason: Reason, negated: bool, outer: str) -> str:
        if not reason.matters:
            return ""
        if reason.kind == "condition":
            text = in_passing(conditions[reason.text])
            return denied(text) if negated else text
        if reason.kind == "test":
            return f"{'not ' if negated else ''}{expression_in_words(reason.text)}"
        if reason.kind == "not":
            return words(reason.parts[0], not negated, outer)
        joint = (
            "and/or" if reason.kind == "at_least" else "and" if (reason.kind == "and") != negated else "or"
        )
        parts = list(dict.fromkeys(filter(None, (words(part, negated, joint) for part in reason.parts))))
        joined, alone = f" {joint} ".join(parts), len(parts) == len(open_ones)
        return f"({joined})" if len(parts) > 1 and outer not in ("", joint) and not alone else joined

    phrase = words(answer.reason, False, "")
    is_counted = " and/or " in phrase and "at_least" in (answer.rule or "")
    return "enough of the remaining conditions hold" if is_counted else phrase


def _open_leaves(reason: Reason) -> Iterator[Reason]:
    if reason.matters:
        yield from (
            (leaf for part in reason.parts for leaf in _open_leaves(part)) if reason.parts else [reason]
        )


def why_not(result: Result) -> list[str]:
    """For a "no", each smallest change as the words that would have to be true."""
    conditions = {each.id: each for each in result.conditions}

    def reversed_words(name: str) -> str:
        if not (condition := conditions.get(name)):
            return f"the answer for {expression_in_words(name)} were different"
        is_true = condition.verdict == "satisfied" or any(
            e.name == name and e.value is True for e in result.assumed
        )
        return denied(in_passing(condition)) if is_true else in_passing(condition)

    return [
        one_line(" and ".join(map(reversed_words, change)))
        for each in result.answers
        for change in each.why_not
    ]


def premises(result: Result) -> list[str]:
    """What the answer rests on that no one condition shows."""
    lines = [f"Taken to mean: {result.understood_as}"] if result.understood_as else []
    lines += [f"You said: {each.because}" for each in result.joint_facts]
    workings = (working_in_words(each.working or "") for each in result.answers)
    lines += [f"Working: {working}" for working in workings if working]
    if lacking := lacking_variables(result):
        lines.append(f"Still needed: {'; '.join(path_in_words(each.name) for each in lacking)}.")
    said = _assumed_for_the_headline(result)
    if assumed := "; ".join(_assumed(each, result) for each in result.assumed if each not in said):
        lines.append(f"Assumed, since nothing was said: {assumed}.")
    drafts = dict.fromkeys(each.ruling for each in result.steps if each.is_draft)
    lines += [f"This rests on a draft ruling, which its owner has not approved: {each}" for each in drafts]
    if result.today:
        lines.append(f"Today is taken to be {result.today}.")
    return [one_line(each) for each in lines]


def _assumed(assumption: Assumption, result: Result) -> str:
    if condition := next((each for each in result.conditions if each.id == assumption.name), None):
        return in_passing(condition) if assumption.value else denied(in_passing(condition))
    return f"{path_in_words(assumption.name)}: {expression_in_words(shown(assumption.value))}"


def lacking_variables(result: Result) -> list[Variable]:
    missing = {name for answer in result.answers for name in answer.missing}
    return [each for each in result.variables if each.name in missing]


def next_to_ask(result: Result) -> str | None:
    variable = next((each for each in result.variables if each.name == result.next_variable), None)
    return variable.asked if variable else result.next_question


def deciding_quotes(result: Result) -> list[Quote]:
    missing = {name for answer in result.answers for name in answer.missing}
    quotes = [
        each.quote for each in result.conditions if each.because or each.id in missing
    ] or result.evidence
    own = [each.quote for each in result.answers if each.formula and each.quote and each.quote not in quotes]
    steps = [
        each.quote for each in result.steps if each.quote and not each.is_aside and each.quote not in quotes
    ]
    return [*own, *quotes, *steps][:5]


def _how_to_give(variable: Variable, result: Result) -> str:
    """A program gives a list whole, so it needs the fields."""
    declared = result.book.variables.get(variable.name) if result.book else None
    return (
        f"{variable.question} Give {_form_of(declared)}." if declared and declared.fields else variable.asked
    )


def _form_of(variable: BookVariable) -> str:
    if variable.fields:
        fields = ", ".join(f"{name} ({_form_of(each)})" for name, each in variable.fields.items())
        return f"a list of objects with {fields}"
    forms = {"date": "YYYY-MM-DD", "boolean": "true or false", "choice": " or ".join(variable.choices)}
    return forms.get(variable.type) or variable.unit or "a number"


def as_brief(result: Result, *, opens_with_quote: bool = False) -> str:
    """For an agent. The quote that decided stands beside the answer, and the others come last."""
    missing = {name for answer in result.answers for name in answer.missing}
    quotes = [*decisive_quotes(result)[:5], *deciding_quotes(result)]
    sources = list(dict.fromkeys(f'Source: "{one_line(each.words)}" ({place(each)})' for each in quotes))
    lines = [*sources[:1], headline(result)] if opens_with_quote else [headline(result), *sources[:1]]
    lines += premises(result)
    lines += [f"Unknown: {one_line(each.question)}" for each in result.conditions if each.id in missing]
    wanted = {each.variable for each in result.conditions if each.id in missing} | missing
    lines += [
        f"Can be given as the fact {each.name}: {one_line(_how_to_give(each, result))}"
        for each in result.variables
        if each.name in wanted
    ]
    lines += [f"{WOULD_CHANGE} {change}" for change in why_not(result)[:3]]
    lines += sources[1:5]
    return "\n".join([*lines, *(f"Warning: {one_line(warning)}" for warning in result.warnings)])
