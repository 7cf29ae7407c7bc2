"""Answers from evidence, with Flan-T5."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from onlyif.documents.quoting import Passage, find_words, sentences_of
from onlyif.documents.units import Unit
from onlyif.engines.grounding import is_supported
from onlyif.engines.local.answering import read_answer, reason_then_answer
from onlyif.engines.local.baselines import ask_directly, completed
from onlyif.engines.local.models.t5 import T5, load_t5
from onlyif.engines.protocol import Baseline, Citation, Inquiry, Reading
from onlyif.english.figures import find_quantities
from onlyif.english.questions import asking_sentence, is_yes_no, split_options, wanted_kinds
from onlyif.english.tasks import Variant
from onlyif.errors import InputError
from onlyif.prompts import local as prompts
from onlyif.retrievers.selection import as_context, select_evidence
from onlyif.retrievers.topicality import is_on_topic
from onlyif.rules.answers import Condition

DOUBTFUL = 0.0
"""Below this cross-encoder score, the evidence model is asked whether the evidence answers at all."""


class LocalAnswerer:
    def __init__(self, t5: Callable[[], str], writer: Callable[[], str | None]) -> None:
        self._t5_name, self._writer_name = t5, writer

    @property
    def _t5(self) -> T5:
        return load_t5(self._t5_name())

    def generate(self, units: Sequence[Unit], inquiry: Inquiry, conditions: Sequence[Condition]) -> Reading:
        known = " ".join(
            f"{each.question} {'Yes' if each.verdict == 'satisfied' else 'No'}."
            for each in conditions
            if each.verdict != "not_mentioned"
        )
        return self.e_step(units, Inquiry(inquiry.question, f"{known} {inquiry.scenario}".strip()), "base")

    def interpret(self, rule: str, conditions: Sequence[Condition]) -> bool | None:
        words = {"satisfied": "true", "contradicted": "false", "not_mentioned": "unknown"}
        prompt = prompts.rule_value(rule, {each.id: words[each.verdict] for each in conditions})
        shares = self._t5.choose([prompt], prompts.ENTAILMENT_OPTIONS)[0]
        return (True, False, None)[shares.index(max(shares))]

    def e_step(self, units: Sequence[Unit], inquiry: Inquiry, variant: Variant) -> Reading:
        asked = inquiry.question if inquiry.task != "dialogue" else " ".join(inquiry.question.split()[-40:])
        evidence, score = select_evidence(units, split_options(asked)[0], inquiry.scenario)
        if inquiry.task == "multiple_choice" or variant == "pro":
            everything = sentences_of(units)  # premises and operands rarely resemble the question
            evidence = everything if sum(len(each.text.split()) for each in everything) <= 300 else evidence
        context = as_context(evidence)
        if not evidence or (
            inquiry.task == "qa" and score < DOUBTFUL and not self._answers(context, units, inquiry)
        ):
            return Reading([])
        reading = read_answer(self._t5, context, inquiry, compute=variant == "pro")
        is_span = inquiry.task == "qa" and not is_yes_no(inquiry.question) and not reading.is_computed
        if not is_span or all(
            is_supported(answer, context) or answer in ("yes", "no") for answer in reading.answers
        ):
            reading.citations = [Citation(each.text, each.unit.id) for each in evidence]
        return reading

    def _answers(self, context: str, units: Sequence[Unit], inquiry: Inquiry) -> bool:
        question = asking_sentence(inquiry.question)
        if not is_on_topic(question, units):
            return False
        if is_yes_no(question):
            return True
        if kinds := wanted_kinds(question):
            return any(each.kind in kinds for each in find_quantities(context)) or bool(
                re.search(r"\b(?:free|\d+)\b", context)
            )
        reply = self._t5.write([prompts.answer_or_abstain(context, question)], 4)[0]
        return not (reply.text.startswith(prompts.UNANSWERABLE[:5]) and reply.confidence > 0.9)

    def g_step(
        self, context: Sequence[Passage] | str, inquiry: Inquiry, variant: Variant, first: Reading
    ) -> Reading:
        if not isinstance(context, str) and {each.text for each in context} == {
            each.words for each in first.citations
        }:
            return replace(first, citations=[])  # the E-step read just these
        text = context if isinstance(context, str) else as_context(context)
        return read_answer(self._t5, text, inquiry, compute=variant == "pro")

    def complete(self, previous: str, follow_up: str) -> str:
        model = self._writer_name()
        return (model and completed(model, previous, follow_up)) or f"{previous} {follow_up}"

    def baseline(self, method: Baseline, units: Sequence[Unit], inquiry: Inquiry) -> Reading:
        if method not in ("direct", "cot"):
            raise InputError(
                f"The {method} method needs a chat model. Pass one, such as --model openai:NAME."
            )
        passages = sentences_of(units)
        if model := self._writer_name():
            reading = ask_directly(model, units, inquiry, reasons=method == "cot")
        else:
            read = read_answer if method == "direct" else reason_then_answer
            reading = read(self._t5, as_context(passages), inquiry)
        holding = (each for each in passages for answer in reading.answers if find_words(answer, each.text))
        reading.citations = [Citation(each.text, each.unit.id) for each in list(holding)[:1]]
        return reading
