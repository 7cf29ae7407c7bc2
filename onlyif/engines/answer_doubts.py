"""What code can see to be amiss in a plain answer. It runs no model."""

from collections.abc import Iterator, Sequence

from onlyif.documents.quoting import Passage, passage_of
from onlyif.documents.units import Quote, Unit
from onlyif.engines.protocol import Inquiry
from onlyif.engines.unsure import AT_ONCE, LEFT_OUT, NONE_FITS, OTHER_CASE, RIVALS, WRONG_CELL
from onlyif.english.figures import find_quantities
from onlyif.english.provisions import may_state_a_rule
from onlyif.english.quantities import Quantity, comparable, meets
from onlyif.retrievers.lexical import meaning
from onlyif.retrievers.references import statements_in
from onlyif.rules.answers import Answer, Outcome


def tiers_at_once(outcome: Outcome) -> str | None:
    """Answers with conditions of their own are alternatives, and so are figures of one kind."""
    answers = outcome.answers
    kinds = [figure.kind for each in answers for figure in find_quantities(each.text)[:1]]
    is_torn = sum(bool(each.rule) for each in answers) > 1 or len(set(kinds)) < len(kinds)
    return AT_ONCE.format("; ".join(each.text for each in answers)) if is_torn else None


def outranked(outcome: Outcome, rivals: Sequence[tuple[str, Quote]]) -> str | None:
    """A sentence that speaks for the other answer stands against this one, until a condition in it fails."""
    failed = [each.quote for each in outcome.conditions if each.verdict == "contradicted"]
    for answer, sentence in rivals:
        is_refuted = any(
            each.document == sentence.document and sentence.start <= each.start < sentence.end
            for each in failed
        )
        if answer != outcome.answers[0].text and not is_refuted:
            return LEFT_OUT.format(sentence.words)
    return None


def unread_rule(outcome: Outcome, units: Sequence[Unit]) -> str | None:
    """Where no model can read it again, a yes needs its section to set no rule but the one that was read."""
    read = _all_read(outcome, units)
    homes = [(each.unit.document, each.unit.headings) for each in read]
    section = [unit for unit in units if (unit.document, unit.headings) in homes]
    others = (each[0].text for each in statements_in(section, read))
    return next((LEFT_OUT.format(each) for each in others if may_state_a_rule(each)), None)


def misread_amounts(outcome: Outcome, units: Sequence[Unit], inquiry: Inquiry) -> Iterator[str]:
    """For a rule that may have left part of the passage out. The scenario is all that the person said."""
    read = _all_read(outcome, units)
    for answer in outcome.answers:
        for place in _passages([answer.quote], units):
            rivals = _rivals(place, read, units)
            if answer.by_refutation:
                yield from [NONE_FITS] * bool(rivals or len(outcome.ruled_out) > 1)
                continue
            yield from _unmet_limits(place, read, inquiry)
            if place.unit.cells and not _is_their_cell(place, answer, outcome, units, inquiry):
                yield WRONG_CELL.format(place.text)
            if rivals and not place.unit.cells and not _rests_on_something_true(answer, outcome):
                yield RIVALS.format(rivals[0], place.text)


def _all_read(outcome: Outcome, units: Sequence[Unit]) -> list[Passage]:
    quotes = [each.quote for each in (*outcome.answers, *outcome.ruled_out)]
    return _passages([*quotes, *(each.quote for each in outcome.conditions)], units)


def _passages(quotes: Sequence[Quote | None], units: Sequence[Unit]) -> list[Passage]:
    return [found for each in quotes if each and (found := passage_of(each, units))]


def _figures_in(passage: Passage) -> list[Quantity]:
    figures = find_quantities(passage.unit.text)
    return [each for each in figures if each.figure[0] < passage.end and each.figure[1] > passage.start]


def _is_read(figure: Quantity, unit: Unit, read: Sequence[Passage]) -> bool:
    return any(each.unit.id == unit.id and figure in _figures_in(each) for each in read)


def _rivals(place: Passage, read: Sequence[Passage], units: Sequence[Unit]) -> list[str]:
    """The section's other figures of the answer's kind, for which the rule has no place."""
    home = place.unit
    return [
        unit.text[slice(*other.figure)]
        for own in _figures_in(place)[:1]
        for unit in units
        if (unit.document, unit.headings) == (home.document, home.headings) and unit.kind != "heading"
        for other in find_quantities(unit.text)
        if other.kind == own.kind
        and (other.low, other.high) != (own.low, own.high)
        and not _is_read(other, unit, read)
    ]


def _rests_on_something_true(answer: Answer, outcome: Outcome) -> bool:
    """An answer that stands only because others fell would stand for a tier that was missed, too."""
    return bool(answer.rule) and True in outcome.verdicts.values()


def _unmet_limits(place: Passage, read: Sequence[Passage], inquiry: Inquiry) -> Iterator[str]:
    """A limit beside the answer that is no condition of the rule, and that the person's figures fail."""
    told = find_quantities(f"{inquiry.scenario} {inquiry.question}", inquiry.today)
    unit = place.unit
    for limit in _figures_in(Passage(unit, 0, len(unit.text)) if unit.cells else place.whole_sentences()):
        verdicts = {meets(each, limit) for each in told if comparable(each, limit)}
        if limit.bounded and verdicts == {False} and not _is_read(limit, unit, read):
            yield OTHER_CASE.format(place.text, unit.text[limit.start : limit.end])


def _is_their_cell(
    place: Passage, answer: Answer, outcome: Outcome, units: Sequence[Unit], inquiry: Inquiry
) -> bool:
    """Its row, and its column among those like it, must each be picked by a condition or by their words."""
    row = place.unit
    rows = [each for each in units if each.cells and (each.parent, each.header) == (row.parent, row.header)]
    column = next((n for n, (_, end) in enumerate(row.cells) if place.start < end), 0)
    met = [each for each in outcome.conditions if answer.rule and each.verdict == "satisfied"]
    said = meaning(" ".join([inquiry.question, inquiry.scenario, *(each.text for each in met)]))
    kinds = [{each.kind for each in _figures_in(Passage(row, *cell))} for cell in row.cells]
    alike = [n for n in range(1, len(row.header)) if kinds[n : n + 1] == [kinds[column]] and n != column]
    names = [" ".join(row.header[n : n + 1]) for n in (column, *alike)]
    has_row = any(each.unit.id == row.id for each in _passages([each.quote for each in met], units))
    keys = [each.text[: each.cells[0][1]] for each in (row, *(each for each in rows if each.id != row.id))]
    return _names_the_first(said, names) and (has_row or _names_the_first(said, keys) or column == 0)


def _names_the_first(said: set[str], names: Sequence[str]) -> bool:
    first, *others = (len(said & meaning(each)) for each in names)
    return all(first > each for each in others)
