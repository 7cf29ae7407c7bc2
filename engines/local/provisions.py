"""Reads units as provisions: an outcome, and the rule that it rests on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from onlyif.core.quoting import Passage
from onlyif.core.rules import Rule, join, leaves, map_leaves, negate
from onlyif.core.sentences import sentence_spans
from onlyif.core.units import Unit
from onlyif.engines.local.grammar.anatomy import Anatomy, Part
from onlyif.engines.local.grammar.clauses import Clause, any_member, masked, part, split_conditions
from onlyif.engines.local.grammar.entries import REQUIREMENTS, Frame, Lists, first_sentence, is_open
from onlyif.engines.local.grammar.lexicon import CUES
from onlyif.engines.local.grammar.lists import pointer_in
from onlyif.engines.local.grammar.reference import topic_of
from onlyif.engines.local.grammar.sentences import dissect
from onlyif.engines.local.grammar.words import expand, is_clause, is_negated, names_people, opens_with_verb

LONGEST_SENTENCE = 1500
_RULES = re.compile(
    r"(?i)\b(?:your?|can|may|must|shall|will|should|unless|eligib\w+|entitled|exempt|qualif\w+)\b"
)
_MAY_RULE = re.compile(
    r"(?i)\b(?:if|provided|long as|are|gets?|pays?|receives?|provides|offers|helps|includes?"
    r"|involves?|gives?|is an?|is required|does not|available|open to|requires?"
    r"|(?:min|max)imum age|forfeits?|loses?|mandatory|free|is not?|is \w+ed (?:to|for|from)|applies"
    r"|needs?|covers?|limit(?:ed to)?|is (?:valid )?for)\b"
)
_CONDITIONAL_HEADING = re.compile(r"(?:If|When) (?=your? |you['’])|(?=You['’]re |You are |Your \w+ is )")


@dataclass(frozen=True)
class Provision:
    passage: Passage
    outcome: str
    rule: Rule[Clause] | None = None
    necessary: bool = False
    demand: Rule[Clause] | None = None
    """What the outcome demands, if it is a "must"."""
    entries: tuple[Passage, ...] = ()
    enumerates: bool = False
    """The rule names things that the outcome is about, and holds no conditions on the person."""

    @property
    def text(self) -> str:
        return " ".join([self.passage.text, "; ".join(entry.text for entry in self.entries)]).strip()


def clauses_of(provision: Provision) -> list[Clause]:
    return [] if provision.rule is None else list(leaves(provision.rule))


def read_provisions(units: Sequence[Unit]) -> list[Provision]:
    lists, ids, found, heading = Lists(units), {unit.id for unit in units}, list[Provision](), None
    for unit in units:
        heading = unit if unit.kind == "heading" else heading
        if unit.kind == "heading" and lists.under(unit):
            found += _of_list(Passage(unit, 0, len(unit.text)), lists)
        elif unit.kind == "paragraph" or (unit.kind == "item" and unit.parent not in ids):
            found += (_under_heading(heading, each) for each in _of_unit(unit, lists))
    return [each for each in found if not _is_narrative(each)]


def _is_narrative(provision: Provision) -> bool:
    """In "he left when the war ended", the "when" sets no condition."""
    text = expand(provision.passage.text)
    if re.match(r"(?:Some|Many|Most) ", text) and not CUES["sufficient"].search(text):
        return True  # it does not say which
    if provision.entries or _RULES.search(text):
        return False
    is_past = bool(re.search(r"\b(?:was|were|had)\b", provision.outcome))
    return is_past or not (provision.necessary or _MAY_RULE.search(text))


def _under_heading(heading: Unit | None, provision: Provision) -> Provision:
    """A heading such as "If you live abroad" is the condition of a plain ruling below it."""
    is_plain = provision.rule is None and provision.demand is None
    if heading is None or heading.headings != provision.passage.unit.headings or not is_plain:
        return provision
    opening = _CONDITIONAL_HEADING.match(heading.text)
    if (
        not opening
        or not CUES["entitlement"].search(provision.outcome)
        or re.search(r"(?i)eligib|qualif|\bwant\b", heading.text)
    ):
        return provision
    return replace(provision, rule=split_conditions(Passage(heading, opening.end(), len(heading.text))))


def _of_unit(unit: Unit, lists: Lists, skip: int = 0) -> Iterator[Provision]:
    spans = sentence_spans(unit.text)
    for span in spans[skip:]:
        passage = Passage(unit, *span)
        if span == spans[-1] and lists.under(unit):
            yield from _of_list(passage, lists)
        elif not passage.text.endswith("?") and len(passage.text) < LONGEST_SENTENCE:
            yield from map(_of_sentence, _independent_clauses(passage))


def _independent_clauses(passage: Passage) -> list[Passage]:
    """The two provisions in "you can ... if ...; you cannot ... if ..."."""
    pieces, start = [], 0
    dash = re.search(r" [-–—] (?=\w+ (?:can|get|may|must|will) .* if )", passage.text)
    if dash and not CUES["sufficient"].search(passage.text, 0, dash.start()):
        return [part(passage, 0, dash.start()), part(passage, dash.end())]
    for joint in re.finditer(
        r"; (?:however, |but )?|,? but (?!only|not|if)|, (?=otherwise\b)|, and (?=if [^,]+, \w)"
        r"|,? (?:and|or) (?=(?:up to )?\S*[0-9]\S* (?:\w+ ){0,2}if )",
        masked(passage.text),
    ):
        rest = expand(passage.text[joint.end() :])
        rules: object = re.match(r"(?:\w+ ){1,3}(?:can|may|might|must|will)\b", rest) or CUES[
            "otherwise"
        ].match(rest)
        rules = rules or (
            joint[0] == ", and " and not CUES["sufficient"].search(passage.text, 0, joint.start())
        )
        # "£50 if you are late and £200 if you lose it"
        is_another_sum = re.match(r"(?:up to )?[£$€]", rest) and " if " in passage.text[start : joint.start()]
        if (rules or is_another_sum) and not CUES["sufficient"].match(passage.text, start):
            pieces.append(part(passage, start, joint.start()))
            start = joint.end()
    return [*pieces, part(passage, start)] if pieces else [passage]


def _of_sentence(passage: Passage) -> Provision:
    anatomy = dissect(passage)
    parts = [each for each in anatomy.parts if each.passage.text]
    rules = [_of_part(each, anatomy) for each in parts]
    if len(parts) > 1 and parts[-1].unless and CUES["must"].search(parts[-2].passage.text):
        rules[-2:] = [join("or", [rules[-2], negate(rules[-1])])]  # the "unless" lifts the requirement
    return Provision(
        passage,
        anatomy.outcome,
        rule=join("and", rules) if rules else None,
        necessary=anatomy.necessary,
        demand=split_conditions(anatomy.demand.passage, anatomy.demand.stem) if anatomy.demand else None,
        enumerates=any(each.stem == "it is" and not each.unless for each in parts),
    )


def _of_part(words: Part, anatomy: Anatomy) -> Rule[Clause]:
    if words.is_series:
        return any_member(words.passage, words.stem)
    rule = split_conditions(words.passage, words.stem, topic=topic_of(anatomy.outcome))
    return negate(rule) if words.unless else rule


def _of_list(lead_in: Passage, lists: Lists) -> Iterator[Provision]:
    items, is_heading = lists.under(lead_in.unit), lead_in.unit.kind == "heading"
    introduces = is_heading or pointer_in(lead_in.text) or lead_in.text[-1] not in ".!?"
    stand_alone = not introduces or sum(map(_states_a_rule, items)) * 2 > len(items)
    if not stand_alone:
        yield from _each_with_its_own_condition(_with_list(lead_in, lists))
    elif not is_heading:
        yield _of_sentence(lead_in)
    for item in items:
        if stand_alone or not lists.under(item):
            yield from _of_unit(item, lists, skip=0 if stand_alone else 1)


def _each_with_its_own_condition(provision: Provision) -> list[Provision]:
    """Under "If you are a member you stop paying:", each fee may have a "when" of its own."""
    lead, listed = provision.rule, "; ".join(each.text for each in provision.entries)
    if lead is None or not provision.outcome.endswith(listed):
        return [provision]
    own = [_of_sentence(entry) for entry in provision.entries]
    if not all(each.rule for each in own):
        return [provision]
    return [
        replace(
            provision,
            outcome=provision.outcome.removesuffix(listed) + each.outcome,
            rule=join("and", [lead, each.rule]),
            entries=(each.passage,),
        )
        for each in own
        if each.rule is not None
    ]


def _states_a_rule(item: Unit) -> bool:
    """An item that has its own outcome, as the numbered clauses of a contract do."""
    anatomy = dissect(first_sentence(item))
    has_outcome = re.search(r"\b(?:can|may|will|eligible|entitled|qualif\w+)\b", expand(anatomy.outcome))
    return item.text[0].isupper() and bool(has_outcome and (is_clause(anatomy.outcome) or anatomy.parts))


def _with_list(lead_in: Passage, lists: Lists) -> Provision:
    anatomy = dissect(lead_in)
    entries = tuple(map(first_sentence, lists.under(lead_in.unit)))
    provision = Provision(lead_in, anatomy.outcome, necessary=anatomy.necessary, entries=entries)
    opening, demand = _part_that_opens(anatomy, lead_in, entries), anatomy.demand
    rules = [_of_part(each, anatomy) for each in anatomy.parts if each is not opening and each.passage.text]
    if not anatomy.parts and re.search(r"\bincludes?:?$", lead_in.text):
        return _bare_list(provision, lists)
    if opening:
        listed = lists.run_on(opening, Frame(anatomy.outcome, anatomy.necessary))
        rules.append(negate(listed) if opening.unless else listed)
    elif demand and (is_open(demand) or pointer_in(lead_in.text) or REQUIREMENTS.search(lead_in.text)):
        provision = replace(provision, demand=lists.run_on(demand, Frame("", necessary=True)))
    elif rules and pointer_in(anatomy.outcome) and not _are_conditions(entries):
        rules.append(lists.rule(lead_in, "it is", Frame(anatomy.outcome), "or"))
    elif rules:  # the conditions came first, so the list is of what follows from them
        provision = replace(
            provision, outcome=f"{anatomy.outcome} {'; '.join(each.text for each in entries)}"
        )
    else:
        return _bare_list(provision, lists)
    return replace(provision, rule=join("and", rules) if rules else None)


def _part_that_opens(anatomy: Anatomy, lead_in: Passage, entries: Sequence[Passage]) -> Part | None:
    """The condition of a lead-in that the list belongs to."""
    if pointing := [
        each
        for each in anatomy.parts
        if pointer_in(each.passage.text) or REQUIREMENTS.search(each.passage.text)
    ]:
        return pointing[-1]
    last = anatomy.parts[-1] if anatomy.parts else None
    if last and re.search(r"\b(?:but|and):$", lead_in.text) and _are_conditions(entries):
        return last
    if last is None or not (anatomy.necessary or last.passage.end >= part(lead_in, 0).end):
        return None
    return last if is_open(last) or (not anatomy.demand and _are_conditions(entries)) else None


def _are_conditions(entries: Sequence[Passage]) -> bool:
    return all(is_clause(entry.text) or opens_with_verb(entry.text) for entry in entries)


def _bare_list(provision: Provision, lists: Lists) -> Provision:
    """A list whose lead-in has no "if": of requirements, of kinds of people, or of things."""
    lead_in, texts = provision.passage, [entry.text for entry in provision.entries]
    about_eligibility = CUES["eligibility"].search(lead_in.text)
    demands = any(re.search(r"\b(?:must|shall|should|needs? to|ha(?:ve|s) to)\b", text) for text in texts)
    are_clauses = all(is_clause(text.removeprefix("if ")) for text in texts)
    if demands or are_clauses or (about_eligibility and _are_conditions(provision.entries)):
        required = bool(demands or (about_eligibility and not is_negated(lead_in.text)))
        rule = lists.rule(lead_in, "", Frame(provision.outcome, required))
        return replace(provision, rule=rule, necessary=required)
    people = names_people(lead_in.text.partition("following")[2]) or sum(map(names_people, texts)) * 2 > len(
        texts
    )
    rule = lists.rule(lead_in, "you are" if people else "it is", Frame(provision.outcome), "or")
    return replace(provision, rule=map_leaves(rule, _as_thing) if people else rule, enumerates=not people)


def _as_thing(clause: Clause) -> Clause:
    """In a list that is mostly of people, an entry such as "applications for review"."""
    is_thing = re.match(r"\w+(?:tions|ments|ces|ims)\b", clause.passage.text)
    return replace(clause, text=clause.text.replace("You are ", "It is ", 1)) if is_thing else clause
