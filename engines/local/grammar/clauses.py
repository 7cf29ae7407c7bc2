"""Splits the words of a condition at "and" and "or" into clauses that stand alone."""

import re
from dataclasses import dataclass, field

from onlyif.core.figures import find_quantities
from onlyif.core.quoting import Passage
from onlyif.core.rules import Group, Operator, Rule, join, negate
from onlyif.core.sentences import trim
from onlyif.engines.local.grammar.lexicon import CUES, WORDS
from onlyif.engines.local.grammar.reference import resolve
from onlyif.engines.local.grammar.wording import affirmative, as_fact, lower_first, sentence, singular
from onlyif.engines.local.grammar.words import (
    AUXILIARIES,
    BE,
    HAVE,
    bare,
    expand,
    is_clause,
    is_negated,
    is_participle,
    lemma,
    meaning,
    names_people,
    opens_with_verb,
    verb_position,
)

_JOINT = re.compile(
    r"[,;]? (?P<word>and/or|and|or|but|nor)(?: (?:if|that|who|when|where|also|either))? |[,;] ", re.I
)
_ASIDE = re.compile(
    rf"\([^()]*\)|(?:,| [-–—])? (?:{CUES['example'].pattern}|even (?:if|though|when)|whether|regardless"
    r"|because the|(?<=, )depending on)\b(?:(?!, (?:if|unless) ).)*|, which .*"
    r"| [-–—] (?!(?:but )?(?:as long as|provided|unless|only if)\b).*|\b(?:he or she|his or her"
    r"|(?:you|they) (?:or|and) (?:your|their) \w+|one or more"
    r"|terms and conditions|on or \w+)",
    re.IGNORECASE,
)
_STATE = re.compile(
    r"(?:aged|over|under|at least|between|not|able|unable|responsible|resident|pregnant|[a-z-]+(?:ing|ed))\b"
)
# "A sensory, physical or learning disability" is one thing.
_ADJECTIVES = re.compile(r"\ban? [a-z]+(?:al|ory|ive|ic|ary|ent), [a-z]+,? or (?!an? )[a-z]+ [a-z]+")

Piece = tuple[str, Passage, str]


@dataclass(frozen=True)
class Clause:
    """A draft condition. Two with the same wording are the same condition."""

    text: str
    passage: Passage = field(compare=False)


def masked(text: str) -> str:
    """The text with asides and quantities blanked, so that their "and", "or" and "if" split nothing."""
    for start, end in [(each.start, each.end) for each in find_quantities(text)]:
        text = text[:start] + re.sub(r"\W", "_", text[start:end]) + text[end:]
    return _ASIDE.sub(lambda aside: aside[0][0] + "_" * (len(aside[0]) - 1), text)


def part(passage: Passage, start: int, end: int | None = None) -> Passage:
    last = passage.end if end is None else passage.start + end
    return Passage(passage.unit, *trim(passage.unit.text, passage.start + start, last, ",;:.–—-"))


def split_conditions(
    passage: Passage, stem: str = "", *, topic: str = "", nouns: bool = True
) -> Rule[Clause]:
    """`stem` completes a fragment ("you are"); `topic` is what "it" means; `nouns` splits "A, B or C" too."""
    pieces = clause_pieces(passage, stem, nouns and not _ADJECTIVES.search(passage.text))
    rules, joints = [], []
    for joint, piece, text in _sharing_their_period(pieces):
        rules.append(rule := _clause(piece, text, topic))
        borrows_not = isinstance(rule, Group) and not is_negated(piece.text)
        joints.append("and" if joint == "or" and borrows_not else joint)  # "not A or B" denies both
    return _combine(joints, rules, passage.text)


def _sharing_their_period(pieces: list[Piece]) -> list[Piece]:
    """In "lived in Wales, Jersey or France for 3 years", the years are of each place."""
    period = re.fullmatch(r"(?:the )?[A-Z][\w ]+?( for .*[0-9].*)", pieces[-1][1].text)
    if period is None:
        return pieces
    return [(joint, piece, text + period[1] * (not find_quantities(text))) for joint, piece, text in pieces]


def members(series: Passage) -> list[Passage]:
    """Each of "A, B and C". Where there are commas, only the last "and" parts them."""
    hidden = masked(series.text)
    joints = list(re.finditer(r"[,;] (?:and |or |and/or )?", hidden))
    last = re.compile(r" (?:and|n?or|and/or) ").search(hidden, joints[-1].end() if joints else 0)
    joints += [last] if last and not (joints and len(joints[-1][0]) > 2) else []
    starts, ends = [0, *(each.end() for each in joints)], [*(each.start() for each in joints), None]
    return [
        member for start, end in zip(starts, ends, strict=True) if (member := part(series, start, end)).text
    ]


