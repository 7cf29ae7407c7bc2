"""Logic that a document spells out: a lead-in with a list, a table of tiers, one plain "if" sentence.

Only the layout and the connectives are read here. What a sentence grants or denies is the judge's to say,
and any other wording is the rule writer's. Do not teach this file more English.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from onlyif.documents.quoting import Passage, sentences_of
from onlyif.documents.sentences import trim
from onlyif.documents.units import Unit, children_of
from onlyif.engines.local.drafts import Clause, Draft
from onlyif.engines.local.models.deberta import load_deberta
from onlyif.english.figures import find_quantities
from onlyif.english.figures.numbers import number_value
from onlyif.english.phrasing import affirmative, as_sentence, has_subject, is_verb
from onlyif.prompts import judge as prompts
from onlyif.rules.logic import Operator, at_least, join, negate
from onlyif.rules.syntax import Rule

SURE = 0.85

_IF = re.compile(
    r"(?i)(?<!even )(?<!as )\b(?:(?P<unless>unless)|(?:only )?if"
    r"|provided(?: that| (?=you))|(?:as|so) long as)\b"
)
_MUST = re.compile(r"\b(?:must|need to)\b")
_JOINT = re.compile(r",? (and|or) (?=(?P<subject>your?|it|they|the)\b|(?P<word>\w+))")
_COUNT = re.compile(
    r"(?i)\b(?:(?P<all>all|both|each|every one) (?:of )?(?:the following|these|\w+:)"
    r"|(?:any|either)(?: of\b|:)|(?P<number>one|two|three|[0-9]) (?:or more )?of\b)"
)
# What may stand between a lead-in's "if" or "must" and its colon, if the entries are the whole condition.
_POINTS_ON = re.compile(
    r"(?i)(?: *\b(?:you|they|it|all|any|both|each|either|one|two|three|[0-9]|at least|or more|of"
    r"|the following|these|conditions|criteria|meets?|appl(?:y|ies)|is|are|true|have)\b|['’][rv]e)* *:?"
)
_STEM = re.compile(
    r"(?i)\b(you|they)(?: (?:must|need to)(?: also)?|(['’][rv]e| are| have))?(?: either| both)?:$"
)


class Clarity(IntEnum):
    UNREAD = 0
    ROUGH = 1
    """The logic is clear, but a condition may be a fragment or hold more than one thing."""
    PLAIN = 2


class Provision(NamedTuple):
    outcome: str
    """What the sentence says where its rule holds."""
    rule: Rule[Clause] | None
    passage: Passage
    clarity: Clarity


Logic = tuple[Rule[Clause], Clarity]


def has_if(text: str) -> bool:
    return bool(_IF.search(text))


def stated_outcome(provision: Provision) -> str:
    """Without a lead-in's "if all of these apply"."""
    return _IF.split(provision.outcome)[0].strip(" ,:")


def provisions_in(units: Sequence[Unit]) -> Iterator[Provision]:
    """One for each sentence, or for a lead-in and its list."""
    children, lead_ins = children_of(units), {unit.id for unit in units if unit.kind != "heading"}
    for unit in units:
        if unit.kind == "paragraph" or (unit.kind == "item" and unit.parent not in lead_ins):
            *sentences, last = sentences_of([unit])
            entries = [each for each in children.get(unit.id, ()) if each.kind == "item"]
            yield from map(_sentence, sentences)
            yield _list(last, entries, children) if entries else _sentence(last)


def table_tiers(rows: Sequence[Unit], keys: range, column: int) -> list[Draft]:
    """Each row gives its cell in `column`, where all its cells in the `keys` columns apply."""
    drafts = []
    for row in rows:
        cells = [Passage(row, *cell) for cell in row.cells]
        named = [(f"{row.header[n]}: " * bool(row.header[n]), cells[n]) for n in keys if cells[n].text]
        clauses = [
            Clause(name + key.text, key, as_sentence(f"{name}is it {key.text}", "?")) for name, key in named
        ]
        if not clauses or not cells[column].text:
            return []
        drafts.append(Draft(cells[column].text, join("and", clauses), cells[column]))
    return drafts


def list_tiers(entries: Sequence[Unit]) -> list[Draft]:
    """For a list whose every entry is one figure and a plain "if"."""
    drafts = []
    for entry in entries:
        tier = _sentence(Passage(entry, 0, len(entry.text)))
        opens_with_figure = [each.start for each in find_quantities(tier.outcome)] == [0]
        if not (tier.clarity == Clarity.PLAIN and opens_with_figure and entry.text.startswith(tier.outcome)):
            return []
        drafts.append(Draft(tier.outcome, tier.rule, Passage(entry, 0, len(tier.outcome))))
    return drafts


def _part(passage: Passage, start: int, end: int) -> Passage:
    return Passage(passage.unit, *trim(passage.unit.text, passage.start + start, passage.start + end, ",;.:"))


