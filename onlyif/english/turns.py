"""What the grammar of a chat message shows: which sentence asks, and about whom."""

import re

from onlyif.documents.sentences import sentences
from onlyif.english.questions import HELPER, WH, is_well_formed
from onlyif.english.replies import is_unsure

_PERSON = r"i|we|you|he|she|they|there"
_INVERTED = re.compile(
    rf"(?i)(?:(?:and|so|but),? )?(?:(?:{WH})\b(?! (?:{_PERSON})\b)"
    rf"|(?:{HELPER}) (?:{_PERSON})\b|(?:can|is|does|will) (?:my|our)\b)"
)
_SUBJECT = re.compile(
    rf"(?i)\b(?:{HELPER}|about|for) (?:(?P<own>i|we)|(?:my|our) (?P<other>\w+)|(?P<pronoun>he|she|him|her))\b"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:it|that|this|them|those|one|so)\b(?! (?:you|i|year|week|month)\b)")


def question_in(text: str, *, awaits_reply: bool) -> str | None:
    """Its last one. In a reply, "Have done for years." opens like a question, and is none."""

    def asks(sentence: str) -> bool:
        is_long = len(sentence.split()) > 2
        opens_so = _INVERTED.match(sentence) if awaits_reply else is_well_formed(sentence)
        is_marked = sentence.endswith("?") and (is_long or bool(_INVERTED.match(sentence)))
        return not is_unsure(sentence) and (
            is_marked or bool(opens_so and (is_long or re.fullmatch(rf"(?i){WH}", sentence)))
        )

    return next(filter(asks, reversed(sentences(text))), None)


def points_back(text: str) -> bool:
    """Whether it has a word, such as "it", that may mean something else under another question."""
    return bool(_POINTS_BACK.search(text))


def leans_on_the_last(question: str) -> bool:
    is_fragment = not re.search(rf"(?i)\b(?:{HELPER})\b|['’]s\b", question)
    return is_fragment or bool(
        re.search(r"(?i)\b(?:it|that|them|one|he|she|they)\b(?! \w+ \w+ \w+ \w+)", question)
    )


def subject_of(question: str, before: str) -> str:
    """Empty for the asker, else the noun after "my". A "she" is whoever was spoken of before."""
    if not (found := _SUBJECT.search(question)) or found["own"]:
        return ""
    return (found["other"] or before or found["pronoun"]).lower()
