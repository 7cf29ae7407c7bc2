"""Reads units as provisions: an outcome, and the rule that it rests on."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from onlyif.core.quoting import Passage
from onlyif.core.rules import Group, Rule, join, leaves, negate
from onlyif.core.sentences import sentence_spans
from onlyif.core.units import Unit, children_of
from onlyif.engines.local.grammar.clauses import (
    Clause,
    complete,
    masked,
    one_condition,
    part,
    split_conditions,
    subject_thing,
)
from onlyif.engines.local.grammar.lexicon import CUES, WORDS
from onlyif.engines.local.grammar.lists import combine, pointer_in, sense, without_connectors
from onlyif.engines.local.grammar.sentences import Anatomy, Part, dissect, names_people
from onlyif.engines.local.grammar.wording import affirmative, as_fact, lower_first, sentence
from onlyif.engines.local.grammar.words import (
    bare,
    expand,
    is_addressee,
    is_clause,
    is_negated,
    meaning,
    opens_with_verb,
    verb_position,
)


_REQUIREMENTS = re.compile(
    r"\b(?:meet|satisfy|fulfill?)\b.*\b(?:requirements|criteria|conditions)\b", re.IGNORECASE
)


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
    """The list names what the outcome is about, and holds no conditions on the person."""

    @property
    def is_narrative(self) -> bool:
        """ "He left when the war ended" tells what happened: its "when" sets no condition."""
        text = expand(self.passage.text)
        rules = r"\b(?:you|your|can|may|must|shall|will|should|unless|eligib\w+|entitled|exempt\w*|qualif(?:y|ies))\b"
        if self.entries or re.search(rules, text, re.IGNORECASE):
            return False
        told = re.search(r"\b(?:was|were|had)\b", self.outcome)
        return bool(told) or not re.search(
            r"(?i)\b(?:if|provided|long as|are|gets?|pays?|receives?|available|open to)\b", text
        )

    @property
    def text(self) -> str:
        return " ".join([self.passage.text, "; ".join(entry.text for entry in self.entries)]).strip()


def read_provisions(units: Sequence[Unit]) -> list[Provision]:
    headings = {(unit.document, *unit.headings): unit for unit in units if unit.kind == "heading"}
    found = (each for each in _Reader(units).provisions() if not each.is_narrative)
    return [
        _under(headings.get((each.passage.unit.document, *each.passage.unit.headings)), each)
        for each in found
    ]


def _under(heading: Unit | None, provision: Provision) -> Provision:
    """A heading such as "If you live abroad" is the condition of a plain ruling below it."""
    opening = heading and re.match(
        r"(?:If|When) (?=your? |you['’])|(?=You['’]re |You are |Your \w+ is )", heading.text
    )
    if not (heading and opening) or provision.rule is not None or provision.demand is not None:
        return provision
    if not CUES["entitlement"].search(provision.outcome) or re.search(
        r"(?i)\b(?:can|qualify|eligible|apply)", heading.text
    ):
        return provision
    return replace(
        provision, rule=split_conditions(part(Passage(heading, 0, len(heading.text)), opening.end()))
    )


def first_sentence(unit: Unit) -> Passage:
    start, end = without_connectors(unit.text)
    entry = part(Passage(unit, 0, len(unit.text)), start, end)
    spans = sentence_spans(entry.text)
    return part(entry, *spans[0]) if spans else Passage(unit, 0, len(unit.text))


def topic_of(outcome: str) -> str:
    """What "it" would mean after this outcome."""
    words = expand(outcome).split()
    position = verb_position(words)
    if (
        position
        and position <= 4
        and bare(words[0]) in WORDS["determiners"] - {"this", "that"}
        and not is_addressee(words[position - 1])
    ):
        return re.sub(r"(?i)^(?:an?|any|each) ", "the ", lower_first(" ".join(words[:position])))
    stops = "|".join(WORDS["prepositions"] | {"and", "or", "you", "that", "back", "free"})
    found = re.findall(rf"\b((?:the|your|an?)(?: (?!(?:{stops})\b)[\w-]+){{1,3}})", outcome)
    if relative := re.search(r"\b[Yy]our (partner|child|spouse)", outcome):
        return f"your {relative[1]}"
    owned = [phrase for phrase in found if phrase.startswith("your")]
    return re.sub(r"^an? ", "the ", (owned or found[-1:] or [""])[0])


class _Reader:
    def __init__(self, units: Sequence[Unit]) -> None:
        self._units = units
        self._by_id = {unit.id: unit for unit in units}
        self._children = {
            parent: items
            for parent, children in children_of(units).items()
            if (items := [child for child in children if child.kind == "item"])
        }

    def provisions(self) -> Iterator[Provision]:
        for unit in self._units:
            if unit.kind == "paragraph" or (unit.kind == "item" and unit.parent not in self._by_id):
                yield from self._of_unit(unit)
            elif unit.kind == "heading" and unit.id in self._children:
                yield from self._of_list(Passage(unit, 0, len(unit.text)))

    def _of_unit(self, unit: Unit, skip: int = 0) -> Iterator[Provision]:
        spans = sentence_spans(unit.text)
        for span in spans[skip:]:
            passage = Passage(unit, *span)
            if span == spans[-1] and unit.id in self._children:
                yield from self._of_list(passage)
            elif not passage.text.endswith("?") and len(passage.text) < 1500:
                yield from map(self._of_sentence, _independent_clauses(passage))

    def _of_sentence(self, passage: Passage) -> Provision:
        anatomy = dissect(passage)
        parts = [each for each in anatomy.parts if each.passage.text]
        rules = [self._of_part(each, anatomy) for each in parts]
        if (
            anatomy.necessary
            and len(parts) > 1
            and parts[-1].unless
            and CUES["must"].search(parts[-2].passage.text)
        ):
            rules[-2:] = [join("or", [rules[-2], negate(rules[-1])])]  # the "unless" lifts the requirement
        demand = anatomy.demand and split_conditions(anatomy.demand.passage)
        enumerates = any(each.stem == "it is" and not each.unless for each in anatomy.parts)
        return Provision(
            passage,
            anatomy.outcome,
            join("and", rules) if rules else None,
            anatomy.necessary,
            demand,
            (),
            enumerates,
        )

    def _of_part(self, words: Part, anatomy: Anatomy) -> Rule[Clause]:
        rule = split_conditions(words.passage, words.stem, topic=topic_of(anatomy.outcome))
        return negate(rule) if words.unless else rule

    def _of_list(self, lead_in: Passage) -> Iterator[Provision]:
        items = self._children[lead_in.unit.id]
        opens = lead_in.text.endswith(":") or pointer_in(lead_in.text) or lead_in.text[-1] not in ".!?"
        introduces = CUES["eligibility"].search(lead_in.text) if lead_in.unit.kind == "heading" else opens
        rules_on = [_states_a_rule(item) for item in items]
        if not introduces or sum(rules_on) * 2 > len(items):
            if lead_in.unit.kind != "heading":
                yield self._of_sentence(lead_in)
            if (
                lead_in.unit.kind == "heading"
                and not any(rules_on)
                and not any(CUES["must"].search(item.text) for item in items)
            ):
                yield self._with_list(lead_in, items)
                return
            for item in items:
                yield from self._of_unit(item)
            return
        yield self._with_list(lead_in, items)
        for item in items:
            if item.id not in self._children:
                yield from self._of_unit(item, skip=1)

    def _with_list(self, lead_in: Passage, items: list[Unit]) -> Provision:
        anatomy = dissect(lead_in)
        entries = tuple(first_sentence(item) for item in items)
        provision = Provision(lead_in, anatomy.outcome, necessary=anatomy.necessary, entries=entries)
        opening = _part_that_opens(anatomy, lead_in, entries)
        rules = [
            self._of_part(each, anatomy)
            for each in anatomy.parts
            if each is not opening and each.passage.text
        ]
        if opening:
            listed = self._open_part(opening, lead_in.unit, anatomy)
            rules.append(negate(listed) if opening.unless else listed)
        elif anatomy.demand and (
            _is_open(anatomy.demand) or pointer_in(lead_in.text) or _REQUIREMENTS.search(lead_in.text)
        ):
            demand = self._open_part(
                anatomy.demand, lead_in.unit, replace(anatomy, necessary=True, outcome="")
            )
            provision = replace(provision, demand=demand)
        elif rules:  # the conditions came first, so the list is of what follows from them
            provision = replace(
                provision, outcome=f"{anatomy.outcome} {'; '.join(each.text for each in entries)}"
            )
        else:
            return self._bare_list(provision, anatomy)
        return replace(provision, rule=join("and", rules) if rules else None)

    def _bare_list(self, provision: Provision, anatomy: Anatomy) -> Provision:
        """A list whose lead-in has no "if": of requirements, of kinds of people, or of things."""
        lead_in, entries = provision.passage, provision.entries
        about_eligibility = CUES["eligibility"].search(lead_in.text)
        demands = any(CUES["must"].search(entry.text) for entry in entries)
        if (
            all(is_clause(entry.text) for entry in entries)
            or demands
            or (about_eligibility and _are_conditions(entries))
        ):
            required = bool(demands or (about_eligibility and not is_negated(lead_in.text)))
            rule = self._listed(lead_in.unit, "", lead_in.text, replace(anatomy, necessary=required), None)
            return replace(provision, rule=rule, necessary=required)
        people = names_people(lead_in.text.partition("following")[2]) or sum(
            names_people(entry.text) for entry in entries
        ) * 2 > len(entries)
        rule = self._listed(lead_in.unit, "you are" if people else "it is", lead_in.text, anatomy, "or")
        return replace(provision, rule=rule, enumerates=not people)

    def _open_part(self, words: Part, owner: Unit, anatomy: Anatomy, inherited: str = "") -> Rule[Clause]:
        """Conditions that run on into a list: "you are over 60 and get one of these"."""
        passage, text = words.passage, words.passage.text
        pointer = pointer_in(text) or _REQUIREMENTS.search(text)
        anatomy = replace(anatomy, topic=subject_thing(f"if {text}"))
        head = part(passage, 0, pointer.start()) if pointer else passage
        opening = re.sub(r"(?i)(?:^| )(?:either|both|all|any)$", "", head.text)
        joints = list(re.finditer(r",? \b(and|or|but)(?: |$)(?:if ?)?", masked(opening)))
        stem, before, operator = opening, None, "and"
        base = words.stem or inherited
        if (
            joints
            and len((after := opening[joints[-1].end() :]).split()) <= 5
            and (not after or is_clause(after) or opens_with_verb(after) or after.startswith("you"))
        ):
            before, stem, operator = part(head, 0, joints[-1].start()), after, joints[-1][1]
        elif opening and not pointer and not _is_open(words):
            before, stem = head, ""
        if stem and bare(stem.split()[0]) not in ("you", "they") and (base or before) and not is_clause(stem):
            stem = complete(base, stem)
        stem = stem or (base if not before else "")
        if pointer and re.match(r"(?i)meet|satisf|fulfil|pass", pointer[0]):
            stem = re.split(CUES["must"], stem)[0].strip()
        plain, negated = affirmative(f"{as_fact(f'{stem} …')}") if stem else ("", False)
        stem = plain.removesuffix("…").strip()
        negated ^= bool(pointer and re.search(r"\b(?:not|n['’]t)\b", text[pointer.end() :]))
        listed = self._listed(owner, stem, text, anatomy, "or" if negated else None)
        listed = negate(listed) if negated else listed
        if before is None or not before.text:
            return listed
        first = split_conditions(before, base, topic=topic_of(anatomy.outcome))
        return join("or" if operator == "or" else "and", [first, listed])

    def _listed(
        self, owner: Unit, stem: str, lead_in: str, anatomy: Anatomy, default: str | None
    ) -> Rule[Clause]:
        items = self._children[owner.id]
        entries = [first_sentence(item).text for item in items]
        default = default or sense(entries, stem, anatomy.outcome, necessary=anatomy.necessary)
        rules = [self._of_item(item, stem, anatomy) for item in items]
        return combine(rules, [self._with_connector(item) for item in items], lead_in, default=default)

    def _with_connector(self, item: Unit) -> str:
        while item.id in self._children:
            item = self._children[item.id][-1]
            if not re.search(r"\b(?:and|or)$", item.text):
                return ""
        following = self._by_id.get(item.id + 1)
        stands_between = following and following.text.lower().strip(" ,:") in ("or", "and")
        return f"{item.text} {following.text.strip(' ,:')}" if following and stands_between else item.text

    def _of_item(self, item: Unit, stem: str, anatomy: Anatomy) -> Rule[Clause]:
        entry, topic = first_sentence(item), anatomy.topic or topic_of(anatomy.outcome)
        if item.id in self._children:
            nested = replace(anatomy, necessary=bool(CUES["must"].search(entry.text)))
            return self._open_part(Part(entry), item, nested, inherited=stem)
        hidden = masked(entry.text)
        cue = CUES["unless"].search(hidden)
        body, rest = (part(entry, 0, cue.start()), part(entry, cue.end())) if cue else (entry, None)
        if not (body.text and rest and is_clause(rest.text)):
            body, rest = entry, None
        rule: Rule[Clause]
        if stem == "it is" and not is_clause(body.text):
            rule = Clause(
                sentence(f"it is {'to ' * opens_with_verb(body.text)}{lower_first(body.text)}"), body
            )
        else:
            rule = one_condition(body, stem, topic=topic)
        if rest is None:
            return rule
        proviso = split_conditions(rest, topic=topic, nouns=False)
        return (
            join("or", [rule, proviso])
            if anatomy.necessary or isinstance(rule, Group) and rule.operator == "not"
            else join("and", [rule, negate(proviso)])
        )


def _independent_clauses(passage: Passage) -> list[Passage]:
    """ "You can ... if ...; you cannot ... if ..." is two provisions."""
    starts = [0]
    for joint in re.finditer(
        r"; (?:however, |but )?|,? but (?!only|not|if)|, (?=otherwise\b)", masked(passage.text)
    ):
        rest = passage.text[joint.end() :]
        rules = re.match(r"(?:\w+ ){1,3}(?:can|cannot|can['’]t|may|must|will|won['’]t)\b", rest) or CUES[
            "otherwise"
        ].match(rest)
        if rules and not CUES["sufficient"].match(passage.text, starts[-1]):
            starts.append(joint.end())
    pieces = [part(passage, start, end) for start, end in zip(starts, [*starts[1:], None], strict=True)]
    return (
        [part(piece, 0, len(re.sub(r"[,;]? (?:but|however)$", "", piece.text))) for piece in pieces]
        if len(pieces) > 1
        else [passage]
    )


def _part_that_opens(anatomy: Anatomy, lead_in: Passage, entries: Sequence[Passage]) -> Part | None:
    """The condition of a lead-in that the list belongs to."""
    if pointing := [each for each in anatomy.parts if pointer_in(each.passage.text)]:
        return pointing[-1]
    last = anatomy.parts[-1] if anatomy.parts else None
    if last is None or not (anatomy.necessary or last.passage.end >= part(lead_in, 0).end):
        return None
    return last if _is_open(last) or (not anatomy.demand and _are_conditions(entries)) else None


def _is_open(words: Part) -> bool:
    """Whether the words break off, to be finished by each entry of a list."""
    tokens = expand(f"{words.stem} {words.passage.text}").split()
    position = verb_position(tokens)
    if position is None or not words.passage.text:
        return True
    last = bare(tokens[-1])
    dangling = last in WORDS["prepositions"] | WORDS["determiners"] | WORDS["adverbs"] | {
        "and",
        "or",
        "not",
        "you",
        "that",
        "who",
    }
    return (
        dangling
        or len(meaning(" ".join(tokens[position:]))) <= 1
        and len(tokens) - position <= 3
        or opens_with_verb(last)
    )


def _are_conditions(entries: Sequence[Passage]) -> bool:
    return all(is_clause(entry.text) or opens_with_verb(entry.text) for entry in entries)


def _states_a_rule(item: Unit) -> bool:
    """An item that has its own outcome, as the numbered clauses of a contract do."""
    anatomy = dissect(first_sentence(item))
    main = anatomy.outcome
    return (
        item.text[0].isupper()
        and (is_clause(main) or bool(anatomy.parts))
        and bool(re.search(r"\b(?:can|cannot|may|will|eligible|entitled|qualif\w+)\b", main))
    )


def clauses_of(provision: Provision) -> list[Clause]:
    return [] if provision.rule is None else list(leaves(provision.rule))
