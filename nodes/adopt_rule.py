"""Takes a reviewed rule in place of identification, after finding its quotes in the documents."""

from onlyif.core.answers import Answer, Condition
from onlyif.core.errors import InputError
from onlyif.core.quoting import plain
from onlyif.core.review import Quoted
from onlyif.core.review_quotes import Sources
from onlyif.engines.augmentation import augment
from onlyif.engines.protocol import Rulebook
from onlyif.english.phrasing import as_question
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update


def adopt_rule(state: State, options: GraphOptions) -> Update:
    rule, units = state.request.rule, state.units
    assert rule
    sources, answers = Sources(rule, units), {f"answer {n}": each for n, each in enumerate(rule.answers, 1)}
    quoted: dict[str, Quoted] = {**answers, **rule.conditions}
    quotes = {name: passage.quote() for name, each in quoted.items() if (passage := sources.find(each))}
    changed = (
        f"{', '.join(sources.changed)} has changed since the rule was saved, or is now read differently."
    )
    if lost := "; ".join(f'{name} "{each.quote}"' for name, each in quoted.items() if name not in quotes):
        cause = (
            f"{changed} These quotes no longer match"
            if sources.changed
            else "These quotes of the rule are not in the documents"
        )
        raise InputError(f"{cause}: {lost}. Correct them and their conditions, or save the rule again.")

    conditions = [
        Condition(
            id=name, text=each.text, question=each.question or as_question(each.text), quote=quotes[name]
        )
        for name, each in rule.conditions.items()
    ]
    augment(Rulebook(conditions=conditions), units)
    warnings = []
    if sources.changed:
        warnings.append(
            f"{changed} Its quotes still match, but a condition may have been added. Review it again."
        )
    if is_another_question := plain(rule.question) != plain(state.request.question):
        warnings.append(
            f'The rule was reviewed for another question, and this answers that one: "{rule.question}"'
        )
    return {
        "candidates": [
            Answer(text=each.text, rule=each.rule, quote=quotes[name]) for name, each in answers.items()
        ],
        "conditions": conditions,
        # A reviewed rule has already left out what its own question states.
        "question_has_facts": is_another_question,
        "warnings": {"adopt_rule": warnings},
    }
