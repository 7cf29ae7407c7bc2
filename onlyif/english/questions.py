"""What kind of answer a question asks for."""

import re

from onlyif.documents.sentences import sentences

HELPER = (
    r"(?:am|is|are|was|were|do|does|did|has|have|had|can|could|may|might|must|shall|should|will|would|need)"
    r"(?:n?['’]t|not)?|won['’]t"
)
WH = r"what|which|who|whom|whose|when|where|why|how"
_OPENING = re.compile(rf"(?:^|[,;:] |\b(?:so|and|but) )(?:(?P<helper>{HELPER})|(?:\w+ )?(?:{WH}))\b", re.I)
_ASKS_FOR_MORE = re.compile(
    rf"^(?:can|could|do|would) you (?:please )?(?:tell me|know|say|explain) (?:{WH})\b"
    rf"|^(?:is|are) there (?:anything|anyone|anywhere) (?:else|more)\b|(?:\?| if so,?) (?:{WH})\b[^?]*\?$"
    r"|\b(?:in|of|by|for|as|at) (?:what|which)(?: \w+){0,2}\?$|\b(?:who|whom|where|when|what|how) ?\?$",
    re.IGNORECASE,
)
_ASKS_IN_PLACE = re.compile(
    r"\b(?:what|which) (?!(?:i|we|you|he|she|they|it|the|an?|my|our|is|are|was|has|have|\w+(?:s|ed))\b)"
)
_INVERTED = re.compile(rf"(?i)(?:[,;:]|\b(?:so|and|but)) (?:{HELPER}) (?:i|we|you|he|she|they|it|my|our)\b")
_CHOOSES = re.compile(
    r"(?i)\b(?:first|(?:old|young|larg|long|tall|earli|lat)er), .* or | or .* (?:first|(?:old|young)er)\?"
)
_OPTION_LINE = re.compile(r"\n *\(?([A-Ha-h])[.)] *(?=\S)")
_OPTION = re.compile(r"(?:^|\s)\(?([A-Ha-h])[.)]\s*(?=\S)")
_QUANTITIES = (
    (r"how old|what age", "age number duration"),
    (
        r"how (?:long|soon|quickly|often)|how much (?:\w+ )?(?:time|notice|leave|holiday)",
        "duration number count",
    ),
    (r"notice period", "duration"),
    (r"percent|interest rate", "percent"),
    (r"how many", "count number duration"),
    (
        r"how much|\bwhat\b.*\b(?:fee|cost|price|rate|amount|charge|fine|excess)\b",
        "money percent duration measure",
    ),
    (r"\bwhat\b.*\b(?:threshold|limit|maximum|allowance|discount)\b", "money percent duration measure count"),
)


def asking_sentence(question: str) -> str:
    parts = sentences(question) or [question]
    return next((part for part in reversed(parts) if part.endswith("?")), parts[-1])


def is_yes_no(question: str) -> bool:
    asked = asking_sentence(question).lstrip("\"'“ ")
    openings = list(_OPENING.finditer(asked))
    if _ASKS_FOR_MORE.search(asked) or _CHOOSES.search(asked):
        return False
    if not is_well_formed(asked) and _ASKS_IN_PLACE.search(asked) and not _INVERTED.search(asked):
        return False  # "He is on the cover of what magazine, and is read by millions?"
    if not openings:
        return asked.endswith("?") and not re.search(rf"(?i)\b(?:{WH}|name|list|explain|describe)\b", asked)
    # "When I retire, can I claim?" opens with a clause that is not the question.
    subordinate = re.match(r"(?i)(?:when|where) (?:i|we|you|my|our|the|he|she|they)\b", asked)
    return bool(openings[-1 if subordinate else 0]["helper"])


def is_well_formed(question: str) -> bool:
    return bool(re.match(rf"\s*(?:{HELPER}|{WH})\b", question, re.IGNORECASE))


def split_options(question: str) -> tuple[str, dict[str, str]]:
    """The question, and its lettered options if it has any."""
    marks: list[re.Match[str]] = []
    on_lines = list(_OPTION_LINE.finditer(question))  # an option's own words may end in "d."
    each_has_a_line = [mark[1].upper() for mark in on_lines[:2]] == ["A", "B"]
    for mark in on_lines if each_has_a_line else _OPTION.finditer(question):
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


def wanted_kinds(question: str) -> set[str]:
    """The kinds of quantity that would answer; empty if the question asks for none."""
    found = (kinds for pattern, kinds in _QUANTITIES if re.search(pattern, question, re.IGNORECASE))
    return set(next(found, "").split())
