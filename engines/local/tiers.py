"""Rates and tiers: outcomes that stand side by side, each with its own conditions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from onlyif.core.figures import find_quantities
from onlyif.core.quantities import Quantity
from onlyif.core.questions import wanted_kinds
from onlyif.core.quoting import Passage
from onlyif.core.rules import Rule, join, map_leaves, negate
from onlyif.core.sentences import sentence_spans
from onlyif.core.units import Unit, children_of
from onlyif.engines.local.grammar.clauses import Clause, masked, part, split_conditions
from onlyif.engines.local.grammar.entries import first_sentence
from onlyif.engines.local.grammar.lexicon import CUES
from onlyif.engines.local.grammar.reference import topic_of
from onlyif.engines.local.grammar.sentences import dissect
from onlyif.engines.local.grammar.wording import lower_first, sentence
from onlyif.engines.local.grammar.words import is_clause, meaning, names_people, topic

_SEPARATOR = re.compile(r": | [-–—=] ")
_FREE = re.compile(
    r"\b(?:free|nothing|no charge|nil|(?:a )?(?:full|half|no) (?:refund|pay|price))\b", re.IGNORECASE
)


class Tier(NamedTuple):
    value: Passage
    rule: Rule[Clause] | None
    """None for the default, which holds when no other tier does."""
    about: frozenset[str] = frozenset()


def tier_sets(units: Sequence[Unit], question: str) -> list[list[Tier]]:
    kinds, children = wanted_kinds(question), children_of(units)
    by_id = {unit.id: unit for unit in units}
    sets: list[list[Tier]] = []
    prose: dict[tuple[object, ...], list[Tier]] = {}
    tables: list[list[Unit]] = []
    for unit in units:
        section = prose.setdefault((unit.document, *unit.headings), [])
        if unit.kind == "paragraph":
            section += _in_prose(unit, kinds)
        elif unit.kind == "row":
            follows = (tables and tables[-1][-1].id == unit.id - 1) or (
                tables and unit.header and tables[-1][-1].header == unit.header
            )
            tables[-1].append(unit) if follows else tables.append([unit])
    for parent, entries in children.items():
        lead_in = by_id.get(parent)
        items = [tier for item in entries if item.kind == "item" for tier in _in_item(item, lead_in, kinds)]
        following = by_id.get(entries[-1].id + 1)
        special = (
            [tier for tier in _in_prose(following, kinds) if tier.rule]
            if following and following.text.startswith("If ")
            else []
        )
        sets.append(_with_exception(items, special[0]) if len(items) > 1 and special else items)
    sets += [_in_table(rows, question, kinds) for rows in tables]
    for tiers in prose.values():
        rivals: list[list[Tier]] = []
        for tier in tiers:
            home = next((group for group in rivals if _are_rivals(group[0], tier)), None)
            home.append(tier) if home else rivals.append([tier])
        sets += rivals
    return [
        [tier._replace(rule=tier.rule and map_leaves(tier.rule, _exactly)) for tier in tiers]
        for tiers in sets
        if len(tiers) > 1
        and any(tier.rule for tier in tiers)
        and sum(tier.rule is None for tier in tiers) < 2
    ]


def _exactly(clause: Clause) -> Clause:
    """Alone, "you have 1 spare room" holds of someone with two. Beside a tier for two, it does not."""
    return replace(
        clause,
        text=re.sub(
            r"^(You have) (?=(?:[0-9]+|one|two|three) (?!or |to |and |years?|months?|weeks?|days?))",
            r"\1 exactly ",
            clause.text,
        ),
    )


def _with_exception(tiers: list[Tier], special: Tier) -> list[Tier]:
    """An "If ..." sentence straight after a list of rates overrides them all."""
    if special.rule is None or not _are_rivals(tiers[0], special._replace(about=frozenset())):
        return tiers
    unless = negate(special.rule)
    return [*(tier._replace(rule=tier.rule and join("and", [tier.rule, unless])) for tier in tiers), special]


def _are_rivals(first: Tier, second: Tier) -> bool:
    """Whether two sentences give figures of one kind for the same thing."""
    kinds = {
        next((each.kind for each in find_quantities(tier.value.text)), "money") for tier in (first, second)
    }
    return len(kinds) == 1 and len(second.about - first.about) <= 1


def _about(outcome: str) -> frozenset[str]:
    words = re.sub(r"[0-9][0-9,.]*", "", CUES["otherwise"].sub("", outcome)).split()
    return topic(" ".join(word for word in words if not names_people(word))) - meaning(
        "pay cost charge days weeks months years"
    )


def with_default(tiers: Sequence[Tier]) -> list[Tier]:
    others = [tier.rule for tier in tiers if tier.rule is not None]
    return [tier if tier.rule is not None else Tier(tier.value, negate(join("or", others))) for tier in tiers]


def _figure(passage: Passage, kinds: set[str]) -> Passage | None:
    found = [
        each
        for each in find_quantities(passage.text)
        if each.kind in (kinds or {"money", "percent", "duration"})
    ]
    found = [
        each
        for each in found
        if not passage.text[: each.start].endswith((" per ", "every ", "each ", " in a ", " in any "))
    ]
    if not found:
        free = _FREE.search(passage.text) if "money" in kinds else None
        return part(passage, *free.span()) if free else None
    best = min(found, key=lambda each: (each.kind not in ("money", "percent"), each.bounded))
    return _with_noun(passage, best)


def _with_noun(passage: Passage, quantity: Quantity) -> Passage:
    return part(passage, quantity.start, quantity.end + (len(quantity.unit) + 1) * (quantity.kind == "count"))


def _in_prose(unit: Unit, kinds: set[str]) -> Iterator[Tier]:
    for span in sentence_spans(unit.text):
        for piece in _alternatives(Passage(unit, *span), kinds):
            if tier := _conditioned(piece, kinds, whole=False):
                yield tier._replace(about=_about(dissect(piece).outcome))
            elif (value := _figure(piece, kinds)) and not CUES["example"].match(piece.text):
                yield Tier(value, None, _about(piece.text))


def _alternatives(passage: Passage, kinds: set[str]) -> list[Passage]:
    """Cuts "£5 if ..., or £8 if ..." in two."""
    starts = [0]
    for joint in re.finditer(r"[,;]? (?:and|or|but|rising to|falling to) |[;,] ", masked(passage.text)):
        left, right = part(passage, starts[-1], joint.start()), part(passage, joint.end())
        value = _figure(right, kinds)
        opens = value is not None and (
            value.start == right.start or joint[0][0] == ";" or CUES["otherwise"].match(right.text)
        )
        restates = (
            value is not None
            and joint[0].strip(" ,")
            and is_clause(right.text)
            and _conditioned(left, kinds, whole=False)
            and _conditioned(right, kinds, whole=False)
        )
        if (
            (opens or restates)
            and _figure(left, kinds)
            and not (CUES["sufficient"].match(left.text) and "," not in left.text)
        ):
            starts.append(joint.end())
    pieces = [part(passage, start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return [
        part(piece, 0, len(re.sub(r"[,;]? (?:and|or|but|rising to|falling to)$", "", piece.text)))
        for piece in pieces
    ]


def _conditioned(passage: Passage, kinds: set[str], *, whole: bool, subject: str = "") -> Tier | None:
    """`whole` lets the value be any short phrase, where otherwise it must be a figure."""
    if CUES["otherwise"].search(passage.text) and (value := _figure(passage, kinds)):
        return Tier(value, None)
    anatomy = dissect(passage)
    parts = [each for each in anatomy.parts if each.passage.text]
    at = passage.text.find(anatomy.outcome)
    if parts and at >= 0:
        outcome = part(passage, at, at + len(anatomy.outcome))
        value = (
            outcome
            if whole and len(outcome.text.split()) <= 10 and not is_clause(outcome.text)
            else _figure(outcome, kinds)
        )
        rules = [
            split_conditions(each.passage, each.stem, topic=subject or topic_of(anatomy.outcome), nouns=False)
            for each in parts
        ]
        rules = [negate(rule) if each.unless else rule for each, rule in zip(parts, rules, strict=True)]
        return Tier(value, join("and", rules)) if value and value.text else None
    value = _figure(passage, kinds)
    if value is None:
        return None
    after, before = part(passage, value.end - passage.start), part(passage, 0, value.start - passage.start)
    if whom := re.match(r"(?:\S+ ){0,5}?(?:for|after|with) (?!each|every|the first)", after.text):
        rest = part(after, whom.end())
        if whole or names_people(rest.text) or any(each.bounded for each in find_quantities(rest.text)):
            return Tier(
                value, _labelled(part(after, whom.end() - 6) if whom[0].endswith("after ") else rest, "")
            )
    if (
        payer := re.search(r" (?:pay|get|receive|earn|accrue|are (?:charged|paid|entitled to))$", before.text)
    ) and names_people(before.text):
        return Tier(value, _labelled(part(before, 0, payer.start()), ""))
    return None


def _in_item(item: Unit, lead_in: Unit | None, kinds: set[str]) -> list[Tier]:
    entry, lead = first_sentence(item), lead_in.text if lead_in else ""
    if separator := _SEPARATOR.search(re.sub(r"(?<=\d) [-–] (?=\d+ \w+:)", "___", entry.text)):
        left, right = part(entry, 0, separator.start()), part(entry, separator.end())
        bounded = [any(each.bounded for each in find_quantities(side.text)) for side in (left, right)]
        if (_figure(left, kinds) and not _figure(right, kinds)) or (
            bounded == [False, True] and _figure(left, kinds)
        ):
            left, right = right, left
        if (
            left.text
            and right.text
            and (_figure(right, kinds) or not kinds)
            and not CUES["sufficient"].search(left.text[3:])
        ):
            value = (
                right
                if len(right.text.split()) <= 10 and not is_clause(right.text)
                else _figure(right, kinds)
            )
            attribute = re.search(r"(?:depends? on|based on|according to|by) (?:your |the )?([^.:]+)", lead)
            return [Tier(value, _labelled(left, attribute[1] if attribute else ""))] if value else []
    tier = _conditioned(entry, kinds, whole=True, subject=topic_of(lead))
    return [tier] if tier else []


def _labelled(label: Passage, attribute: str) -> Rule[Clause] | None:
    """The condition in a label such as "Under 18", "Students" or a table's cell."""
    label = (
        part(label, opening.end()) if (opening := re.match(r"(?i)(?:if|for|when) ", label.text)) else label
    )
    if CUES["otherwise"].match(label.text):
        return None
    if is_clause(label.text):
        return split_conditions(label, nouns=False)
    words, figures = lower_first(label.text), find_quantities(label.text)
    attribute = re.sub(r"^(?:your|the) ", "", attribute.lower())
    if re.match(r"how (?:long|many|much) ", attribute):
        text = f"{re.sub(r'^how (?:long|(?:many|much) [a-z]+) ', '', attribute)} {words}"
    elif attribute and not (names_people(label.text) and not figures):
        unit = re.search(r"\b(years|months|weeks|days|hours|miles|kg)\b", attribute.lower())
        bare_figure = figures and figures[0].kind == "number" and unit
        counted = "number of " * bool(unit and bare_figure and attribute.startswith(unit[1]))
        text = f"your {counted}{attribute} is {words if figures else label.text}" + (
            f" {unit[1]}" if unit and bare_figure else ""
        )
    elif figures and figures[0].kind not in ("age", "number"):
        text = (
            f"{'you have' if figures[0].kind in ('duration', 'count') else 'it is'} "
            f"{words.removeprefix('after ')}"
        )
    else:
        return split_conditions(
            label, "you are" if figures or names_people(label.text) else "it is", nouns=False
        )
    return Clause(sentence(text), label)


