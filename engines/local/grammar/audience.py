"""Conditions that are worded as whom or what an outcome is for: "staff who ... can"."""

import re

from onlyif.core.quoting import Passage
from onlyif.engines.local.grammar.anatomy import Anatomy, Part
from onlyif.engines.local.grammar.clauses import masked, members, part
from onlyif.engines.local.grammar.lexicon import CUES, WORDS
from onlyif.engines.local.grammar.phrases import the_one
from onlyif.engines.local.grammar.wording import singular
from onlyif.engines.local.grammar.words import (
    AUXILIARIES,
    IN_CLAUSE,
    bare,
    expand,
    is_addressee,
    is_clause,
    is_negated,
    lemma,
    names_people,
    verb_position,
)

_RELATIVE = re.compile(r",? (who|that|which|whose)(?= |:|$)", re.IGNORECASE)
_OFFERED = re.compile(
    r"\b(?:(?:required|available|open|limited|restricted|reserved|offered|paid|payable|given|granted|awarded|applies|apply|free"
    r"|waived|provided|issued)(?: only| \w+ly)? (?:to|for)|(?:is|are)(?: only| not| an? "
    r"[^.,]{3,80}?)? for|^There (?:is|are) [^.,]{3,40}? for"
    r"|(?<=This does not )include)(?= |:|$)",
    re.IGNORECASE,
)
_PROVIDES = re.compile(
    r"\b(?:provides?|offers?|gives?|pays?|makes?) [^,]{3,160}? (?:to|for)(?= )|\b(?:helps|assists"
    r"|supports)(?= )",
    re.IGNORECASE,
)
_AIM = re.compile(
    r" to (?!the|an?)|(?<=s) (?:maintain|buy|pay|get|find|build|improve|meet|cover|start|towards?) "
    r"|(?<=s) of (?:up to |no more than |at least )?[£$€]"
)
_LIMIT = CUES["limit"].pattern
# "Claims made late will not be paid": the words between the subject and the ruling narrow it.
_NARROWED = re.compile(
    rf"(?:(?:All|Any|An?) )?(?!(?:Y?[Oo]ur?|The\w*|This|Its?|We|If|Only|Some|Most|\w+thing)\b)"
    r"(?P<kind>[\w-]+(?: [a-z-]+s)?) "
    rf"(?P<narrowing>(?:{_LIMIT}|\w+ing|{CUES['done'].pattern}) .+?) "
    r"(?=(?:will|must|needs?|forfeits?|loses?"
    r"|is|are|can|cannot|may|do|does|qualif(?:y|ies)|gets?|\w+ (?:for )?free)\b)"
)
_OPENING = re.compile(
    r"(?i)(?:(?:however|but|also|generally|in general|in most cases),? )?(?:only |neither )?"
)
_CONFERS = re.compile(
    r"(?i)(?!(?:the|this|these|that|it|they|we|you|your|our)\b)(?P<holding>[^,]{3,80}?) (?:(?:entitle|allow"
    r"|permit)s? (?:you|the holder)\b|gives? (?:you )?(?:\w+ )?(?:authority|right|permission) to\b)"
)
_SERVES = re.compile(r"(?:can|may|will) (?:also )?(?:help|advise|tell|give|ask|refuse|charge) you")
_INCLUDES = re.compile(
    r"\b(?:includes?(?: things_like)?|covers?|involves?|(?:is|are) defined as|means|be used (?:for"
    r"|to))(?::|(?= ))",
    re.IGNORECASE,
)


def addressed(main: Passage) -> Anatomy | None:
    """Conditions that are worded as whom or what the outcome is for."""
    text, hidden = main.text, masked(main.text.replace(" things like ", " things_like "))
    if (offered := _OFFERED.search(hidden)) and offered[0] != "apply for":
        rest = part(main, offered.end(), max(len(text.removesuffix(" only")), offered.end()))
        if not rest.text or names_people(rest.text) or _RELATIVE.search(rest.text):
            return Anatomy(text[: offered.end()], _described(rest))
    if (confers := _CONFERS.match(text)) and not is_clause(confers["holding"]):
        holding = part(main, 0, confers.end("holding"))
        are_ranks = bool(re.search(r"[0-9] and .*[0-9]$", holding.text))  # nobody holds two at once
        return Anatomy(text[holding.end - main.start :], [Part(holding, "you have", is_series=are_ranks)])
    if narrowed := _narrowed(main, hidden):
        return narrowed
    start = _predicate_start(text)
    if start and _grants_or_lets_off(text[start:]) and not _SERVES.match(text, start):
        skip = _OPENING.match(text)
        subject = part(main, skip.end() if skip else 0, start)
        is_a_kind = not re.search(
            r"(?i)following|^(?:your|this|some|most|many|the (?!\w+ (?:who|that))|(?:for|in|on|with) )",
            subject.text,
        )
        if is_a_kind and (
            names_people(subject.text)
            or _RELATIVE.search(subject.text)
            or _is_ruled_on(subject.text, text[start:])
        ):
            parts = _described(subject)
            return Anatomy(
                text[start:]
                if parts
                and not text.startswith(("No ", "Neither "))
                and (names_people(subject.text) or _RELATIVE.search(subject.text))
                else text,
                parts,
            )
    offer = _offer_to_people(main, hidden)
    if (
        (relative := _RELATIVE.search(hidden))
        and relative[1].lower() in ("who", "whose")
        and relative[0][0] != ","
        and not (offer and any(each.is_series for each in offer.parts))
    ):
        return Anatomy(text[: relative.start()], [_relative_part(main, relative, "you")])
    if (includes := _INCLUDES.search(hidden)) and re.search(r", .*\b(?:and|or) ", hidden[includes.end() :]):
        return Anatomy(text[: includes.end()], [Part(part(main, includes.end()), "it is", is_series=True)])
    return offer


