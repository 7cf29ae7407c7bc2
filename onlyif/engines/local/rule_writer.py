"""The rule for a question: from the passage's structure where that is plain, else from a model; or doubt."""

from collections.abc import Callable, Sequence

from onlyif.documents.quoting import Passage, locate, sentences_of
from onlyif.documents.symbols import has_marks
from onlyif.documents.units import Unit, outline
from onlyif.engines.amounts import add_amounts
from onlyif.engines.list_marks import with_plain_marks
from onlyif.engines.local.doubt import is_sure
from onlyif.engines.local.drafts import Clause, Draft, as_book
from onlyif.engines.local.exclusions import narrowed, overrides, refusals
from onlyif.engines.local.models.decoder import Prompt, load_decoder
from onlyif.engines.local.models.defaults import WRITER
from onlyif.engines.local.notation import Lines, Notation
from onlyif.engines.local.rule_cache import kept
from onlyif.engines.local.shortcut import holds_only_facts, is_look_up, spelled_out
from onlyif.engines.local.topics import topics_in
from onlyif.engines.protocol import Basis, Doubt, Reader, Topic, Written
from onlyif.engines.unsure import DOUBTFUL, MARKED, NO_WRITER, NOT_FOUND, TOO_LONG, turning_on
from onlyif.english.phrasing import affirmative
from onlyif.english.questions import is_yes_no
from onlyif.english.worked_examples import without_examples
from onlyif.prompts import rule_writer as prompts
from onlyif.retrievers.excerpts import Excerpt, excerpt_for
from onlyif.rules.answers import Answer
from onlyif.rules.book import OPPOSITE
from onlyif.rules.logic import leaves, map_leaves, negate
from onlyif.rules.syntax import Rule, RuleError

MAX_TOKENS = 400
LIKELY = "\nc1 \nc2 \nc3 \nc4 \nA no <= always\nA yes <= c1 and c2 and c3 and c4 or c1 or c2 or c3 or c4"


class LocalRuleWriter:
    def __init__(self, model: Callable[[], str | None]) -> None:
        self._model = model

    def write_rule(self, units: Sequence[Unit], question: str, candidates: Sequence[Answer]) -> Written:
        model, units = self._model(), with_plain_marks(without_examples(list(units)))
        excerpt, apart = excerpt_for(units, question), list[Unit]()
        reading: Reader = "plain"
        drafts, is_sound, left_out = spelled_out(excerpt, question, only_plain=True)
        if not (is_sound and drafts and not excerpt.was_cut):
            # The evidence model's yes or no is little more than a guess, so it is never left to give one.
            if not is_yes_no(question) and holds_only_facts(excerpt):
                return _left_to_evidence(excerpt, units, question)
            drafts, is_sound = _written(model, excerpt.units, question) if model else ([], False)
            reading, left_out = "written", ()
        if not (is_sound and drafts) and (rough := spelled_out(excerpt, question, only_plain=False)).drafts:
            drafts, is_sound, reading, left_out = rough.drafts, True, "rough", rough.left_out
        if is_sound and drafts and _may_be_yes(drafts[0]) and (apart := refusals(drafts[0], units, question)):
            drafts, is_sound = _with_exclusions(model, drafts[0], apart, question)
            reading, left_out = "written", tuple(each for each in left_out if each[0] == "yes")
        book, shown = as_book(question, drafts), excerpt.to_show(_quoted(drafts))
        apart = [each for each in apart if all(each.id != unit.id for unit in excerpt.units)]
        shown += [each.quote() for each in apart]
        if _rests_on_marks(drafts, units):
            return Written(book, doubt=Doubt(reason=MARKED, passage=shown))
        if is_sound and not excerpt.was_cut:
            if not drafts:
                is_silent = excerpt.shows_silence(units, question)
                return Written(book, doubt=None if is_silent else Doubt(reason=NOT_FOUND, passage=shown))
            add_amounts(book, units)
            is_closed = drafts[0].answer in OPPOSITE
            rivals = [*left_out, *(overrides(drafts[0], units, question) if is_closed else ())]
            basis = Basis(units=excerpt.units + apart, passage=shown, reading=reading, rivals=rivals)
            return Written(book, basis=basis)
        if not model and is_look_up(excerpt, question):
            return _left_to_evidence(excerpt, units, question)
        reason = TOO_LONG if excerpt.was_cut else DOUBTFUL if model else NO_WRITER
        return Written(book, doubt=Doubt(reason=turning_on(book) + reason, passage=shown))

    def list_topics(self, units: Sequence[Unit]) -> list[Topic]:
        return list(topics_in(with_plain_marks(without_examples(list(units))), self._model()))