def _in_table(rows: list[Unit], question: str, kinds: set[str]) -> list[Tier]:
    body = [row for row in rows if row.header] or rows
    width = len(body[0].cells)
    body = [row for row in body if len(row.cells) == width]
    if width < 2:
        return []
    header = body[0].header if len(body[0].header) == width else [""] * width
    cells = [[Passage(row, *span) for span in row.cells] for row in body]
    asked = meaning(question)

    def fit(column: int) -> tuple[float, int]:
        figures = sum(_figure(row[column], kinds) is not None for row in cells) / len(cells)
        bounded = sum(any(each.bounded for each in find_quantities(row[column].text)) for row in cells) / len(
            cells
        )
        return len(asked & meaning(header[column])) + bool(kinds) * figures - 3 * (
            bounded > 0.5 and column == 0
        ) - (column == 0) / 2, -column

    chosen = max(range(width), key=fit)
    keys = [
        n
        for n in range(width)
        if n != chosen and (n == 0 or (n < chosen and not any(_figure(row[n], {"money"}) for row in cells)))
    ]
    tiers = []
    for row in cells:
        rules = [_labelled(row[n], header[n]) for n in keys or [1] if row[n].text]
        if row[chosen].text and rules:
            known = [rule for rule in rules if rule is not None]
            tiers.append(Tier(row[chosen], join("and", known) if known else None))
    return tiers
