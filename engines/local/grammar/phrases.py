"""Conditions that are worded as a phrase, with no "if": "without a permit", "for trips over 30 days"."""

import re

from onlyif.core.figures import find_quantities
from onlyif.core.quoting import Passage
from onlyif.engines.local.grammar.anatomy import Anatomy, Part
from onlyif.engines.local.grammar.clauses import masked, part
from onlyif.engines.local.grammar.lexicon import CUES, SENSES
from onlyif.engines.local.grammar.wording import singular
from onlyif.engines.local.grammar.words import is_clause, is_negated, lemma, names_people

_PREPOSITION = re.compile(
    r"(?i)(?:^|,? )(?P<only>(?:but )?only )?(?P<word>subject to|(?:conditional|contingent|dependent"
    r"|depends?) (?:up)?on|with|without|in (?:the )?(?:case|event) of|after|following|(?:up)?on|before"
    r"|during|by|for|to|in|at|from|(?<=not )(?:cover|accept|refund))(?= )"
)
_MILESTONE = re.compile(
    r"(?i)(?:successful(?:ly)? )?(?:complet(?:ion of|ing)|reaching|turning|passing|finishing|serving) "
    r"|(?:at least )?[\w-]+ (?:day|week|month|year)s?['’]? (?:of )?(?:continuous )?(?:service|employment"
    r"|membership|residence)"
)
_THINGS = re.compile(
    rf"(?:all |any )?(?P<kind>\w+s) (?:of )?"
    rf"(?=(?:{CUES['limit'].pattern}|up to|{CUES['done'].pattern}) |(?<=of )[£$€0-9])"
)
_FROM_AGE = re.compile(
    r"(?:^At |(?:^(?:From|At)| from) (?:the )?age (?:of )?)(?P<age>[0-9]{1,2})(?=,? (?:you|they)\b|,|\.?$)"
)
_NOTICE = re.compile(r"(?:at least )?\w+ (?:day|week|month)['’s]* (?:\w+ ){0,2}notice")
_MEASURED = re.compile(rf"an? (?:\w+ ){{1,2}}(?:of|{CUES['limit'].pattern}) ")
_REQUIRES = re.compile(
    r"(?<!that)(?<!which)(?<! may) requires? (?:(?P<whom>you|\w+s) to |(?!that\b)(?![^,]* to ))"
    r"|^It is a condition\b.*? (?P<clause>that) "
)
_IS_REQUIRED = re.compile(
    r"(?!No |You\b|This |It )(.{3,80}?) (?:is|are) "
    r"(?:(?:required|needed|mandatory) (?:for|before)|needed to|(required to)) (.+)"
)
_THRESHOLD = re.compile(
    r"(?i)the (?:(?P<bound>minimum|maximum) (?P<of>age|income|salary)"
    r"|(?P<capped>income|savings|earnings) limit)\b.*? is (?=[£$€0-9])"
)
_CAUSE = re.compile(
    r"(?i)(?P<cause>failure to .+?|failing to .+?|\w+ing (?:an?|the|your|any) .+?) (?:will |may )?"
    r"(?:disqualif|void|invalidat|forfeit|exclude|result)"
)


def cut_at_phrase(main: Passage) -> tuple[Passage, list[Part], bool]:
    """The outcome, the conditions in a phrase that opens or ends it, and whether they are required."""
    hidden, age = masked(main.text), _FROM_AGE.search(main.text)
    if age and CUES["entitlement"].search(main.text) and not is_negated(main.text):
        outcome = part(main, 0, age.start()) if age.start() else part(main, age.end())
        return outcome, [Part(part(main, *age.span("age")), "you are at least")], True
    for found in _PREPOSITION.finditer(main.text):
        word, only = found["word"].lower(), bool(found["only"])
        if hidden[: found.start("word")].endswith("_"):
            continue  # in an aside
        if found.start():
            outcome, phrase = (
                part(main, 0, found.end() if lemma(word) else found.start()),
                part(main, found.end()),
            )
        elif (comma := hidden.find(", ")) > found.end():
            outcome, phrase = part(main, comma), part(main, found.end(), comma)
        else:
            continue
        if not phrase.text or not outcome.text:
            continue
        if parts := _occasion(word, phrase, outcome.text, only):
            return outcome, parts, only
        if parts := _requirement(word, phrase, outcome.text, only):
            return outcome, parts, not parts[0].unless
    return main, [], False


def _occasion(word: str, phrase: Passage, outcome: str, only: bool) -> list[Part]:
    """When or where the outcome applies, or to which things."""
    allows = _allows(outcome)
    if word.startswith("in "):
        return [] if CUES["must"].search(outcome) else [Part(phrase, "there is")]
    if word in ("in", "at", "from", "during"):
        restricts = only or (word == "during" and is_negated(outcome))
        return [Part(phrase, f"it is {word}")] if allows and restricts else []
    things = _THINGS.match(phrase.text) if word in ("for", "to", "on") or lemma(word) else None
    if things is None or names_people(things["kind"]) or not (lemma(word) or _sets_a_limit(phrase.text)):
        return []
    return [Part(part(phrase, things.end()), f"{the_one(things['kind'])} is")]


