"""A report as the owner's list of things to do, each tied to where it is dealt with."""

from onlyif.review.checking import Report, outcomes_in
from onlyif.review.findings import Finding
from onlyif.rules.book import Book, Example, Where
from onlyif.rules.places import entries_of
from onlyif.views.book_page import Group, Task


def tasks_of(book: Book, report: Report) -> list[Task]:
    entries = entries_of(book)

    def nearest(where: Where) -> Where:
        return where if where in entries or not where else nearest(where[:-1])

    def task(group: Group, words: str, where: Where, finding: str = "") -> Task:
        if isinstance(example := entries.get(where), Example):
            reader = "A second reader" if example.disputed else "The example"
            got = outcomes_in(book, [example])[0][1]
            return Task(
                "examples", f"{reader} expects {example.expect}, and the book gives {got}.", where, finding
            )
        return Task(group, words, nearest(where), finding)

    tasks = []
    for change in report.changes:
        refused = [book.decisions[name].question for name in change.decisions]
        tasks.append(Task("changed", change.words, refused=refused))
    # A line that several decisions rest on is mended once.
    for remarks in (report.faults, report.refusals):
        tasks += (task("mistakes", *each) for each in {each.where: each for each in remarks}.values())
    for draft in report.drafts:
        tasks.append(Task("rulings", getattr(entries[draft.where], "ruling", ""), draft.where))
    alike: dict[str, list[Finding]] = {}
    for finding in report.findings:
        if finding.passage:
            tasks.append(Task("unused", finding.message, (), finding.id, finding.passage))
        else:
            alike.setdefault(finding.id, []).append(finding)
    # Those with one id are accepted together, and so are read together.
    for name, findings in alike.items():
        tasks.append(task("findings", " ".join(each.message for each in findings), findings[0].where, name))
    return tasks
