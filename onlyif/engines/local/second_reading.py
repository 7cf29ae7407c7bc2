"""Whether a plain answer may stand. docs/benchmarks.md shows what the thresholds trade."""

from collections.abc import Callable
from statistics import mean

from onlyif.documents.units import outline
from onlyif.engines.answer_doubts import misread_amounts, outranked, tiers_at_once, unread_rule
from onlyif.engines.local.models.decoder import Prompt, load_decoder
from onlyif.engines.protocol import Basis, Inquiry
from onlyif.engines.unsure import DISSENTS, SURER
from onlyif.prompts import rule_writer, second_reading
from onlyif.rules.answers import Outcome
from onlyif.rules.book import OPPOSITE

AGREES = {"yes": 0.7, "no": 0.5}


class LocalSecondReader:
    def __init__(self, model: Callable[[], str | None]) -> None:
        self._model = model

    def objection(self, basis: Basis, outcome: Outcome, inquiry: Inquiry) -> str | None:
        reason = tiers_at_once(outcome) or outranked(outcome, basis.rivals)
        if not reason and basis.reading != "plain":
            reason = self._misreading(basis, outcome, inquiry)
        return reason and f"{reason} {SURER}"

    def _misreading(self, basis: Basis, outcome: Outcome, inquiry: Inquiry) -> str | None:
        answer, model = outcome.answers[0].text, self._model()
        if answer not in OPPOSITE:  # of any other answer, the model agrees with whatever is proposed
            return next(misread_amounts(outcome, basis.units, inquiry), None)
        if not model:
            return unread_rule(outcome, basis.units) if answer == "yes" else None
        passage = outline(basis.units)
        terms = dict.fromkeys(quote.words for each in outcome.conditions for quote in each.definitions)
        passage = "\n".join([passage, *(each for each in terms if each not in passage)])
        return (
            None if chance_of(answer, model, passage, inquiry) >= AGREES[answer] else DISSENTS.format(answer)
        )


def chance_of(answer: str, model: str, passage: str, inquiry: Inquiry) -> float:
    """The model sees neither the rule nor its answer. Nothing goes to disk, since the person is in it."""
    chances = []
    for form, replies in second_reading.FORMS:
        request = second_reading.request(inquiry.scenario, inquiry.question, form)
        prompt = Prompt(second_reading.INSTRUCTION, rule_writer.passage(passage), request)
        chances.append(load_decoder(model).choose(prompt, list(replies.values()))[replies[answer]])
    return mean(chances)
