"""The engine for any LangChain chat model."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from onlyif.documents.quoting import Passage, plain
from onlyif.documents.units import Unit, outline
from onlyif.engines.chat import shapes
from onlyif.engines.chat.caller import Caller
from onlyif.engines.chat.conclusions import checked_conclusion, solved_for_a_model, units_behind
from onlyif.engines.chat.connection import Connection
from onlyif.engines.chat.figure_checks import compared
from onlyif.engines.chat.providers import ChatModel
from onlyif.engines.chat.reply_checks import checked_notes, checked_reading, worked_out
from onlyif.engines.chat.stated_values import described
from onlyif.engines.chat.written_rules import checked_rule
from onlyif.engines.closed_answers import closed_answers
from onlyif.engines.protocol import (
    Baseline,
    Conclusion,
    Engine,
    Inquiry,
    Note,
    Notes,
    Reading,
    Wanted,
    Written,
)
from onlyif.english.questions import is_yes_no
from onlyif.english.tasks import Variant
from onlyif.facts import Finding
from onlyif.lru_cache import LruCache
from onlyif.prompts import conditions as chain
from onlyif.prompts import evidence as e2g
from onlyif.prompts import rulebook as book
from onlyif.prompts.conversation import COMPLETE
from onlyif.prompts.editable import DEFAULTS
from onlyif.prompts.few_shot import examples
from onlyif.rules.answers import Answer, Condition, Outcome

CONTEXT_WORDS = 3000
CONTENTS_WORDS = 60


def chat_engine(model: ChatModel | str) -> Engine:
    connection = Connection(model)
    skills = ChatSkills(connection)
    return Engine(
        skills,
        skills,
        skills,
        CONTEXT_WORDS,
        CONTEXT_WORDS,
        skills,
        connection.identity,
        concluder=skills,
        drafter=Caller(connection),
    )


class ChatSkills:
    def __init__(self, connection: Connection) -> None:
        self._ask, self._identity = Caller(connection).ask, connection.identity
        self._prompts = DEFAULTS
        self._gaps: LruCache[tuple[str, ...], str | None] = LruCache(256)

    def with_prompts(self, prompts: Mapping[str, str]) -> Self:
        edited = copy(self)
        edited._prompts = {**DEFAULTS, **prompts}
        return edited

    def restate(self, units: Sequence[Unit], inquiry: Inquiry) -> str | None:
        titles = [unit.text for unit in units if unit.kind == "heading"] or [units[0].text]
        contents = " ".join("; ".join(dict.fromkeys(titles)).split()[:CONTENTS_WORDS])
        # Asked without the person, so that for most questions only the first to ask pays for it.
        given = {"document": contents, "question": inquiry.question}
        lacks = self._gaps.get(
            (self._identity(), contents, plain(inquiry.question)),
            lambda: self._ask(chain.FIND_GAP, given, shapes.Gap, lambda reply: reply.lacks, is_kept=True),
        )
        if not lacks:
            return None
        given = {"question": inquiry.question, "lacks": lacks, "situation": inquiry.scenario}
        return self._ask(chain.RESTATE, given, shapes.Restated, lambda reply: reply.question or None)

    def write_rule(self, units: Sequence[Unit], question: str, candidates: Sequence[Answer]) -> Written:
        given = {
            "document": outline(units, numbered=True),
            "question": question,
            "some answers": [each.text for each in candidates if each.text != "yes"],
        }
        may_compute = not is_yes_no(question)
        return self._ask(
            "\n\n".join([self._prompts["identify_prompt"], *[chain.AMOUNTS] * may_compute]),
            given,
            shapes.IdentifiedWithAmounts if may_compute else shapes.Identified,
            lambda reply: checked_rule(reply, units, question),
            examples("identify"),
            is_kept=True,
        )

    def same_question(self, question: str, questions: Sequence[str]) -> int | None:
        def accept(reply: shapes.Matched) -> int | None:
            if reply.number not in (None, *range(len(questions))):
                raise ValueError("no question has that number")
            return reply.number

        given = {"questions": dict(enumerate(questions)), "asked": question}
        return self._ask(book.SAME_QUESTION, given, shapes.Matched, accept)

    def read_person(
        self,
        inquiry: Inquiry,
        facts: Mapping[str, bool],
        conditions: Sequence[Condition],
        to_verify: Sequence[Condition],
        to_read: Sequence[Wanted] = (),
    ) -> Notes:
        shown = conditions if facts else to_verify
        given = {
            "context": _without_repeats([each.context for each in shown]),
            "conditions": {each.id: each.text for each in shown},
            "wanted": {
                path: words for each in to_read for path, words in described(each.name, each.variable)
            },
            "today": inquiry.today.isoformat(),
            "question": inquiry.question,
            "they were asked": inquiry.in_reply_to,
            "situation": inquiry.scenario,
            "facts": [{"fact": n, "text": text, "is": facts[text]} for n, text in enumerate(facts)],
        }
        prompts = [self._prompts["verify_prompt"], *[self._prompts["link_facts_prompt"]] * bool(facts)]
        forms = (shapes.Linked, shapes.LinkedAndValued) if facts else (shapes.Verified, shapes.Valued)
        return self._ask(
            "\n\n".join([*prompts, *[chain.READ_VALUES] * bool(to_read)]),
            given,
            forms[bool(to_read)],
            lambda reply: checked_notes(reply, inquiry, list(facts), shown, to_read),
        )

    def verify(self, condition: Condition, inquiry: Inquiry, note: Note | None = None) -> Finding:
        note = note or self.read_person(inquiry, {}, [condition], [condition]).by_condition[condition.id]
        return compared(note, condition, inquiry)

    def conclude(
        self, units: Sequence[Unit], inquiry: Inquiry, outcome: Outcome, side: Collection[str]
    ) -> Conclusion:
        shown = units_behind(outcome, units)
        given = {
            "passages": _titled(_whole(shown)),
            "today": inquiry.today.isoformat(),
            "situation": inquiry.scenario,
            "question": inquiry.question,
        }
        return self._ask(
            self._prompts["conclude_prompt"],
            given | solved_for_a_model(outcome, side),
            shapes.Concluded,
            lambda reply: checked_conclusion(reply, outcome, shown, side),
        )

    def generate(self, units: Sequence[Unit], inquiry: Inquiry, conditions: Sequence[Condition]) -> Reading:
        given = {
            "document": outline(units, numbered=True),
            "today": inquiry.today.isoformat() if inquiry.scenario else "",
            "question": inquiry.question,
            "situation": inquiry.scenario,
            "conditions": [f"{each.text} {each.verdict}" for each in conditions],
        }
        return self._ask(
            self._prompts["generate_prompt"],
            given,
            shapes.Generated,
            lambda reply: checked_reading(reply, inquiry, units),
            examples("generate"),
            closed_answers(inquiry).values(),
        )

    def interpret(self, rule: str, conditions: Sequence[Condition]) -> bool | None:
        given = {"rule": rule, "verdicts": {each.id: each.verdict for each in conditions}}
        return self._ask(chain.INTERPRET, given, shapes.Interpreted, lambda reply: reply.value)

    def e_step(self, units: Sequence[Unit], inquiry: Inquiry, variant: Variant) -> Reading:
        return self._step("e_step_prompt", _whole(units), inquiry, variant)

    def g_step(
        self, context: Sequence[Passage] | str, inquiry: Inquiry, variant: Variant, first: Reading
    ) -> Reading:
        return self._step("g_step_prompt", context, inquiry, variant)

    def complete(self, previous: str, follow_up: str) -> str:
        given = {"previous": previous, "follow-up": follow_up}
        return self._ask(COMPLETE, given, shapes.Restated, lambda reply: reply.question or follow_up)

    def _step(
        self, prompt: str, context: Sequence[Passage] | str, inquiry: Inquiry, variant: Variant
    ) -> Reading:
        shape = shapes.Worked if variant == "pro" else shapes.Explained
        return self._answer(f"{e2g.VARIANTS[variant]}\n{self._prompts[prompt]}", context, inquiry, shape)

    def baseline(self, method: Baseline, units: Sequence[Unit], inquiry: Inquiry) -> Reading:
        shape = shapes.Direct if method == "direct" else shapes.Generated
        return self._answer(e2g.BASELINES[method], _whole(units), inquiry, shape)

    def _answer(
        self,
        instruction: str,
        context: Sequence[Passage] | str,
        inquiry: Inquiry,
        shape: type[shapes.Answering],
    ) -> Reading:
        passages = [] if isinstance(context, str) else context

        def accept(reply: shapes.Answering) -> Reading:
            may_compute = inquiry.task == "qa" and not is_yes_no(inquiry.question)
            computed = (
                isinstance(reply, shapes.Worked) and may_compute and worked_out(reply.calculation, passages)
            )
            reply.answers = [computed] if computed else reply.answers
            reply.open_conditions = reply.open_conditions if passages else []
            reading = checked_reading(
                reply, inquiry, list({each.unit.id: each.unit for each in passages}.values())
            )
            return replace(reading, is_computed=bool(computed))

        given = {
            "context": context if isinstance(context, str) else _titled(context),
            "today": inquiry.today.isoformat() if inquiry.scenario else "",
            "situation": inquiry.scenario,
            "question": inquiry.question,
        }
        instruction = f"{e2g.TASKS[inquiry.task]}\n{instruction}"
        return self._ask(instruction, given, shape, accept, choices=closed_answers(inquiry).values())


def _without_repeats(contexts: Sequence[str]) -> str:
    """An opening that two share is given once. Two lists may hold the same entry, and both keep it."""
    lines: list[str] = []
    last: list[str] = []
    for own in (each.splitlines() for each in dict.fromkeys(contexts)):
        lines += [line for n, line in enumerate(own, 1) if own[:n] != last[:n]]
        last = own
    return "\n".join(lines)


def _whole(units: Sequence[Unit]) -> list[Passage]:
    return [Passage(unit, 0, len(unit.text)) for unit in units]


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
