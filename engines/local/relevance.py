"""Which provisions speak of the outcome that a question asks about."""

import re
from collections.abc import Sequence
from itertools import pairwise

from onlyif.core.figures import find_quantities
from onlyif.core.units import Unit
from onlyif.engines.local.grammar.lexicon import CUES, WORDS
from onlyif.engines.local.grammar.words import (
    GENERIC,
    expand,
    is_addressee,
    is_negated,
    lemma,
    meaning,
    term,
    topic,
)
from onlyif.engines.local.polarity import asks_of_a_duty, says_yes
from onlyif.engines.local.provisions import Provision
from onlyif.retrievers import ranker
from onlyif.retrievers.embeddings import similarity
from onlyif.retrievers.expansion import referred_headings
from onlyif.retrievers.lexical import STOP_WORDS

RELATED = 0.3
SAME_OUTCOME = 0.7
SPOKEN_OF = 0.66
UNRELATED = -4.0
RERANKED = 12
RANKER_WEIGHT = 0.08
_ASKS_ELIGIBILITY = re.compile(
    r"(?i)\b(?:eligib|qualif|entitle)|\b(?:can|could|will|may|do) (?:\w+ ){1,2}(?:get|claim|apply|receive)"
)
# Words that say which way a ruling goes, not what it is about.
_FRAMES = re.compile("|".join(CUES[name].pattern for name in ("relief", "loss", "obligation")), re.IGNORECASE)


def own_terms(text: str) -> frozenset[str]:
    return topic(" ".join(word for word in text.split() if not is_addressee(word)))


def is_covered(question: str, units: Sequence[Unit]) -> bool:
    asked = own_terms(question)
    text = " ".join(dict.fromkeys(words for unit in units for words in (*unit.headings, unit.text)))
    if not asked:
        return True
    if not asked & meaning(text):
        return max(similarity(question, unit.text) for unit in units) >= RELATED
    return not _names_another_kind(question, text)


def _names_another_kind(question: str, text: str) -> bool:
    """As when "a car loan" is asked of a page that has only "a cycle loan"."""
    known = meaning(text)
    for kind, noun in _compounds(question):
        if term(kind) in known or term(noun) not in known:
            continue
        pairs = pairwise(re.findall(r"[a-z-]+|[^a-z\s]", text.lower()))
        others = {
            other
            for other, same in pairs
            if term(same) == term(noun)
            and topic(other)
            and lemma(other) not in WORDS["verbs"] - WORDS["noun_like"]
        }
        others -= set(re.findall(r"\w+", question.lower()))
        if others and all(similarity(kind, other) < 0.5 for other in others):
            return True
    return False


def _compounds(text: str) -> list[tuple[str, str]]:
    found = []
    for phrase in re.findall(r"\b(?:an?|the) ((?:[a-z-]+ ?){2,3})", expand(text).lower()):
        words: list[str] = []
        for word in phrase.split():
            if (
                word in STOP_WORDS
                or word in WORDS["prepositions"]
                or (lemma(word) and word.endswith(("ed", "s")) and words)
            ):
                break
            words.append(word)
        found += [pair for pair in pairwise(words) if term(pair[0]) not in GENERIC][-1:]
    return found


def about_the_question(provisions: Sequence[Provision], question: str) -> list[Provision]:
    """The provision nearest to the question, then those that share its outcome."""
    ruling = [each for each in provisions if not CUES["advice"].match(each.outcome)]
    ruling = [
        *ruling,
        *(each for each in provisions if each not in ruling and each.rule and asks_of_a_duty(question)),
    ]
    if not ruling:
        return []
    anchor = _anchor(ruling, question)
    if spans_sections(provisions) and _is_beside_the_point(anchor, question):
        return []
    asked = own_terms(question)
    shared = asked & own_terms(anchor.outcome)
    known = asked | own_terms(anchor.outcome) | meaning(" ".join(anchor.passage.unit.headings))
    scope, several = _scope(anchor, ruling), spans_sections(provisions)

    def shares_outcome(provision: Provision) -> bool:
        if CUES["otherwise"].match(provision.passage.text):
            return True
        is_about_eligibility = _ASKS_ELIGIBILITY.search(question) or (
            not several and (provision.rule is None or question.startswith("Can "))
        )
        if provision.demand is not None and is_about_eligibility and not asks_of_a_duty(question):
            return True
        own = own_terms(_FRAMES.sub("", provision.outcome))
        if own <= known:
            return bool(own & asked or not own or CUES["entitlement"].search(provision.outcome))
        if len(own - known) == 1 and own & known and not says_yes(provision.outcome, anchor.outcome):
            return True  # a missed exclusion would give a wrong yes
        if shared and len(shared & own) >= 0.66 * len(shared):
            return True
        return (
            not shared - own and similarity(provision.outcome, anchor.outcome) >= SAME_OUTCOME
        ) or refers_back(provision)

    others = [each for each in scope if each is not anchor and shares_outcome(each)]
    if (
        not several
        and not any(each.rule or each.demand for each in (anchor, *others))
        and not states_it(anchor, question)
    ):
        others = [
            each
            for each in scope
            if each is not anchor and each.rule and CUES["entitlement"].search(each.outcome)
        ]
    return [anchor, *others]


