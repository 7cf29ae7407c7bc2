"""Inflects a condition for showing to a person. Nothing here decides what it means."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from onlyif.lru_cache import LruCache

_loaded: LruCache[None, Any] = LruCache(1)
_HELPERS = r"am|is|are|was|were|will|would|can|could|must|should|may|have|has|had|do|does|did"
_ADVERBS = r"(?:(?:already|also|still|ever|never|not|just|\w+ly) )*"
_PRONOUN = r"you|they|we|it|he|she|there"
_DETERMINER = r"your|their|its|his|her|the|this|an?"
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'re": " are"}
_CONTRACTIONS |= {"'ve": " have", "'ll": " will", "i'm": "I am", "it's": "it is"}


def expanded(text: str) -> str:
    pattern = rf"(?:{'|'.join(_CONTRACTIONS)})\b"
    return re.sub(pattern, lambda found: _CONTRACTIONS[found[0].lower()], text.replace("’", "'"), flags=re.I)


def as_sentence(text: str, stop: str = ".") -> str:
    text = text.strip(" ,;:.?")
    return f"{text[:1].upper()}{text[1:]}{stop}"


def has_subject(clause: str) -> bool:
    return bool(
        re.match(rf"(?i)(?:{_PRONOUN}|your|their|its)\b|(?:{_DETERMINER}) .*\b(?:{_HELPERS})\b", clause)
    )


def is_verb(word: str) -> bool:
    """Whether the word can be nothing else."""
    return bool(re.fullmatch(_HELPERS, word)) or list(_lexicon().getAllLemmas(word)) == ["VERB"]


def affirmative(clause: str) -> tuple[str, bool]:
    """The clause without the "not" of its main verb, and whether it had one."""
    clause = expanded(clause)
    subject = rf"(?:{_PRONOUN}|(?:{_DETERMINER})(?: [\w'-]+){{1,2}}?)"
    found = re.match(rf"(?i)({subject}) ({_HELPERS}) (?:not|never) (?:yet )?(?!\w+ than)(\S+)(.*)", clause)
    if not found:
        return clause, False
    subject, helper, verb, rest = found.groups()
    tense = {"do": "VB", "does": "VBZ", "did": "VBD"}.get(helper)
    inflected = _forms(verb).get(tense or "", ())
    return f"{subject} {inflected[0] if inflected else f'{helper} {verb}'}{rest}", True


class _Clause(NamedTuple):
    subject: str
    helper: str
    rest: str
    """With its verb in the form that follows the helper."""


def _parsed(text: str) -> _Clause | None:
    found = (
        re.match(rf"({_PRONOUN}) ({_ADVERBS})(\w+)(.*)", text)
        or re.match(
            rf"((?:(?!(?:who|that|which|{_PRONOUN})\b)[^\s,:]+ ){{0,5}}?[^\s,:]+) ()({_HELPERS})\b(.*)", text
        )
        or re.match(
            rf"((?:{_DETERMINER})(?: [\w'-]+){{1,2}}?|(?!(?:{_DETERMINER}) )\w+) ()(\w+(?:s|ed))( .*)", text
        )
    )
    if not found or re.match(r"(?i)(?:in|within|on|at|for|after|before|during|if|when) ", text):
        return None
    subject, adverbs, verb, rest = found.groups()
    following = re.sub(rf"^ {_ADVERBS}", "", rest).partition(" ")[0]
    if re.fullmatch(_HELPERS, verb) and (
        verb not in ("have", "has", "had", "do", "does")
        or following in _forms(following).get("VBN", _forms(following).get("VBD", ()))
    ):
        return _Clause(subject, verb, f"{adverbs}{rest.strip()}")
    forms = _forms(verb)
    helpers = (
        helper
        for tense, helper in (("VB", "do"), ("VBZ", "does"), ("VBD", "did"))
        if verb in forms.get(tense, ())
    )
    return (
        _Clause(subject, helper, f"{adverbs}{forms['VB'][0]}{rest}")
        if (helper := next(helpers, None))
        else None
    )


def as_question(statement: str) -> str:
    text = in_mid_sentence(expanded(statement))
    if clause := _parsed(text):
        return as_sentence(f"{clause.helper} {clause.subject} {clause.rest}", "?")
    return as_sentence(f"is it true that {text}" if has_subject(text) else f"does this apply: {text}", "?")


@lru_cache(maxsize=1024)
def denied(text: str) -> str:
    """ "your son does not have a car", from "your son has a car"."""
    positive, was_denied = affirmative(text)
    clause = _parsed(positive)
    # A "not" on one verb would leave the other half of "you work and you pay" standing.
    if (
        not clause
        or re.search(r"\b(?:and|or)\b", clause.subject)
        or re.search(rf" (?:and|or) (?:{_PRONOUN}|{_HELPERS})\b|^no\b", clause.rest)
    ):
        return f"it is not true that {text}"
    return (
        positive
        if was_denied
        else f"{clause.subject} {clause.helper} not {clause.rest}".replace("can not", "cannot")
    )


@lru_cache(maxsize=1024)
def in_mid_sentence(sentence: str, source: str = "") -> str:
    """Without its stop, or a capital that only opened it. `source` may show that a word is a name."""
    text = sentence if re.search(r"\b[A-Za-z]\.[A-Za-z]\.$", sentence) else sentence.rstrip(".")
    first = re.split(r"[^\w]", text, maxsplit=1)[0]
    is_common = re.fullmatch(
        rf"{_PRONOUN}|{_DETERMINER}|someone|in|within|on|at|for|each|all|any", first.lower()
    ) or (
        first.istitle()
        and source
        and f" {first}" not in source
        and not re.match(r"\w+ [A-Z]", text)
        and _is_word(first.lower())
    )
    return text[0].lower() + text[1:] if is_common else text


def _is_word(word: str) -> bool:
    return bool(_lexicon().getAllLemmas(word))


def as_own_question(statement: str) -> str | None:
    """ "Can I claim it?", from "You can claim it". None where it does not turn into a question."""
    question = as_question(statement)
    if question.startswith(("Is it true", "Does this apply")):
        return None
    own = re.sub(r"^Are you\b", "Am I", re.sub(r"^(\w+) we\b", r"\1 they", question))
    return re.sub(r"\byou\b", "me", re.sub(r"^(\w+) you\b", r"\1 I", own)).replace(" your ", " my ")


def _forms(verb: str) -> dict[str, tuple[str, ...]]:
    """By Penn Treebank tag; empty for a word that is no verb."""
    lemmas = _lexicon().getAllLemmas(verb, "VERB").get("VERB")
    return dict(_lexicon().getAllInflections(lemmas[0], "VERB")) if lemmas else {}


def _lexicon() -> Any:
    """Its tables take a second to load, and every thread that came first would load its own."""

    def load() -> Any:
        import lemminflect

        lemminflect.getAllInflections(lemminflect.getAllLemmas("is", "VERB")["VERB"][0], "VERB")
        return lemminflect

    return _loaded.get(None, load)
