"""The rule behind a question, as a file for its owner to correct."""

from onlyif.asking import ask_loaded, make_request
from onlyif.engines.choice import Model
from onlyif.errors import InputError
from onlyif.loading import Documents, load, units_in
from onlyif.nodes.graph_options import GraphOptions
from onlyif.result import Result
from onlyif.rules.book import Book, BookAnswer, book_of_one_question
from onlyif.rules.citing import for_saving, quoting
from onlyif.rules.dependencies import only, reached_from, tested_variable
from onlyif.rules.revisions import review_of
from onlyif.rules.syntax import parse


def identify_rule(documents: Documents, question: str, model: Model = None) -> tuple[Book, list[str]]:
    """The rule, and warnings."""
    loaded, warnings = load(documents)
    result = ask_loaded(GraphOptions("auto", model, for_review=True), loaded, make_request(question=question))
    if result.unsure and not result.answers:
        raise InputError(f"There is no rule to save. {result.warnings[-1]}")
    if (book := book_behind(result)) is None:
        raise InputError("The documents do not cover this question, so there is no rule to save. Reword it.")
    # A reviewer corrects a condition's text, so its limit and its definitions are read from that on loading.
    inputs = reached_from(book, [parse(each.formula) for each in book.decision.answers if each.formula])
    for name, condition in book.conditions.items():
        condition.when = condition.when if tested_variable(book, name) in inputs else None
        condition.limit, condition.see = None, []
    if not book.conditions:
        warnings.append("No conditions were found. Add any that the answer depends on.")
    book, units = only(book, next(iter(book.decisions))), units_in(loaded)[0]
    quoted = {line.found.document for _, line in book.lines() if line.found}
    return for_saving(book, units).model_copy(update=review_of(units, quoted)), warnings + result.warnings


def book_behind(result: Result) -> Book | None:
    """With a quote on every answer. None where no answer stands on the documents."""
    read = [BookAnswer(text=each.text, **quoting(each.quote)) for each in result.answers]
    book = result.book.model_copy(deep=True) if result.book else book_of_one_question(result.question, read)
    first = next((each.found for each in book.conditions.values()), None)
    answers = [each for each in book.decision.answers if each.found or each.rule]
    book.decision.answers = [each.model_copy(update=quoting(each.found or first)) for each in answers]
    book.decision.question = result.question
    return only(book, next(iter(book.decisions))) if answers else None
