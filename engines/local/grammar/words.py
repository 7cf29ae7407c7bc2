"""Word-level English: contractions, verb forms, and the terms that carry a sentence's meaning."""

import re
from functools import lru_cache
from itertools import pairwise

from onlyif.engines.local.grammar.lexicon import CUES, OPPOSITES, PEOPLE, SYNONYMS, WORDS
from onlyif.retrievers.lexical import content_words, stem

BE = frozenset({"am", "is", "are", "was", "were", "be", "been", "being"})
HAVE = frozenset({"have", "has", "had"})
DO = frozenset({"do", "does", "did"})
MODALS = frozenset({"can", "could", "may", "might", "must", "shall", "should", "will", "would"})
AUXILIARIES = (BE | HAVE | DO | MODALS) - {"been", "being"}
PRONOUNS = frozenset({"i", "you", "he", "she", "it", "we", "they", "there"})
IN_CLAUSE = r"(?:[^,]|,(?=[0-9]))"
"""Any character but a comma. The one in "£90,000" ends nothing."""

_AFTER_HEAD = WORDS["prepositions"] | AUXILIARIES | {"who", "whose", "that", "aged", "-"}
_PAST = {form: forms[0] for forms in map(str.split, WORDS["irregular"]) for form in forms[1:]}
_PARTICIPLES = {forms[2] for forms in map(str.split, WORDS["irregular"])} | {"got", "born"}
_CONTRACTIONS = [
    (r"\bcan'?t\b|\bcannot\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b|(?:(?<=\bdo)|(?<=\bdid)|(?<=\bdoes)|(?<=\bhave)|(?<=\bis))nt\b", " not"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'d\b", " would"),
    (r"(?<=\bI)'?m\b", " am"),
    (r"(?:(?<=\bit)|(?<=\bhe)|(?<=\bshe)|(?<=\bthere))'s(?= (?:been|got|had)\b)", " has"),
    (r"(?:(?<=\bit)|(?<=\bhe)|(?<=\bshe)|(?<=\bthere)|(?<=\bthat)|(?<=\bwho)|(?<=\bwhat))'s\b", " is"),
]


@lru_cache(maxsize=8192)
def expand(text: str) -> str:
    """The text with no contractions."""
    text = text.replace("’", "'")
    for pattern, full in _CONTRACTIONS:
        text = re.sub(pattern, full, text, flags=re.IGNORECASE)
    return " ".join(text.split())


def bare(word: str) -> str:
    return word.lower().strip(".,;:!?()\"'“”‘’")


def lemma(word: str) -> str | None:
    """The base form, if the word is a form of a known verb."""
    word = bare(word)
    forms = [word, _PAST.get(word, ""), {"has": "have", "does": "do"}.get(word, "be" if word in BE else "")]
    if word.endswith("s"):
        forms += [word[:-1], word[:-2], word[:-3] + "y"]
    elif word.endswith("ed"):
        forms += [word[:-1], word[:-2], word[:-3], word[:-3] + "y"]
    return next((form for form in forms if form in WORDS["verbs"]), None)


def is_participle(word: str) -> bool:
    word = bare(word)
    return word in _PARTICIPLES or (word.endswith("ed") and not word.endswith("eed")) or word == "agreed"


def is_past(word: str) -> bool:
    return bare(word) in _PAST or is_participle(word)


def verb_position(words: list[str]) -> int | None:
    """Where a clause's first finite verb is, after a subject of one word or more."""
    plain = [bare(word) for word in words]
    if plain and plain[0] in PRONOUNS and plain[1:2] not in (["or"], ["and"]):
        return next(
            (n for n in range(1, len(plain)) if plain[n] not in WORDS["adverbs"] | {"no", "longer"}), None
        )
    likely = None
    for n in range(1, min(len(plain), 14)):
        word, before = plain[n], plain[n - 1]
        if word in ("who", "that", "which", "if", "when", "where"):
            break
        if before in WORDS["determiners"] | WORDS["prepositions"] and not (
            n == 1 and before in ("this", "that", "these")
        ):
            continue
        if before in PRONOUNS and plain[n - 2] not in ("or", "and"):
            continue  # "the course you took is ..."
        if word in AUXILIARIES:
            return n
        if likely is None and (base := lemma(word)) and words[n][0].islower():
            plural = before.endswith("s") or before in ("staff", "people", "children")
            if word != base or plural or base not in WORDS["noun_like"]:
                likely = n if plain[n + 1 : n + 2] != ["of"] else None
    return likely


def is_clause(text: str) -> bool:
    """Whether the words have a subject and a verb of their own."""
    words = re.split(r" (?:[-–—]|because|even|whether) ", expand(text))[0].split()
    if not words or bare(words[0]) in WORDS["prepositions"] | AUXILIARIES or opens_with_verb(text):
        return False
    position = verb_position(words)
    if position is None or bare(words[0]) in PRONOUNS or bare(words[position]) in AUXILIARIES:
        return position is not None
    return bare(words[0]) in WORDS["determiners"] - {"a", "an", "any"} and position <= 4


def opens_with_verb(text: str) -> bool:
    words = [bare(word) for word in expand(text).split()]
    while words and words[0] in WORDS["adverbs"] | {"not", "never"}:
        words.pop(0)
    if not words or words[0] in AUXILIARIES:
        return bool(words)
    base = lemma(words[0])
    if base is None or words[1:2] == ["of"] or AUXILIARIES & set(words[1:3]) - {"have", "be", "do"}:
        return False
    followers = (
        WORDS["determiners"]
        | WORDS["prepositions"]
        | {"it", "them", "us", "more", "less", "fewer", "full-time", "part-time"}
    )
    return base not in WORDS["noun_like"] or is_past(words[0]) or bool(followers & set(words[1:2]))


def term(word: str) -> str:
    base = _PAST.get(word, word)
    return stem(SYNONYMS.get(word) or SYNONYMS.get(lemma(word) or word.removesuffix("s")) or base)


@lru_cache(maxsize=8192)
def meaning(text: str) -> frozenset[str]:
    """Stems of the content words, with synonyms merged."""
    text = re.sub(r"\bU\.?S\b\.?(?:A\b)?|United States", "USA", text)  # or it would be read as "us"
    text = text.replace("United Kingdom", "UK")
    return frozenset(term(word) for word in content_words(expand(text)) if word not in WORDS["light"])


GENERIC = frozenset(term(word) for word in WORDS["generic"])


def topic(text: str) -> frozenset[str]:
    """The terms that tell one outcome from another."""
    text = re.sub(r"\b(?:the|a|an|this|your) (grant|permit|award)\b", r"\1x", text, flags=re.IGNORECASE)
    return meaning(text) - GENERIC


def is_negated(text: str) -> bool:
    text = re.sub(r"\([^)]*\)|\bor not\b|\bnot (?:only|limited)\b", "", expand(text))
    return len(CUES["negation"].findall(text)) % 2 == 1


def is_addressee(word: str) -> bool:
    return bare(word) in WORDS["addressees"] or bare(word).removesuffix("s") in WORDS["addressees"]


def person_in(text: str) -> str | None:
    """Whom the last mention of a person is of: self, child, partner and so on."""
    found = [PEOPLE[word] for word in re.findall(r"[a-z]+", text.lower()) if word in PEOPLE]
    return found[-1] if found else None


def people_in(text: str) -> set[str]:
    return {PEOPLE[word] for word in re.findall(r"[a-z]+", text.lower()) if word in PEOPLE}


def opposed(first: str, second: str) -> bool:
    """Whether the two texts use words that rule each other out."""
    used = [_forms(first), _forms(second)]
    for one, other in (used, used[::-1]):
        if any(f"un{word}" in other - one for word in one - other if len(word) > 3):
            return True
    for sides in OPPOSITES:
        taken = [{n for n, side in enumerate(sides) if words.intersection(side)} for words in used]
        if taken[0] and taken[1] and not taken[0] & taken[1]:
            return True
    return False


@lru_cache(maxsize=8192)
def _forms(text: str) -> frozenset[str]:
    words = re.findall(r"[a-z]+(?:-[a-z]+)?", re.sub(r"(?<=full|part) time", "-time", text.lower()))
    words = [word for word in words if word not in WORDS["adverbs"] - {"still"}]
    main = [word for word, after in pairwise([*words, ""]) if word not in HAVE or not is_participle(after)]
    return frozenset(form for word in main for form in (word, lemma(word) or word, word.removesuffix("s")))


def names_people(phrase: str) -> bool:
    """Whether the head of a noun phrase, or of one in a series, is a kind of person."""
    for item in re.split(r",? (?:and|n?or) |, ", phrase.strip())[:4]:
        words = item.split()
        ends = (
            n
            for n, word in enumerate(words)
            if n and (word in _AFTER_HEAD or word[0] == "(" or modifies(word, words[n - 1]))
        )
        head = bare(words[next(ends, len(words)) - 1]) if words else ""
        head = head.removeprefix("non-")
        if re.fullmatch(r"(?:over|under)-[0-9]+s", head):
            return True
        if is_addressee(head) or {head, head.removesuffix("s")} & (WORDS["roles"] | WORDS["bodies"]):
            return True
        if re.search(r"\w{3}(?:[eo]rs|ees|ists|ants|ians|men)$", head) and head not in WORDS["things"]:
            return True
    return False


def modifies(word: str, before: str) -> bool:
    """Whether the word opens a description of a plural, as in "people living abroad"."""
    is_plural = before.endswith("s") or bare(before) in ("people", "children", "staff", "anyone", "someone")
    return is_plural and (word.endswith("ing") or is_participle(word))
