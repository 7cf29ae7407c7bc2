"""Holds a model's answers to the set that a task allows."""

from onlyif.engines.protocol import Inquiry
from onlyif.english.questions import is_yes_no, split_options


def closed_answers(inquiry: Inquiry) -> dict[str, str]:
    """Where the answers are a fixed set, each way of writing one and what it means."""
    if inquiry.task == "multiple_choice":
        options = split_options(inquiry.question)[1].items()
        return {
            name.lower(): letter for letter, text in options for name in (letter, text, f"{letter}. {text}")
        }
    if inquiry.task == "fact_verification":
        supports = dict.fromkeys(("supports", "supported", "true", "yes"), "SUPPORTS")
        return supports | dict.fromkeys(("refutes", "refuted", "false", "no"), "REFUTES")
    is_closed = inquiry.task == "qa" and is_yes_no(inquiry.question) and " or " not in inquiry.question
    return {"yes": "yes", "no": "no"} if is_closed else {}


def checked_answers(answers: list[str], inquiry: Inquiry) -> list[str]:
    answers = list(dict.fromkeys(answer.strip() for answer in answers if answer.strip()))
    if inquiry.task in ("dialogue", "long_form"):
        return [" ".join(answers)] if answers else []
    if not (allowed := closed_answers(inquiry)):
        return [plain if (plain := each.lower().strip(".")) in ("yes", "no") else each for each in answers]
    chosen = {allowed.get(answer.lower()) or allowed.get(answer.lower().strip("().")) for answer in answers}
    if None in chosen or len(chosen) > 1:
        raise ValueError(f"the answer must be one of {', '.join(dict.fromkeys(allowed.values()))}")
    return [answer for answer in chosen if answer]
