"""The user's words as single statements, each affirmed or denied."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from onlyif.core.figures import find_quantities
from onlyif.core.quoting import Passage
from onlyif.core.sentences import sentences
from onlyif.core.units import Unit
from onlyif.engines.local.grammar.alternatives import alternatives
from onlyif.engines.local.grammar.clauses import clause_pieces
from onlyif.engines.local.grammar.idioms import plainly, spelled_out
from onlyif.engines.local.grammar.lexicon import CUES, PEOPLE
from onlyif.engines.local.grammar.wording import (
    affirmative,
    as_fact,
    as_headcount,
    as_statement,
    first_person,
    sentence,
)
from onlyif.engines.local.grammar.words import (
    IN_CLAUSE,
    expand,
    is_clause,
    is_participle,
    opens_with_verb,
    people_in,
    verb_position,
)

_REMARK = re.compile(
    r"(?i)^(?:(?:(?!possibly|probably|hopefully|previously|formerly)\w+ly|however|also|well|so"
    r"|sorry|yes|no|anyway), )+|^(?:un)?fortunately "
    r"|, (?:sadly|(?:un)?fortunately|luckily|thankfully|actually|though|however)[.!]?$"
)


@dataclass(frozen=True)
class Statement:
    words: str
    """As the user wrote them."""
    claim: str
    """Whole, affirmative and in the first person."""
    affirmed: bool = True
    hedged: bool = False
    sentence: str = ""

    @property
    def needs_a_name(self) -> bool:
        return self.claim.startswith(("It ", "Its ")) or not thing_in(self.claim)

    def speaking_for(self, organisation: str) -> "Statement":
        """With a name in place of an opening "we"."""
        claim = sentence(as_fact(re.sub(r"^We\b", organisation.replace("the ", "your ", 1), self.claim)))
        return (
            replace(self, claim=first_person(claim), sentence=first_person(claim))
            if self.claim.startswith("We ") and self.affirmed
            else self
        )

    def in_the_words_of(self, condition: str) -> "Statement":
        return replace(
            self, claim=spelled_out(self.claim, condition), sentence=spelled_out(self.sentence, condition)
        )

    def calling(self, person: str) -> "Statement":
        """With a name in place of an opening "he" or "she"."""
        claim, whole = (re.sub(r"^(?:He|She)\b", person, text) for text in (self.claim, self.sentence))
        return replace(self, claim=sentence(claim), sentence=sentence(whole)) if claim != self.claim else self

    def naming(self, thing: str) -> "Statement":
        """With a name in place of "it"."""
        claim, whole = (
            re.sub(r"\b[Ii]t(s?)\b(?!')", lambda it: thing + "'s" * len(it[1]), expand(text))
            for text in (self.claim, self.sentence)
        )
        return replace(self, claim=sentence(claim), sentence=sentence(whole))


@lru_cache(maxsize=256)
def read_statements(scenario: str) -> tuple[Statement, ...]:
    found, thing, seen_it = [], "", False
    for whole in sentences(scenario):
        doubted = whole.endswith("?")
        for words, text in _clauses(_REMARK.sub("", whole) or whole):
            claim, negated = affirmative(as_headcount(plainly(text)))
            hedged = doubted or bool(CUES["hedge"].search(plainly(words)))
            doubted |= bool(re.match(r"(?i)if|suppose", words)) or bool(
                re.search(r"(?i)\b(?:whether|sure|know)\b", words) and hedged
            )
            statement = Statement(words, sentence(claim), not negated, hedged, whole)
            statement = statement.naming(thing) if thing and statement.needs_a_name else statement
            # Denying "A or B" denies each.
            found += [
                replace(statement, claim=each)
                for each in (alternatives(statement.claim) if negated else [statement.claim])
            ]
            is_subject, seen_it = (
                claim.lower().startswith(("my ", "the ", "our ")),
                seen_it or " it " in f" {claim.lower()} ",
            )
            thing = (thing_in(claim) if is_subject or not (thing or seen_it) else "") or thing
    return tuple(found)


def thing_in(text: str) -> str:
    """The first thing that a later "it" could mean."""
    found = (
        each
        for each in re.finditer(r"\b(?:[Mm]y|[Oo]ur|[Tt]he|(?<!am )an?) ([a-z]{3,})", text)
        if each[1] not in PEOPLE
    )
    return next(
        (f"the {each[1]}" for each in found if not find_quantities(each[0]) and not is_participle(each[1])),
        "",
    )


def _clauses(whole: str) -> list[tuple[str, str]]:
    clauses: list[tuple[str, str]] = []
    breaks = (
        r"[;:] |,? (?:so|because|although|though|however|whereas|(?:after|when|as"
        r"|since)(?= (?:I|we)\b)) |, (?:and |but )?(?=(?:I|we|my|our|it|he|she|they)\b)|(?<=\w), (?=not )"
        r"|(?<=[a-z]) (?=(?:who|which) )"
    )
    for run in filter(None, (each.strip() for each in re.split(breaks, whole))):
        stem = ""
        if clauses and (denial := re.match(r"not (.*)", run)):  # "a visitor visa, not a student visa"
            before = expand(clauses[-1][1]).split()
            stem = " ".join(before[: (verb_position(before) or 0) + 1])
            clauses.append((run.rstrip("."), f"{stem} not {denial[1]}"))
            continue
        if clauses and re.match(r"who |which ", run):
            subject = _antecedent(clauses[-1][1], run)
            text = re.sub(r"^\w+ ", "", run)
            text = (
                re.sub(r"^(has|is)\b", lambda verb: {"has": "have", "is": "am"}[verb[1]], text)
                if subject == "I"
                else text
            )
            clauses.append((run.rstrip(".,"), f"{subject} {text}"))
            continue
        if re.match(r"(?i)neither my \w+ nor I ", run):
            clauses.append((run.rstrip("."), run))
            continue
        if not is_clause(run):
            stem = "I" if opens_with_verb(run) else "" if verb_position(expand(run).split()) else "I am"
        passage = Passage(Unit(text=run), 0, len(run))
        clauses += [
            (
                piece.text,
                first_person(text)
                if not stem and text.startswith("you ") and "you" not in run.lower()
                else text,
            )
            for _, piece, text in clause_pieces(passage, stem or "I", nouns=False)
        ]
    return clauses


def _antecedent(clause: str, relative: str) -> str:
    if relative.startswith("who") and re.match(r"I am\b", expand(clause)) and " my " not in clause:
        return "I"
    people = [word for word in re.findall(r"[a-z]+", clause.lower()) if PEOPLE.get(word, "self") != "self"]
    return f"my {people[-1]}" if people else "it"


def fact_statement(fact: str, value: bool) -> Statement:
    claim, negated = affirmative(first_person(as_statement(fact)))
    return Statement(
        fact, sentence(claim), value != negated, sentence=sentence(first_person(as_statement(fact)))
    )


def subject_of(claim: str) -> str:
    """Whom a claim is about: self, child, partner, another kind of person, or "thing"."""
    words = expand(claim).split()
    subject = re.findall(r"[a-z]+", " ".join(words[: verb_position(words) or 1]).lower())
    if subject[:3] == ["the", "person", "i"]:
        return "someone"
    people = [PEOPLE[word] for word in subject if word in PEOPLE]
    if "self" in people:
        return "self"
    return people[-1] if people else "someone" if {"he", "she", "his", "her"} & set(subject) else "thing"


def same_subject(first: str, second: str) -> bool:
    subjects = {subject_of(first), subject_of(second)}
    if (
        len(subjects) == 1
        or subjects <= {"self", "thing"}
        or ("someone" in subjects and "self" not in subjects)
    ):
        return True
    # "I have a child under 5" and "my son is 3" are both about the child.
    named = people_in(first) & people_in(second)
    return subjects - {"self", "thing"} <= named


def stated_in(question: str) -> list[str]:
    """What a question takes as given, such as "I retire" in "Can I claim if I retire?"."""
    *before, asked = sentences(question) or [""]
    given = re.finditer(
        r"(?i)\b(?<!or )(?:if|when|as|because|now that|since|though|after) ((?:I|we|my|our|he|she"
        rf"|the)\b(?:(?!\?){IN_CLAUSE})+)",
        asked,
    )
    return [*(each for each in before if not each.endswith("?")), *(each[1] for each in given)]
