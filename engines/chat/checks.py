"""Holds a chat model's replies to the documents and to the user's own words."""

from collections.abc import Sequence

from onlyif.core.arithmetic import compute
from onlyif.core.figures import find_quantities
from onlyif.core.quantities import meets
from onlyif.core.questions import is_yes_no
from onlyif.core.quoting import Passage, find_words, locate
from onlyif.core.result import Answer, Condition
from onlyif.core.rules import RuleError, leaves, map_leaves, parse, write
from onlyif.core.units import Quote, Unit
from onlyif.engines.chat.replies import Calculation, Identified, RuledAnswer, Verified
from onlyif.engines.numbering import number_conditions
from onlyif.engines.protocol import Finding, Inquiry, Rulebook
from onlyif.retrievers.lexical import meaning


def checked_rulebook(reply: Identified, units: Sequence[Unit], question: str) -> Rulebook:
    listed = {each.id.lower(): each for each in reply.conditions}
    if len(listed) < len(reply.conditions):
        raise ValueError("two conditions have the same id")
    try:
        rules = [parse(answer.rule) if answer.rule else None for answer in reply.answers]
    except RuleError as error:
        raise ValueError(f"a rule is not a valid expression: {error}") from error
    used = {name for rule in rules if rule is not None for name in leaves(rule)}
    if unknown := sorted(used - listed.keys()):
        raise ValueError(f"a rule uses {', '.join(unknown)}, which is not among the conditions")
    if unused := sorted(listed.keys() - used):
        raise ValueError(f"no rule uses {', '.join(unused)}")
    if is_yes_no(question):
        for answer in reply.answers:
            answer.text = answer.text.lower().strip(" .")
        if [answer.text for answer in reply.answers] not in ([], ["yes"], ["no"]):
            raise ValueError('a yes/no question takes one answer, "yes" or "no"')
    passages = {}
    for name, condition in listed.items():
        if (passage := locate(condition.quote, units, condition.unit)) is None:
            raise ValueError(f"the quote of {name} is not in the document, letter for letter")
        passages[name] = passage
    ids = number_conditions(rules, passages)
    return Rulebook(
        summary=reply.summary,
        answers=[
            Answer(
                text=answer.text,
                rule=None if rule is None else write(map_leaves(rule, ids.__getitem__)),
                quote=_source(answer, units),
            )
            for answer, rule in zip(reply.answers, rules, strict=True)
        ],
        conditions=[
            Condition(
                id=new, text=listed[old].text, question=listed[old].question, quote=passages[old].quote()
            )
            for old, new in ids.items()
        ],
    )


def _source(answer: RuledAnswer, units: Sequence[Unit]) -> Quote | None:
    if answer.text in ("yes", "no"):
        return next((unit.quote() for unit in units if unit.id == answer.unit), None)
    if passage := locate(answer.text, units, answer.unit):
        return passage.quote()
    if answer.rule:
        raise ValueError(f"the answer {answer.text!r} is not a span of the document")
    return None


def checked_finding(reply: Verified, condition: Condition, inquiry: Inquiry) -> Finding:
    if reply.verdict == "not_mentioned" and not reply.figure:
        return Finding()
    said = f"{inquiry.scenario}\n{inquiry.question}"
    span = find_words(reply.because or reply.figure or "", said)
    if span is None:
        if reply.verdict == "not_mentioned":
            return Finding()
        raise ValueError('"because" must be the person\'s own words, letter for letter')
    because, verdict = said[slice(*span)], reply.verdict
    if verdict == "satisfied" and _speaks_of_another(because, condition):
        return Finding()
    limits = [each for each in find_quantities(condition.text) if each.bounded]
    figures = find_quantities(reply.figure) if reply.figure and find_words(reply.figure, said) else ()
    if len(limits) == len(figures) == 1 and (within := meets(figures[0], limits[0])) is not None:
        if not within:
            verdict = "contradicted"
        elif reply.rest_holds:
            verdict = "satisfied"
    return Finding() if verdict == "not_mentioned" else Finding(verdict=verdict, because=because)


def _speaks_of_another(because: str, condition: Condition) -> bool:
    """A weak model takes the rule's words for one condition as meeting the next one too."""
    told, own = meaning(because), meaning(f"{condition.text} {condition.quote.text}")
    return len(told) > 1 and not find_quantities(because) and told <= meaning(condition.context) - own


def worked_out(calculation: Calculation | None, context: Sequence[Passage]) -> str | None:
    """The result, if every operand is in the context."""
    if calculation is None or not all(
        any(find_words(operand, each.text) for each in context) for operand in calculation.operands
    ):
        return None
    return compute(calculation.operation, calculation.operands, calculation.labels)
