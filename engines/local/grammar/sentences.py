"""Takes a sentence apart into its outcome and the words that condition it."""

import re

from onlyif.core.figures import find_quantities
from onlyif.core.quoting import Passage
from onlyif.engines.local.grammar.anatomy import Anatomy, Part
from onlyif.engines.local.grammar.audience import addressed, bound_by
from onlyif.engines.local.grammar.clauses import masked, part
from onlyif.engines.local.grammar.lexicon import CUES
from onlyif.engines.local.grammar.phrases import cut_at_phrase, stated_as_fact
from onlyif.engines.local.grammar.words import (
    IN_CLAUSE,
    expand,
    is_clause,
    is_negated,
    names_people,
    opens_with_verb,
    verb_position,
)

_ASKS_WHETHER = re.compile(
    r"\b(?:check|see|know|ask|(?:find|finds|found|work) out|sure|decide|tell you|confirm|determine"
    r"|as|even|wonder) $",
    re.I,
)
_PURPOSE = re.compile(
    r"(?:in order |for [^,]{1,60}? )?to (?P<verb>\w+)|for (?=[^,]+,)|before (?:you|they) can", re.I
)
_GOAL = re.compile(
    r",? (?:in order to|before (?:you|they) can|to (?=qualify|be (?:eligible|entitled|considered|able"
    r"|exempt|allowed)|get|claim|apply|receive|join|use|take|enter|rent|hire|borrow|open|vote)"
    r"|(?:(?<=tall )|(?<=old )|(?<=older )|(?<=or over ))to (?=[a-z]))",
    re.I,
)
_RESTRICTS = re.compile(r"\b(?:only|limited to|restricted to|reserved for|on condition)\b", re.IGNORECASE)
_NEEDED_TO = re.compile(rf"\bneeds? an? {IN_CLAUSE}{{3,60}}?( to )(?!get|qualify|apply|claim|be\b)")
_DEADLINES = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?:can|may)(?: only)? (?!be\b)(?P<deed>{IN_CLAUSE}+?) (?P<limit>within {IN_CLAUSE}+)",
        rf"\b(?:is|are)(?: only)? (?:accepted|allowed|permitted)(?: only)? (?P<limit>within {IN_CLAUSE}+)",
        r"^You have (?P<limit>\w+ \w+s) (?:(?:from|after) [^,]+? )?to (?P<deed>[^,]+?)\.?$",
    )
]


def dissect(passage: Passage) -> Anatomy:
    main, parts = _cut_at_cues(passage)
    main, phrases, is_required = cut_at_phrase(main)
    parts += phrases
    anatomy = _purpose(main) or stated_as_fact(main) or addressed(main) or Anatomy(main.text)
    if not (anatomy.necessary or anatomy.demand) and _has_must(main.text):
        anatomy.demand, anatomy.parts = Part(main), anatomy.parts or bound_by(main)
        if use := _NEEDED_TO.search(
            main.text
        ):  # "you need a licence to sell seeds" binds those who sell them
            anatomy.demand = Part(part(main, 0, use.start(1)))
            parts.append(Part(part(main, use.end()), "you"))
    elif deadline := _deadline(main):
        parts.append(deadline)
    if parts:  # in "a student may resit if ...", the student is whom the rule addresses
        anatomy.parts = [
            each for each in anatomy.parts if each.passage.text.lower() not in ("student", "child")
        ]
    anatomy.parts = sorted(anatomy.parts + parts, key=lambda each: each.passage.start)
    cue_is_only = re.search(r"\bonly (?:if|when|where)\b", passage.text, re.IGNORECASE)
    anatomy.necessary |= bool(anatomy.parts and (is_required or cue_is_only or _RESTRICTS.search(main.text)))
    return anatomy


def _deadline(main: Passage) -> Part | None:
    """The time limit in "you may return it within 30 days"."""
    for pattern in _DEADLINES:
        found = pattern.search(main.text)
        if found and not is_negated(main.text):
            deed = found.groupdict().get("deed")
            limit = part(main, *found.span("limit"))
            if any(each.kind == "duration" for each in find_quantities(limit.text)):
                within = "" if limit.text.startswith("within") else " within"
                return Part(limit, f"you {deed}{within}" if deed else "it is")
    return None


def _has_must(text: str) -> bool:
    return bool(re.search(rf"\S (?:{CUES['must'].pattern})", masked(expand(text)), re.IGNORECASE))


def _cues(text: str) -> list[tuple[int, int, str]]:
    hidden, found = masked(text), list[tuple[int, int, str]]()
    for kind in ("unless", "excepting", "sufficient", "weak"):
        for cue in CUES[kind].finditer(hidden):
            before, after = text[: cue.start()], text[cue.end() :]
            taken = any(start <= cue.start() < end for start, end, _ in found)
            continues = (
                found
                and re.search(r"\b(?:and|or) $", before)
                and any(end < cue.start() for _, end, _ in found)
            )
            empty = re.match(
                r" (?:so|not|any|necessary|possible|needed|applicable|required|appropriate)\b(?! of)", after
            )
            if taken or continues or empty or _ASKS_WHETHER.search(before):
                continue
            if kind == "weak":
                names_the_act = re.match(r" you (?:apply|claim|make (?:a|your) claim)\b", after)
                if names_the_act or _is_inside_a_condition(text, cue.start(), found):
                    continue
                if not (
                    is_clause(after)
                    or _is_a_state(cue[0], after)
                    or after.strip(" :") in ("", "you")
                    or "following" in after
                ):
                    continue
            found.append((cue.start(), cue.end(), kind))
    return sorted(found)