def _sentence(sentence: Passage) -> Provision:
    text, cues = sentence.text, list(_IF.finditer(sentence.text))
    if not cues:
        return Provision(text, None, sentence, Clarity.UNREAD)
    outcome, rules = text[: cues[0].start()], []
    clarity = Clarity.PLAIN if all(each["unless"] for each in cues[1:]) else Clarity.ROUGH
    for cue, end in zip(cues, [*(each.start() for each in cues[1:]), len(text)], strict=True):
        if cue.start() == 0 and (comma := text.rfind(", ", 0, end)) > 0:
            outcome, end = text[comma:end], comma
        rule, own = _clauses(_part(sentence, cue.end(), end))
        rules.append(negate(rule) if cue["unless"] else rule)
        clarity = min(clarity, own)
    outcome = outcome.strip(" ,.")
    if any(each.bounded or each.kind == "age" for each in find_quantities(outcome)):
        clarity = min(clarity, Clarity.ROUGH)  # the outcome may set a limit of its own
    return Provision(outcome or text, join("and", rules), sentence, clarity if outcome else Clarity.UNREAD)


def _clauses(passage: Passage, stem: str = "") -> Logic:
    shared = re.match(r"(?:you|they)(?= (?!are|have))", f"{stem} {passage.text}".lstrip())
    joints = [each for each in _JOINT.finditer(passage.text) if each["subject"] or is_verb(each["word"])]
    if len({each[1] for each in joints}) > 1 or not (shared or all(each["subject"] for each in joints)):
        return Clause(passage.text, passage), Clarity.UNREAD
    starts, ends = (
        [0, *(each.end() for each in joints)],
        [*(each.start() for each in joints), len(passage.text)],
    )
    stems = [stem, *[shared[0] if shared else ""] * len(joints)]
    parts = [_clause(_part(passage, a, b), own) for a, b, own in zip(starts, ends, stems, strict=True)]
    operator: Operator = "or" if joints and joints[0][1] == "or" else "and"
    return join(operator, [rule for rule, _ in parts]), min(clarity for _, clarity in parts)


def _clause(passage: Passage, stem: str) -> Logic:
    words = passage.text
    if stem and not has_subject(words):
        words = re.sub(r"^(\w+) (not )?be\b", r"\1 are \2", f"{stem} {words[:1].lower()}{words[1:]}")
        words = " ".join(re.sub(r"^(\w+) not\b", r"\1 do not", words).split())
    text, negated = affirmative(words)
    bare = text
    for figure in reversed(find_quantities(text)):
        bare = bare[: figure.start] + bare[figure.end :]
    is_simple = has_subject(text) and not re.search(r"[,;:(]|\. |\b(?:and|or|but|if|unless|must|not)\b", bare)
    clause, clarity = Clause(text, passage), Clarity.PLAIN if is_simple else Clarity.ROUGH
    return negate(clause) if negated else clause, clarity if any(
        map(str.isalnum, passage.text)
    ) else Clarity.UNREAD


def _list(lead_in: Passage, entries: Sequence[Unit], children: Mapping[int, list[Unit]]) -> Provision:
    text, cue = lead_in.text, _IF.search(lead_in.text)
    rule, clarity = _entries(text, entries, children, "")
    if not (opening := cue or _MUST.search(text)):
        clarity = min(clarity, Clarity.ROUGH)
    elif not _POINTS_ON.fullmatch(text, opening.end()):
        clarity = Clarity.UNREAD  # the lead-in holds a condition of its own
    if cue and cue["unless"]:
        return Provision(text[: cue.start()].strip(" ,"), negate(rule), lead_in, clarity)
    return Provision(text, rule, lead_in, clarity)


def _entries(lead_in: str, entries: Sequence[Unit], children: Mapping[int, list[Unit]], stem: str) -> Logic:
    if found := _STEM.search(lead_in):
        stem = found[1].lower() + (found[2] or "")
    parts, joints = [], set()
    for entry in entries:
        if trailing := re.search(r"[,;]? (and|or)$", entry.text):
            joints.add(trailing[1])
        if below := children.get(entry.id):
            rule, clarity = _entries(entry.text, below, children, stem)
            parts.append((rule, clarity if _POINTS_ON.fullmatch(entry.text) else Clarity.UNREAD))
        else:
            whole = Passage(entry, 0, len(entry.text))
            parts.append(_clauses(_part(whole, 0, trailing.start() if trailing else whole.end), stem))
    needed, clarity = _how_many(lead_in, entries, joints)
    return at_least(needed, [rule for rule, _ in parts]), min(clarity, *(own for _, own in parts))


def _how_many(lead_in: str, entries: Sequence[Unit], joints: set[str]) -> tuple[int, Clarity]:
    if len(joints) > 1:
        return 1, Clarity.UNREAD
    for count in [*_COUNT.finditer(lead_in)][-1:]:
        return len(entries) if count["all"] else int(number_value(count["number"] or "1") or 1), Clarity.PLAIN
    if joints:
        return len(entries) if "and" in joints else 1, Clarity.PLAIN
    if _MUST.search(lead_in):
        return len(entries), Clarity.PLAIN if _STEM.search(lead_in) else Clarity.ROUGH
    if affirmative(lead_in)[1]:
        return 1, Clarity.PLAIN  # any one exclusion is enough
    weighed = load_deberta().weigh(
        prompts.listed(lead_in, [each.text for each in entries]), prompts.ONE_IS_ENOUGH
    )
    return 1, Clarity.ROUGH if weighed.true >= SURE else Clarity.UNREAD
