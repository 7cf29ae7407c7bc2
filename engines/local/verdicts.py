"""Judges one condition against the user's words.

The reader's "yes" is dependable, but it says "no" to much that is merely different. So a
contradiction also needs a denial, an opposite word or a rival value that code can point to.
"""

import re
from collections.abc import Sequence

from onlyif.core.figures import find_quantities
from onlyif.core.rules import leaves
from onlyif.engines.local.claims import claims_in, value_of
from onlyif.engines.local.grammar.wording import first_person
from onlyif.engines.local.grammar.words import expand, is_negated, meaning, opposed
from onlyif.engines.local.measures import compare_figures, requirement_in
from onlyif.engines.local.reader import Reader
from onlyif.engines.local.statements import Statement, read_statements, same_subject, thing_in
from onlyif.engines.protocol import Finding, Inquiry
from onlyif.prompts import local as prompts
from onlyif.retrievers.embeddings import similarity

ENTAILED = 0.8
ENTAILED_IN_SAME_WORDS = 0.4
REFUTED = 0.8
RELATED = 0.2
CONSIDERED = 3
# A person or thing has one of these at a time, so another value rules this one out.
_SINGLE_VALUED = re.compile(
    r"\b(?:(?:live|lives|living|based|born|resident|located|registered|studying) (?:in|at|on)|am on plan|am in(?= (?:the )?[A-Z]))\b",
    re.IGNORECASE,
)


class Judge:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def verify(self, text: str, inquiry: Inquiry) -> Finding:
        statements = [each for each in read_statements(inquiry.scenario) if not each.hedged]
        if thing := thing_in(first_person(text)):  # an "it" with nothing before it means what is asked about
            statements = [each.naming(thing) if each.needs_a_name else each for each in statements]
        rule, values, because = claims_in(text), dict[str, bool | None](), None
        for claim in leaves(rule):
            if _named_in_question(claim, inquiry.question):
                values[claim], because = True, inquiry.question
            elif found := self.decide(claim, statements):
                values[claim], because = found[0], found[1].words
            if (holds := value_of(rule, values)) is not None:
                return Finding(verdict="satisfied" if holds else "contradicted", because=because)
        return Finding()

    def decide(self, claim: str, statements: Sequence[Statement]) -> tuple[bool, Statement] | None:
        numeric = any(each.bounded for each in requirement_in(claim))
        found = (
            [
                (holds, each)
                for each in statements
                if (holds := compare_figures(claim, each, self.entails)) is not None
            ]
            if find_quantities(claim)
            else []
        )
        if not found:
            ranked = sorted(statements, key=lambda each: (-_closeness(claim, each), each.words))[:CONSIDERED]
            judged = (
                (self._judge(claim, each), each) for each in ranked if _closeness(claim, each) >= RELATED
            )
            found = [(holds, each) for holds, each in judged if holds is not None and not (holds and numeric)]
            if numeric:  # a figure is denied only along with the whole of what it measures
                found = [
                    (holds, each)
                    for holds, each in found
                    if not each.affirmed and not find_quantities(each.claim)
                ]
        elif re.search(r"\b(?:an?|any) \w+", claim) and any(holds for holds, _ in found):
            found = [pair for pair in found if pair[0]]  # one child under 5 is enough
        return found[0] if len({holds for holds, _ in found}) == 1 else None

    def _judge(self, claim: str, statement: Statement) -> bool | None:
        if not same_subject(claim, statement.claim):
            return None
        wanted, told = meaning(claim), meaning(statement.claim)
        if not statement.affirmed:
            if opposed(claim, statement.claim):
                return None
            denies_part = told and told <= wanted and _same_verb_kind(claim, statement.claim)
            return False if denies_part or (wanted & told and self._denies(claim, statement)) else None
        if _in_order(claim, statement.claim):
            return True
        yes, no, _ = self.chances(
            statement.sentence if not is_negated(statement.sentence) else statement.claim, claim
        )
        if opposed(claim, statement.claim):
            return False if no >= REFUTED or (no > yes and wanted & told) else None
        if yes >= (ENTAILED_IN_SAME_WORDS if wanted <= told else ENTAILED) and not renames(
            claim, statement.claim
        ):
            return True
        return False if no >= REFUTED and _gives_rival_value(claim, statement.claim) else None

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
        return self._reader.choose([prompts.entailment(premise, hypothesis)], prompts.ENTAILMENT_OPTIONS)[0]

    def entails(self, premise: str, hypothesis: str) -> float:
        return self.chances(premise, hypothesis)[0]


def _closeness(claim: str, statement: Statement) -> float:
    wanted = meaning(claim)
    return (
        similarity(claim, statement.claim)
        + len(wanted & meaning(statement.claim)) / max(len(wanted), 1)
        + opposed(claim, statement.claim) / 2
    )


def _named_in_question(claim: str, question: str) -> bool:
    """The question "Can I claim for a taxi?" itself settles "it is a taxi"."""
    plain = claim.startswith("It is ") and not is_negated(question) and not find_quantities(claim)
    return plain and bool(meaning(claim)) and meaning(claim) <= meaning(question)


def _same_verb_kind(claim: str, denied: str) -> bool:
    """ "I have no car" denies owning one; "I have not been ill" does not deny having an ill child."""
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