def any_member(series: Passage, stem: str) -> Rule[Clause]:
    def wording(member: Passage) -> str:
        words = re.sub(r"(?i)^(?:all|most|other) ", "", member.text)
        if stem == "you are" and (described := re.match(r"(?i)(?:people|those) (who|with) (.+)", words)):
            return f"you {'have ' * (described[1] == 'with')}{described[2]}"
        return f"{stem} {singular(words) if stem == 'you are' else lower_first(words)}"

    return join("or", [Clause(sentence(wording(each)), each) for each in members(series) or [series]])


def one_condition(passage: Passage, stem: str = "", *, topic: str = "") -> Rule[Clause]:
    """An entry of a list is kept whole, as its author set it; `verify` looks inside."""
    text = complete(stem, passage.text)
    if len(clause_pieces(passage, stem, nouns=False)) == 1:
        return _clause(passage, text, topic)
    return Clause(sentence(as_fact(resolve(text, topic, ""))), passage)


def _clause(passage: Passage, text: str, topic: str) -> Rule[Clause]:
    before = passage.unit.text[: passage.start]
    text = re.sub(r"(?i)(?<=are )(over|under)-([0-9]+)s\b", lambda age: f"{age[1].lower()} {age[2]}", text)
    if re.search(r"(?i)\b(?:until|once|when) $", before):  # an age that is reached, and then kept
        text = re.sub(r"^your ([0-9]+)\w\w birthday$", r"you are \1", text)
        text = re.sub(r"(?:(?<=are )|(?<=is )|(?<=['’]re ))[0-9]+$", r"\g<0> or over", text)
    text, negated = affirmative(as_fact(resolve(expand(text), topic, before)))
    clause = Clause(sentence(re.sub(r" either\b| because the .*", "", text)), passage)
    return negate(clause) if negated else clause


def complete(stem: str, fragment: str) -> str:
    """A whole clause from a list's stem and one of its entries."""
    fragment = re.sub(r"(?i)^(?:either|both|if|that|when|whenever|where|who) ", "", fragment)
    opening = (
        re.split(r"(?<=\w{4}) or (?=your? )", fragment)[0] if fragment[:1].islower() and stem else fragment
    )
    if is_clause(opening if len(opening.split()) < 4 and not opening.startswith("you") else fragment) and (
        len(stem.split()) < 4 or bare(expand(fragment).split()[0]) in ("you", "they", "your")
    ):
        return lower_first(fragment)
    if not stem and bare(fragment.split()[0]) in ("the", "your", "their", "there", "someone"):
        return lower_first(fragment)
    counted = re.match(r"(?i)(?:several|both|all|at least \w+|more than \w+) \w", fragment)
    verb = fragment.split()[verb_position(fragment.split()) or 0]
    is_finite = verb.endswith("s") and (lemma(verb) or verb) in WORDS["verbs"] - WORDS["noun_like"]
    if (
        not stem
        and verb_position(fragment.split())
        and (counted or is_finite)
        and not opens_with_verb(fragment)
    ):
        return lower_first(fragment)
    if stem == "you have" and opens_with_verb(fragment) and lemma(fragment.split()[0]) == fragment.split()[0]:
        return f"you must {fragment}"
    words = expand(stem).split() or ["you"]
    if len(words) == 1 and (command := re.match(r"(?i)(?:not )?(?:be|have)\b|not \w+", fragment)):
        return f"{words[0]} must {command[0].lower()}{fragment[command.end() :]}"
    position = verb_position(words)
    if bare(words[-1]) in ("in", "from") and len(fragment.split()) == 1:
        return f"{' '.join(words)} {fragment}"  # a place keeps its capital
    if position is None and not opens_with_verb(fragment) and bare(words[-1]) not in AUXILIARIES:
        words.append("are" if bare(words[-1]) in ("you", "they") else "is")
    elif position is not None and bare(fragment.split()[0]) in AUXILIARIES and bare(words[-1]) in BE:
        words = words[:position]
    if (
        words == ["you", "are"]
        and fragment.islower()
        and names_people(fragment)
        and re.fullmatch(r"\w+[^s]", fragment)
    ):
        fragment = fragment if fragment.endswith(("staff", "people", "men", "ren", "one")) else f"{fragment}s"
    return f"{' '.join(words)} {singular(fragment) if bare(words[-1]) in BE else lower_first(fragment)}"


