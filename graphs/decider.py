"""The nodes from a reviewed rule to its result, called in order, for people whom no model has to read.

A run of the graph costs many times what these nodes do, which tells on a list of 100,000.
"""

import time
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Self

from onlyif.core.book import Book
from onlyif.core.facts import Fact
from onlyif.core.result import Result
from onlyif.core.review import ReviewedRule
from onlyif.core.units import Unit
from onlyif.engines.adoption import unplaced
from onlyif.nodes.adopt_rule import adopt_rule
from onlyif.nodes.apply_facts import facts_by_code
from onlyif.nodes.report import report
from onlyif.nodes.solve import solve
from onlyif.state.options import GraphOptions
from onlyif.state.schemas import Request
from onlyif.state.settings import KeptSettings
from onlyif.state.state import State, Update


class Decider:
    def __init__(self, rule: ReviewedRule | Book, question: str, options: GraphOptions) -> None:
        settings = KeptSettings(context_words=None, max_questions=0, prompts={})
        request = Request(question=question, rule=rule, task="qa")
        self._options, self.state = options, State(request=request, settings=settings, started=0, units=[])

    @classmethod
    def on_documents(
        cls,
        rule: ReviewedRule | Book,
        question: str,
        units: Sequence[Unit],
        warnings: list[str],
        options: GraphOptions,
    ) -> Self:
        decider = cls(rule, question, options)
        decider.state.units, decider.state.warnings = list(units), {"read": warnings}
        _apply(decider.state, adopt_rule(decider.state, options))
        decider.state.units = []  # the quotes are found, and nothing later reads the rest
        return decider

    @classmethod
    def of_book(cls, book: Book, name: str) -> Self:
        """With no document, so its quotes have no place."""
        decider, rule = (
            cls(book, book.decisions[name].question, GraphOptions()),
            unplaced(book, book.decisions[name]),
        )
        given: Update = {
            "candidates": rule.answers,
            "conditions": rule.conditions,
            "variables": rule.variables,
        }
        _apply(decider.state, given | {"decision": name, "question_has_facts": False})
        return decider

    def decide(self, facts: Mapping[str, Fact], today: date | None = None) -> Result | None:
        """None where a model has to read the facts or the question."""
        request = self.state.request.model_copy(update={"facts": facts, "today": today or date.today()})
        state = self.state.model_copy(update={"request": request, "started": time.time()})
        if state.question_has_facts or (update := facts_by_code(state)) is None:
            return None
        _apply(state, update)
        _apply(state, solve(state, self._options))
        return report(state, self._options)["result"]


def _apply(state: State, update: Update) -> None:
    values: dict[str, Any] = dict(update)
    merged = {key: getattr(state, key) | values[key] for key in ("findings", "warnings") if key in values}
    state.__dict__.update(values | merged)