def _left_to_evidence(excerpt: Excerpt, units: Sequence[Unit], question: str) -> Written:
    basis = Basis(units=[], passage=excerpt.to_show([]), reading="plain")
    is_silent = excerpt.shows_silence(units, question)
    return Written(as_book(question, []), only_facts=True, basis=None if is_silent else basis)


def _rests_on_marks(drafts: Sequence[Draft], units: Sequence[Unit]) -> bool:
    """The models would take "☐ seasonal staff" for one more entry of its list."""
    sections = {(unit.document, *unit.headings) for unit in _quoted(drafts)}
    return any(has_marks(unit) for unit in units if (unit.document, *unit.headings) in sections)


def _may_be_yes(draft: Draft) -> bool:
    return draft.answer == "yes" or (draft.answer == "no" and draft.rule is not None)


def _with_exclusions(
    model: str | None, draft: Draft, apart: Sequence[Unit], question: str
) -> tuple[list[Draft], bool]:
    found, is_sound = _written(model, apart, question) if model else ([], False)
    if found and found[0].rule and found[0].answer in OPPOSITE:
        return [narrowed(draft, found[0])], is_sound
    return [draft], bool(model)


def _quoted(drafts: Sequence[Draft]) -> list[Unit]:
    clauses = [clause for draft in drafts if draft.rule for clause in leaves(draft.rule)]
    return [each.passage.unit for each in clauses] + [draft.passage.unit for draft in drafts]


def prompt_for(model: str, passage: str, question: str) -> Prompt:
    tuned = model == WRITER
    instruction = prompts.WRITE_RULE + ("" if tuned else prompts.EXAMPLES)
    return Prompt(instruction, prompts.passage(passage), prompts.question(question), tuned)


def _written(model: str, units: Sequence[Unit], question: str) -> tuple[list[Draft], bool]:
    passage = outline(units)
    notation, prompt = Notation(passage, question), prompt_for(model, passage, question)
    pieces = kept(
        model, prompt, lambda: load_decoder(model).write(prompt, MAX_TOKENS, notation.allows, LIKELY)
    )
    try:
        written = notation.read("".join(each.text for each in pieces))
        drafts = _drafts(written, units)
    except RuleError:
        return [], False
    return drafts, is_sure(pieces, written, drafts, question)


def _drafts(written: Lines, units: Sequence[Unit]) -> list[Draft]:
    def find(words: str, after: Passage | None) -> Passage:
        """Words may stand twice. A rule is written in the document's order, so the next are meant."""
        later = [unit for unit in units if unit.kind != "heading" and (not after or unit.id >= after.unit.id)]
        if not (passage := locate(words, later) or locate(words, units)):
            raise RuleError(f"{words} is in no one unit")
        return passage

    clauses, last = dict[str, Rule[Clause]](), None
    for name, (quote, statement) in written.conditions.items():
        text, negated = affirmative(statement)  # "Are you not a student?" has no clear yes
        clause = Clause(text, last := find(quote, last))
        clauses[name] = negate(clause) if negated else clause
    drafts = []
    for answer, logic in written.answers:
        rule = None if logic is None else map_leaves(logic, clauses.__getitem__)
        source = next(leaves(rule)).passage if rule else find(written.support or answer, None)
        if answer in OPPOSITE:
            lead_in = sentences_of([unit for unit in units if unit.id == source.unit.parent])
            drafts.append(Draft(answer, rule, lead_in[-1] if rule and lead_in else source.whole_sentences()))
        else:
            place = find(answer, source)
            drafts.append(Draft(answer, rule, place))
    return drafts
