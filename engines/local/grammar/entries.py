"""Reads a lead-in and the list under it as one rule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from onlyif.core.quoting import Passage
from onlyif.core.rules import Group, Rule, join, negate
from onlyif.core.sentences import sentence_spans
from onlyif.core.units import Unit, children_of
from onlyif.engines.local.grammar.anatomy import Part
from onlyif.engines.local.grammar.clauses import (
    Clause,
    complete,
    masked,
    one_condition,
    part,
    split_conditions,
)
from onlyif.engines.local.grammar.lexicon import CUES, WORDS
from onlyif.engines.local.grammar.lists import combine, pointer_in, sense, without_connectors
from onlyif.engines.local.grammar.reference import subject_thing, topic_of
from onlyif.engines.local.grammar.wording import affirmative, as_fact, lower_first, sentence
from onlyif.engines.local.grammar.words import (
    bare,
    expand,
    is_clause,
    lemma,
    meaning,
    opens_with_verb,
    verb_position,
)

REQUIREMENTS = re.compile(r"(?i)\b(?:meet|satisfy|fulfill?)\b.*\b(?:requirements|criteria|conditions)\b")
_INSTANCES = re.compile(
    r"(?i)\b(?:(?:can|may|might) [^.]+ because|such as|things like|for example(?: to| if)?)\W*$"
    r"|\bthere are (?:\w+ )?ways\b"
)
_DANGLING = (
    WORDS["prepositions"] | WORDS["determiners"] | WORDS["adverbs"] | {"and", "or", "not", "you", "who"}
)


@dataclass(frozen=True)
class Frame:
    """What a list's entries are conditions of."""

    outcome: str
    necessary: bool = False
    topic: str = ""
    """What "it" means in the entries, where the outcome does not say."""


def first_sentence(unit: Unit) -> Passage:
    whole = Passage(unit, 0, len(unit.text))
    entry = part(whole, *without_connectors(unit.text))
    spans = sentence_spans(entry.text)
    return part(entry, *spans[0]) if spans and part(entry, *spans[0]).text else whole


def is_open(words: Part) -> bool:
    """Whether the words break off, to be finished by each entry of a list."""
    tokens = expand(f"{words.stem} {words.passage.text}").split()
    position = verb_position(tokens)
    if position is None or not words.passage.text:
        return True
    only_a_verb = len(meaning(" ".join(tokens[position:]))) <= 1 and len(tokens) - position <= 3
    is_a_means = len(tokens) > 1 and tokens[-2] in WORDS["prepositions"] and tokens[-1].endswith("ing")
    if (
        is_a_means
        or tokens[-1].endswith("'s")
        or " ".join(tokens[-2:]) in ("sure it", "sure they", "sure that")
    ):
        return True
    return only_a_verb or bare(tokens[-1]) in _DANGLING or opens_with_verb(tokens[-1])


