"""Whether an outcome says yes or no to a question."""

import re

from onlyif.engines.local.grammar.lexicon import CUES
from onlyif.engines.local.grammar.words import expand, is_negated, meaning, opposed


def says_yes(outcome: str, question: str) -> bool:
    question = _main_clause(question)
    rulings = re.split(r",? (?:and|but) (?=(?:do|does|is|are|will|can|you) )", _main_clause(outcome))
    outcome = max(rulings, key=lambda each: len(meaning(each) & meaning(question)))
    # "Can't I claim?" is answered as "Can I claim?" is.
    question = re.sub(r"^(\w+) not\b", r"\1", question)
    agrees = _affirms(outcome, question) == _affirms(question, outcome)
    return agrees != (_opposite_ruling(outcome, question))


def asks_of_a_duty(question: str) -> bool:
    question = re.sub(r"\b(?:my|our) needs\b", "", question)
    return bool(CUES["obligation"].search(question)) and not re.match(r"(?i)(?:can|could|may)\b", question)


def _main_clause(text: str) -> str:
    return re.split(
        r"(?<=\w) (?:even |only )?(?:if|when|because|although|though|while|that|which|who)\b", expand(text)
    )[0]


def _affirms(text: str, other: str) -> bool:
    """Being exempt is not having to pay, and being excluded is not getting, unless both speak that way."""
    relieved = CUES["relief"].search(text) and not CUES["relief"].search(other) and _is_duty(other)
    if re.search(r"\ba free \w", text) and not CUES["obligation"].search(other):
        relieved = False  # "a free pass" is only the name of the thing
    loses = CUES["loss"].search(text) and not CUES["loss"].search(other) and not asks_of_a_duty(other)
    return not (is_negated(text) ^ bool(relieved) ^ bool(loses))


def _is_duty(text: str) -> bool:
    return bool(CUES["obligation"].search(text)) or not (
        CUES["entitlement"].search(text) or "will" in text.split()
    )


def _opposite_ruling(outcome: str, question: str) -> bool:
    rulings = r"\b(?:approved|accepted|paid|unpaid|valid|expired|(?:more|less)(?= than))\b"
    return opposed(" ".join(re.findall(rulings, outcome)), " ".join(re.findall(rulings, question)))
