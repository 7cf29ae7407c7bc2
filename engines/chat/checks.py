"""Holds a chat model's replies to the documents and to the user's own words."""

from collections.abc import Collection, Sequence

from onlyif.core.answers import Answer, Condition, Variable
from onlyif.core.arithmetic import compute
from onlyif.core.facts import FactLink
from onlyif.core.figures import find_quantities
from onlyif.core.outcome import OPPOSITE
from onlyif.core.quoting import Passage, find_words, locate, plain
from onlyif.core.rules import Rule, RuleError, leaves, map_leaves, parse, write
from onlyif.core.units import Unit
from onlyif.engines.chat.caller import PartlyUsable
from onlyif.engines.chat.replies import (
    Answering,
    AnswerWithAmount,
    Calculation,
    Identified,
    Linked,
    RuledAnswer,
    Valued,
    Verified,
)
from onlyif.engines.chat.variables import add_test, inputs_of
from onlyif.engines.closed_answers import checked_answers
from onlyif.engines.examples import is_in_example
from onlyif.engines.grounding import passages_of
from onlyif.engines.numbering import number_conditions
from onlyif.engines.protocol import (
    Citation,
    Inquiry,
    Note,
    Notes,
    Reading,
    Rulebook,
)
from onlyif.retrievers.lexical import meaning


def checked_rulebook(reply: Identified, units: Sequence[Unit], question: str) -> Rulebook:
    if reply.only_facts and not reply.conditions:
        return Rulebook(only_facts=True)
    listed = {each.id.lower(): each for each in reply.conditions}
    if len(listed) < len(reply.conditions):
        raise ValueError("two conditions have the same id")
    rules = [_parsed(answer.rule, listed.keys()) if answer.rule else None for answer in reply.answers]
    if unused := sorted(listed.keys() - {name for rule in rules if rule for name in leaves(rule)}):
        raise ValueError(f"no rule uses {', '.join(unused)}")
    for answer in reply.answers:
        (answer.text,) = checked_answers([answer.text], Inquiry(question)) or [""]
        if answer.text in OPPOSITE and len(reply.answers) > 1:
            raise ValueError('a yes/no question takes one answer, "yes" or "no"')
    passages = {}
    for name, condition in listed.items():
        if (passage := locate(condition.quote, units, condition.unit)) is None:
            raise ValueError(f"the quote of {name} is not in the document, letter for letter")
        passages[name] = passage
    ids = number_conditions(rules, passages)
    rulebook = Rulebook(
        summary=reply.summary or "",
        question_has_facts=reply.question_has_facts,
        definitions={new: listed[old].see for old, new in ids.items()},
        answers=[
            _answer(answer, write(map_leaves(rule, ids.__getitem__)) if rule else None, units, question)
            for answer, rule in zip(reply.answers, rules, strict=True)
        ],
        conditions=[
            Condition(
                id=new, text=listed[old].text, question=listed[old].question, quote=passages[old].quote()
            )
            for old, new in ids.items()
        ],
    )
    variables = dict[str, Variable]()
    for old, own in zip(ids, rulebook.conditions, strict=True):
        if tested := listed[old].variable:
            add_test(own, tested, variables)
    problems = []
    for given, checked in zip(reply.answers, rulebook.answers, strict=True):
        if isinstance(given, AnswerWithAmount) and given.amount:
            try:
                variables |= inputs_of(given.amount, variables, units)
                checked.formula, checked.unit = given.amount.formula, given.amount.unit
            except ValueError as error:
                problems.append(str(error))
    rulebook.variables = list(variables.values())
    if problems:  # with no formula, an answer is still right in the document's words
        raise PartlyUsable("; ".join(dict.fromkeys(problems)), rulebook)
    return rulebook


def _parsed(text: str, ids: Collection[str]) -> Rule[str]:
    try:
        rule = parse(text)
    except RuleError as error:
        raise ValueError(f"a rule is not a valid expression: {error}") from error
    if unknown := sorted(set(leaves(rule)) - set(ids)):
        raise ValueError(f"a rule uses {', '.join(unknown)}, which is not among the conditions")
    return rule


