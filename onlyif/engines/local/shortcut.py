"""The rule that a passage's structure gives for a question, with no rule writer."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from onlyif.documents.quoting import sentences_of
from onlyif.documents.units import Quote, Unit, outline
from onlyif.engines.local.drafts import Draft
from onlyif.engines.local.models.deberta import load_deberta
from onlyif.engines.local.structure import Clarity, Provision, has_if, list_tiers, provisions_in, table_tiers
from onlyif.english.figures import find_quantities
from onlyif.english.phrasing import affirmative
from onlyif.english.questions import asking_sentence, is_yes_no, wanted_kinds
from onlyif.prompts import judge as prompts
from onlyif.retrievers.excerpts import Excerpt
from onlyif.retrievers.lexical import meaning
from onlyif.retrievers.references import numbers_cited, referred_headings
from onlyif.rules.logic import join, negate

SURE = 0.8
BEARS = 0.5
OPENING_WORDS = 120


class Spelled(NamedTuple):
    drafts: list[Draft]
    is_plain: bool
    """Whether the structure is all that the passage says on the question."""
    left_out: tuple[tuple[str, Quote], ...] = ()
    """Each other sentence that bears on the question, after the answer that it gives."""


class _Weighed(NamedTuple):
    provision: Provision
    answer: str
    chance: float


def spelled_out(excerpt: Excerpt, question: str, *, only_plain: bool) -> Spelled:
    section = excerpt.section
    headings = [unit.text for unit in excerpt.units if unit.kind == "heading"]
    if any(referred_headings(unit.text, headings) or numbers_cited(unit.text) for unit in excerpt.best):
        return Spelled([], False)  # the rule goes on elsewhere
    if not is_yes_no(question):
        return _tiers(section, question)
    provisions = list(provisions_in(excerpt.units))
    if only_plain and not all(
        each.clarity == Clarity.PLAIN for each in provisions if each.passage.unit in section
    ):
        return Spelled([], False)  # and the judge's time is spared
    return _yes_or_no([_weigh(each, asking_sentence(question)) for each in provisions], excerpt.best)


def holds_only_facts(excerpt: Excerpt) -> bool:
    """Prose that sets no rules. The judge alone takes a bare price list or a guide's background for that."""
    if any(unit.kind in ("item", "row") or has_if(unit.text) for unit in excerpt.units):
        return False
    nearest, whole = (
        " ".join(outline(units).split()[:OPENING_WORDS]) for units in (excerpt.best, excerpt.units)
    )
    if re.search(r"\b[Yy]our?\b", nearest):
        return False
    weigh = load_deberta().weigh
    return (
        weigh(nearest, prompts.SETS_RULES).false >= SURE and weigh(whole, prompts.SETS_RULES).false >= BEARS
    )


def is_look_up(excerpt: Excerpt, question: str) -> bool:
    """Whether the nearest paragraph gives one answer to everyone, so that evidence can read it off."""
    text = excerpt.best[0].text
    if is_yes_no(question) or len(excerpt.best) > 1 or has_if(text):
        return False
    section = " ".join(unit.text for unit in excerpt.section)
    rivals = [each for each in find_quantities(section) if each.kind in wanted_kinds(question)]
    return len(rivals) <= 1 and _is_unconditional(text)


def _is_unconditional(text: str) -> bool:
    return load_deberta().weigh(text, prompts.UNCONDITIONAL).true >= SURE


def _weigh(provision: Provision, question: str) -> _Weighed:
    weighed = load_deberta().weigh(
        prompts.under_heading(provision.passage.unit.section, provision.outcome), question
    )
    return _Weighed(
        provision, *(("yes", weighed.true) if weighed.true > weighed.false else ("no", weighed.false))
    )


def _yes_or_no(weighed: Sequence[_Weighed], best: Sequence[Unit]) -> Spelled:
    """The provision nearest to the question, with the exclusions of its section."""
    bearing = [each for each in weighed if each.chance >= BEARS]
    near = [
        each
        for each in bearing
        if each.chance >= SURE and each.provision.passage.unit.headings == best[0].headings
    ]
    ruled = [each for each in near if each.provision.rule is not None]
    if not near:
        return Spelled([], False)
    if not ruled:
        # Only a "no": an unconditional "yes" is too often limited in words that structure does not show.
        refusal = max(near, key=lambda each: each.chance).provision
        is_refused = all(each.answer == "no" for each in bearing) and _is_unconditional(refusal.outcome)
        return Spelled([Draft("no", None, refusal.passage)] * is_refused, False)
    main = max(
        ruled, key=lambda each: (each.answer == "yes", each.provision.passage.unit in best, each.chance)
    )
    used = [each for each in ruled if each is main or each.answer == "no"]
    section = [each for each in weighed if each.provision.passage.unit.headings == best[0].headings]
    # A denial with conditions of its own may be an exclusion in other words.
    excluding = [each for each in section if each.provision.rule and affirmative(each.provision.outcome)[1]]
    excluding += [each for each in section if each.answer == "no" and each.chance >= BEARS]
    unread = [each for each in near if (each is main or each.answer == "no") and not each.provision.clarity]
    if unread or any(each not in near for each in excluding):
        return Spelled([], False)
    rules = [
        rule if each.answer == main.answer else negate(rule) for each in used if (rule := each.provision.rule)
    ]
    left_out = [each for each in bearing if each not in used and each.chance >= SURE]
    draft = Draft(main.answer, join("and" if main.answer == "yes" else "or", rules), main.provision.passage)
    return Spelled(
        [draft],
        all(each in used and each.provision.clarity == Clarity.PLAIN for each in [*section, *bearing]),
        tuple((each.answer, each.provision.passage.quote()) for each in left_out),
    )


def _tiers(section: Sequence[Unit], question: str) -> Spelled:
    """A table or list that pairs each figure of the kind asked for with its condition."""
    rows, kinds = [unit for unit in section if unit.header], wanted_kinds(question)
    drafts = (
        _from_table(rows, question) if rows else list_tiers([each for each in section if each.kind == "item"])
    )
    if not all(_is_of(kinds, draft.answer) for draft in drafts):
        return Spelled([], False)
    prose = sentences_of([unit for unit in section if unit.kind == "paragraph"])
    return Spelled(
        drafts, len(prose) <= 1 and not any(find_quantities(each.text) or has_if(each.text) for each in prose)
    )


def _is_of(kinds: set[str], text: str) -> bool:
    return any(each.kind in kinds for each in find_quantities(text))


def _from_table(rows: Sequence[Unit], question: str) -> list[Draft]:
    """Of several columns of figures, the question must name one."""
    header, kinds = rows[0].header, wanted_kinds(question)
    if any(row.header != header or len(row.cells) != len(header) for row in rows):
        return []
    figures = [n for n in range(1, len(header)) if _kinds_in(rows, n) & kinds]
    shared = {n: len(meaning(header[n]) & meaning(question)) for n in figures}
    named = [n for n in figures if shared[n] == max(shared.values())]
    # A column of words to the right of the figures is a remark, which may limit them.
    is_grid = figures == list(range(len(header) - len(figures), len(header)))
    sorts_alike = all(_kinds_in(rows, n) == _kinds_in(rows, figures[-1]) for n in figures)
    return (
        table_tiers(rows, range(figures[0]), named[0]) if len(named) == 1 and is_grid and sorts_alike else []
    )


def _kinds_in(rows: Sequence[Unit], column: int) -> set[str]:
    return {each.kind for row in rows for each in find_quantities(row.text[slice(*row.cells[column])])}
