"""The rule behind a yes/no question, from the provisions that bear on it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from onlyif.core.quoting import Passage
from onlyif.core.rules import Group, Rule, join, leaves, map_leaves, negate
from onlyif.engines.local.caps import within_its_cap
from onlyif.engines.local.claims import names_entry
from onlyif.engines.local.grammar.clauses import Clause
from onlyif.engines.local.grammar.lexicon import CUES, PEOPLE
from onlyif.engines.local.grammar.wording import said_of
from onlyif.engines.local.grammar.words import is_negated, lemma, people_in
from onlyif.engines.local.polarity import asks_of_a_duty, says_yes
from onlyif.engines.local.provisions import Provision
from onlyif.engines.local.relevance import (
    about_the_question,
    own_terms,
    refers_back,
    spans_sections,
    states_it,
)


class Draft(NamedTuple):
    answer: str
    rule: Rule[Clause] | None
    passage: Passage | None


class _Ruling(NamedTuple):
    yes: bool
    rule: Rule[Clause]
    necessary: bool
    provision: Provision


def yes_no_rule(provisions: Sequence[Provision], question: str) -> Draft | None:
    if not (relevant := about_the_question(provisions, question)):
        return None
    anchor, in_order = (
        relevant[0],
        sorted(relevant, key=lambda each: (each.passage.unit.id, each.passage.start)),
    )
    found = [ruling for each in in_order if (ruling := _ruling(each, question, alone=len(provisions) == 1))]
    found = [_about_whom_is_asked(each, question) for each in found]
    rulings = _bearing(found, question, several=spans_sections(provisions))
    is_within = within_its_cap(anchor, question)
    if is_within is False or (is_within and not rulings):
        return Draft("yes" if is_within else "no", None, anchor.passage)
    is_requirement = any(each.provision is anchor for each in rulings)
    if not (anchor.rule or anchor.entries or is_requirement) and states_it(anchor, question):
        answer, subject = says_yes(anchor.outcome, question), own_terms(anchor.outcome)
        same = (each for each in rulings if own_terms(each.provision.outcome) <= subject)
        amended = any(each.yes and CUES["exception"].search(each.provision.passage.text) for each in same)
        if not rulings or not (
            answer or amended or (asks_of_a_duty(question) and not spans_sections(provisions))
        ):
            return Draft("yes" if answer else "no", None, anchor.passage)
    if not rulings:
        return None
    if asks_of_a_duty(question) or CUES["relief"].search(question) or CUES["loss"].search(question):
        lead = rulings[0].yes
    else:
        plain = [each.outcome for each in relevant if each.rule is None and each.demand is None]
        offered = any(
            CUES["entitlement"].search(outcome) and says_yes(outcome, question) for outcome in plain
        )
        lead = offered or any(each.yes for each in rulings)
    return Draft("yes" if lead else "no", _assemble(rulings, lead), rulings[0].provision.passage)


def _about_whom_is_asked(ruling: _Ruling, question: str) -> _Ruling:
    """Asked "can my son ...?", the conditions are his, unless the rule tells him from "you"."""
    asked = re.match(r"\w+ (?:my|our) (?:\w+[ -]year[ -]old )?([a-z]+) (?!and |or )", question)
    if not asked or (kind := PEOPLE.get(asked[1], "self")) == "self":
        return ruling
    words = set(re.findall(r"[a-z]+", ruling.provision.text.lower()))
    if "you" in words and (
        kind in people_in(ruling.provision.text) or words & {"they", "them", "someone", "person"}
    ):
        return ruling
    reworded = map_leaves(ruling.rule, lambda clause: replace(clause, text=said_of(asked[1], clause.text)))
    return ruling._replace(rule=reworded)


def _bearing(rulings: list[_Ruling], question: str, *, several: bool) -> list[_Ruling]:
    """A list of things is part of the rule only if the question is about one of them, or about "this"."""
    named = {
        id(each): entries
        for each in rulings
        if (entries := [clause for clause in leaves(each.rule) if names_entry(question, clause.text)])
    }

    def touches(ruling: _Ruling) -> bool:
        asked = own_terms(question) - own_terms(ruling.provision.outcome)
        in_part = not several and any(asked & own_terms(clause.text) for clause in leaves(ruling.rule))
        return not named and bool(in_part or re.search(r"\b(?:this|these)\b", question))

    kept = [
        each._replace(rule=join("or", named[id(each)]))
        if each.provision.enumerates and id(each) in named
        else each
        for each in rulings
        if not each.provision.enumerates or id(each) in named or touches(each)
    ]
    if any(each.provision.enumerates and id(each) in named for each in rulings):
        kept = [
            each for each in kept if each.provision.enumerates or not each.yes or each.provision.necessary
        ]
    return kept or ([] if several else rulings)


def _ruling(provision: Provision, question: str, *, alone: bool) -> _Ruling | None:
    rule, demand = provision.rule, provision.demand
    if CUES["otherwise"].match(provision.passage.text) and rule is None:
        return None  # "everyone else must pay" restates the rule before it
    if demand is not None and not _asks_about(provision, question):
        if is_negated(provision.outcome) and not re.search(r"(?i)must|shall|should", provision.outcome):
            return None  # "you do not need to ..." requires nothing
        if not alone and all(_is_procedure(clause) for clause in leaves(demand)):
            return None
        # "If you rent, you must have consent" binds only those who rent.
        return _Ruling(True, demand if rule is None else join("or", [negate(rule), demand]), True, provision)
    if rule is None and demand is not None and provision.entries:
        rule = demand
    if rule is None:
        return None
    yes = says_yes(provision.outcome, question)
    text = provision.passage.text
    says_unless = CUES["unless"].search(text) or re.search(r"(?i)\b(?:without|before \w+ing)\b", text)
    only_unless = isinstance(rule, Group) and rule.operator == "not" and says_unless
    if (
        only_unless
        and is_negated(provision.outcome)
        and not CUES["sufficient"].search(provision.passage.text)
    ):
        return _Ruling(not yes, negate(rule), True, provision)  # "not ... unless" is "only if"
    return _Ruling(yes, rule, provision.necessary, provision)


def _asks_about(provision: Provision, question: str) -> bool:
    """Whether the "must" is itself what is asked, and not a requirement of it."""
    shared = own_terms(provision.outcome) & own_terms(question)
    if asks_of_a_duty(question) or CUES["relief"].search(question):
        return bool(shared) or provision.rule is not None
    forbids_it = is_negated(provision.outcome) and bool(shared) and shared == own_terms(question)
    return forbids_it and provision.rule is not None


def _is_procedure(clause: Clause) -> bool:
    words = clause.text.split()
    return len(words) > 1 and words[0] == "You" and bool(CUES["procedure"].fullmatch(lemma(words[1]) or ""))


def _assemble(rulings: Sequence[_Ruling], lead: bool) -> Rule[Clause]:
    """Any way in, every requirement, and no exclusion. An exception amends the provision before it."""
    ways: list[Rule[Clause]] = []
    hurdles: list[Rule[Clause]] = []
    after_exclusion = after_hurdle = False
    for ruling in rulings:
        text = ruling.provision.passage.text
        if after_hurdle and refers_back(ruling.provision) and is_negated(ruling.provision.outcome):
            hurdles[-1] = join("or", [hurdles[-1], ruling.rule])  # "this does not apply if ..."
        elif ruling.yes != lead:
            hurdles.append(negate(ruling.rule))
        elif (
            hurdles
            and (after_exclusion or not ways)
            and CUES["exception"].search(text)
            and not ruling.necessary
        ):
            hurdles[-1] = join("or", [hurdles[-1], ruling.rule])
        elif ruling.necessary:
            hurdles.append(ruling.rule)
        elif hurdles and not ways and re.search(r"\balso\b", text):
            hurdles = [join("or", [join("and", hurdles), ruling.rule])]
        else:
            ways.append(ruling.rule)
        after_exclusion = ruling.yes != lead
        after_hurdle = bool(hurdles) and (
            after_exclusion or (ruling.provision.demand is not None and ruling.necessary)
        )
    return join("and", [*([join("or", ways)] if ways else []), *hurdles])
