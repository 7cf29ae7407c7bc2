"""Which name a header stands for, whatever its case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from onlyif.batch.reading.column_map import DateOrder
from onlyif.batch.reading.column_units import fit, is_a_unit
from onlyif.english.completion import complete
from onlyif.english.names import as_name
from onlyif.rules.book import Book, BookVariable
from onlyif.rules.dependencies import reached_from, tested_variable
from onlyif.rules.standings import variable_at

_PUNCTUATION = re.compile(r"[^\w+<>≤≥]|_")
_ASIDE = re.compile(r"(.+?) ?(?:[(\[]([^()\[\]]+)[)\]]|([%£$€¥₹]))\W*")
_DATE_FORM = re.compile(r"(?i)(dd?\W?mm?|mm?\W?dd?)\W?yy(?:yy)?")


def squashed(text: str) -> str:
    """The form in which two spellings of a header compare equal."""
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold())


def is_an_id(heading: str) -> bool:
    return bool(re.search(r"(?i:\b|_)(?i:id)\W*$|[a-z]I[Dd]$", heading))


def is_a_question(heading: str) -> bool:
    """A condition's id, or a question in words. Either is a fact even where there is no book."""
    return bool(re.fullmatch(r"(?is)c[0-9]+|.*\?", heading))


class Heading(NamedTuple):
    stem: str
    aside: str = ""
    """The "hrs" of "Balance (hrs)", or the sign of "Disability %"."""

    @classmethod
    def of(cls, text: str) -> Self:
        text = " ".join(unicodedata.normalize("NFKC", text).split())
        found = _ASIDE.fullmatch(text)
        return cls(found[1], (found[2] or found[3]).strip()) if found else cls(text)

    @property
    def unit(self) -> str:
        return self.aside if is_a_unit(self.aside) else ""

    @property
    def dates(self) -> DateOrder | None:
        if not _DATE_FORM.fullmatch(self.aside):
            return None
        return "day first" if self.aside[0] in "dD" else "month first"


@dataclass
class Names:
    """What a column may be named after."""

    variables: dict[str, BookVariable] = field(default_factory=dict)
    conditions: dict[str, str | None] = field(default_factory=dict)
    """Each with the variable that it plainly tests."""
    questions: dict[str, str] = field(default_factory=dict)
    """Of each condition."""
    with_assume: set[str] = field(default_factory=set)
    assumable: set[str] = field(default_factory=set)
    """Those for which a fact that is left out would bring in an `assume`."""
    _spellings: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of_books(cls, books: Iterable[Book]) -> Self:
        names = cls()
        for book in (each.model_copy(deep=True) for each in books):
            complete(book)
            names._add_variables(book.variables)
            for name, condition in book.conditions.items():
                names.conditions[name] = tested_variable(book, name)
                names.questions[name] = condition.question or condition.text
                names._spell(name, condition.text, condition.question)
                if condition.assume is not None:
                    names.with_assume.add(name)
                    names.assumable.update(reached_from(book, [name]))
        return names

    @classmethod
    def of_fields(cls, variable: BookVariable) -> Self:
        names = cls()
        names._add_variables(variable.fields)
        return names

    def _add_variables(self, variables: Mapping[str, BookVariable]) -> None:
        self.variables.update(variables)
        for name, variable in variables.items():
            self._spell(name, variable.question)
            if variable.assume is not None:
                self.with_assume.add(name)
                self.assumable.add(name)

    def _spell(self, name: str, *wordings: str | None) -> None:
        for each in filter(None, (squashed(each or "") for each in wordings)):
            self._spellings.setdefault(each, name)
        self._spellings[squashed(name)] = name

    def __contains__(self, name: str) -> bool:
        return name in self.conditions or bool(variable_at(self.variables, name))

    def matching(self, text: str) -> str | None:
        """Words in brackets are passed over only if they say how the cells are written."""
        if as_name(text) in self:
            return as_name(text)
        if "[" in text and (path := self._path(text)):
            return path
        heading = Heading.of(text)
        is_a_form = heading.unit or heading.dates or squashed(heading.aside) in ("yn", "yesno")
        spellings = [text.replace("%", "percent"), text, heading.stem if is_a_form else ""]
        name = next(
            (self._spellings[key] for key in map(squashed, spellings) if key in self._spellings), None
        )
        variable = self.variables.get(name or "")
        if name and variable and heading.unit and fit(heading.unit, name, variable) == "differs":
            return None
        return name

    def _path(self, text: str) -> str | None:
        """As `trips[1].miles`."""
        parts = re.split(r"\[ ?([0-9]{1,4}) ?\]", text, maxsplit=1)
        name = self._spellings.get(squashed(parts[0]), "")
        if len(parts) == 1 or name not in self.variables:
            return None
        inner = self.of_fields(self.variables[name]).matching(parts[2].lstrip(". "))
        return inner and f"{name}[{int(parts[1])}].{inner}"
