"""The choices that Evidence to Generate makes from the question alone."""

import re

from onlyif.core.questions import is_well_formed, split_options
from onlyif.engines.protocol import Task, Variant
from onlyif.nodes.schemas import GContext
from onlyif.nodes.state import Json

_REASONING = {
    "arithmetic": (
        r"\bhow many\b|\bhow much (?:more|less|longer|older|higher|lower)\b|\b(?:in total|altogether"
        r"|combined|sum of"
        r"|difference (?:in|between)|percent)\b|\b(?:first|last|earlier|later|older|younger|more"
        r"|fewer|less|larger"
        r"|smaller|longer|shorter|higher|lower|recently)\b.* or | or .*\b(?:first|older|younger"
        r"|earlier|later)\b"
    ),
    "logical": (
        r"\b(?:infer(?:red)?|deduced?|conclud\w+|must be true|follows that|assumption"
        r"|weakens?|strengthens?)\b"
    ),
    "commonsense": r"\b(?:most likely|probably|plausibl\w+|what would happen|why (?:would|might))\b",
}
_JOINT = (
    r"\b(?:both|in common|same|each of|respectively|compare)\b|\band (?:what|who|when|where"
    r"|which|how)\b|\?.+\?"
)


def infer_task(question: str) -> Task:
    if split_options(question)[1]:
        return "multiple_choice"
    if re.match(r"\s*(?:claim|true or false|verify|fact[- ]check)\s*:", question, re.IGNORECASE):
        return "fact_verification"
    if len(re.findall(r"^\s*[\w ]{1,20}: \S", question, re.MULTILINE)) >= 2 and not re.search(
        r"(?im)^question:", question
    ):
        return "dialogue"
    return "long_form" if re.match(r"\s*(?:explain|describe|eli5)\b", question, re.IGNORECASE) else "qa"


def choose_variant(request: Json) -> tuple[Variant, str]:
    if request["variant"]:
        return request["variant"], "chosen by the caller"
    if request["task"] == "multiple_choice":
        return "pro", "weighing options takes logical reasoning"
    for kind, pattern in _REASONING.items():
        if request["task"] == "qa" and re.search(pattern, request["question"], re.IGNORECASE):
            return "pro", f"the question takes {kind} reasoning"
    return "base", "the answer can be read from the text"


def choose_g_context(request: Json) -> GContext:
    chosen: GContext | None = request["g_context"]
    if chosen == "adaptive":
        return "evidence_and_original" if is_well_formed(request["question"]) else "evidence"
    if chosen:
        return chosen
    if request["task"] == "long_form":
        return "provisional"
    return "evidence_and_original" if re.search(_JOINT, request["question"], re.IGNORECASE) else "evidence"
