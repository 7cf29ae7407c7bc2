"""Writes into the owner's book that a finding may stand, or that the documents were reviewed."""

from collections.abc import Collection, Sequence

from onlyif.documents.units import Unit
from onlyif.errors import InputError
from onlyif.loading import LoadedRule
from onlyif.migrations.books import with_review
from onlyif.review.checking import Report
from onlyif.rules.book_writing import rewritten
from onlyif.rules.citing import Sources
from onlyif.rules.revisions import review_of


def accepted(
    rule: LoadedRule, report: Report, findings: Collection[str], units: Sequence[Unit] | None
) -> str:
    """The book's new text. `findings` are ids or kinds, and `units` the documents that were reviewed."""
    data, book, current = dict(rule.as_written), rule.book, [*report.accepted, *report.findings]
    for name in findings:
        if all(name not in (each.id, each.kind) for each in current):
            raise InputError(f"The book has no finding {name}. Copy the id in brackets from `onlyif check`.")
    if findings:
        chosen = [each for each in report.findings if each.id in findings or each.kind in findings]
        data["accepted"] = book.accepted | {each.id: each.message for each in chosen}
    if units is not None:
        sources = Sources(book.sources, units)
        quoted = {found.unit.document for _, line in book.lines() if (found := sources.find(line))}
        data = with_review(data, review_of(units, quoted if book.one_question else None))
    return rewritten(rule.text, data)
