"""Takes a reviewed rule in place of identification. Of a rulebook, the question's own decision."""

from onlyif.core.book import Book
from onlyif.engines.adoption import ONLY_DECISION, adopt, as_book
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update


def adopt_rule(state: State, options: GraphOptions) -> Update:
    assert state.request.rule
    book, question, is_book = (
        as_book(state.request.rule),
        state.request.question,
        isinstance(state.request.rule, Book),
    )
    name = book.decision_for(question)
    is_reworded, names = name is None, list(book.decisions)
    if is_reworded and is_book:
        asked = [each.question for each in book.decisions.values()]
        if (chosen := options.engine(state).judge.same_question(question, asked)) is None:
            listed = " ".join(asked[:20]) + " …" * (len(asked) > 20)
            return {
                "warnings": {"adopt_rule": [f"This question is not in the rulebook. It decides: {listed}"]}
            }
        name = names[chosen]
    decision = book.decisions[name or ONLY_DECISION]
    rulebook, warnings = adopt(book, decision, state.units)
    if is_reworded and not is_book:
        warnings.append(
            f'The rule was reviewed for another question, and this answers that one: "{decision.question}"'
        )
    return {
        "candidates": rulebook.answers,
        "conditions": rulebook.conditions,
        "variables": rulebook.variables,
        "decision": name if is_book else None,
        "understood_as": decision.question if is_book and (is_reworded or question == name) else None,
        # A reviewed rule has already left out what its own question states.
        "question_has_facts": is_reworded,
        "warnings": {"adopt_rule": warnings},
    }
