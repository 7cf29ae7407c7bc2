"""What "it", "they" and "that date" refer to."""

import re

from onlyif.core.figures import find_quantities
from onlyif.engines.local.grammar.lexicon import WORDS
from onlyif.engines.local.grammar.wording import lower_first, third_person
from onlyif.engines.local.grammar.words import bare, expand, is_addressee, person_in, verb_position

_PHRASE_ENDS = "|".join(sorted(WORDS["prepositions"] | {"and", "or", "you", "that", "back", "free", "if"}))


def topic_of(outcome: str) -> str:
    """What a pronoun would mean after this outcome."""
    words = expand(outcome).split()
    position = verb_position(words) or 0
    is_named = 0 < position <= 4 and bare(words[0]) in WORDS["determiners"] - {"this", "that", "no"}
    if is_named and not is_addressee(words[position - 1]):
        return re.sub(r"(?i)^(?:an?|any|each) ", "the ", lower_first(" ".join(words[:position])))
    if relative := re.search(
        r"\b[Yy]our (partner|child|spouse)\b(?! [A-Z]|care| (?:benefit|support|tax))", outcome
    ):
        return f"your {relative[1]}"
    found = re.findall(rf"\b((?:the|your|an?)(?: (?!(?:{_PHRASE_ENDS})\b)[\w-]+){{1,3}})", outcome)
    owned = [phrase for phrase in found if phrase.startswith("your")]
    return re.sub(r"^an? ", "the ", (owned or found[-1:] or [""])[0])


def resolve(text: str, topic: str, earlier: str) -> str:
    """Puts names for "it" and "that date", so that the clause stands alone."""
    if (figures := find_quantities(earlier)) and (
        back := re.search(r"\b(?:that|this) (date|age|amount|limit)\b", text)
    ):
        kinds = {"date": ("date",), "age": ("age", "number")}.get(back[1], ("money",))
        named = [earlier[slice(*each.figure)] for each in figures if each.kind in kinds and each.bounded]
        text = text.replace(back[0], named[-1]) if named else text
    if named := re.findall(
        r"\b(?:[Ii]f|[Ww]hen|for) (your (?:child|partner|spouse|wife|husband))\b", earlier
    ):
        topic = named[-1] if re.match(r"(?i)(?:they|he|she) ", text) else topic
    if person_in(topic) not in (None, "self"):
        plain = {"are": "is", "were": "was", "have": "has", "do": "does"}
        return re.sub(
            r"(?i)^(?:they|he|she) (\w+)",
            lambda found: f"{topic} {plain.get(found[1]) or third_person(found[1])}",
            text,
        )
    if re.match(r"[Ii]ts? ", text):
        topic = subject_thing(earlier) or topic
    if not topic:
        return text
    if text.lower().startswith("its "):
        return f"{topic}'s {text[4:]}"
    names_its_own = re.search(r"\b(?:the|your|a|an) \w+.* it\b", text)
    return (
        text
        if names_its_own
        else re.sub(r"\b[Ii]t\b(?! is (?:\w+ ){1,2}(?:to|that)\b)", topic, text, count=1)
    )


def subject_thing(text: str) -> str:
    """The last thing that was the subject of a condition: "your van" in "if your van was sold"."""
    for found in reversed(
        list(re.finditer(r"\b(?:[Ii]f|when|where|as|that|provided) ((?:your|the) (?:\S+ ?){2,5})", text))
    ):
        words = expand(found[1]).split()
        if (position := verb_position(words)) and person_in(" ".join(words[:position])) in (None, "pet"):
            return " ".join(words[:position])
    return ""