def _grants_or_lets_off(predicate: str) -> bool:
    lets_off = is_negated(predicate) and CUES["obligation"].search(predicate)
    return bool(lets_off or CUES["entitlement"].search(predicate))


def _narrowed(main: Passage, hidden: str) -> Anatomy | None:
    found = _NARROWED.match(main.text)
    if found is None or _RELATIVE.search(hidden, 0, found.end()) or "," in hidden[: found.end()]:
        return None
    kind, ruling = found["kind"], main.text[found.end() :]
    rules = any(CUES[name].search(ruling) for name in ("entitlement", "loss", "obligation"))
    rules |= ruling.startswith("will be ")
    if not rules or lemma(kind.split()[-1]) in ("be", "have") or bound_by(main):
        return None
    if names_people(kind):
        return Anatomy(ruling, _described(part(main, 0, found.end())))
    return Anatomy(f"{kind} {ruling}", [Part(part(main, *found.span("narrowing")), f"{the_one(kind)} is")])


def _offer_to_people(main: Passage, hidden: str) -> Anatomy | None:
    """Reads "the fund provides meals for carers"."""
    if provides := _PROVIDES.search(hidden):
        for joint in [provides, *re.compile(r" (?:to|for)(?= )").finditer(hidden, provides.end())]:
            whom = part(main, joint.end())
            aim = _AIM.search(whom.text)
            whom = (
                part(whom, 0, aim.start()) if aim and not _RELATIVE.search(whom.text[: aim.start()]) else whom
            )
            if names_people(whom.text):
                return Anatomy(main.text[: joint.end()], _described(whom))
    return None


def bound_by(main: Passage) -> list[Part]:
    """Whom a duty binds, in "riders under 18 must wear a helmet"."""
    subject = re.match(
        rf"(?i)(?:all |any |every )?(?:[\w-]+ ){{1,3}}(?:under|over|aged|with) "
        rf"{IN_CLAUSE}+?(?=, | must| shall)"
        r"|(?:under|over)-[0-9]+s(?= must| shall)",
        main.text,
    )
    if subject is None or not names_people(subject[0]) or CUES["must"].search(subject[0]):
        return []
    return _described(part(main, 0, subject.end()))[-1:]


def _is_ruled_on(subject: str, predicate: str) -> bool:
    """A kind of thing and a ruling on it, as in "sale items cannot be returned"."""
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
    if position is None and relative is None:  # a long series of kinds of people
        position = next((n for n, word in enumerate(plain) if n and word in ("are", "can", "may")), None)
    if relative is not None and (position is None or position > relative):
        skip = relative + (4 if plain[relative] == "whose" else 3)
        finite = (
            n
            for n in range(skip, len(plain))
            if (plain[n] in AUXILIARIES or lemma(plain[n]) in ("get", "receive", "qualify", "pay", "travel"))
            and not plain[n].endswith("ed")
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
    if parents := re.match(r"(?i)(?:all )?(?:parents|carers) of (?=child)", phrase.text):
        return [Part(part(phrase, parents.end()), "you have")]
    relative = _RELATIVE.search(masked(phrase.text))
    kinds = members(phrase)
    # A "who" after the last kind may be of them all.
    is_inner = (
        relative and len(kinds) > 2 and kinds[0].end < phrase.start + relative.start() < kinds[-1].start
    )
    if (is_inner or not relative) and len(kinds) > 1 and all(names_people(each.text) for each in kinds):
        return [Part(phrase, be, is_series=True)]
    head = part(phrase, 0, relative.start()) if relative else phrase
    is_one_thing = subject == "it" and len(head.text.split()) == 1
    named = re.sub(r"^an? ", "your ", singular(head.text)) if is_one_thing else subject
    parts = [_relative_part(phrase, relative, named)] if relative else []
    opening = re.match(r"(?i)(?:(?:all|any|every|no|only|most|the|an?|eligible|other|our) )*", head.text)
    head = part(head, opening.end() if opening else 0)
    modifier = re.search(rf" (?=(with|aged|{_LIMIT}|in|on|from|at|between|\w+ing|\w+ed) )", head.text)
    noun = part(head, 0, modifier.start()) if modifier else head
    if modifier and not re.search(r",| and | or ", noun.text):
        rest = part(head, modifier.end())
        if also := re.search(r"(?:[0-9]| or over| or under)( )\w+ing ", rest.text):  # "over 18 living here"
            parts.insert(0, Part(part(rest, also.end(1)), be))
            rest = part(rest, 0, also.start(1))
        has = modifier[1] == "with"
        if subject == "it" and " " not in noun.text and singular(noun.text) != noun.text:
            subject = the_one(noun.text)
        parts.insert(
            0,
            Part(
                part(rest, 5) if has else rest,
                f"you {'have' if has else 'are'}"
                if subject == "you"
                else f"{subject} {'has' if has else 'is'}",
            ),
        )
        head = noun
    words = head.text.split()
    goes_without_saying = all(
        is_addressee(word) or word in WORDS["bodies"] or (word in ("of", "child", "children") and parts)
        for word in map(str.lower, words)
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
        return Part(rest, {"you": "your", "it": "its"}.get(subject, f"{subject}'s"))
    return Part(rest, subject)
