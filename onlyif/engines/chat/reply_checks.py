"""Holds a chat model's replies to the documents and to the user's own words."""

from collections.abc import Sequence

from onlyif.documents.quoting import Passage, find_words, plain
from onlyif.documents.units import Unit
from onlyif.engines.chat.shapes import Answering, Calculation, Linked, Valued, Verified
from onlyif.engines.chat.stated_values import checked_values
from onlyif.engines.chat.written_rules import logic_of
from onlyif.engines.closed_answers import checked_answers
from onlyif.engines.grounding import passages_of
from onlyif.engines.protocol import Citation, Inquiry, Note, Notes, Reading, Wanted
from onlyif.english.arithmetic import compute
from onlyif.english.figures import find_quantities
from onlyif.facts import FactLink
from onlyif.retrievers.lexical import meaning
from onlyif.rules.answers import Condition
from onlyif.rules.logic import leaves, write
from onlyif.rules.syntax import parse


def checked_notes(
    reply: Verified,
    inquiry: Inquiry,
    facts: Sequence[str],
    conditions: Sequence[Condition],
    wanted: Sequence[Wanted],
) -> Notes:
    """A condition that the reply leaves out is not mentioned."""
    by_id, said = {each.id: each for each in conditions}, f"{inquiry.scenario}\n{inquiry.question}"
    stated = checked_values(reply.values, wanted, said, inquiry.today) if isinstance(reply, Valued) else {}
    notes = Notes([], {name: Note() for name in by_id}, stated)
    for link in reply.links if isinstance(reply, Linked) else ():
        if not 0 <= link.fact < len(facts):
            raise ValueError("a link names a fact that was not given")
        notes.links.extend(
            FactLink(facts[link.fact], write(logic_of(each, by_id))) for each in [link.follows] if each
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
