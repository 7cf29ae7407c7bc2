"""A book and a person in, an outcome out: their values are read, and the evaluator does the rest."""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from onlyif.english import doubts
from onlyif.english.names import as_name
from onlyif.english.typed_quantities import Read
from onlyif.english.values import NoValue, as_words, read_value, says_nothing, wanted
from onlyif.errors import InputError
from onlyif.facts import Fact, Given, Person, Sorted, findings_from, sort_facts
from onlyif.lru_cache import LruCache
from onlyif.rules import ceilings
from onlyif.rules.answers import Condition, Outcome
from onlyif.rules.book import Book, BookVariable
from onlyif.rules.deciding import decide
from onlyif.rules.evaluator import Program
from onlyif.rules.given import Facts, Span, in_unit
from onlyif.rules.premises import consistent
from onlyif.rules.standings import PATH, conditions_of, variable_at, verdicts_of

UNREAD = 'The fact "{said}" is taken as unknown, because {cause}. {fix}'
UNSETTLED = 'The fact "{said}" does not settle all that turns on it, because {cause}. {fix}'

_programs: LruCache[str, Program] = LruCache(64)


class TypedFact(NamedTuple):
    values: dict[str, Any]
    """In its own unit, and in any other that the book asks for."""
    by_today: bool
    is_exact: bool
    """It brings no warning."""


def program_for(book: Book) -> Program:
    content = book.model_dump_json(exclude_defaults=True)
    return _programs.get(content, lambda: Program(Book.model_validate_json(content)))


def solve(
    program: Program,
    person: Person,
    today: date,
    passed: Collection[str] = (),
    *,
    explains: bool = True,
    cites: bool = False,
    assumes: bool = True,
) -> Outcome:
    reader = _Reader(program, today)
    facts = reader.facts_of(person)
    outcome = decide(program, facts, passed, explains=explains, cites=cites, assumes=assumes)
    outcome.by_today |= reader.by_today or any(each.by_today for each in person.findings.values())
    if reader.rough:
        lacking = {name for each in outcome.answers for name in each.missing}
        lacking |= {each.variable or "" for each in outcome.conditions if each.verdict == "not_mentioned"}
        outcome.warnings[:0] = [
            warning for path, (warning, is_unread) in reader.rough.items() if is_unread or path in lacking
        ]
    return outcome


def solve_by_code(
    program: Program,
    facts: Mapping[str, Fact],
    today: date,
    names: Collection[str] = (),
    *,
    explains: bool = False,
    cites: bool = False,
) -> tuple[Person, Outcome] | None:
    """None where a model has to read some of the facts."""
    found = sorted_for(program, facts, today, names)
    if found.free:
        return None
    findings, conflicts = findings_from(found.claims, program)
    person = Person(values=found.values, findings=findings, joint_facts=[])
    outcome = solve(program, person, today, explains=explains, cites=cites)
    outcome.warnings[:0] = conflicts
    return person, outcome


def judged(program: Program, person: Person, today: date) -> list[Condition]:
    """The conditions as these facts alone leave them, whatever the answer comes to."""
    run, _ = consistent(program, _Reader(program, today).facts_of(person), assumes=False)
    return conditions_of(run, verdicts_of(run))


def typed_fact(program: Program, name: str, value: Fact, today: date) -> TypedFact:
    """One variable as the evaluator takes it. Raises `InputError`."""
    reader = _Reader(program, today)
    return TypedFact(reader.values_of(name, value), reader.by_today, not reader.rough)


def is_readable(program: Program, path: str, given: Given, today: date) -> bool:
    reader, variable = _Reader(program, today), variable_at(program.book.variables, path)
    with suppress(InputError):
        units = [None, *program.other_units.get(path, ())]
        return bool(variable) and any(
            variable and reader.read(path, variable, given, each) is not None for each in units
        )
    return False


def sorted_for(
    program: Program, facts: Mapping[str, Fact], today: date, names: Collection[str] = ()
) -> Sorted:
    """Raises `InputError` for a fact that a rulebook cannot take. `names` are those of the whole book."""
    book, found = program.book, sort_facts(program, facts, names)
    for name, second in found.seconds.items():
        first = found.values[name]
        own = [
            _Reader(program, today).facts_of(Person(values={name: each})).values for each in (first, second)
        ]
        if own[0] != own[1] and not (says_nothing(first.value) or says_nothing(second.value)):
            raise InputError(f"Two facts give {name}: {first.because}, and {second.because}. Keep one.")
        found.values[name] = second if says_nothing(first.value) else first
    for key, value in () if book.one_question else found.free.items():
        if PATH.fullmatch(key) or not isinstance(value, bool):
            known = ", ".join([*book.variables, *book.conditions])
            raise InputError(f"The rulebook has no variable or condition {key}. This decision has: {known}.")
    found.free = {key: value for key, value in found.free.items() if value is not None}
    return found


class _Said(NamedTuple):
    """A `Given` that is quick to make."""

    value: Any
    because: str = ""
    unit: str | None = None


