"""A report as the owner's list of things to do, each tied to where it is dealt with."""

from onlyif.review.checking import Report
from onlyif.rules.book import Book, Where
from onlyif.rules.places import entries_of
from onlyif.views.book_page import Group, Task


def tasks_of(book: Book, report: Report) -> list[Task]:
    entries = entries_of(book)

    def nearest(where: Where) -> Where:
        return where if where in entries or not where else nearest(where[:-1])

    tasks = []
    for change in report.changes:
        tasks.append(
            Task("changed", change.words, refused=[book.decisions[e].question for e in change.decisions])
        )
    # A line that several decisions rest on is mended once.
    faults = {each.where: each for each in report.faults}.values()
    for remark in (*faults, *{each.where: each for each in report.refusals}.values()):
        tasks.append(Task("examples" if remark.where[0] == "examples" else "mistakes", *remark))
    tasks += (
        Task("rulings", getattr(entries[each.where], "ruling", ""), each.where) for each in report.drafts
    )
    for finding in report.findings:
        groups: dict[str, Group] = {"disputed": "examples", "unused": "unused"}
        group = groups.get(finding.kind, "findings")
        tasks.append(Task(group, finding.message, nearest(finding.where), finding.id, finding.passage))
    return tasks