def _answer(answer: RuledAnswer, rule: str | None, units: Sequence[Unit], question: str) -> Answer:
    """A yes, a no or one of the question's options stands on the cited unit, and any other on its words."""
    passage = None if answer.text in OPPOSITE else locate(answer.text, units, answer.unit)
    if not (passage or answer.text in OPPOSITE or find_words(answer.text, question)):
        raise ValueError(f"the answer {answer.text!r} is not a span of the document")
    if passage and is_in_example(passage):
        raise ValueError(f"the answer {answer.text!r} is from a worked example, not from the rule")
    cited = next((unit.quote() for unit in units if unit.id == answer.unit), None)
    if not (passage or cited or rule):
        raise ValueError(f'the answer {answer.text!r} needs the "unit" that gives it')
    if answer.hedge and not locate(answer.hedge, units):
        raise ValueError('"hedge" is not in the document, letter for letter')
    return Answer(
        text=answer.text, rule=rule, quote=passage.quote() if passage else cited, hedge=answer.hedge
    )


def checked_notes(
    reply: Verified, inquiry: Inquiry, facts: Sequence[str], conditions: Sequence[Condition]
) -> Notes:
    """A condition that the reply leaves out is not mentioned."""
    by_id, said = {each.id: each for each in conditions}, f"{inquiry.scenario}\n{inquiry.question}"
    values = reply.values if isinstance(reply, Valued) else []
    stated = {each.name: each.words for each in values if find_words(each.words, said)}
    notes = Notes([], {name: Note() for name in by_id}, stated)
    for link in reply.links if isinstance(reply, Linked) else ():
        if not 0 <= link.fact < len(facts):
            raise ValueError("a link names a fact that was not given")
        notes.links.extend(
            FactLink(facts[link.fact], write(_parsed(each, by_id))) for each in [link.follows] if each
        )
    linked = {name for link in notes.links for name in leaves(parse(link.follows or ""))}
    for each in reply.verdicts:
        if each.id not in by_id:
            raise ValueError(f"{each.id} is not among the conditions")
        if not (span := find_words(each.because or "", said)):
            if each.verdict == "not_mentioned" or each.id in linked:
                continue
            raise ValueError(f'"because" of {each.id} must be the person\'s own words, letter for letter')
        because = said[slice(*span)]
        if each.verdict != "satisfied" or not _speaks_of_another(because, by_id[each.id], conditions):
            notes.by_condition[each.id] = Note(
                verdict=each.verdict, because=because, comparison=each.comparison
            )
    return notes


def _speaks_of_another(because: str, condition: Condition, conditions: Sequence[Condition]) -> bool:
    """A weak model takes the rule's words for one condition as meeting the next one too."""
    told, own = meaning(because), meaning(f"{condition.text} {condition.quote.text}")
    is_theirs = any(told <= meaning(other.text) - own for other in conditions)
    return len(told) > 1 and is_theirs and not find_quantities(because)


def checked_reading(reply: Answering, inquiry: Inquiry, units: Sequence[Unit]) -> Reading:
    reading = Reading(
        checked_answers(reply.answers, inquiry),
        [Citation(each.quote, each.unit) for each in reply.evidence],
        getattr(reply, "reasoning", None) or getattr(reply, "explanation", None),
    )
    for each in reply.open_conditions if inquiry.task == "qa" else ():
        # Dropping one would turn "it depends" into a plain answer.
        if not passages_of(cited := Citation(each.quote, each.unit), units):
            raise ValueError(
                f"the open condition {each.quote[:60]!r} is not in the context, letter for letter"
            )
        own = [text for text in reading.answers if plain(text) == plain(each.answer)]
        for text in own or reading.answers:
            reading.open_conditions.setdefault(text, []).append(cited)
    return reading


def worked_out(calculation: Calculation | None, context: Sequence[Passage]) -> str | None:
    """The result, if every operand is in the context."""
    if calculation is None or not all(
        any(find_words(operand, each.text) for each in context) for operand in calculation.operands
    ):
        return None
    return compute(calculation.operation, calculation.operands, calculation.labels)
