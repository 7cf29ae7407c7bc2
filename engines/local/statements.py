"""The user's words as single statements, each affirmed or denied."""

import re
from dataclasses import dataclass
from functools import lru_cache

from onlyif.core.quoting import Passage
from onlyif.core.sentences import sentences
from onlyif.core.units import Unit
from onlyif.engines.local.grammar.clauses import clause_pieces
from onlyif.engines.local.grammar.lexicon import CUES, PEOPLE
from onlyif.engines.local.grammar.wording import affirmative, as_statement, first_person, sentence
from onlyif.engines.local.grammar.words import expand, is_clause, opens_with_verb, verb_position


@dataclass(frozen=True)
class Statement:
    words: str
    """As the user wrote them."""
    claim: str
    """Whole, affirmative and in the first person."""
    affirmed: bool = True
    hedged: bool = False
    sentence: str = ""


@lru_cache(maxsize=256)
def read_statements(scenario: str) -> tuple[Statement, ...]:
    found = []
    for whole in sentences(scenario):
        doubted = whole.endswith("?")
        for words, text in _clauses(whole):
            claim, negated = affirmative(re.sub(r"\bemploys?( .+?) people\b", r"have\1 employees", text))
            hedged = doubted or bool(CUES["hedge"].search(expand(words)))
            doubted |= bool(re.match(r"(?i)if|suppose", words)) or bool(
                re.search(r"(?i)\b(?:whether|sure|know)\b", words) and hedged
            )
            found.append(Statement(words, sentence(claim), not negated, hedged, whole))
    return tuple(found)


def _clauses(whole: str) -> list[tuple[str, str]]:
    clauses = []
    breaks = r"[;:] |,? (?:so|because|although|though|however|whereas) |, (?=(?:I|we|my|our|it|he|she|they)\b)|(?<=\w), (?=not )|(?<=[a-z]) (?=(?:who|which) )"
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
    named = [{PEOPLE.get(word) for word in re.findall(r"[a-z]+", text.lower())} for text in (first, second)]
    return all(subjects - {"self", "thing"} <= each for each in named)
