"""What kind of answer a question asks for."""

import re

from onlyif.core.sentences import sentences

_HELPER = (
    r"(?:am|is|are|was|were|do|does|did|has|have|had|can|could|may|might|must|shall|should|will|would|need)"
    r"(?:n?['’]t|not)?|won['’]t"
)
_WH = r"what|which|who|whom|whose|when|where|why|how"
_OPENING = re.compile(rf"(?:^|[,;:] |\b(?:so|and|but) )(?:(?P<helper>{_HELPER})|(?:\w+ )?(?:{_WH}))\b", re.I)
_OPTION = re.compile(r"(?:^|\s)\(?([A-Ha-h])[.)]\s*(?=\S)")


def asking_sentence(question: str) -> str:
    parts = sentences(question) or [question]
    return next((part for part in parts if part.endswith("?")), parts[-1])


def is_yes_no(question: str) -> bool:
    asked = asking_sentence(question).lstrip("\"'“ ")
    if re.match(
        rf"(?:can|could|do|would) you (?:please )?(?:tell me|know|say|explain) (?:{_WH})\b", asked, re.I
    ):
        return False
    openings = list(_OPENING.finditer(asked))
    if not openings:
        return not re.search(rf"\b(?:{_WH}|name|list|explain|describe)\b", asked, re.I) and asked.endswith(
            "?"
        )
    # "When I retire, can I claim?" opens with a clause that is not the question.
    subordinate = re.match(r"(?:when|where) (?:i|we|you|my|our|the|he|she|they)\b", asked, re.I)
    opening = openings[-1] if subordinate else openings[0]
    asks_later = re.search(
        rf"(?:, |\b(?:in|of|by|for|as|at) )(?:what|which)\b[^,]*$|\b(?:{_WH})\?$", asked, re.I
    )
    chooses = re.search(r"\b(?:\w+er|more|first|most)\b[^?]*, .* or ", asked) or re.search(
        r" or .* (?:first|(?:old|young|larg|long|tall|earli)er)\b", asked
    )
    return (
        bool(opening["helper"])
        and not (asks_later and asked.lower().count(" wh") and not _is_relative(asked))
        and not chooses
    )


def _is_relative(asked: str) -> bool:
    return not re.search(
        r"\bwhat\b|\b(?:in|of|by|for) which \w+\?$|\b(?:who|whom|where|when)\?$", asked, re.I
    )


def is_well_formed(question: str) -> bool:
    return bool(re.match(rf"\s*(?:{_HELPER}|{_WH})\b", question, re.IGNORECASE))


def split_options(question: str) -> tuple[str, dict[str, str]]:
    """The question, and its lettered options if it has any."""
    marks: list[re.Match[str]] = []
    for mark in _OPTION.finditer(question):
        if mark[1].upper() == "A" and (len(marks) < 2 or mark[0].startswith("\n")):
            marks = [mark]
        elif mark[1].upper() == chr(ord("A") + len(marks)):
            marks.append(mark)
    if len(marks) < 2 or not re.search(r"[?:\n]", question[: marks[1].end()]):
        return question, {}
    ends = [*(mark.start() for mark in marks[1:]), len(question)]
    options = {
        mark[1].upper(): question[mark.end() : end].strip() for mark, end in zip(marks, ends, strict=True)
    }
    return question[: marks[0].start()].strip(), options
