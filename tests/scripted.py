"""A chat model that gives set replies. For wiring and faults only."""

import json

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from pydantic import Field

from onlyif.prompts import conditions, drafting, evidence, rulebook

STAGES = {
    "identify": conditions.IDENTIFY,
    "find_gap": conditions.FIND_GAP,
    "restate": conditions.RESTATE,
    "link_facts": conditions.LINK_FACTS,
    "verify": conditions.VERIFY,
    "conclude": conditions.CONCLUDE,
    "generate": conditions.GENERATE,
    "interpret": conditions.INTERPRET,
    "write_book": drafting.WRITE_BOOK,
    "make_people": drafting.MAKE_PEOPLE,
    "same_question": rulebook.SAME_QUESTION,
    "e_step": evidence.E_STEP,
    "g_step": evidence.G_STEP,
    **evidence.BASELINES,
}

PERMIT = "# Permits\n\nYou can get a permit if you live in the zone and earn under £20,000 a year."
PERMIT_RULE = {
    "conditions": [
        {
            "id": "c1",
            "unit": 1,
            "quote": "you live in the zone",
            "text": "You live in the zone.",
            "question": "Do you live in the zone?",
        },
        {
            "id": "c2",
            "unit": 1,
            "quote": "earn under £20,000 a year",
            "text": "You earn under £20,000 a year.",
            "question": "Do you earn under £20,000 a year?",
        },
    ],
    "answers": [{"text": "yes", "unit": 1, "rule": "c1 and c2"}],
}
SILENT = {"reasoning": "Nothing is said.", "verdicts": []}
AS_SOLVED = {"reasoning": "All fit.", "answers": []}


def says(name, verdict, because, **comparison):
    judged = {"id": name, "verdict": verdict, "because": because, "comparison": comparison or None}
    return {"reasoning": "", "verdicts": [judged]}


def stage_of(system_prompt):
    return next(name for name, words in STAGES.items() if words in system_prompt)


class Scripted(BaseChatModel):
    """`replies` maps a stage to a reply, a list to give in turn, or a function of its input."""

    replies: dict
    calls: list = Field(default_factory=list)

    @property
    def _llm_type(self):
        return "scripted"

    def given(self, stage):
        return [call["given"] for call in self.calls if call["stage"] == stage]

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        stage = stage_of(messages[0].content)
        given = json.loads(
            next(m.content for m in reversed(messages) if m.type == "human" and m.content[0] == "{")
        )
        self.calls.append({"stage": stage, "given": given, "messages": messages})
        reply = ({"find_gap": {"lacks": None}, "conclude": AS_SOLVED} | self.replies)[stage]
        reply = reply.pop(0) if isinstance(reply, list) else reply(given) if callable(reply) else reply
        usage = {"input_tokens": 10, "output_tokens": 2, "total_tokens": 12}
        message = AIMessage(reply if isinstance(reply, str) else json.dumps(reply), usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=message)])