def refers_back(provision: Provision) -> bool:
    return bool(
        re.search(
            r"(?i)^(?:however, |but )?(?:this|these|it|the (?:rule|exemption|offer|exclusion"
            r"|requirement|limit))\b.*\b(?:appl|available|cover|not include)",
            provision.outcome,
        )
    )


def _scope(anchor: Provision, provisions: Sequence[Provision]) -> list[Provision]:
    """The anchor's section, those it refers to, and neighbours that only say who is eligible."""
    home = anchor.passage.unit
    names = list(dict.fromkeys(each.passage.unit.section or "" for each in provisions))
    referred = referred_headings(
        " ".join(each.text for each in provisions if each.passage.unit.headings == home.headings), names
    )
    known = meaning(" ".join([*home.headings, anchor.outcome]))

    def within(unit: Unit) -> bool:
        if unit.document != home.document:
            return False
        if unit.headings == home.headings or unit.section in referred:
            return True
        related = (
            unit.headings[:-1] in (home.headings, home.headings[:-1]) or unit.headings == home.headings[:-1]
        )
        heading = re.sub(
            r"(?i)\b(?:exceptions?|exclusions?|exemptions?|restrictions?|excluded|exempt)\b",
            "eligible",
            unit.section or "",
        )
        return (
            related
            and bool(
                CUES["eligibility"].search(heading)
                or re.search(r"(?i)can ?not|can['’]t|not covered", heading)
            )
            and topic(heading) <= known
        )

    return [each for each in provisions if within(each.passage.unit)]


def _anchor(provisions: Sequence[Provision], question: str) -> Provision:
    """In one section its main rule is the likely subject. Among many, the wording must match."""
    asked, several = own_terms(question), spans_sections(provisions)
    general = _ASKS_ELIGIBILITY.search(question)

    def score(provision: Provision) -> float:
        own, headings = own_terms(provision.outcome), meaning(" ".join(provision.passage.unit.headings))
        in_headings = asked & headings - own
        elsewhere = asked & meaning(provision.text) - own - in_headings
        covered = (
            len(asked & own) + 0.8 * len(in_headings) + (1 if provision.enumerates else 0.6) * len(elsewhere)
        )
        is_duty = bool(
            CUES["obligation"].search(provision.outcome) or CUES["relief"].search(provision.outcome)
        )
        states_eligibility = CUES["eligibility"].search(
            f"{provision.passage.unit.section} {provision.outcome}"
        )
        is_rule = provision.rule is not None and not (several and provision.enumerates)
        return (
            covered / max(len(asked), 1)
            - 0.04 * min(len(own - asked - headings), 6)
            + (0.3 if general or not several else 0.05) * is_rule
            + 0.1 * (provision.demand is not None and not several)
            + 0.1 * bool(provision.entries)
            + 0.3 * (len(asked) > 1 and not general and states_it(provision, question))
            + 0.1 * (is_duty == asks_of_a_duty(question))
            + 0.1 * bool(meaning(question) & meaning(provision.outcome) & GENERIC)
            + 0.3 * bool(general and states_eligibility)
        )

    for each in provisions:  # an outright denial in the question's own words needs no weighing
        beyond_title = meaning(question) - meaning(" ".join(each.passage.unit.headings[:1]))
        is_plain = not (each.rule or each.entries or "must" in each.outcome) and is_negated(each.outcome)
        if is_plain and not general and beyond_title and beyond_title <= meaning(each.outcome):
            return each
    best = sorted(provisions, key=score, reverse=True)[:RERANKED]
    if not several:
        return best[0]
    pairs = zip(best, ranker.relevance(question, list(map(_titled, best))), strict=True)
    return max(pairs, key=lambda pair: score(pair[0]) + RANKER_WEIGHT * pair[1])[0]


def _titled(provision: Provision) -> str:
    return f"{' / '.join(provision.passage.unit.headings[-2:])}: {provision.text[:400]}"


def _is_beside_the_point(provision: Provision, question: str) -> bool:
    """A long page always has a nearest rule, but its conditions may be of quite another outcome."""
    asked = own_terms(question)
    if len(asked & meaning(_titled(provision))) >= SPOKEN_OF * len(asked):
        return False
    return ranker.relevance(question, [_titled(provision)])[0] < UNRELATED


def spans_sections(provisions: Sequence[Provision]) -> bool:
    return len({(each.passage.unit.document, *each.passage.unit.headings) for each in provisions}) > 1


def states_it(provision: Provision, question: str) -> bool:
    """Whether a sentence with no conditions says, in nearly the question's words, what was asked."""
    asked, headings = own_terms(question), meaning(" ".join(provision.passage.unit.headings))
    missing = asked - meaning(provision.outcome) - headings
    return bool(asked & meaning(provision.outcome)) and not missing and not find_quantities(question)
