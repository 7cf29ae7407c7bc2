"""Judges one condition against the user's words.

The reader's "yes" is dependable, but it says "no" to much that is merely different. So a
contradiction also needs a denial, an opposite word or a rival value that code can point to.
"""

import re
from collections.abc import Sequence

from onlyif.core.figures import find_quantities
from onlyif.core.rules import leaves
from onlyif.engines.local.claims import claims_in, names_entry, value_of
from onlyif.engines.local.grammar.lexicon import PEOPLE
from onlyif.engines.local.grammar.wording import first_person
from onlyif.engines.local.grammar.words import expand, is_negated, meaning, opposed, people_in
from onlyif.engines.local.measures import ORGANISATIONS, compare_figures, requirement_in
from onlyif.engines.local.reader import load_reader
from onlyif.engines.local.statements import Statement, read_statements, same_subject, stated_in, thing_in
from onlyif.engines.protocol import Finding, Inquiry
from onlyif.prompts import local as prompts
from onlyif.retrievers.embeddings import similarity

ENTAILED = 0.85
ENTAILED_IN_SAME_WORDS = 0.4
ENTAILED_IN_OTHER_WORDS = 0.93
REFUTED = 0.8
RELATED = 0.2
CONSIDERED = 3
_LABELLED = re.compile(r"\b(level|grade|band|tier|class|stage|plan) ([0-9]+)\b")
# A person or thing has one of these at a time, so another value rules this one out.
_SINGLE_VALUED = re.compile(
    r"\b(?:(?:resident|citizen) of|[A-Z]\w+ citizen"
    r"|(?:live|lives|living|resides?|based|born|resident|located|registered|studying|working"
    r"|work) (?:in|at|on)"
    r"|am on(?= .*\bplan\b)|am in(?= (?:the )?[A-Z]))\b",
    re.IGNORECASE,
)