def _requirement(word: str, phrase: Passage, outcome: str, only: bool) -> list[Part]:
    """What one must have, or have done."""
    allows = _allows(outcome)
    is_clearance = SENSES["clearance"].search(" ".join(phrase.text.split()[:5]))
    is_milestone = _MILESTONE.match(phrase.text)
    if is_negated(outcome):
        lifts = allows and (word == "without" or (word == "before" and is_milestone))
        is_anothers = phrase.text.endswith(" you")  # "without telling you"
        return [_held(phrase)[0]._replace(unless=True)] if lifts and not is_anothers else []
    counts: object
    if word == "with":
        is_a_limit = _MEASURED.match(phrase.text) and _sets_a_limit(phrase.text)
        is_its_object = re.search(r"\b(?:help|apply|agree)\w*$", outcome)
        counts = allows and not is_its_object and (only or " only " in outcome or is_clearance or is_a_limit)
    elif word == "by":
        counts = allows and _doing(phrase) and (is_clearance or "notice" in phrase.text)
    elif word.startswith("depend"):  # what an amount depends on is no condition
        counts = CUES["eligibility"].search(outcome) and _doing(phrase)
    elif word == "subject to":
        counts = is_clearance or _doing(phrase)
    else:
        counts = word.startswith("con") or (word in ("after", "following", "on", "upon") and is_milestone)
    if allows and word in ("on", "upon", "with") and _NOTICE.match(phrase.text):
        return [Part(phrase, "you give")]
    return _held(phrase) if counts else []


def stated_as_fact(main: Passage) -> Anatomy | None:
    """Reads "refunds require a receipt", "the minimum age is 25" and "having a job disqualifies you"."""
    text = main.text
    if limit := _THRESHOLD.match(text):
        measure = (limit["of"] or limit["capped"]).lower()
        bound = "at least" if (limit["bound"] or "").lower() == "minimum" else "at most"
        subject = "you are" if measure == "age" else f"your {measure} {'are' if measure[-1] == 's' else 'is'}"
        return Anatomy(text, demand=Part(part(main, limit.end()), f"{subject} {bound}"))
    if cause := _CAUSE.match(text):
        words, failing = part(main, 0, cause.end("cause")), re.match(r"(?i)fail\w+ to ", text)
        deed = Part(part(words, failing.end()), "you", unless=True) if failing else _doing(words)
        return deed and Anatomy(text[cause.end("cause") :].strip(), [deed])
    requires = _REQUIRES.search(masked(text))
    if requires and not is_clause(text[: requires.start()]) and (rest := part(main, requires.end())).text:
        whole = Part(rest, "you must" if requires["whom"] else "")
        return Anatomy(text, demand=whole if requires["whom"] or requires["clause"] else _held(rest)[0])
    needed = _IS_REQUIRED.match(text)
    if needed and needed[2] and not SENSES["clearance"].search(needed[1]):
        return None  # "schools are required to ..." is a duty of theirs
    if needed and not (names_people(needed[1]) or names_people(needed[3]) or is_clause(needed[1])):
        return Anatomy(text, demand=Part(part(main, 0, needed.end(1)), "you have"))
    return None


def the_one(kind: str) -> str:
    """Turns "Claims" into "the claim"."""
    return re.sub(r"^(?:an? )?", "the ", singular(kind.lower()))


def _allows(outcome: str) -> bool:
    return bool(CUES["entitlement"].search(outcome)) and not CUES["must"].search(outcome)


def _sets_a_limit(text: str) -> bool:
    return any(each.bounded for each in find_quantities(text)) or bool(
        re.search(r"\b(?:after|before) ", text)
    )


def _doing(phrase: Passage) -> Part | None:
    """Reads "holding a licence" as "you hold a licence"."""
    if done := re.match(r"(?i)(?:successful )?completion of (?=\w)", phrase.text):
        return Part(part(phrase, done.end()), "you have completed")
    if not (gerund := re.match(r"(?:successfully |you |your )?(\w+)ing (?=\w)", phrase.text)):
        return None
    stem = gerund[1].lower()
    verb = next((form for form in (f"{stem}e", stem, stem[:-1]) if lemma(form) == form), None)
    return Part(part(phrase, gerund.end()), f"you {'are' if verb == 'be' else verb}") if verb else None


def _held(phrase: Passage) -> list[Part]:
    joint = re.search(r",? and (?=\w+ing )", phrase.text)
    if joint and (first := _doing(part(phrase, 0, joint.start()))):
        return [first, *_held(part(phrase, joint.end()))]
    is_given = re.fullmatch(r"your (?:agreement|consent|permission|approval)", phrase.text)
    return [_doing(phrase) or Part(phrase, "you give" if is_given else "you have")]
