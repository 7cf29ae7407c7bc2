"""What an expression comes to for anyone: the kinds of value beside tests and amounts, and what all share."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from onlyif.rules import ceilings
from onlyif.rules.proofs.limits import NotProved
from onlyif.rules.proofs.terms import (
    Amount,
    Test,
    add,
    all_of,
    any_of,
    choose,
    compare,
    count_of,
    is_amount,
    is_term,
    is_test,
    negated,
)

Entry = tuple[Test, Any]
"""Something, after the test under which it is there."""


@dataclass(eq=False)
class Text:
    words: dict[str, Test]
    """Exactly one of the tests holds."""


@dataclass(eq=False)
class Day:
    ordinal: Amount
    parts: tuple[Amount, ...] | None = None
    """The year, month and day, where it was made from them."""


@dataclass(eq=False)
class Period:
    size: Amount
    unit: Text


@dataclass(eq=False)
class Items:
    entries: list[Entry]
    is_packed: bool = False
    """A member is only there if all those before it are."""

    def __post_init__(self) -> None:
        self.size = _size_of(self.entries)

    @classmethod
    def of(cls, members: Sequence[Any]) -> "Items":
        return cls([(True, each) for each in members], is_packed=True)

    @property
    def length(self) -> Amount:
        return count_of(is_there for is_there, _ in self.entries)

    def placed(self) -> Iterator[tuple[Amount, Test, Any]]:
        """Each entry, after the position that it has if it is there."""
        place = 0
        for is_there, member in self.entries:
            yield place, is_there, member
            place = add(place, 1 if self.is_packed else choose(is_there, 1, 0))

    def packed(self) -> list[Entry]:
        return self.entries if self.is_packed else in_places(list(self.placed())).entries


@dataclass(eq=False)
class Record:
    """An item of a list, or a table."""

    entries: dict[Any, Entry]
    is_ordered: bool = True
    """False for one of several tables whose keys differ."""

    def __post_init__(self) -> None:
        self.size = _size_of(self.entries.values())


def _size_of(entries: Iterable[Entry]) -> int:
    """Lists of lists can double at each step."""
    size = sum(each.size if isinstance(each, Items | Record) else 1 for _, each in entries)
    if size > ceilings.LIST_ITEMS:
        raise NotProved(f"a list or a table may hold more than {ceilings.LIST_ITEMS:,} things")
    return max(size, 1)


def literal(value: Any) -> Any:
    return Text({value: True}) if isinstance(value, str) else value


def kind_of(value: Any) -> type:
    return bool if is_test(value) else int if is_amount(value) else type(value)


def wrong_kind() -> NotProved:
    return NotProved("it mixes kinds of thing, such as numbers and text, in one list, table or value")


def identity(value: Any) -> Hashable:
    """Equal for two values only if they are the same for everyone. It lasts while the value does."""
    if is_term(value):
        return "term", value.get_id()
    if isinstance(value, Text):
        return "text", *((word, identity(test)) for word, test in value.words.items())
    return type(value).__name__, value


def in_places(placed: Sequence[tuple[Amount, Test, Any]]) -> Items:
    """The list in which each member that is there stands at its position."""
    length, entries = count_of(is_there for _, is_there, _ in placed), []
    for n in range(len(placed)):
        options = [(all_of(is_there, compare("==", place, n)), member) for place, is_there, member in placed]
        if (member := first_of(options)) is not None:
            entries.append((compare(">", length, n), member))
    return Items(entries, is_packed=True)


def first_of(options: Sequence[Entry]) -> Any:
    """The value of the first option that holds, and anything if none does. None stands for an error."""
    live = []
    for test, value in options:
        if test is not False and value is not None:
            live.append((test, value))
        if test is True:
            break
    if len(live) < 2 or all(value is live[0][1] for _, value in live):
        return live[0][1] if live else None
    tests, values = [test for test, _ in live], [value for _, value in live]
    if len({kind_of(each) for each in values}) > 1:
        raise wrong_kind()
    return _merged(tests, values)


def _merged(tests: list[Test], values: list[Any]) -> Any:
    def first(parts: Sequence[Any]) -> Any:
        return first_of(list(zip(tests, parts, strict=True)))

    def first_entry(entries: Sequence[Entry]) -> Entry:
        return first([is_there for is_there, _ in entries]), first([member for _, member in entries])

    absent = (False, None)
    match values[0]:
        case Text():
            return _merged_text(tests, values)
        case Day():
            return Day(first([each.ordinal for each in values]))
        case Period():
            return Period(first([each.size for each in values]), first([each.unit for each in values]))
        case Items():
            places = range(max(len(each.entries) for each in values))
            columns = [[e.entries[n] if n < len(e.entries) else absent for e in values] for n in places]
            return Items([first_entry(each) for each in columns], all(each.is_packed for each in values))
        case Record():
            keys = list(dict.fromkeys(key for each in values for key in each.entries))
            entries = {key: first_entry([each.entries.get(key, absent) for each in values]) for key in keys}
            return Record(entries, all(each.is_ordered and list(each.entries) == keys for each in values))
    merged = values[-1]
    for test, value in zip(tests[-2::-1], values[-2::-1], strict=True):
        merged = choose(test, value, merged)
    return merged


def _merged_text(tests: list[Test], texts: list[Text]) -> Text:
    ways, none_yet = dict[str, list[Test]](), True
    for test, text in zip([*tests[:-1], True], texts, strict=True):
        for word, is_it in text.words.items():
            ways.setdefault(word, []).append(all_of(none_yet, test, is_it))
        none_yet = all_of(none_yet, negated(test))
    return Text({word: any_of(*each) for word, each in ways.items()})


def equal(first: Any, second: Any) -> Test:
    if kind_of(first) is not kind_of(second):
        return False
    match first:
        case Text():
            fewer, more = sorted((first.words, second.words), key=len)
            shared = (word for word in fewer if word in more)
            return any_of(*(all_of(first.words[word], second.words[word]) for word in shared))
        case Day():
            return compare("==", first.ordinal, second.ordinal)
        case Period():
            return all_of(compare("==", first.size, second.size), equal(first.unit, second.unit))
        case Items():
            return _equal_entries(dict(enumerate(first.packed())), dict(enumerate(second.packed())))
        case Record():
            return _equal_entries(first.entries, second.entries)
    return compare("==", first, second)


def _equal_entries(first: dict[Any, Entry], second: dict[Any, Entry]) -> Test:
    tests = []
    for key in first | second:
        (in_first, one), (in_second, other) = (each.get(key, (False, None)) for each in (first, second))
        in_neither = negated(any_of(in_first, in_second))
        tests.append(any_of(in_neither, all_of(in_first, in_second, equal(one, other))))
    return all_of(*tests)


def ordered(sign: str, first: Any, second: Any) -> Test:
    """For `<`, `<=`, `>` and `>=`."""
    if is_amount(first) and is_amount(second):
        return compare(sign, first, second)
    if isinstance(first, Day) and isinstance(second, Day):
        return compare(sign, first.ordinal, second.ordinal)
    if not (isinstance(first, Text) and isinstance(second, Text)):
        raise wrong_kind()
    ranks = {word: n for n, word in enumerate(sorted(first.words | second.words))}
    one, other = (first_of([(test, ranks[w]) for w, test in each.words.items()]) for each in (first, second))
    return compare(sign, one, other)