class _Reader:
    def __init__(self, program: Program, today: date) -> None:
        self._program, self._today = program, today
        self.by_today = False
        self.rough: dict[str, tuple[str, bool]] = {}
        """A warning for what was not read as one exact value, and whether it was not read at all."""

    def facts_of(self, person: Person) -> Facts:
        book, facts = self._program.book, Facts(self._today, joint=[each.rule for each in person.joint_facts])
        for name, given in with_items(person.values).items():
            if name in book.variables:
                facts.values |= self.values_of(name, given.value, given.because, given.unit)
                facts.because |= {name: given.because} if given.because else {}
        for name, finding in person.findings.items():
            if name in book.conditions and finding.verdict != "not_mentioned":
                facts.verdicts[name], facts.because[name] = (
                    finding.verdict == "satisfied",
                    finding.because or "",
                )
            elif name in book.conditions and finding.is_unclear:
                facts.values = dict.fromkeys(self._program.behind(name)) | facts.values
        return facts

    def values_of(self, name: str, value: Any, because: str = "", unit: str | None = None) -> dict[str, Any]:
        variable, given = self._program.book.variables[name], _Said(value, because, unit)
        values = {name: self.read(name, variable, given)}
        for other in self._program.other_units.get(name, ()):
            values[in_unit(name, other)] = self.read(name, variable, given, other)
        return values

    def read(self, path: str, variable: BookVariable, given: Given | _Said, unit: str | None = None) -> Any:
        if given.value is None:
            return None
        try:
            if variable.type == "list":
                return self._items(path, variable, given.value)
            read = read_value(
                path.rpartition(".")[2],
                variable,
                given.value,
                self._today,
                bare_unit=given.unit,
                into=unit,
                equivalents=self._program.book.equivalents,
            )
        except NoValue:
            key = path if "[" in path else re.split(r"[:?]| (?:Yes|No)$", given.because)[0] or path
            words = "yes or no" if isinstance(given.value, bool) else repr(as_words(given.value)[:50])
            raise InputError(f"{key} must be {wanted(variable)}, not {words}.") from None
        self.by_today |= read.by_today
        if (read.value is None and not says_nothing(given.value)) or type(read.value) is Span:
            said = given.because or f"{path}: {as_words(given.value)}"
            is_unread = read.value is None and unit is None
            self.rough.setdefault(path, (_warning(said, variable, read, is_unread), is_unread))
        return read.value

    def _items(self, path: str, variable: BookVariable, given: Any) -> list[dict[str, Any]] | None:
        if says_nothing(given):
            return None
        items = _as_list(given)
        if not isinstance(items, list) or not all(isinstance(each, dict | None) for each in items):
            raise NoValue
        if len(items) > ceilings.LIST_ITEMS:
            raise InputError(f"{path} has more than {ceilings.LIST_ITEMS:,} items. Split it.")
        read: list[dict[str, Any]] = []
        for n, item in enumerate(items):
            read.append(dict.fromkeys(variable.fields) if item is None else {})
            for key, value in (item or {}).items():
                if (name := as_name(str(key))) not in variable.fields or name in read[n]:
                    known = ", ".join(variable.fields)
                    raise InputError(
                        f"{path}[{n}] has no field {key}, or has it twice. Its fields are: {known}."
                    )
                read[n][name] = self.read(f"{path}[{n}].{name}", variable.fields[name], _Said(value))
        return read


def _warning(said: str, variable: BookVariable, read: Read, is_unread: bool) -> str:
    cause, fix = read.doubt or (doubts.NOT_UNDERSTOOD if read.value is None else doubts.RANGE)
    form = UNREAD if is_unread else UNSETTLED
    return form.format(said=said, cause=cause, fix=fix.format(wanted=wanted(variable)))


def _as_list(given: Any) -> Any:
    """A command line or a cell gives a list as JSON."""
    if isinstance(given, str):
        with suppress(ValueError, RecursionError):
            return json.loads(given)
    return given


def with_items(values: Mapping[str, Given]) -> Mapping[str, Given]:
    """With each `trips[1].miles` put into its list."""
    if not (paths := [each for each in values if "[" in each]):
        return values
    whole = {name: each.model_copy(deep=True) for name, each in values.items() if "[" not in name}
    for path in sorted(paths, key=lambda each: each.count("[")):
        name, *steps = re.split(r"\[|\]\.", path)
        root = whole.setdefault(name, Given(because=name))
        holder = top = {name: root.value}
        for place, field in zip(map(int, steps[::2]), steps[1::2], strict=True):
            items = holder[name] = _as_list(holder.get(name)) or []
            if not isinstance(items, list) or not all(isinstance(each, dict | None) for each in items):
                raise InputError(f"{path} is given, but {name} is no list of items. Keep one.")
            items += ({} for _ in range(place + 1 - len(items)))
            items[place] = {as_name(str(key)): each for key, each in (items[place] or {}).items()}
            holder, name = items[place], field
        holder[name] = values[path].value
        root.value = next(iter(top.values()))
    return whole
