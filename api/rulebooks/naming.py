"""Names for a book's conditions and variables. A model says which mean the same, and code checks."""

from collections.abc import Sequence
from typing import NamedTuple

from onlyif.core.names import as_name, name_for, unused
from onlyif.core.quoting import plain
from onlyif.core.rules import is_name
from onlyif.engines.choice import Model, engine_for
from onlyif.engines.protocol import Named, Rulebook

_COLUMNS = ("id", "question", "scenario", "today")


class Names(NamedTuple):
    """By the name that each had in its own rule."""

    conditions: dict[str, str]
    variables: dict[str, str]


def as_valid(name: str) -> str:
    return as_name(name) if is_name(as_name(name)) else name_for(name)


def shared_names(rules: Sequence[Rulebook], model: Model) -> list[Names]:
    variables = [(n, each) for n, rule in enumerate(rules) for each in rule.variables]
    conditions = [(n, each) for n, rule in enumerate(rules) for each in rule.conditions]
    things = [
        *(Named(each.name, each.question, _section(rules[n])) for n, each in variables),
        *(Named(name_for(each.text), each.text, each.quote.section or "") for _, each in conditions),
    ]
    wished = iter(engine_for(model).writer.share_names(things) if things else ())
    names, taken = [Names({}, {}) for _ in rules], dict[object, str]()

    def granted(*fit: object) -> str:
        wish = as_valid(next(wished))
        return taken.setdefault((wish, *fit), unused(wish, [*_COLUMNS, *taken.values()]))

    for n, variable in variables:
        names[n].variables[variable.name] = granted(variable.type, variable.unit)
    for n, condition in conditions:
        names[n].conditions[condition.id] = granted(
            names[n].variables.get(condition.variable or ""), plain(condition.test or "")
        )
    return names


def _section(rule: Rulebook) -> str:
    return next((each.quote.section for each in rule.answers if each.quote and each.quote.section), "")