class Judge:
    def __init__(self, model: str) -> None:
        self._model = model  # loaded only if code cannot decide

    def verify(self, text: str, inquiry: Inquiry) -> Finding:
        if names_entry(inquiry.question, text):
            return Finding(verdict="satisfied", because=inquiry.question)
        said = read_statements("\n".join([inquiry.scenario, *stated_in(inquiry.question)]))
        statements = [
            each.in_the_words_of(text)
            for each in said
            if not each.hedged
            or re.match(r"You (?:want|wish|plan|intend|would like|are (?:planning|going|intending) to)", text)
        ]
        if thing := "" if text.startswith("It is ") else thing_in(first_person(text)):
            # An "it" with nothing before it means what is asked about.
            statements = [each.naming(thing) if each.needs_a_name else each for each in statements]
        relative = re.match(r"Your (\w+) ", text)
        if (
            relative
            and relative[1] in PEOPLE
            and people_in(inquiry.scenario) <= {"self", PEOPLE[relative[1]]}
        ):
            statements = [each.calling(f"my {relative[1]}") for each in statements]
        if meaning(thing) & ORGANISATIONS:  # "we" speaks for the business or club
            statements = [each.speaking_for(thing) for each in statements]
        rule, values, because = claims_in(text), dict[str, bool | None](), None
        for claim in leaves(rule):
            if found := self.decide(claim, statements):
                values[claim], because = found[0], found[1].words
            if (holds := value_of(rule, values)) is not None:
                return Finding(verdict="satisfied" if holds else "contradicted", because=because)
        return Finding()

    def decide(self, claim: str, statements: Sequence[Statement]) -> tuple[bool, Statement] | None:
        """Statements that disagree decide nothing."""
        compared = (
            (compare_figures(claim, each, self.entails), each)
            for each in statements
            if find_quantities(claim)
        )
        found = [(holds, each) for holds, each in compared if holds is not None]
        if re.search(r"\b(?:an?|any) \w+", claim) and any(holds for holds, _ in found):
            found = [pair for pair in found if pair[0]]  # one child under 5 is enough
        found = found or _by_label(claim, statements) or self._read(claim, statements)
        return found[0] if len({holds for holds, _ in found}) == 1 else None

    def _read(self, claim: str, statements: Sequence[Statement]) -> list[tuple[bool, Statement]]:
        near = [
            each
            for each in statements
            if same_subject(claim, each.claim) and _closeness(claim, each) >= RELATED
        ]
        near = sorted(near, key=lambda each: (-_closeness(claim, each), each.words))[:CONSIDERED]
        if any(each.bounded for each in requirement_in(claim)):
            # Without a figure to compare, a limit falls only with the whole of what it measures.
            denials = [each for each in near if not each.affirmed and not find_quantities(each.claim)]
            return [(False, each) for each in denials if self._refutes(claim, each)]
        near = [each for each in near if not (each.affirmed and _has_another_label(claim, each.claim))]
        if claim.startswith("It is ") and (
            named := [each for each in near if names_entry(each.claim, claim)]
        ):
            return [(each.affirmed, each) for each in named]
        against = [(False, each) for each in near if self._refutes(claim, each)]
        affirming = [
            each
            for each in near
            if each.affirmed and not opposed(claim, each.claim) and not renames(claim, each.claim)
        ]
        if not affirming or (against and not _in_order(claim, affirming[0].claim)):
            return against
        return [*against, (True, affirming[0])] if self._affirms(claim, affirming) else against

    def _affirms(self, claim: str, statements: Sequence[Statement]) -> bool:
        if _in_order(claim, statements[0].claim):
            return True
        premise = " ".join(
            dict.fromkeys(each.claim if is_negated(each.sentence) else each.sentence for each in statements)
        )
        figures = [{each.low for each in find_quantities(text)} for text in (claim, premise)]
        if _has_another_label(claim, premise):
            return False
        if figures[0] and figures[1] and not figures[0] <= figures[1]:
            return False  # different figures are for code to compare, never the reader
        in_same_words = meaning(claim) - ORGANISATIONS <= meaning(statements[0].claim)
        shared = len(meaning(claim) & meaning(premise)) / max(len(meaning(claim)), 1)
        needed = (
            ENTAILED_IN_SAME_WORDS
            if in_same_words
            else ENTAILED
            if shared >= 0.5
            else ENTAILED_IN_OTHER_WORDS
        )
        return self.entails(premise, claim) >= needed

    def _refutes(self, claim: str, statement: Statement) -> bool:
        wanted, told = meaning(claim), meaning(statement.claim)
        if not statement.affirmed:
            if opposed(claim, statement.claim):
                return False
            if not wanted & told:  # "I have never served" and "I am a veteran"
                return (
                    self.entails(claim, statement.claim) >= ENTAILED_IN_OTHER_WORDS
                    and self.chances(statement.sentence, claim)[1] >= ENTAILED_IN_OTHER_WORDS
                )
            return (told <= wanted and _same_verb_kind(claim, statement.claim)) or self._denies(
                claim, statement
            )
        if not (opposed(claim, statement.claim) or _gives_rival_value(claim, statement.claim)):
            return False
        yes, no, _ = self.chances(statement.claim, claim)
        return no >= REFUTED or (
            no > yes and bool(wanted & told - ORGANISATIONS) and opposed(claim, statement.claim)
        )

    def _denies(self, claim: str, statement: Statement) -> bool:
        """Not being a student rules out being a full-time one, but not the other way round."""
        if renames(claim, statement.claim):
            return False
        if self.entails(claim, statement.claim) >= ENTAILED:
            return True
        wanted, told = meaning(claim), meaning(statement.claim)
        return (
            len(wanted & told) >= 0.6 * len(told)
            and not wanted < told
            and self.chances(statement.sentence, claim)[1] >= 0.95
        )

    def chances(self, premise: str, hypothesis: str) -> list[float]:
        return load_reader(self._model).choose(
            [prompts.entailment(premise, hypothesis)], prompts.ENTAILMENT_OPTIONS
        )[0]

    def entails(self, premise: str, hypothesis: str) -> float:
        return self.chances(premise, hypothesis)[0]


