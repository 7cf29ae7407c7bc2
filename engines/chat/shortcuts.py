"""Verdicts so plain that no model need be paid for them. Anything in doubt is left to the model."""

import re

from onlyif.core.figures import find_quantities
from onlyif.core.quantities import meets
from onlyif.core.result import Condition
from onlyif.core.sentences import sentences
from onlyif.engines.phrasing import affirmative, expanded
from onlyif.engines.protocol import Finding, Inquiry
from onlyif.retrievers.lexical import meaning

# Such a word may take back an earlier sentence without repeating any of it.
_TAKES_BACK = re.compile(
    r"(?i)\b(?:actually|sorry|but|however|though|no longer|any ?more|used to|until|now|since|moved?|left|true"
    r"|if|suppose|imagine|pretend|mistake|wrong|that|this)\b|[?\"“:]"
)


def plain_finding(condition: Condition, inquiry: Inquiry) -> Finding | None:
    asked = meaning(inquiry.question)
    if asked & meaning(condition.quote.text) or not asked <= meaning(condition.context):
        return None  # the question itself may tell of the person
    if not inquiry.scenario.strip():
        return Finding()
    about = meaning(_without_figures(condition.text))
    bearing = [each for each in sentences(inquiry.scenario) if meaning(each) & about]
    said = [(holds, each) for each in bearing if (holds := _restates(each, condition.text)) is not None]
    rivals = [each for each in bearing if 2 * len(meaning(each) & about) >= len(about)]
    if len(said) != 1 or len(rivals) != 1 or _TAKES_BACK.search(inquiry.scenario):
        return None
    return Finding(verdict="satisfied" if said[0][0] else "contradicted", because=said[0][1].rstrip("."))


def _restates(sentence: str, condition: str) -> bool | None:
    """The sentence is the condition's very words, but for a "not" or a figure."""
    (told, denied), (wanted, negative) = affirmative(_to_you(sentence)), affirmative(condition)
    if negative or _words(_without_figures(told)) != _words(_without_figures(wanted)):
        return None
    if _words(told) == _words(wanted):
        return not denied
    figures, limits = find_quantities(told), find_quantities(wanted)
    if denied or len(figures) != 1 or len(limits) != 1 or not limits[0].bounded:
        return None
    return meets(figures[0], limits[0])


def _without_figures(text: str) -> str:
    for quantity in reversed(find_quantities(text)):
        text = f"{text[: quantity.start]} {text[quantity.end :]}"
    return text


def _words(text: str) -> list[str]:
    return re.findall(r"[\w£$€%]+", text.lower())


def _to_you(sentence: str) -> str:
    forms = {"i am": "you are", "i was": "you were", "i": "you", "my": "your", "me": "you"}
    return re.sub(
        rf"(?i)\b(?:{'|'.join(forms)})\b", lambda found: forms[found[0].lower()], expanded(sentence)
    )
