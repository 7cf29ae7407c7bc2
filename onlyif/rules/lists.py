"""The language's lists, whose members, order or very length may be unknown."""

import operator
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import partial, reduce
from typing import Any

from onlyif.rules import ceilings
from onlyif.rules.forks import Unknowns, in_pairs
from onlyif.rules.operators import NUMBERS, Operators, whole, wrong_kind
from onlyif.rules.unknowns import (
    UNSETTLED,
    Fault,
    Fork,
    Items,
    Loose,
    Record,
    Term,
    attempt,
    forks_and_leaves,
    key_of,
    raising,
)
from onlyif.rules.wording import shown

Entries = list[tuple[Any, Any]]
Key = Callable[[Any], Any]
NOTHING = object()
MOST_COUNTED = 30
"""In a longer list with unknowns, every position is taken to need them all."""


class Lists:
    """Each method takes a list that is a leaf. Its members may be forks."""

    def __init__(self, unknowns: Unknowns, operators: Operators) -> None:
        self._unknowns, self._operators = unknowns, operators

    def entries(self, items: Any) -> Entries:
        """Each member with its guard. One that is like no other stands for those of an unknown list."""
        if type(items) is Term:
            return [(self._maybe(items), self._unknowns.opaque(None, items))]
        if type(items) not in (Items, Loose, Record):
            raise wrong_kind("a function of lists", items)
        found = items.entries if type(items) is Loose else [(True, each) for each in items]
        self._unknowns.spend(len(found))
        return found

    def possible(self, items: Any, sources: list[Any]) -> Entries:
        """The entries of a list that may be one of several. Each of those is added to `sources`."""
        if type(items) is not Fork:
            sources.append(items)
            return self.entries(items)
        unknowns, found = self._unknowns, list[tuple[Any, Any]]()
        for own in (each for each in forks_and_leaves(items) if type(each) not in (Fork, Fault)):
            is_it = unknowns.lift(partial(operator.is_, own), items)
            found += [(unknowns.choose(is_it, guard, False), m) for guard, m in self.possible(own, sources)]
        return found

    def built(self, entries: Entries, *sources: Any) -> Any:
        """A list from what a loop over the sources gave."""
        entries = [each for each in entries if each[0] is not False]
        order = tuple(name for each in sources if type(each) is Loose for name in each.order)
        if entries and any(type(each) is Term for each in sources):
            members = frozenset(key_of(member) for _, member in entries)
            return self._unknowns.opaque(None, Loose(entries, order), *sources, members=members)
        if (order and len(entries) > 1) or any(guard is not True for guard, _ in entries):
            return Loose(entries, order)
        return self._operators.listed([raising(member) for _, member in entries])

    def first_of(self, options: Entries, fault: Fault) -> Any:
        """The outcome of the first option whose test holds."""
        choose = self._unknowns.choose

        def either(first: tuple[Any, Any], second: tuple[Any, Any]) -> tuple[Any, Any]:
            outcome = choose(first[0], first[1], second[1])
            return self._unknowns.truth(choose(first[0], True, second[0])), outcome

        return raising(in_pairs(either, [*options, (True, fault)])[1])

    def total(self, items: Any) -> Any:
        if _holds_only(items, 0) or _holds_only(items, False):
            return 0
        if type(items) is Term:
            return self._unknowns.opaque("sum", items)
        lift, parts = self._unknowns.lift, []
        for guard, member in self.entries(items):
            counted = member if type(member) in (*NUMBERS, Fault) else lift(_as_number, member)
            parts.append(raising(counted if guard is True else self._unknowns.choose(guard, counted, 0)))
        return in_pairs(partial(lift, self._operators.add), parts) if parts else 0

    def length(self, items: Any) -> Any:
        if type(items) is Term:
            return self._unknowns.opaque("len", items, low=(0, 0), is_whole=True)
        return self.total(Items(guard for guard, _ in self.entries(items)))

    def joined(self, decisive: bool, items: Any) -> Any:
        """`any` where `decisive` is true, and `all` where it is false."""
        if _holds_only(items, not decisive):
            return not decisive
        unknowns = self._unknowns
        tests = [
            unknowns.choose(guard, unknowns.truth(member), not decisive)
            for guard, member in self.entries(items)
        ]
        return raising(unknowns.joined(decisive, tests))

    def at_least(self, count: Any, items: Any) -> Any:
        if type(count) is Term or type(items) is Term:
            return self._unknowns.lift(partial(self._operators.compare, ">="), self.total(items), count)
        unknowns, entries = self._unknowns, self.entries(items)
        tests = [unknowns.choose(guard, unknowns.truth(member), False) for guard, member in entries]
        needed = whole(count, "the count of at_least") - sum(each is True for each in tests)
        tests = [each for each in tests if type(each) is not bool]
        if not 0 < needed <= len(tests):
            return needed <= 0
        reaches: list[Any] = [True] + [False] * needed  # reaches[k]: at least k of those seen so far hold
        for left, test in reversed(list(enumerate(tests))):
            for k in range(needed, max(needed - left, 1) - 1, -1):
                reaches[k] = unknowns.choose(test, reaches[k - 1], reaches[k])
        return raising(reaches[needed])

    def contains(self, wanted: Any, items: Any) -> Any:
        if type(wanted) is str and type(items) in (Items, Record) and all(type(m) is str for m in items):
            self._unknowns.spend(len(items) // 10)
            return wanted in items
        unknowns, equal = self._unknowns, self._operators.equal
        tests = [unknowns.choose(guard, attempt(equal, wanted, m), False) for guard, m in self.entries(items)]
        return raising(unknowns.joined(True, tests))

    def member(self, items: Any, key: Any) -> Any:
        if type(items) is Term:
            return self._unknowns.opaque("index", items, key)
        if type(items) not in (Items, Loose, Record):
            raise wrong_kind("[ ]", items)
        if type(items) is Loose and type(key) in NUMBERS:
            if _is_shuffled(items):
                return self.member(self._unshuffled(items), key)
            if _can_be_counted(items):
                place = whole(key, "a position in a list")
                entries = items.entries if place >= 0 else items.entries[::-1]
                at = partial(self._operators.equal, place if place >= 0 else -place - 1)
                options = [(self._both(guard, at(n)), member) for n, guard, member in self._counted(entries)]
                return self.first_of(options, Fault(f"a list has no item [{key}]"))
        if type(items) is Loose or (type(items) is Items and type(key) is Term):
            options = [(self._maybe(*_arrangement(items), key), member) for _, member in self.entries(items)]
            return self.first_of(options, Fault("a list has no such item"))
        if type(key) is Term:
            options = [(self._operators.equal(key, each), member) for each, member in items.items()]
            return self.first_of(options, Fault("a table has no such entry"))
        if type(items) is Record:
            if key not in items:
                raise Fault(f"a table has no entry for {shown(key)}")
            return items[key]
        if not -len(items) <= whole(key, "a position in a list") < len(items):
            raise Fault(f"a list of {len(items)} has no item [{key}]")
        return items[int(key)]

    def part(self, items: Any, *ends: Any) -> Any:
        if Term not in map(type, ends):
            start, end, step = (each if each is None else whole(each, "a slice's end") for each in ends)
            if step == 0:
                raise Fault("a slice has a step of 0")
            if type(items) is Items:
                return self._operators.listed(list(items[start:end:step]))
            if _is_shuffled(items):
                is_all = len(items.entries[start:end:step]) == len(items.entries) and step is None
                return items if is_all else Items(self._unshuffled(items)[start:end:step])
            if _can_be_counted(items) and step is None and min(start or 0, end or 0) >= 0:
                kept = range(len(items.entries))[start:end]
                is_kept = partial(self._unknowns.lift, lambda n: self.contains(n, Items(kept)))
                counted = self._counted(items.entries)
                return self.built([(self._both(guard, is_kept(n)), member) for n, guard, member in counted])
        causes = (*_arrangement(items), *(each for each in ends if each is not None))
        entries = [(self._maybe(*causes), member) for _, member in self.entries(items)]
        return self.built(entries, items, Loose([], tuple(self._unknowns.needs(*causes))))

    def counting(self, *ends: Any) -> Any:
        if any(type(each) is Term for each in ends):
            return self._unknowns.opaque("range", *ends)
        if len(ends) == 3 and not ends[2]:
            raise Fault("a range has a step of 0")
        numbers = range(*(whole(each, "an end of a range") for each in ends))
        return self._operators.listed(list(numbers[: ceilings.LIST_ITEMS + 1]))

    def numbered(self, items: Any, start: Any = 0) -> Any:
        if _is_shuffled(items):
            items = self._unshuffled(items)
        if _can_be_counted(items):
            after = partial(self._unknowns.lift, self._operators.add, start)
            return self.built([(g, Items((after(n), m))) for n, g, m in self._counted(items.entries)])
        causes, pairs = _arrangement(items), []
        for n, (guard, member) in enumerate(self.entries(items)):
            place = self._unknowns.opaque(None, *causes, is_whole=True, low=(0, 0)) if causes else n
            pairs.append((guard, Items((self._operators.add(start, place), member))))
        return self.built(pairs, items)

    def in_order(self, items: Any, key: Key, reverse: Any) -> Any:
        entries = self.entries(items)
        keys = [key(member) if guard is True else attempt(key, member) for guard, member in entries]

        def places_by(*own: Any) -> tuple[int, ...] | None:
            if self._unknowns.needs(*own):
                return None
            return tuple(sorted(range(len(own)), key=_sortable(own).__getitem__, reverse=reverse))

        if type(items) is Items and not self._unknowns.needs(*keys, reverse):
            return Items(items[n] for n in places_by(*keys) or ())
        is_short = len(items) <= MOST_COUNTED if type(items) is Items else _can_be_counted(items)
        if is_short and type(reverse) is bool:
            # Keys that are unknown may still fall in one order.
            places = None if Fault in map(type, keys) else attempt(self._unknowns.lift, places_by, *keys)
            if type(places) is tuple:
                return self.built([entries[n] for n in places])
        needs = self._unknowns.needs(*keys, reverse, *_arrangement(items))
        return self.built(entries, items, Loose([], tuple(needs)))

    def extreme(self, sign: str, items: Any, key: Key | None, default: Any) -> Any:
        """`min` for "<", and `max` for ">"."""
        unknowns, entries = self._unknowns, self.entries(items)
        fallback = (
            Fault("min or max is taken of an empty list, with no default") if default is NOTHING else default
        )
        if key:
            best = attempt(self.member, self.in_order(items, key, sign == ">"), 0)
        elif all(guard is True for guard, _ in entries):
            members = [member for _, member in entries] or [fallback]
            best = reduce(partial(unknowns.lift, partial(self._better, sign)), members)
        elif type(items) is Loose and len(entries) <= MOST_COUNTED:
            best, has_one = fallback, False
            for guard, member in entries:
                better = attempt(unknowns.lift, partial(self._better, sign), best, member)
                best = unknowns.choose(guard, unknowns.choose(has_one, better, member), best)
                has_one = unknowns.joined(True, [has_one, guard])
        else:
            best = unknowns.opaque(sign, Loose(entries) if type(items) is Loose else items)
        is_any = unknowns.joined(True, [guard for guard, _ in entries])
        return raising(unknowns.choose(is_any, best, fallback))

    def grouped(self, items: Any, key: Key) -> Any:
        unknowns, entries = self._unknowns, self.entries(items)
        keys = [key(member) if guard is True else attempt(key, member) for guard, member in entries]
        if type(items) is Items and not unknowns.needs(*keys):
            groups: dict[Any, tuple[Any, list[Any]]] = {}
            for own, sortable, member in zip(keys, _sortable(keys), items, strict=True):
                groups.setdefault(sortable, (own, []))[1].append(member)
            return Items(Record(key=own, items=Items(members)) for own, members in groups.values())
        led = []  # each member leads the group of those like it, unless an earlier one does
        for n, own in enumerate(keys):
            alike = [
                unknowns.choose(guard, attempt(self._operators.equal, own, other), False)
                for (guard, _), other in zip(entries, keys, strict=True)
            ]
            members = self.built([(test, each[1]) for test, each in zip(alike, entries, strict=True)], items)
            is_first = unknowns.choose(unknowns.joined(True, alike[:n]), False, entries[n][0])
            led.append((is_first, Record(key=own, items=members)))
        return self.built(led, items)

    def _better(self, sign: str, first: Any, second: Any) -> Any:
        if type(first) is type(second) is Term:
            return first if first is second else self._unknowns.opaque(sign, first, second)
        return self._unknowns.choose(self._operators.compare(sign, second, first), second, first)

    def _both(self, first: Any, second: Any) -> Any:
        return self._unknowns.choose(first, second, False)

    def _counted(self, entries: Entries) -> Iterator[tuple[Any, Any, Any]]:
        """Each entry, after how many of those before it the list holds."""
        unknowns, count = self._unknowns, 0
        for guard, member in entries:
            yield count, guard, member
            count = unknowns.choose(guard, attempt(unknowns.lift, self._operators.add, count, 1), count)

    def _unshuffled(self, items: Loose) -> Items:
        """Each place holds one of the members, and only the order can say which."""
        unknowns, members = self._unknowns, [member for _, member in items.entries]
        picks = (unknowns.among(unknowns.subject(items.order), range(len(members))) for _ in members)
        return Items(unknowns.lift(members.__getitem__, each) for each in picks)

    def _maybe(self, *causes: Any) -> Any:
        return self._unknowns.truth(self._unknowns.opaque(None, *causes))


def _arrangement(items: Any) -> Sequence[Any]:
    """What it takes to know which member stands where."""
    if type(items) is Loose:
        return [Loose([], items.order), *(guard for guard, _ in items.entries)]
    return [items] if isinstance(items, UNSETTLED) else []


def _is_shuffled(items: Any) -> bool:
    """Only its order is unknown."""
    is_short = type(items) is Loose and len(items.entries) <= MOST_COUNTED
    return is_short and all(guard is True for guard, _ in items.entries)


def _can_be_counted(items: Any) -> bool:
    """Its order is known, though not which members it holds."""
    return type(items) is Loose and not items.order and len(items.entries) <= MOST_COUNTED


def _holds_only(items: Any, member: Any) -> bool:
    """Of a list that is unknown, as in `sum(0 for trip in trips)`."""
    is_one_list = type(items) is Term and len(items.weights) == 1
    return is_one_list and items.weights[0][0].members == {key_of(member)}


def _as_number(member: Any) -> Any:
    if type(member) not in (*NUMBERS, Term, bool):
        raise wrong_kind("sum", member)
    return int(member) if type(member) is bool else member


def _sortable(keys: Sequence[Any]) -> list[Any]:
    if keys and all(type(each) is Items and len(each) == len(keys[0]) for each in keys):
        return list(zip(*map(_sortable, zip(*keys, strict=True)), strict=True)) or [()] * len(keys)
    kinds = {int if type(each) in NUMBERS else type(each) for each in keys}
    if len(kinds) > 1 or not kinds <= {int, date, str, bool}:
        raise wrong_kind("a key", *keys[:2])
    return list(keys)