class Lists:
    def __init__(self, units: Sequence[Unit]) -> None:
        self._by_id = {unit.id: unit for unit in units}
        self._children = children_of([unit for unit in units if unit.kind == "item"])

    def under(self, unit: Unit) -> list[Unit]:
        return self._children.get(unit.id, [])

    def run_on(self, words: Part, frame: Frame) -> Rule[Clause]:
        """Conditions that run on into a list: "you are over 60 and get one of these"."""
        text = words.passage.text
        pointer = pointer_in(text) or REQUIREMENTS.search(text)
        before, operator, stem = _split_lead_in(words, pointer)
        if pointer and (
            re.match(r"(?i)meet|satisf|fulfil|pass", pointer[0]) or stem.endswith((" do", " done"))
        ):
            stem = re.split(rf"{CUES['must'].pattern}|(?: ha(?:ve|s))? (?:do|done)$", stem)[0].strip()
        if pointer and re.fullmatch(r"(?i)you(?:['’]ll| will)? need", stem):
            stem = "you have"
        plain, negated = affirmative(as_fact(f"{stem} …")) if stem else ("", False)
        negated ^= bool(pointer and re.search(r"\bnot\b|n['’]t\b", text[pointer.end() :]))
        inner = replace(frame, topic=subject_thing(f"if {text}") or frame.topic)
        plain = plain.removesuffix("…").strip()
        if re.search(r"\b(?:must|to)$", stem) and verb_position(f"{plain} is".split()) == len(plain.split()):
            plain += " must"  # so that each entry's verb is made to agree with the subject
        listed = self.rule(words.passage, plain, inner, "or" if negated else None)
        listed = negate(listed) if negated else listed
        if before is None or not before.text:
            return listed
        first = split_conditions(before, words.stem, topic=topic_of(frame.outcome))
        return join("or" if operator == "or" else "and", [first, listed])

    def rule(self, lead_in: Passage, stem: str, frame: Frame, default: str | None = None) -> Rule[Clause]:
        items = self.under(lead_in.unit)
        entries = [first_sentence(item).text for item in items]
        default = "or" if _INSTANCES.search(lead_in.unit.text) and not frame.necessary else default
        default = default or sense(entries, stem, frame.outcome, necessary=frame.necessary)
        rules = [self._of_item(item, stem, frame) for item in items]
        return combine(rules, [self._with_connector(item) for item in items], lead_in.text, default=default)

    def _with_connector(self, item: Unit) -> str:
        """The item's last line, and any "and" or "or" that stands alone after it."""
        while self.under(item):
            item = self.under(item)[-1]
        following = self._by_id.get(item.id + 1)
        word = following.text.strip(" ,:") if following else ""
        return f"{item.text} {word}" if word.lower() in ("or", "and") else item.text

    def _of_item(self, item: Unit, stem: str, frame: Frame) -> Rule[Clause]:
        entry, topic = first_sentence(item), frame.topic or topic_of(frame.outcome)
        if self.under(item):
            return self.run_on(
                Part(entry, stem), replace(frame, necessary=bool(CUES["must"].search(entry.text)))
            )
        unless = CUES["unless"].search(masked(entry.text), 3)
        if unless is None or not is_clause((rest := part(entry, unless.end())).text):
            return _entry(entry, stem, topic)
        rule, proviso = _entry(part(entry, 0, unless.start()), stem, topic), one_condition(rest, topic=topic)
        if frame.necessary or (isinstance(rule, Group) and rule.operator == "not"):
            return join("or", [rule, proviso])
        return join("and", [rule, negate(proviso)])


def _entry(entry: Passage, stem: str, topic: str) -> Rule[Clause]:
    if stem == "it is" and not is_clause(entry.text.removeprefix("if ")):
        first = bare(entry.text.split()[0])
        is_an_act = opens_with_verb(entry.text) and lemma(first) == first
        return Clause(sentence(f"it is {'to ' * is_an_act}{lower_first(entry.text)}"), entry)
    return one_condition(entry, stem, topic=topic)


def _without_its_introduction(stem: str) -> str:
    """The "you must use" of "In both tests, you must use", or the "it" of "you must make sure it"."""
    if ensured := re.search(r"\b(?:make sure|ensure)(?: that)? (?=\w)", stem):
        return stem[ensured.end() :]
    if example := re.match(r"for example, ", stem):
        return stem[example.end() :]
    opening = bare((stem.split() or [""])[0])
    duty = re.search(r" (?=you(?:['’]ll| will| may| might)?(?: \w+)? (?:must|need|have to|should)\b)", stem)
    return stem[duty.end() :] if duty and opening in WORDS["prepositions"] | {"when", "depending"} else stem


def _split_lead_in(words: Part, pointer: re.Match[str] | None) -> tuple[Passage | None, str, str]:
    """Any whole conditions ahead of the list, the word that joins them to it, and the entries' stem."""
    head = part(words.passage, 0, pointer.start()) if pointer else words.passage
    stem = re.sub(r"(?i)(?:^| )(?:either|both|all|any)$", "", head.text)
    if introduction := len(stem) - len(_without_its_introduction(stem)):
        head, stem = part(head, introduction), stem[introduction:]
    before, operator = None, "and"
    joints = list(re.finditer(r",? \b(and|or|but|because|who$)(?: |$)(?:if ?)?", masked(stem)))
    after = stem[joints[-1].end() :] if joints else stem
    starts_afresh = not after or is_clause(after) or opens_with_verb(after) or after.startswith("you")
    if joints and starts_afresh and len(after.split()) <= 5:
        before, operator, stem = part(head, 0, joints[-1].start()), joints[-1][1], after
        if operator == "because":  # the reasons stand for the clause that they explain
            joints.pop()
            before, operator = (part(head, 0, joints[-1].start()), joints[-1][1]) if joints else (None, "and")
    elif stem and not pointer and not is_open(words):
        before, stem = head, ""
    is_fragment = stem and bare(stem.split()[0]) not in ("you", "they") and not is_clause(stem)
    if is_fragment and (words.stem or before):
        stem = complete(words.stem, stem)
    return before, operator, stem or ("" if before else words.stem)
