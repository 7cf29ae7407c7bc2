"""Takes a sentence apart into its outcome and the words that condition it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from onlyif.core.figures import find_quantities
from onlyif.core.quoting import Passage
from onlyif.engines.local.grammar.clauses import masked, part
from onlyif.engines.local.grammar.lexicon import CUES, WORDS
from onlyif.engines.local.grammar.words import (
    AUXILIARIES,
    bare,
    expand,
    is_addressee,
    is_clause,
    is_negated,
    lemma,
    opens_with_verb,
    verb_position,
)

_ASKS_WHETHER = re.compile(
    r"\b(?:check|see|know|ask|out|sure|decide|tell you|confirm|determine|as|even|wonder) $", re.I
)
_PURPOSE = re.compile(
    r"(?:in order |for [^,]{1,60}? )?to (?P<verb>\w+)|for (?=[^,]+,)|before (?:you|they) can", re.I
)
_GOAL = re.compile(
    r",? (?:in order to|before (?:you|they) can|to (?=qualify|be (?:eligible|entitled|considered|able|exempt|allowed)|get|claim|apply|receive|join|use|take|enter|rent|hire|borrow|open|vote))",
    re.I,
)
_RELATIVE = re.compile(r",? (who|that|which|whose)(?= |:|$)", re.IGNORECASE)
_OFFERED = re.compile(
    r"\b(?:(?:available|open|limited|restricted|reserved|offered|paid|payable|given|granted|awarded|applies|apply|free"
    r"|waived|provided|issued)(?: only| \w+ly)? (?:to|for)|(?:is|are)(?: only| not)? for)(?= |:|$)",
    re.IGNORECASE,
)
_PROVIDES = re.compile(r"\b(?:provides?|offers?|gives?|pays?) [^,]{3,80}? (?:to|for)(?= )", re.IGNORECASE)
_INCLUDES = re.compile(r"\b(?:includes?|covers?|(?:is|are) defined as|means)(?= )", re.IGNORECASE)
_RESTRICTS = re.compile(r"\b(?:only|limited to|restricted to|reserved for|on condition)\b", re.IGNORECASE)


class Part(NamedTuple):
    """Words that state conditions. `stem` makes a clause of them if they are a fragment."""

    passage: Passage
    stem: str = ""
    unless: bool = False


@dataclass
class Anatomy:
    outcome: str
    parts: list[Part] = field(default_factory=list)
    topic: str = ""
    """What "it" means in a list that follows, where the outcome does not say."""
    necessary: bool = False
    """The conditions are required, where otherwise they are enough."""
    demand: Part | None = None
    """The outcome, where it is itself a "must": a requirement of some other outcome."""


def dissect(passage: Passage) -> Anatomy:
    main, parts = _cut_at_cues(passage)
    anatomy = _purpose(main) or _addressed(main) or Anatomy(main.text)
    if not anatomy.necessary and _has_must(main.text):
        anatomy.demand = Part(main)
    elif deadline := _deadline(main):
        parts.append(deadline)
    anatomy.parts = sorted(anatomy.parts + parts, key=lambda each: each.passage.start)
    cue_is_only = re.search(r"\bonly (?:if|when|where)\b", passage.text, re.IGNORECASE)
    anatomy.necessary |= bool(anatomy.parts and (cue_is_only or _RESTRICTS.search(main.text)))
    return anatomy


def _deadline(main: Passage) -> Part | None:
    """ "You may return it within 30 days" holds only within them."""
    found = re.search(r"\b(?:can|may)(?: only)? (?!be\b)([^,]+?) (within [^,]+)", main.text)
    if (
        found is None
        or not any(each.kind == "duration" for each in find_quantities(found[2]))
        or is_negated(main.text)
    ):
        return None
    return Part(part(main, *found.span(2)), f"you {found[1]}")


def _has_must(text: str) -> bool:
    return bool(re.search(rf"\S (?:{CUES['must'].pattern})", masked(expand(text)), re.IGNORECASE))


def _cues(text: str) -> list[tuple[int, int, str]]:
    hidden, found = masked(text), list[tuple[int, int, str]]()
    for kind in ("unless", "excepting", "sufficient", "weak"):
        for cue in CUES[kind].finditer(hidden):
            before, after = text[: cue.start()], text[cue.end() :]
            taken = any(start <= cue.start() < end for start, end, _ in found)
            continues = (
                found
                and re.search(r"\b(?:and|or) $", before)
                and any(end < cue.start() for _, end, _ in found)
            )
            empty = re.match(
                r" (?:so|not|any|necessary|possible|needed|applicable|required|appropriate)\b(?! of)", after
            )
            if taken or continues or empty or _ASKS_WHETHER.search(before):
                continue
            if kind == "weak":
                names_the_act = re.match(r" you (?:apply|claim|make (?:a|your) claim)\b", after)
                if any(other == "sufficient" for _, _, other in found) or names_the_act:
                    continue
                if not (is_clause(after) or after.strip(" :") in ("", "you") or "following" in after):
                    continue
            found.append((cue.start(), cue.end(), kind))
    return sorted(found)


def _cut_at_cues(passage: Passage) -> tuple[Passage, list[Part]]:
    cues, text = _cues(passage.text), passage.text
    main, parts = part(passage, 0, cues[0][0] if cues else None), list[Part]()
    for index, (_, start, kind) in enumerate(cues):
        end = cues[index + 1][0] if index + 1 < len(cues) else len(text)
        leads = index == 0 and not _has_verb(main.text)
        if leads and (turn := _main_clause_start(text, start, end, kind)):
            before = main.text if kind == "excepting" else ""
            main, end = part(passage, turn, end), turn
            if before:  # "All staff, except interns, can ..."
                main = Passage(passage.unit, passage.start, main.end)
        body = part(passage, start, end)
        joiner = re.search(r"[,;]? (?:and|or|but|only|but only|then)$", body.text)
        body = part(body, 0, joiner.start()) if joiner else body
        stem = "" if kind != "excepting" else "you are" if names_people(body.text) else "it is"
        parts.append(Part(body, stem, unless=kind in ("unless", "excepting")))
    return main, parts


def _has_verb(text: str) -> bool:
    words = expand(text).split()
    return (
        verb_position(words) is not None
        or opens_with_verb(text)
        or len(words) > 4
        or any(map(str.isdigit, text))
    )


def _main_clause_start(text: str, start: int, end: int, kind: str) -> int | None:
    """Where the outcome begins in "If ..., you ..."."""
    hidden = masked(text)
    if then := re.compile(r",? then ").search(hidden, start, end):
        return then.end()
    commas = [comma.end() for comma in re.compile(r", |: (?=\w)| [-–—] ").finditer(text, start, end)]
    for comma in commas:
        rest = text[comma:end]
        in_series = re.match(r"[^,]*, (?:and|or) (?:you|your)\b.*, ", rest) or re.match(
            r"(?:and|or|but)\b", rest
        )
        if not in_series and (is_clause(rest) or CUES["advice"].match(rest) or kind == "excepting"):
            return comma
    subjects = re.compile(
        r"(?<!and)(?<! or)(?<!but)(?<!that) (?=(?:you|they|we|it)(?:['’]ll| (?:can|may|must|will|should|might|could|need|do not|don|won)))"
    )
    if subject := subjects.search(text, start + 6, end):
        return subject.end()
    return commas[-1] if commas else None


def _purpose(main: Passage) -> Anatomy | None:
    """ "To qualify, you must ..." and "You must ... to qualify"."""
    text = main.text
    if not _has_must(text):
        return None
    if opening := _PURPOSE.match(text):
        must = CUES["must"].search(text, opening.end())
        subjects = list(
            re.finditer(r", | (?=(?:you|they|your|applicants?)\b)", text[: must.start() if must else None])
        )
        commas = [found for found in subjects if found[0] == ", "]
        if turn := (commas or subjects or [None])[-1]:
            return Anatomy(text[: turn.start()], [Part(part(main, turn.end()))], necessary=True)
    must = CUES["must"].search(text)
    if (
        must
        and (goal := _GOAL.search(text, must.end()))
        and not text[: goal.start()].endswith(("able", "eligible", "have", "need"))
    ):
        return Anatomy(
            text[goal.start() :].strip(", "),
            [Part(part(main, 0, goal.start()))],
            necessary=True,
        )
    return None


def names_people(phrase: str) -> bool:
    words = phrase.split()[:4]
    is_a_name = sum(word[0].isupper() for word in words) > 2
    for word in [] if is_a_name else map(bare, words):
        if is_addressee(word) or word in WORDS["roles"] or word.removesuffix("s") in WORDS["roles"]:
            return True
        if re.search(r"\w{3}(?:[eo]rs|ees|ists|ants|ians)$", word) and word not in WORDS["things"]:
            return True
    return False


def _addressed(main: Passage) -> Anatomy | None:
    """Conditions that are worded as whom or what the outcome is for."""
    text, hidden = main.text, masked(main.text)
    if offered := _OFFERED.search(hidden):
        rest = part(main, offered.end())
        if not rest.text or names_people(rest.text) or _RELATIVE.search(rest.text):
            return Anatomy(text[: offered.end()], _described(rest))
    if (start := _predicate_start(text)) and CUES["entitlement"].search(text[start:]):
        skip = re.match(r"(?i)(?:(?:however|but|also|generally),? )?(?:only )?", text)
        subject = part(main, skip.end() if skip else 0, start)
        is_a_kind = not re.search(
            r"(?i)following|^(?:your|this|some|most|many|the (?!\w+ (?:who|that)))", subject.text
        )
        if is_a_kind and (
            names_people(subject.text)
            or _RELATIVE.search(subject.text)
            or _is_ruled_on(subject.text, text[start:])
        ):
            parts = _described(subject)
            return Anatomy(text[start:] if parts and names_people(subject.text) else text, parts)
    if (
        (relative := _RELATIVE.search(hidden))
        and relative[1].lower() in ("who", "whose")
        and relative[0][0] != ","
    ):
        return Anatomy(text[: relative.start()], [_relative_part(main, relative, "you")])
    if (includes := _INCLUDES.search(hidden)) and re.search(r", .*\b(?:and|or) ", hidden[includes.end() :]):
        return Anatomy(text[: includes.end()], [Part(part(main, includes.end()), "it is")])
    if (purpose := _PROVIDES.search(hidden)) and names_people(part(main, purpose.end()).text):
        return Anatomy(text[: purpose.end()], _described(part(main, purpose.end())))
    return None


def _is_ruled_on(subject: str, predicate: str) -> bool:
    """ "Sale items cannot be returned": a kind of thing, and a ruling on it."""
    ruling = re.match(
        r"(?:are|can|may|will|do)\b.{0,12}\b(?:eligible|qualify|covered|exempt|excluded|allowed|be \w+ed)\b",
        expand(predicate),
    )
    return (
        bool(ruling)
        and bare(subject.split()[0]) not in WORDS["determiners"] | {"you", "they", "we"}
        and len(subject.split()) > 1
        and (is_negated(predicate) or bool(re.search(r"\d|,| and | or ", subject)))
    )


def _predicate_start(text: str) -> int | None:
    """Where the main verb is, past any "who ..." in the subject."""
    words = list(re.finditer(r"\S+", text))
    plain = [expand(word[0]).split()[0] for word in words]
    relative = next(
        (n for n, word in enumerate(plain[:9]) if word in ("who", "that", "which", "whose")), None
    )
    position = verb_position(plain)
    if not plain or bare(plain[0]) in ("you", "we", "it", "they", "there", "this"):
        return None
    if relative is not None and (position is None or position > relative):
        skip = relative + (4 if plain[relative] == "whose" else 3)
        finite = (
            n
            for n in range(skip, len(plain))
            if (plain[n] in AUXILIARIES or lemma(plain[n]) in ("get", "receive", "qualify", "pay", "travel"))
            and plain[n - 1] not in AUXILIARIES | {"and", "or", "but", "to", "who", "not", "they"}
        )
        position = next(finite, None)
    return None if position is None else words[position].start()


def _described(phrase: Passage) -> list[Part]:
    """The conditions in "full-time staff who ...", "children under 5" or "carers and veterans"."""
    if not phrase.text:
        return [Part(phrase, "you are")]
    subject = "you" if names_people(phrase.text) else "it"
    be = "you are" if subject == "you" else "it is"
    relative = _RELATIVE.search(masked(phrase.text))
    head = part(phrase, 0, relative.start()) if relative else phrase
    parts = [_relative_part(phrase, relative, subject)] if relative else []
    opening = re.match(r"(?i)(?:(?:all|any|every|only|most|the|an?|eligible|other|our) )*", head.text)
    head = part(head, opening.end() if opening else 0)
    modifier = re.search(r" (?=(with|aged|over|under|in|on|from|at|between|\w+ing|\w+ed) )", head.text)
    noun = part(head, 0, modifier.start()) if modifier else head
    if modifier and not re.search(r",| and | or ", noun.text):
        rest = part(head, modifier.end())
        has = modifier[1] == "with"
        parts.insert(
            0,
            Part(
                part(rest, 5) if has else rest,
                f"{subject} {'have' if subject == 'you' else 'has'}" if has else be,
            ),
        )
        head = noun
    words = head.text.split()
    goes_without_saying = all(
        is_addressee(word) or word in ("of", "children") and parts for word in map(str.lower, words)
    )
    if (
        words
        and not (goes_without_saying and (parts or bare(words[0]).removesuffix("s") != "student"))
        and (subject == "you" or not parts)
    ):
        parts.insert(0, Part(head, be))
    return parts


def _relative_part(phrase: Passage, relative: re.Match[str], subject: str) -> Part:
    rest = part(phrase, relative.end())
    if relative[1].lower() == "whose":
        return Part(rest, "your" if subject == "you" else "its")
    return Part(rest, subject)