def _is_a_state(cue: str, after: str) -> bool:
    """As in "when travelling" or "while on probation", but not "when applying"."""
    found = re.match(
        r" (?:on (?!the|an?)|(\w+)ing\b|(?:approved|accepted|registered|employed|enrolled)\b)", after
    )
    is_a_step = found and found[1] and any(CUES["procedure"].fullmatch(found[1] + end) for end in ("", "e"))
    return cue.lower() in ("when", "while", "once") and bool(found) and not is_a_step


def _is_inside_a_condition(text: str, at: int, cues: list[tuple[int, int, str]]) -> bool:
    """Only after the outcome of "If ..., you ..." does a "when" add to what an "if" has set."""
    ifs = [(start, end) for start, end, kind in cues if kind == "sufficient"]
    if len(ifs) != 1 or ifs[0][0] > 0:
        return bool(ifs)
    return not re.search(r", (?:then )?(?:you|they)\b", text[ifs[0][1] : at]) or not text.startswith(
        "when", at
    )


def _cut_at_cues(passage: Passage) -> tuple[Passage, list[Part]]:
    cues, text = _cues(passage.text), passage.text
    main, parts = part(passage, 0, cues[0][0] if cues else None), list[Part]()
    for index, (_, start, kind) in enumerate(cues):
        end = cues[index + 1][0] if index + 1 < len(cues) else len(text)
        leads = index == 0 and not _has_verb(main.text)
        resumes = re.compile(r",? (?:must|can|may|will|shall|are|need|get)\b").search(text, start, end)
        if leads and kind == "excepting" and main.text and resumes:  # "All staff, except interns, can ..."
            main, end = part(passage, resumes.start(), end), resumes.start()
        elif leads and (turn := _main_clause_start(text, start, end, kind)):
            main, end = part(passage, turn, end), turn
        body = part(passage, start, end)
        joiner = re.search(r"[,;]? (?:and|or|but|only|but only|then)$", body.text)
        body = part(body, 0, joiner.start()) if joiner else body
        stem = "" if kind != "excepting" else "you are" if names_people(body.text) else "it is"
        parts.append(Part(body, stem, unless=kind in ("unless", "excepting")))
    return main, parts


def _has_verb(text: str) -> bool:
    words = expand(text).split()
    return (
        verb_position(words) is not None
        or opens_with_verb(text)
        or len(words) > 4
        or any(map(str.isdigit, text))
    )


def _main_clause_start(text: str, start: int, end: int, kind: str) -> int | None:
    """Where the outcome begins in "If ..., you ..."."""
    hidden = masked(text)
    if then := re.compile(r",? then ").search(hidden, start, end):
        return then.end()
    commas = [comma.end() for comma in re.compile(r", |: (?=\w)| [-–—] ").finditer(text, start, end)]
    commas = [comma for comma in commas if text.count("(", 0, comma) <= text.count(")", 0, comma)]
    for comma in commas:
        rest = text[comma:end]
        in_series = re.match(r"[^,]*, (?:and|or) (?:you|your)\b.*, ", rest) or re.match(
            r"(?:and|or|but)\b", rest
        )
        if not in_series and (is_clause(rest) or CUES["advice"].match(rest) or kind == "excepting"):
            return comma
    subjects = re.compile(
        r"(?<!and)(?<! or)(?<!but)(?<!that) (?=(?:you|they|we|it)(?:['’]ll|(?:['’]re| are) (?:not "
        r")?(?:eligible|entitled|exempt)| (?:stop|get|pay|can|may"
        r"|must|will|should|might|could|need|do not|don|won)))"
    )
    if subject := subjects.search(text, start + 6, end):
        return subject.end()
    if commas:
        return commas[-1]
    thing = re.compile(r"(?<!and)(?<! or)(?<!that) (?=(?:the|your) (?:\w+ ){1,2}(?:will|can|may|must)\b)")
    return subject.end() if (subject := thing.search(text, start + 6, end)) else None


def _purpose(main: Passage) -> Anatomy | None:
    """Reads "To qualify, you must ..." and "You must ... to qualify"."""
    text = main.text
    if not _has_must(text) or re.search(r"\bnot (?:have|need) to\b", expand(text)):
        return None
    if opening := _PURPOSE.match(text):
        must = CUES["must"].search(text, opening.end())
        subjects = list(
            re.finditer(
                r", | (?=(?:you|they|your|applicants?|(?:all|both|one)(?: of)? the)\b)",
                text[: must.start() if must else None],
            )
        )
        commas = [found for found in subjects if found[0] == ", "]
        if subjects:
            is_addressed = text[subjects[-1].end() :].startswith("you") and "," not in subjects[-1][0]
            in_series = is_addressed and commas and re.match(r"[\w -]+ (?:or|and) ", text[commas[-1].end() :])
            turn = (
                subjects[-1]
                if in_series and not text.startswith("you", commas[-1].end())
                else (commas or subjects)[-1]
            )
            return Anatomy(text[: turn.start()], [Part(part(main, turn.end()))], necessary=True)
    must = CUES["must"].search(text)
    if (
        must
        and (goal := _GOAL.search(text, must.end()))
        and not text[: goal.start()].endswith(("able", "eligible", "have", "need"))
    ):
        return Anatomy(
            text[goal.start() :].strip(", "),
            [Part(part(main, 0, goal.start()))],
            necessary=True,
        )
    return None
