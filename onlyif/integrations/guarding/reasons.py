"""Why a call was not allowed. No fact's value is in it, since those that were looked up may be private."""

from collections.abc import Iterator, Mapping

from onlyif.documents.doubts import doubt_warnings
from onlyif.prompts import guard as prompts
from onlyif.result import Result
from onlyif.rules.book import Book
from onlyif.rules.dependencies import reached_from
from onlyif.views.decisive import deciding_leaves, decisive_quotes
from onlyif.views.summary import expression_in_words, one_line, place

MOST_LINES = 8


def reasons(result: Result, askable: Mapping[str, str], *, is_unsettled: bool) -> str:
    """`askable` are the facts that the agent can give, each with its argument."""
    book = result.book
    assert book
    lines = [(prompts.UNSETTLED if is_unsettled else prompts.NO).format(book.decision.question)]
    lines += [prompts.SAYS.format(each.words, place(each)) for each in decisive_quotes(result)[:MOST_LINES]]
    if not is_unsettled:
        lines += list(dict.fromkeys(_findings(result, book)))[:MOST_LINES]
    lines += _cautions(result, book)
    lines += list(_questions(result, book, askable))[:MOST_LINES]
    return "\n".join(map(one_line, dict.fromkeys(lines)))


def _findings(result: Result, book: Book) -> Iterator[str]:
    assumed = {each.name for each in result.assumed}
    for answer in (*result.answers, *result.ruled_out):
        for leaf in deciding_leaves(answer.reason) if answer.reason else ():
            if leaf.holds is not None and leaf.text not in assumed:
                is_condition = leaf.kind == "condition"
                words = book.conditions[leaf.text].text if is_condition else expression_in_words(leaf.text)
                yield (prompts.IS_SO if leaf.holds else prompts.IS_NOT_SO).format(words)


def _cautions(result: Result, book: Book) -> Iterator[str]:
    yield from (prompts.HEDGE.format(each.hedge) for each in result.answers if each.hedge)
    yield from (prompts.DRAFT.format(each.ruling) for each in result.steps if each.is_draft)
    yield from (prompts.NOTE.format(each.note) for each in book.decisions.values() if each.note)
    yield from doubt_warnings(result.doubts)


def _questions(result: Result, book: Book, askable: Mapping[str, str]) -> Iterator[str]:
    asked = {each.name: each.asked for each in result.variables} | {
        e.id: e.question for e in result.conditions
    }
    unknown = [name for answer in result.answers for name in answer.missing]
    unknown += [each.name for each in result.assumed]
    lacking = [each for name in unknown for each in _facts_for(name, result, book, askable)]
    for name in dict.fromkeys(lacking):
        root, bracket, within = name.partition("[")
        question = asked.get(name, name)
        if root in askable:
            yield prompts.ASK.format(question, askable[root] + bracket + within)
        else:
            yield prompts.NOT_ON_RECORD.format(question)


def _facts_for(name: str, result: Result, book: Book, askable: Mapping[str, str]) -> list[str]:
    """For a condition that code settles, the facts that it still lacks."""
    if name in askable or name not in book.conditions:
        return [name]
    lacking = {each.name for each in result.variables if each.value is None}
    lacking |= {
        e.id for e in result.conditions if e.verdict == "not_mentioned" and not book.conditions[e.id].when
    }
    return [each for each in reached_from(book, [name]) if each in lacking] or [name]
