"""An edit on its way from a form to the file."""

import hashlib
from dataclasses import dataclass, field

from onlyif.drafting.finishing import read_back
from onlyif.drafting.updating import data_of
from onlyif.errors import InputError
from onlyif.rules.book import Where
from onlyif.rules.book_writing import Data, rewritten
from onlyif.web.jobs import Job
from onlyif.web.reviewing.desk import Desk, Opened
from onlyif.web.reviewing.effects import Effects
from onlyif.web.reviewing.fields import (
    CANNOT_CHANGE_AN_OUTCOME,
    fields_of,
    mistakes_in,
    place_the_quote,
    values_of,
    with_a_new_line,
    with_fields,
    without,
)

WHOLE = "book"
"""The one field of an edit that has no `where`."""
ADDING = ("above", "below")
NOT_IN_THE_POLICY = "The policy does not have these words. Copy them exactly, from one paragraph or one row."


@dataclass
class Edit:
    """Its form carries all of it, so that a form that is left open for hours still works."""

    where: Where
    mode: str
    """One of "change", "delete" and `ADDING`."""
    version: str
    was: dict[str, str]
    """What the fields held when the form was drawn."""
    typed: dict[str, str]
    back: str = ""
    errors: dict[str, str] = field(default_factory=dict)
    theirs: dict[str, tuple[str, str]] | None = None
    """Where the book was changed elsewhere meanwhile: what each field of this line held, and now holds."""
    notes: list[str] = field(default_factory=list)
    proposed: str = ""
    """The book's new text, once it has no mistakes."""
    job: Job[Effects] | None = None

    @classmethod
    def begun(cls, desk: Desk, where: Where, mode: str = "change", back: str = "") -> "Edit":
        """It has no fields where the book has no such line."""
        if not where:
            version, text = desk.version(), desk.text().replace("\r\n", "\n")
            return cls((), "change", version, {WHOLE: text}, {WHOLE: text}, back)
        opened = desk.opened()
        fields = fields_of(opened.book, where)
        is_empty = mode in ADDING or not fields
        values = dict.fromkeys(fields, "") if is_empty else values_of(data_of(opened.rule), where, fields)
        return cls(where, mode, opened.version, values, dict(values), back)

    @property
    def changed(self) -> dict[str, str]:
        return {key: text for key, text in self.typed.items() if text != self.was.get(key)}

    @property
    def place(self) -> Where:
        """Of the line, once the edit is made."""
        return (*self.where[:-1], int(self.where[-1]) + 1) if self.mode == "below" else self.where

    @property
    def is_shown_first(self) -> bool:
        return self.mode != "change" or not self.changed.keys() <= CANNOT_CHANGE_AN_OUTCOME

    @property
    def mark(self) -> str:
        """Says that the owner has seen the effects of exactly this."""
        return hashlib.sha256(f"{self.version} {self.proposed}".encode()).hexdigest()

    def catch_up(self, desk: Desk) -> None:
        """With a book that was changed elsewhere. What was typed stays, and the rest is read afresh."""
        now = Edit.begun(desk, self.where, self.mode)
        self.theirs = {
            key: (self.was.get(key, ""), e) for key, e in now.was.items() if e != self.was.get(key)
        }
        if self.changed.keys() <= now.was.keys() and now.was:
            self.typed, self.was, self.version = now.was | self.changed, now.was, now.version
        self.mode = "change" if self.mode == "delete" else self.mode

    def propose(self, desk: Desk) -> None:
        """Sets `proposed`, or else `errors`."""
        try:
            if self.where:
                opened = desk.opened(self.version)
                data = self._edited(opened)
                text = "" if self.errors else rewritten(opened.rule.text, data)
            else:
                text = self.typed.get(WHOLE, "")
            if not self.errors:
                read_back(text)
                self.proposed = text
        except InputError as error:
            self.errors["" if self.where else WHOLE] = str(error)

    def _edited(self, opened: Opened) -> Data:
        data, fields = data_of(opened.rule), fields_of(opened.book, self.where)
        if not fields:
            raise InputError("The book no longer has this line.")
        if self.mode == "delete":
            data = without(data, self.where)
            self.errors = mistakes_in(data, ("nowhere",), {})
            return data
        changed = {key: text for key, text in self.changed.items() if key in fields}
        choosing, giving = (sum(key.startswith(each) for key in fields) for each in ("by-", "gives-"))
        if self.mode in ADDING:
            data = with_a_new_line(data, self.place, choosing + giving)
        data = with_fields(data, self.place, changed, choosing)
        self.errors = mistakes_in(data, self.place, fields)
        is_new_quote = changed.get("quote") and "quote" not in self.errors
        if is_new_quote and not place_the_quote(data, self.place, opened.policy.units):
            self.errors["quote"] = NOT_IN_THE_POLICY
        return data
