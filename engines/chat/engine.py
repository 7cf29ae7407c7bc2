"""The engine for any LangChain chat model."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

from langchain_core.language_models import BaseChatModel

from onlyif.core.questions import is_yes_no
from onlyif.core.quoting import Passage
from onlyif.core.result import Answer, Condition
from onlyif.core.units import Unit, outline
from onlyif.engines.chat import replies
from onlyif.engines.chat.caller import Caller
from onlyif.engines.chat.checks import checked_finding, checked_rulebook, worked_out
from onlyif.engines.chat.shortcuts import plain_finding
from onlyif.engines.closed_answers import checked_answers, closed_answers
from onlyif.engines.protocol import (
    Baseline,
    Citation,
    Engine,
    FactLink,
    Finding,
    Inquiry,
    Reading,
    Rulebook,
    Variant,
)
from onlyif.prompts import conditions as chain
from onlyif.prompts import evidence as e2g
from onlyif.prompts.editable import DEFAULTS
from onlyif.prompts.examples import examples

CONTEXT_WORDS = 3000


def _citations(cited: Sequence[replies.Cited]) -> list[Citation]:
    return [Citation(each.quote, each.unit) for each in cited]


def chat_engine(model: BaseChatModel) -> Engine:
    skills = ChatSkills(model)
    return Engine(skills, skills, skills, CONTEXT_WORDS, CONTEXT_WORDS)


class ChatSkills:
    def __init__(self, model: BaseChatModel) -> None:
        self._ask = Caller(model).ask
        self._prompts = DEFAULTS

    def with_prompts(self, prompts: Mapping[str, str]) -> Self:
        edited = copy(self)
        edited._prompts = {**DEFAULTS, **prompts}
        return edited

    def write_rule(self, units: Sequence[Unit], question: str, candidates: Sequence[Answer]) -> Rulebook:
        given = {
            "document": outline(units, numbered=True),
            "question": question,
            "candidates": [candidate.text for candidate in candidates],
        }
        return self._ask(
            self._prompts["identify_prompt"],
            given,
            replies.Identified,
            lambda reply: checked_rulebook(reply, units, question),
            examples("identify"),
        )

    def link_facts(self, facts: Mapping[str, bool], conditions: Sequence[Condition]) -> list[FactLink]:
        keys, texts = sorted(facts), {each.id: each.text for each in conditions}

        def accept(reply: replies.Linked) -> list[FactLink]:
            if any(link.condition not in texts or not 0 <= link.fact < len(keys) for link in reply.links):
                raise ValueError("a link names a fact or a condition that was not given")
            return [FactLink(keys[link.fact], link.condition, link.holds) for link in reply.links]

        given = {
            "conditions": texts,
            "facts": [{"fact": n, "text": key, "is": facts[key]} for n, key in enumerate(keys)],
        }
        return self._ask(self._prompts["link_facts_prompt"], given, replies.Linked, accept)

    def verify(self, condition: Condition, inquiry: Inquiry) -> Finding:
        if finding := plain_finding(condition, inquiry):
            return finding
        given = {
            "context": condition.context,
            "condition": condition.text,
            "question": inquiry.question,
            "situation": inquiry.scenario,
        }
        return self._ask(
            self._prompts["verify_prompt"],
            given,
            replies.Verified,
            lambda reply: checked_finding(reply, condition, inquiry),
            examples("verify"),
        )

    def generate(self, units: Sequence[Unit], inquiry: Inquiry, conditions: Sequence[Condition]) -> Reading:
        def accept(reply: replies.Generated) -> Reading:
            return Reading(
                checked_answers(reply.answers, inquiry), _citations(reply.evidence), reply.reasoning
            )

        given = {
            "document": outline(units, numbered=True),
            "question": inquiry.question,
            "situation": inquiry.scenario,
            "conditions": [f"{each.text} {each.verdict}" for each in conditions],
        }
        return self._ask(
            self._prompts["generate_prompt"],
            given,
            replies.Generated,
            accept,
            examples("generate"),
            closed_answers(inquiry).values(),
        )

    def interpret(self, rule: str, conditions: Sequence[Condition]) -> bool | None:
        given = {"rule": rule, "verdicts": {each.id: each.verdict for each in conditions}}
        return self._ask(chain.INTERPRET, given, replies.Interpreted, lambda reply: reply.value)

    def e_step(self, units: Sequence[Unit], inquiry: Inquiry, variant: Variant) -> Reading:
        whole = [Passage(unit, 0, len(unit.text)) for unit in units]
        return self._explained(self._prompts["e_step_prompt"], _titled(whole), whole, inquiry, variant)

    def g_step(self, context: Sequence[Passage] | str, inquiry: Inquiry, variant: Variant) -> Reading:
        if isinstance(context, str):
            return self._explained(self._prompts["g_step_prompt"], context, [], inquiry, variant)
        return self._explained(self._prompts["g_step_prompt"], _titled(context), context, inquiry, variant)

    def _explained(
        self, step: str, context: str, passages: Sequence[Passage], inquiry: Inquiry, variant: Variant
    ) -> Reading:
        def accept(reply: Any) -> Reading:
            computed = (
                worked_out(reply.calculation, passages)
                if isinstance(reply, replies.Worked) and inquiry.task == "qa"
                else None
            )
            answers = (
                [computed]
                if computed and not is_yes_no(inquiry.question)
                else checked_answers(reply.answers, inquiry)
            )
            return Reading(answers, _citations(reply.evidence), reply.explanation)

        instruction = f"{e2g.TASKS[inquiry.task]}\n{e2g.VARIANTS[variant]}\n{step}"
        given = {"context": context, "situation": inquiry.scenario, "question": inquiry.question}
        shape = replies.Worked if variant == "pro" else replies.Explained
        return self._ask(instruction, given, shape, accept, choices=closed_answers(inquiry).values())

    def baseline(self, method: Baseline, units: Sequence[Unit], inquiry: Inquiry) -> Reading:
        def accept(reply: Any) -> Reading:
            reasoning = reply.reasoning if isinstance(reply, replies.Reasoned) else None
            return Reading(
                checked_answers(reply.answers, inquiry),
                _citations(reply.evidence),
                reasoning,
                _citations(reply.open_conditions),
            )

        instruction = f"{e2g.TASKS[inquiry.task]}\n{e2g.BASELINES[method]}"
        context = _titled([Passage(unit, 0, len(unit.text)) for unit in units])
        given = {"context": context, "situation": inquiry.scenario, "question": inquiry.question}
        shape = replies.Direct if method == "direct" else replies.Reasoned
        return self._ask(instruction, given, shape, accept, choices=closed_answers(inquiry).values())


def _titled(passages: Sequence[Passage]) -> str:
    """Numbered lines, under a title wherever the section changes."""
    lines, section = [], None
    for passage in passages:
        unit = passage.unit
        if unit.section != section and unit.section and unit.kind != "heading":
            lines.append(f"# {unit.section}")
        section = unit.section
        lines.append(
            outline([unit], numbered=True) if passage.text == unit.text else f"[{unit.id}] {passage.text}"
        )
    return "\n".join(lines)