def clause_pieces(passage: Passage, stem: str, nouns: bool) -> list[Piece]:
    """Each piece with the word that joins it to the one before, and its full wording."""
    joints = list(_JOINT.finditer(masked(passage.text)))
    pieces: list[Piece] = []
    start, word, prefix = 0, "", stem
    for index, joint in enumerate(joints):
        left = part(passage, start, joint.start())
        end = joints[index + 1].start() if index + 1 < len(joints) else None
        right = part(passage, joint.end(), end)
        later = [each["word"] for each in joints[index:] if each["word"]]
        if not (left.text and right.text and later):
            continue
        whole = complete(prefix, left.text)
        in_series = not joint["word"] or (bool(pieces) and not word)
        inherited = _inherited(whole, right.text, later[0].lower(), in_series=in_series, nouns=nouns)
        if (
            inherited is None
            and joint["word"]
            and is_clause(part(passage, joint.end()).text)
            and is_clause(whole)
        ):
            inherited = "" if bare(right.text.split()[0]) in ("you", "your") else None
        if inherited is not None:
            pieces.append((word, left, whole))
            start, word, prefix = joint.end(), (joint["word"] or "").lower(), inherited
    last = part(passage, start)
    return [*pieces, (word, last, complete(prefix, last.text or passage.text))]


def _inherited(left: str, right: str, conjunction: str, *, in_series: bool, nouns: bool) -> str | None:
    """The words that `right` borrows from the clause before it, or None if it is no condition itself."""
    words = expand(left).split()
    position = verb_position(words)
    if position is None or (len(words) == position + 1 and not is_clause(right) and len(right.split()) > 2):
        return None
    if is_clause(right):
        return ""
    verbs = position + 1
    while verbs < len(words) and words[verbs] in AUXILIARIES | WORDS["adverbs"] | {"not", "been", "never"}:
        verbs += 1
    if must := CUES["must"].match(" ".join(words[position:])):
        verbs = max(verbs, position + len(must[0].split()) + 1)
    first, helpers = bare(right.split()[0]), {bare(word) for word in words[position:verbs]}
    copular = bool(helpers & BE)
    follower = bare([*right.split(), ""][1])
    has_object = len(right.split()) >= 3 and follower in WORDS["determiners"] | WORDS["prepositions"]
    is_adjective = copular and is_participle(first) and not has_object
    if opens_with_verb(right) and not is_adjective:
        if (
            len(right.split()) == 1
            or not meaning(" ".join(words[verbs:]))
            or (words[-2] == "to" and lemma(words[-1]))
        ):
            return None  # "live and work here": the verbs share what follows
        shares_helper = (
            is_participle(first) and first not in AUXILIARIES and (helpers & HAVE or "been" in helpers)
        )
        if shares_helper or (
            conjunction != "and" and "not" in helpers and first not in AUXILIARIES | {"wish", "want"}
        ):
            return " ".join(words[:verbs])
        return " ".join(
            words[:position] + (must[0].split() if must and first not in AUXILIARIES - {"be", "have"} else [])
        )
    if first == "not" or (
        copular and (_STATE.match(right) or find_quantities(right)[:1]) and conjunction in ("and", "but")
    ):
        return " ".join(word for word in words[:verbs] if word != "not") if copular else None
    if not nouns or not meaning(right):
        return None
    return _before_noun(words, verbs, right, in_series=in_series, copular=copular)


def _before_noun(words: list[str], verbs: int, right: str, *, in_series: bool, copular: bool) -> str | None:
    first, tail = bare(right.split()[0]), [bare(word) for word in words[verbs:]]
    if first in WORDS["prepositions"]:
        if first in tail:
            return " ".join(words[: verbs + tail.index(first)])
        return " ".join(words[:verbs]) if copular else None
    is_state = _STATE.match(right) or is_participle(right.split()[-1])
    if copular and (len(tail) <= 3 or first.endswith("ing")) and is_state and len(right.split()) <= 2:
        return " ".join(words[:verbs])
    if not in_series and first not in WORDS["determiners"]:
        return None
    marks = [n for n, word in enumerate(tail) if word in WORDS["prepositions"] - {"of"}]
    if first in WORDS["determiners"]:
        alike = {"a", "an"} if first in ("a", "an") else {first}
        marks = [n - 1 for n, word in enumerate(tail) if word in alike][: 1 if copular else None] or marks
    return " ".join(
        words[: verbs + (marks[-1] + 1 if marks else bool(tail) and not copular and is_participle(tail[0]))]
    )


def _combine(words: list[str], rules: list[Rule[Clause]], text: str) -> Rule[Clause]:
    """Commas take the next conjunction. Of "and" and "or", the one set off by punctuation binds loosest."""
    operators: list[Operator] = []
    for word in reversed(words[1:]):
        operators.insert(
            0, operators[0] if not word and operators else "or" if "or" in word and word != "nor" else "and"
        )
    loose: Operator = (
        "or" if re.search(r"[,;] or | or if ", text) and not re.search(r"[,;] and |either", text) else "and"
    )
    groups = [[rules[0]]]
    for operator, rule in zip(operators, rules[1:], strict=True):
        groups.append([rule]) if operator == loose else groups[-1].append(rule)
    return join(loose, (join("and" if loose == "or" else "or", group) for group in groups))
