"""The choices that Evidence to Generate makes from the question alone."""

import re
from typing import Literal

from onlyif.english.questions import is_well_formed, split_options

Task = Literal["qa", "multiple_choice", "fact_verification", "dialogue", "long_form"]
Variant = Literal["base", "pro"]
GContext = Literal["evidence", "evidence_and_original", "provisional", "adaptive"]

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
    if _is_dialogue(question):
        return "dialogue"
    return "long_form" if re.match(r"\s*(?:explain|describe|eli5)\b", question, re.IGNORECASE) else "qa"


def _is_dialogue(text: str) -> bool:
    """A form also has labelled lines, but no label twice, and values that are not all sentences."""
    turns = re.findall(r"(?m)^ *([\w ]{1,20}): (\S.*)", text.lower())
    speakers = {speaker for speaker, _ in turns}
    if len(speakers) < 2 or "question" in speakers:
        return False
    spoken = [words for _, words in turns if re.search(r"[^\W\d] .*[.?!]\s*$", words)]
    return len(turns) > len(speakers) or len(spoken) == len([*filter(str.strip, text.splitlines())])


def choose_variant(question: str, task: Task, chosen: Variant | None) -> tuple[Variant, str]:
    if chosen:
        return chosen, "chosen by the caller"
    if task == "multiple_choice":
        return "pro", "weighing options takes logical reasoning"
    for kind, pattern in _REASONING.items():
        if task == "qa" and re.search(pattern, question, re.IGNORECASE):
            return "pro", f"the question takes {kind} reasoning"
    return "base", "the answer can be read from the text"


def choose_g_context(question: str, task: Task, chosen: GContext | None) -> GContext:
    if chosen == "adaptive":
        return "evidence_and_original" if is_well_formed(question) else "evidence"
    if chosen:
        return chosen
    if task == "long_form":
        return "provisional"
    return "evidence_and_original" if re.search(_JOINT, question, re.IGNORECASE) else "evidence"
