"""Takes a reviewed rule in place of identification, after finding its quotes in the documents."""

from onlyif.core.errors import InputError
from onlyif.core.questions import plain
from onlyif.core.result import Answer, Condition
from onlyif.core.review import Quoted, ReviewedRule
from onlyif.core.review_quotes import Sources
from onlyif.engines.phrasing import as_question
from onlyif.nodes.augment import augment
from onlyif.nodes.state import Json, Setup, Work, units_of


def adopt_rule(state: Work, setup: Setup) -> Json:
    rule, units = ReviewedRule.model_validate(state["request"]["rule"]), units_of(state)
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
    augment(conditions, units)
    warnings = []
    if sources.changed:
        warnings.append(
            f"{changed} Its quotes still match, but a condition may have been added. Review it again."
        )
    if plain(rule.question) != plain(state["request"]["question"]):
        warnings.append(
            f'The rule was reviewed for another question, and this answers that one: "{rule.question}"'
        )
    return {
        "candidates": [
            Answer(text=each.text, rule=each.rule, quote=quotes[name]).model_dump()
            for name, each in answers.items()
        ],
        "conditions": [condition.model_dump() for condition in conditions],
        "warnings": {"adopt_rule": warnings},
    }
