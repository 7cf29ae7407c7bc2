"""The book under review: reading it, checking it, and saving it without losing anyone's edit."""

import hashlib
import json
import secrets
import threading
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple, TypeVar

from flask import g

from onlyif.errors import InputError
from onlyif.loading import LoadedRule, load_rule
from onlyif.lru_cache import LruCache
from onlyif.review.checking import Report, check_book
from onlyif.review.flaws import Flaw, flaws_in
from onlyif.review.meanings import logic_of
from onlyif.rules.book import Book
from onlyif.rules.book_file import read_book_text
from onlyif.safe_write import Target
from onlyif.web.jobs import Job, Jobs, Say
from onlyif.web.limits import REVIEW_JOBS_AT_ONCE
from onlyif.web.site import Policy, Site

T = TypeVar("T")


class NoBook(InputError):
    """There is none yet."""


class BrokenBook(InputError):
    """The file does not load."""


class ChangedElsewhere(InputError):
    def __init__(self) -> None:
        super().__init__(
            "The book or the policy was changed after this page was drawn, so nothing was saved."
        )


class Opened(NamedTuple):
    """What one request sees, whatever happens to the files meanwhile."""

    rule: LoadedRule
    policy: Policy
    version: str

    @property
    def book(self) -> Book:
        return self.rule.book


class Desk:
    def __init__(self, site: Site) -> None:
        assert site.rule, "reviewing needs a place for the book"
        self.site, self.published_path = site, site.rule
        self._saving, self._starting = threading.RLock(), threading.Lock()
        # Queues of its own, so that people who ask do not wait behind the owner.
        self._jobs, self._proofs = Jobs(REVIEW_JOBS_AT_ONCE), Jobs(1)
        self._proving: dict[str, Job[list[Flaw]]] = {}
        self._reports = LruCache[tuple[object, ...], Report](2)

    @property
    def path(self) -> Path:
        """A draft has a file of its own, so that it is not taken for reviewed, even after a restart."""
        own = self.published_path
        return own if self.site.is_published else own.with_stem(f"{own.stem}.draft")

    def text(self) -> str:
        """Empty where there is no book."""
        return read_book_text(self.path) if self.path.exists() else ""

    def version(self) -> str:
        return version_of(self.text(), self.site.policy())

    def opened(self, version: str | None = None) -> Opened:
        """`version` is the one that a form was drawn from."""
        policy = self.site.policy()
        if not self.path.exists():
            raise NoBook(f"There is no book at {self.path}.")
        try:
            rule = load_rule(self.path)
        except InputError as error:
            raise BrokenBook(str(error)) from None
        opened = Opened(rule, policy, version_of(rule.text, policy))
        if version not in (None, opened.version):
            raise ChangedElsewhere
        return opened

    def save(self, text: str, version: str) -> None:
        with self._saving:
            target = Target(self.path, self.site.files)
            if self.version() != version:
                raise ChangedElsewhere
            target.write_text(text)

    def publish(self, version: str) -> None:
        with self._saving:
            draft, target = self.path, Target(self.published_path, self.site.files)
            text = self.opened(version).rule.text
            if draft != target.path:
                target.write_text(text.replace("\r\n", "\n"))
                draft.unlink()

    def start(self, work: Callable[[Say], T]) -> Job[T]:
        """An owner may have several tabs at work."""
        return self._jobs.start(work, secrets.token_hex())

    def ahead_of(self, job: Job[T]) -> int:
        return self._jobs.ahead_of(job) or self.site.jobs.ahead_of(job)

    def report(self, opened: Opened) -> tuple[Report, bool]:
        """And whether the proofs are in it. They can take a minute, and no page waits for them."""
        job = self._proofs_of(opened.book)
        is_proved = job.is_done()
        rule, flaws = opened.rule, job.future.result() if is_proved else []
        key = opened.version, job, is_proved
        report = self._reports.get(key, lambda: check_book(rule.book, opened.policy.units, rule.lines, flaws))
        return report, is_proved

    def _proofs_of(self, book: Book) -> Job[list[Flaw]]:
        """Approving or rewording leaves the logic as it was, and so needs no new proof."""
        texts = [each.text for each in book.conditions.values()]
        key = repr([logic_of(book), list(book.decisions), texts, date.today()])

        def prove(_: Say) -> list[Flaw]:
            with self._starting:
                is_wanted = key in self._proving
            return list(flaws_in(book)) if is_wanted else []

        with self._starting:
            if key not in self._proving:
                self._proving = {key: self._proofs.start(prove, secrets.token_hex())}
            return self._proving[key]


def version_of(text: str, policy: Policy) -> str:
    documents = [each["text"] for each in policy.loaded]
    return hashlib.sha256(json.dumps([text, documents]).encode()).hexdigest()[:32]


def desk() -> Desk:
    own: Desk = g.desk
    return own
