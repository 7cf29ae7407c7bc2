"""Takes a reviewed rule in place of identification. Of a rulebook, the question's own decision."""

from onlyif.engines.adoption import adopt, is_any_refused, names_like
from onlyif.english.names import as_name
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.input_documents import book_in
from onlyif.nodes.state import State, Update
from onlyif.rules.book import Book

QUESTIONS_SHOWN = 20
ANOTHER_QUESTION = 'The rule was reviewed for another question, and this answers that one: "{}"'
OUTSIDE = "This question is not in the rulebook, so it was put to a model. Nobody has reviewed the answer."


def adopt_rule(state: State, options: GraphOptions) -> Update:
    assert state.request.rule
    book, question = book_in(state.request.rule), state.request.question
    exact = book.decision_for(question)
    name = exact or (
        next(iter(book.decisions)) if book.one_question else _in_other_words(book, state, options)
    )
    if name is None:
        return _not_held(book, state, options)
    own, warnings = adopt(book, name, state.units)
    if book.one_question and not exact:
        own.decision.note = " ".join(
            filter(None, [own.decision.note, ANOTHER_QUESTION.format(own.decision.question)])
        )
    is_renamed = not exact or as_name(question) == name
    return {
        "book": own,
        "units": [],  # the book now holds every quote, and each later stage would load them all again
        "decision": None if book.one_question else name,
        "understood_as": own.decision.question if is_renamed and not book.one_question else None,
        # A reviewed rule has already left out what its own question states.
        "question_has_facts": not exact,
        "warnings": {"adopt_rule": warnings},
    }


def _in_other_words(book: Book, state: State, options: GraphOptions) -> str | None:
    if names_like(book, state.request.question) is not None:
        return None
    asked = [each.question for each in book.decisions.values()]
    chosen = options.engine(state).judge.same_question(state.request.question, asked)
    return None if chosen is None else list(book.decisions)[chosen]


def _not_held(book: Book, state: State, options: GraphOptions) -> Update:
    """A caller who plainly meant the book is never given an answer from outside it."""
    near = names_like(book, state.request.question)
    is_keyed = any(as_name(key).partition("[")[0] in book.names for key in state.request.facts or ())
    if not (options.only_the_book or is_keyed or near is not None or is_any_refused(book, state.units)):
        return {"outside_book": True, "warnings": {"adopt_rule": [OUTSIDE]}}
    asked = [each.question for each in book.decisions.values()]
    listed = " ".join(asked[:QUESTIONS_SHOWN]) + (" …" if len(asked) > QUESTIONS_SHOWN else "")
    advice = f"Did you mean {' or '.join(near)}?" if near else f"It decides: {listed}"
    return {"warnings": {"adopt_rule": [f"This question is not in the rulebook. {advice}"]}}
