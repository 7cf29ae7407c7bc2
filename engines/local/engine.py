"""The engine that needs no key: rules from structure and cue words, meaning from a small reader."""

import re
from collections.abc import Mapping, Sequence

from onlyif.core.errors import InputError
from onlyif.core.figures import find_quantities
from onlyif.core.questions import asking_sentence, is_yes_no, split_options, wanted_kinds
from onlyif.core.quoting import Passage, find_words, sentences_of
from onlyif.core.result import Answer, Condition
from onlyif.core.rules import join, leaves, map_leaves, write
from onlyif.core.units import Unit
from onlyif.engines.local.answering import is_supported, read_answer, reason_then_answer
from onlyif.engines.local.facts import link_facts
from onlyif.engines.local.grammar.wording import as_question
from onlyif.engines.local.overlooked import overlooked_rule
from onlyif.engines.local.provisions import read_provisions
from onlyif.engines.local.reader import DEFAULT_MODEL, Reader, load_reader
from onlyif.engines.local.relevance import is_covered
from onlyif.engines.local.selection import as_context, select_evidence
from onlyif.engines.local.spans import candidate_spans, span_rules
from onlyif.engines.local.verdicts import Judge
from onlyif.engines.local.yes_no import Draft, yes_no_rule
from onlyif.engines.numbering import number_conditions
from onlyif.engines.protocol import Baseline, Citation, FactLink, Finding, Inquiry, Reading, Rulebook, Variant
from onlyif.prompts import local as prompts
from onlyif.retrievers.lexical import STOP_WORDS

DOUBTFUL = 0.0
"""Below this cross-encoder score, the reader is asked whether the evidence answers at all."""


class LocalEngine:
    context_words = 1500
    retrieved_words = 900

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._model = model

    @property
    def _reader(self) -> Reader:
        return load_reader(self._model)

    def with_prompts(self, prompts: Mapping[str, str]) -> "LocalEngine":
        if prompts:
            raise InputError("Edited prompts need a chat model. Reset them, or set ONLYIF_MODEL to one.")
        return self

    def limits(self, text: str) -> list[str]:
        words = re.findall(r"[^\W\d_]+", text[:20_000].lower())
        foreign_script = sum(max(word) > "\u024f" for word in words) > 0.2 * len(words)
        common = sum(word in STOP_WORDS and len(word) > 1 for word in words)
        if foreign_script or (len(words) >= 20 and common < 0.06 * len(words)):
            return ["The local engine reads only English, and this text seems not to be. Use a chat model."]
        return []

    def suggest(self, units: Sequence[Unit], inquiry: Inquiry, reading: Reading | None) -> list[Answer]:
        if is_yes_no(inquiry.question):
            return [Answer(text="yes")] if is_covered(asking_sentence(inquiry.question), units) else []
        return candidate_spans(units, inquiry.question, reading or self.e_step(units, inquiry, "base"))

    def identify(self, units: Sequence[Unit], question: str, candidates: Sequence[Answer]) -> Rulebook:
        provisions = read_provisions(units)
        if not is_yes_no(question):
            return _rulebook(span_rules(units, provisions, question, candidates))
        return _rulebook([yes_no_rule(provisions, asking_sentence(question)) or Draft("yes", None, None)])

    def overlooked(self, facts: Sequence[str], units: Sequence[Unit], question: str) -> Rulebook:
        return overlooked_rule(facts, units, question) if is_yes_no(question) else Rulebook()

    def link_facts(self, facts: Mapping[str, bool], conditions: Sequence[Condition]) -> list[FactLink]:
        return link_facts(facts, conditions, Judge(self._model))

    def verify(self, condition: Condition, inquiry: Inquiry) -> Finding:
        return Judge(self._model).verify(condition.text, inquiry)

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
        shares = self._reader.choose([prompt], prompts.ENTAILMENT_OPTIONS)[0]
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
        reading = read_answer(self._reader, context, inquiry, compute=variant == "pro")
        is_span = inquiry.task == "qa" and not is_yes_no(inquiry.question) and reading.explanation is None
        if not is_span or all(
            is_supported(answer, context) or answer in ("yes", "no") for answer in reading.answers
        ):
            reading.citations = [Citation(each.text, each.unit.id) for each in evidence]
        return reading

    def _answers(self, context: str, units: Sequence[Unit], inquiry: Inquiry) -> bool:
        question = asking_sentence(inquiry.question)
        if not is_covered(question, units):
            return False
        if is_yes_no(question):
            return True
        if kinds := wanted_kinds(question):
            return any(each.kind in kinds for each in find_quantities(context)) or bool(
                re.search(r"\b(?:free|\d+)\b", context)
            )
        reply = self._reader.write([prompts.answer_or_abstain(context, question)], 4)[0]
        return not (reply.text.startswith(prompts.UNANSWERABLE[:5]) and reply.confidence > 0.9)

    def g_step(self, context: Sequence[Passage] | str, inquiry: Inquiry, variant: Variant) -> Reading:
        text = context if isinstance(context, str) else as_context(context)
        reading = read_answer(self._reader, text, inquiry, compute=variant == "pro")
        if inquiry.task == "qa" and reading.explanation is None:
            reading.answers = [
                each for each in reading.answers if each in ("yes", "no") or is_supported(each, text)
            ]
        return reading

    def baseline(self, method: Baseline, units: Sequence[Unit], inquiry: Inquiry) -> Reading:
        if method not in ("direct", "cot"):
            raise InputError(
                f"The {method} method needs a chat model. Pass one, such as --model openai:NAME."
            )
        passages = sentences_of(units)
        reading = (read_answer if method == "direct" else reason_then_answer)(
            self._reader, as_context(passages), inquiry
        )
        holding = (each for each in passages for answer in reading.answers if find_words(answer, each.text))
        reading.citations = [Citation(each.text, each.unit.id) for each in list(holding)[:1]]
        return reading


def _rulebook(drafts: Sequence[Draft]) -> Rulebook:
    merged: dict[str, Draft] = {}
    for draft in drafts:  # tiers that pay the same are one answer
        first = merged.setdefault(draft.answer, draft)
        if first.rule is not None and draft.rule is not None:
            merged[draft.answer] = first._replace(rule=join("or", [first.rule, draft.rule]))
    drafts = list(merged.values())
    rules = [draft.rule for draft in drafts]
    passages = {
        clause: clause.passage
        for rule in reversed(rules)
        if rule is not None
        for clause in reversed(list(leaves(rule)))
    }
    ids = number_conditions(rules, passages)
    return Rulebook(
        answers=[
            Answer(
                text=draft.answer,
                rule=None if draft.rule is None else write(map_leaves(draft.rule, ids.__getitem__)),
                quote=draft.passage and draft.passage.quote(),
            )
            for draft in drafts
        ],
        conditions=[
            Condition(
                id=name, text=clause.text, question=as_question(clause.text), quote=passages[clause].quote()
            )
            for clause, name in ids.items()
        ],
    )