def _has_another_label(claim: str, told: str) -> bool:
    """Level 6 is not level 7."""
    wanted, given = (dict(_LABELLED.findall(text.lower())) for text in (claim, told))
    return any(given.get(name, number) != number for name, number in wanted.items())


def _closeness(claim: str, statement: Statement) -> float:
    wanted = meaning(claim)
    return (
        similarity(claim, statement.claim)
        + len(wanted & meaning(statement.claim)) / max(len(wanted), 1)
        + opposed(claim, statement.claim) / 2
    )


def _same_verb_kind(claim: str, denied: str) -> bool:
    """Having no car denies owning one, but not being ill does not deny having an ill child."""
    return not (
        re.search(r"\b(?:have|has) an?\b", claim) and re.match(r"I (?:am|was|have been) (?!an?\b)", denied)
    )


def _names(text: str) -> set[str]:
    return {
        name.lower()
        for name in re.findall(r"(?<=[a-z,] )(?:[A-Z][\w'-]+|(?<=[A-Z][a-z]{3} )[0-9]+\b)", expand(text))
    }


def renames(claim: str, told: str) -> bool:
    """Universal Credit is not Pension Credit, though they share a word."""
    mine, theirs = _names(claim), _names(told)
    return bool(mine & theirs and mine - set(re.findall(r"[\w'-]+", told.lower())) and theirs - mine)


def _gives_rival_value(claim: str, told: str) -> bool:
    if " outside " in f"{claim} {told}" and meaning(claim) ^ meaning(told) == meaning("outside"):
        return True
    if re.search(r"\bwork(?:ing)? (?:in|at|on) (?!(?:the )?[A-Z])", f"{claim} {told}"):
        return False  # one may work both in a shop and at home
    if _SINGLE_VALUED.search(claim) and _SINGLE_VALUED.search(told):
        return bool(meaning(claim) & meaning(told))
    mine, theirs = (
        re.match(r"((?:My|The|Our) .+?) (?:is|was) (?:an?|in|[A-Z0-9])", text) for text in (claim, told)
    )
    return bool(mine and theirs and meaning(mine[1]) & meaning(theirs[1]))


def _in_order(claim: str, told: str) -> bool:
    """The statement opens with the claim's very words, so no model is needed."""
    wanted, said = (re.findall(r"[\w'-]+", expand(text).lower()) for text in (claim, told))
    rest = said[len(wanted) :]
    return said[: len(wanted)] == wanted and (
        not rest or rest[0] in ("at", "in", "last", "since", "with", "and")
    )


def _by_label(claim: str, statements: Sequence[Statement]) -> list[tuple[bool, Statement]]:
    """Plan 2 is not Plan 1, and Band B is not Band C."""
    label = re.compile(r"\b([A-Za-z]{3,}) ([0-9]{1,2}|[A-HJ-Z])\.?$")
    if find_quantities(claim):
        return []
    told = [
        (label.search(each.claim), each)
        for each in statements
        if each.affirmed and same_subject(claim, each.claim)
    ]
    if not (wanted := label.search(claim)):
        # Nor is it a plan that has a name in place of a number, unless the person says that name too.
        said = meaning(" ".join(each.sentence for each in statements))
        named = re.match(r"I am (?:on|in) an? (.+) (\w+)\.$", claim)
        name, kind = named.groups() if named else ("", "")
        if attribute := re.match(r"My (\w+)(?: type)? is (.+)", claim):
            kind, name = attribute.groups()
        is_unsaid = name[:1].isupper() and not meaning(name.split()[0]) & said
        return [(False, each) for found, each in told if is_unsaid and found and found[1].lower() == kind]
    return [
        (found[2] == wanted[2], each)
        for found, each in told
        if found and found[1].lower() == wanted[1].lower()
    ]
