"""How the entries of a list combine: from its cue words, or else from its sense."""

import re
from collections.abc import Sequence

from onlyif.core.figures import find_quantities
from onlyif.core.numbers import NUMBER, number_value
from onlyif.core.rules import Rule, at_least, join, negate
from onlyif.engines.local.grammar.clauses import Clause
from onlyif.engines.local.grammar.lexicon import CUES, SENSES, WORDS
from onlyif.engines.local.grammar.words import (
    BE,
    bare,
    expand,
    is_clause,
    is_negated,
    meaning,
    opens_with_verb,
)

_NOUN = (
    r"(?:conditions?|criteria|criterion|requirements?|tests?|rules?|things|statements"
    r"|circumstances|situations|cases|reasons|points)"
)
_THESE = r"(?:the following|these|those|the(?= (?:\w+ ){0,2}(?:listed )?below))"
POINTER = re.compile(
    rf"(?:\b(?:meets?|satisf(?:y|ies)|fulfill?s?|pass(?:es)?) )?"
    rf"(?:\b(?P<amount>all|both|each|every(?: one)?|any(?: one)?|either|none|neither|(?:at least |any "
    rf"|a minimum of )?{NUMBER}(?: or more)?)"
    rf"(?: (?:out )?of(?: {_THESE}| the| (?=:|$)|$)| (?={_NOUN})| the following)|\b{_THESE})"
    rf"(?: ?{NUMBER})?(?: ?(?:\w+ )?{_NOUN})?(?: (?:listed )?below)?"
    r"(?: (?:must |to )?(?:appl(?:y|ies)(?: to you)?|(?:is|are|be) (?:true|met|satisfied)|holds?))?",
    re.IGNORECASE,
)
_OCCASION = re.compile(r"(?:when(?:ever)?|during|because) ", re.IGNORECASE)
_CONNECTOR = re.compile(r"[,;]? \b(and/or|or|and)[,.]?$|^(and/or|or|and)\b", re.IGNORECASE)


def without_connectors(text: str) -> tuple[int, int]:
    start, end = 0, len(text)
    for found in _CONNECTOR.finditer(text):
        start, end = (found.end(), end) if found[2] else (start, found.start())
    return start, end


def pointer_in(text: str) -> re.Match[str] | None:
    """The words that stand for the list, such as "any of the following"."""
    found = [
        each
        for each in POINTER.finditer(text)
        if not re.search(r"\bof the$", each[0]) or not text[each.end() :].strip(" :")
    ]
    return found[-1] if found else None


def combine(
    rules: Sequence[Rule[Clause]], entries: Sequence[str], lead_in: str, *, default: str
) -> Rule[Clause]:
    """`entries` are the raw lines, with any "and" or "or" that stands between them appended."""
    pointer = pointer_in(lead_in)
    amount = ((pointer and pointer["amount"]) or "").lower()
    if not amount and (
        last := re.search(
            r"\b(either(?=(?: (?:have|be|been|an?|the))*\W*$)|(?:both|all|any)(?=\W*$))",
            lead_in,
            re.IGNORECASE,
        )
    ):
        amount = last[1].lower()
    if amount in ("none", "neither"):
        return negate(join("or", rules))
    if amount.split()[:1] in (["all"], ["both"], ["each"], ["every"]):
        return join("and", rules)
    if amount:
        number = re.search(NUMBER, amount, re.IGNORECASE)
        return at_least(int(number_value(number[0])) if number else 1, rules)
    words = [
        _connector(entry, following) for entry, following in zip(entries, [*entries[1:], ""], strict=True)
    ][:-1]
    if not any(words):
        return join("or" if default == "or" else "and", rules)
    if len(set(words) - {""}) == 1:
        return join("and" if "and" in words else "or", rules)
    groups = [[rules[0]]]
    for word, rule in zip(words, rules[1:], strict=True):
        groups[-1].append(rule) if word == "or" else groups.append([rule])
    return join("and", (join("or", group) for group in groups))


def _connector(entry: str, following: str) -> str:
    words = [found[1] for found in _CONNECTOR.finditer(entry) if found[1]]
    words += [found[2] for found in _CONNECTOR.finditer(following) if found[2]]
    return "" if not words else "or" if "or" in words[0].lower() else "and"


def sense(entries: Sequence[str], stem: str, outcome: str, *, necessary: bool) -> str:
    """The operator of a list that names none. A benefit in doubt needs all, to avoid a wrong yes."""
    last = bare((expand(stem).split() or [""])[-1])
    fragments = not any(is_clause(entry) or opens_with_verb(entry) for entry in entries)
    if is_negated(stem) or (fragments and last in WORDS["prepositions"]):
        return "or"
    if 2 * sum(bool(_OCCASION.match(entry)) for entry in entries) > len(entries):
        return "or"
    if not is_negated(outcome) and any(re.search(r"\bmeets? the other\b", entry) for entry in entries):
        return "and"
    if entries and all(entry.startswith("if ") for entry in entries):
        return "or"
    hurdles = [_hurdle(entry) for entry in entries]
    kinds = set(hurdles) - {None}
    alternatives = sum(
        bool(SENSES["group"].search(entry) or SENSES["event"].search(entry)) and not is_negated(entry)
        for entry in entries
    )
    if necessary:
        one_status = (
            fragments
            and last in BE
            and len(kinds) < 2
            and all(re.match(r"an? ", entry, re.I) for entry in entries)
        )
        return "or" if one_status or (fragments and alternatives == len(entries)) else "and"
    burdens = is_negated(outcome) or CUES["loss"].search(outcome) or CUES["obligation"].search(outcome)
    if burdens and not CUES["relief"].search(outcome) and (is_negated(outcome) or len(kinds) < 2):
        return "or"
    also_has = any(
        kind and re.match(r"(?:you )?(?:have|live) ", entry)
        for kind, entry in zip(hurdles, entries, strict=True)
    )
    if alternatives * 2 >= len(entries) + (len(kinds) > 1) * 2 + also_has or _are_variations(entries):
        return "or"
    if len(kinds) > 1:
        return "and"
    confers = re.search(
        r"(?i)eligib|qualif|entitle|allowed|\b(?:you|they|staff|\w+(?:ees|ers|nts)(?<!ments)) (?:can"
        r"|may|could|will|might)\b|'ll",
        expand(outcome),
    )
    return (
        "or"
        if fragments or alternatives or CUES["relief"].search(outcome) or not (confers or kinds)
        else "and"
    )


def _hurdle(entry: str) -> str | None:
    if bounds := [each for each in find_quantities(entry) if each.bounded]:
        return "age" if bounds[0].kind == "number" else bounds[0].kind
    named = (name for name in ("residence", "holding", "standing") if SENSES[name].search(entry))
    return next(named, "clean record" if is_negated(entry) else None)


def _are_variations(entries: Sequence[str]) -> bool:
    """Entries such as "you live in Wales" and "you live in Scotland"."""
    openings = {tuple(expand(entry).lower().split()[:3]) for entry in entries}
    return len(entries) > 1 and len(openings) == 1 and bool(meaning(" ".join(openings.pop()[1:])))
