"""The last step for a chat model: what it is shown, and how much of its reply the verdicts allow."""

from collections.abc import Collection, Sequence

from onlyif.documents.quoting import find_words, locate, passage_of
from onlyif.documents.units import Unit
from onlyif.engines.chat.caller import PartlyUsable
from onlyif.engines.chat.shapes import Concluded
from onlyif.engines.protocol import Conclusion
from onlyif.english.figures.numbers import numbers_in
from onlyif.english.worked_examples import is_in_example
from onlyif.rules.answers import Answer, Outcome
from onlyif.rules.book import OPPOSITE

MOST_WORDS = 25


def units_behind(outcome: Outcome, units: Sequence[Unit]) -> list[Unit]:
    """Those of its answers and of the conditions that count, with their lead-ins."""
    missing = {name for each in outcome.answers for name in each.missing}
    quotes = [each.quote for each in outcome.answers if each.quote]
    quotes += [e.quote for e in outcome.conditions if e.id in missing or e.verdict != "not_mentioned"]
    wanted = {passage.unit.id for each in quotes if (passage := passage_of(each, units))}
    for unit in reversed(units):
        if unit.id in wanted and unit.parent is not None:
            wanted.add(unit.parent)
    return [unit for unit in units if unit.id in wanted]


def solved_for_a_model(outcome: Outcome, side: Collection[str]) -> dict[str, object]:
    missing = {name for each in outcome.answers for name in each.missing}
    unknown = [each for each in outcome.conditions if each.id in missing]
    return {
        "true": [each.text for each in outcome.conditions if each.verdict == "satisfied"],
        "false": [each.text for each in outcome.conditions if each.verdict == "contradicted"],
        "must ask": {each.id: each.text for each in unknown if each.id not in side},
        "to sort": {each.id: each.text for each in unknown if each.id in side},
        "answers": {
            n: f"{each.text} (turns on {', '.join(each.missing)})" if each.missing else each.text
            for n, each in enumerate(outcome.answers)
        },
    }


def checked_conclusion(
    reply: Concluded, outcome: Outcome, units: Sequence[Unit], side: Collection[str]
) -> Conclusion:
    """What is not allowed is left out, since the solver's own answer is then still right."""
    answers = dict(enumerate(outcome.answers))
    as_solved = {n: each.text for n, each in answers.items()}
    if unknown := [each.number for each in reply.answers if each.number not in answers]:
        raise PartlyUsable(f"no answer has the number {unknown[0]}", Conclusion(as_solved, {}))
    picked = {}
    for each in reply.answers:
        own, listed = answers[each.number], {other.number for other in reply.answers} - {each.number}
        # It may take in only an answer that was left out, and that holds just when it does.
        rivals = [e for n, e in answers.items() if n in listed or e.rule != own.rule] + outcome.ruled_out
        picked[each.number] = _reworded(own, each.text, rivals, units)
    is_closed = any(each.text in OPPOSITE for each in outcome.answers)
    detail = locate(reply.detail, units) if reply.detail and is_closed else None
    return Conclusion(
        picked or as_solved,
        {each.id: each.is_true for each in reply.only_mention if each.id in side},
        detail.text if detail and _is_short(detail.text) and not is_in_example(detail) else None,
    )


def _reworded(answer: Answer, words: str | None, rivals: Sequence[Answer], units: Sequence[Unit]) -> str:
    """More or less of the same run of the document, that takes in none of its rivals."""
    old = passage_of(answer.quote, units) if answer.quote else None
    if not (words and old) or answer.formula or answer.by_refutation or not find_words(answer.text, old.text):
        return answer.text
    new = locate(words, [old.unit])
    if answer.text in OPPOSITE or not (new and new.start < old.end and old.start < new.end):
        return answer.text
    takes_in_another = any(find_words(e.text, new.text) and not find_words(e.text, old.text) for e in rivals)
    # A figure keeps every word that it had, since "up to" would be the first to go.
    keeps_figures = not numbers_in(old.text) or (new.start <= old.start and old.end <= new.end)
    return new.text if keeps_figures and _is_short(new.text) and not takes_in_another else answer.text


def _is_short(text: str) -> bool:
    return len(text.split()) <= MOST_WORDS
