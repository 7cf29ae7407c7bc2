"""What one server serves: its documents and its book as they now stand, and what its operator chose."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from flask import current_app

from onlyif.documents.units import Unit
from onlyif.engines.choice import Model, engine_for
from onlyif.integrations.edition import Edition
from onlyif.loading import LoadedRule, load, load_rule, units_in
from onlyif.rules.citing import file_name
from onlyif.watching import Watched
from onlyif.web.jobs import Jobs

CHAT_CALLS_AT_ONCE = 4


class Policy(NamedTuple):
    loaded: list[dict[str, Any]]
    units: list[Unit]
    warnings: list[str]

    @property
    def title(self) -> str:
        first = self.units[0]
        is_one = first.document == self.units[-1].document
        return first.text if is_one and first.kind == "heading" else "Ask the policy"


class Published(NamedTuple):
    """What one request sees, whatever happens to the files meanwhile."""

    policy: Policy
    rule: LoadedRule | None
    edition: Edition | None

    @property
    def version(self) -> tuple[object, ...]:
        return self.rule and self.rule.text, *(each["text"] for each in self.policy.loaded)


class Site:
    def __init__(self, files: Sequence[Path], rule: Path | None, model: Model = None) -> None:
        """`rule` is where the book is, or is to be made."""
        self.files, self.rule, self.model = list(files), rule, model
        self._had_a_book = self.is_published
        # The local engine already uses every core.
        self.jobs = Jobs(CHAT_CALLS_AT_ONCE if engine_for(model).concluder else 1)
        self._policy = Watched(self.files, self._read_policy)
        self._with_book = Watched([*self.files, *([rule] if rule else [])], self._read_book)

    @property
    def is_published(self) -> bool:
        """False while there is no book, or only a draft that its owner has not yet put to use."""
        return bool(self.rule and self.rule.exists())

    def policy(self) -> Policy:
        return self._policy.now()

    def published(self) -> Published:
        self._had_a_book |= self.is_published  # if it then goes, no model quietly takes its place
        return self._with_book.now() if self._had_a_book else Published(self.policy(), None, None)

    def _read_policy(self) -> Policy:
        loaded, skipped = load(self.files)
        # Visitors need not know the server's folders.
        loaded = [each | {"source": file_name(each["source"])} for each in loaded]
        units, unread = units_in(loaded)
        return Policy(loaded, units, skipped + unread)

    def _read_book(self) -> Published:
        assert self.rule
        policy, rule = self.policy(), load_rule(self.rule)
        return Published(policy, rule, Edition(rule.book, policy.loaded))


def site() -> Site:
    own: Site = current_app.extensions["onlyif"]
    return own
