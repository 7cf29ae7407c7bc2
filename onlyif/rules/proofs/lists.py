"""The language's lists and tables, as terms. rules/lists.py is what they must agree with."""

from collections.abc import Callable, Sequence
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
    larger,
    negated,
    smaller,
    subtract,
)
from onlyif.rules.proofs.uses import Trail, surely
from onlyif.rules.proofs.values import (
    Entry,
    Items,
    Record,
    equal,
    first_of,
    in_places,
    kind_of,
    literal,
    ordered,
    wrong_kind,
)

Key = Callable[[Any], Any]


def as_items(value: Any) -> Items:
    """Of a table, its keys."""
    if isinstance(value, Items):
        return value
    if not isinstance(value, Record):
        raise wrong_kind()
    if not value.is_ordered:
        raise NotProved("it loops over one of several tables whose keys differ")
    return Items([(is_there, literal(key)) for key, (is_there, _) in value.entries.items()])


def as_test(value: Any) -> Test:
    if not is_test(value):
        raise wrong_kind()
    return value


def as_amount(value: Any) -> Amount:
    if not is_amount(value):
        raise wrong_kind()
    return value


def holding(items: Any) -> list[Test]:
    """For each member, whether it is there and true."""
    return [all_of(is_there, as_test(member)) for is_there, member in as_items(items).entries]


def failing(items: Any) -> list[Test]:
    return [all_of(is_there, negated(as_test(member))) for is_there, member in as_items(items).entries]


def total(items: Any) -> Amount:
    parts = []
    for is_there, each in as_items(items).entries:
        parts.append(choose(is_there, choose(each, 1, 0) if is_test(each) else as_amount(each), 0))
    return add(*parts)


def contains(wanted: Any, items: Any) -> Test:
    keys = as_items(Record(items.entries) if isinstance(items, Record) else items)  # in any order
    return any_of(*(all_of(is_there, equal(each, wanted)) for is_there, each in keys.entries))


def member(trail: Trail, whole: Any, key: Any) -> Any:
    if isinstance(whole, Record):
        if any(kind_of(literal(each)) is not kind_of(key) for each in whole.entries):
            raise wrong_kind()
        options = [(all_of(e[0], equal(literal(own), key)), e[1]) for own, e in whole.entries.items()]
    else:
        items, place = as_items(whole), trail.whole(as_amount(key))
        if (is_from_the_end := place < 0) is not False:
            place = choose(is_from_the_end, add(place, items.length), place)
        options = [(all_of(is_there, compare("==", n, place)), each) for n, is_there, each in items.placed()]
    trail.fail_if(negated(any_of(*(is_it for is_it, _ in options))), "missing_key")
    return surely(first_of(options))


def _known_step(trail: Trail, step: Amount) -> int:
    if is_term(step):
        raise NotProved("the step of a slice or a range depends on the facts")
    trail.fail_if(step == 0)
    return int(step)


def part(trail: Trail, items: Any, *ends: Any) -> Items:
    if not isinstance(items, Items):
        raise wrong_kind()
    start, end, step = (each if each is None else trail.whole(as_amount(each)) for each in ends)
    step = _known_step(trail, 1 if step is None else step)
    if items.is_packed and step > 0 and all(e is None or (e >= 0) is True for e in (start, end)):
        return Items(items.entries[start:end:step], is_packed=True)
    length = items.length
    low, high = (0, length) if step > 0 else (-1, length - 1)

    def within(place: Amount | None, otherwise: Amount) -> Amount:
        if place is None:
            return otherwise
        return smaller(larger(choose(place < 0, add(place, length), place), low), high)

    first, last = (
        (within(start, low), within(end, high)) if step > 0 else (within(start, high), within(end, low))
    )
    entries, (after, before) = [], (">=", "<") if step > 0 else ("<=", ">")
    for place, is_there, each in items.placed():
        is_on_a_step = abs(step) == 1 or subtract(place, first) % abs(step) == 0
        is_kept = all_of(is_there, compare(after, place, first), compare(before, place, last), is_on_a_step)
        if is_kept is not False:
            entries.append((is_kept, each))
    return Items(entries if step > 0 else entries[::-1])


def counting(trail: Trail, longest: int, *ends: Any) -> Items:
    whole = [trail.whole(as_amount(each)) for each in ends]
    start, end = (0, whole[0]) if len(whole) == 1 else whole[:2]
    step = _known_step(trail, whole[2] if len(whole) == 3 else 1)
    if not is_term(start) and not is_term(end):
        return Items.of(range(start, end, step)[: ceilings.LIST_ITEMS + 1])
    members = [add(start, n * step) for n in range(longest + 1)]
    *entries, (is_longer, _) = [(compare("<" if step > 0 else ">", each, end), each) for each in members]
    trail.fail_if(is_longer, "too_long")
    return Items(entries, is_packed=True)


def numbered(items: Any, start: Any = 0) -> Items:
    own = as_items(items)
    pairs = [(is_there, Items.of([add(as_amount(start), n), each])) for n, is_there, each in own.placed()]
    return Items(pairs, own.is_packed)


def _keyed(trail: Trail, items: Any, key: Key | None) -> list[tuple[Test, Any, Any]]:
    """Each entry with its key. One whose key always fails is left out, since its list is never made."""
    found = [(e[0], e[1], trail.under(e[0], key, e[1]) if key else e[1]) for e in as_items(items).entries]
    return [each for each in found if each[2] is not None]


def _is_before(first: Any, second: Any) -> Test:
    """As keys, which may also be tests, or lists of one length."""
    if is_test(first) and is_test(second):
        return all_of(negated(first), second)
    if not (isinstance(first, Items) and isinstance(second, Items)):
        return ordered("<", first, second)
    if is_term(first.length) or is_term(second.length) or first.length != second.length:
        raise NotProved("it sorts by lists whose lengths may differ")
    is_before = False
    for (_, one), (_, other) in reversed(list(zip(first.packed(), second.packed(), strict=True))):
        is_before = any_of(_is_before(one, other), all_of(equal(one, other), is_before))
    return is_before


def _ahead_of(first: Any, second: Any, reverse: Test) -> Test:
    """Strictly, so that members with equal keys keep their order."""
    if not is_term(reverse):
        return _is_before(second, first) if reverse else _is_before(first, second)
    return choose(reverse, _is_before(second, first), _is_before(first, second))


def in_order(trail: Trail, items: Any, key: Key | None = None, reverse: Any = False) -> Items:
    keyed = _keyed(trail, items, key)
    ahead: list[list[Test]] = [[] for _ in keyed]
    for later, (has_later, _, its_key) in enumerate(keyed):
        trail.limit.check()
        for earlier, (has_earlier, _, other_key) in enumerate(keyed[:later]):
            overtakes = _ahead_of(its_key, other_key, as_test(reverse))
            ahead[earlier].append(all_of(has_later, overtakes))
            ahead[later].append(all_of(has_earlier, negated(overtakes)))
    return in_places([(count_of(own), each[0], each[1]) for own, each in zip(ahead, keyed, strict=True)])


def extreme(trail: Trail, is_max: bool, *given: Any, key: Key | None = None, default: Any = None) -> Any:
    best, best_key, has_one = None, None, False
    for is_there, each, own in _keyed(trail, given[0] if len(given) == 1 else Items.of(given), key):
        if best is None:
            is_better = True
        else:
            beats = (
                _ahead_of(own, best_key, is_max) if key else ordered(">" if is_max else "<", own, best_key)
            )
            is_better = all_of(is_there, any_of(negated(has_one), beats))
        best = first_of([(is_better, each), (True, best)])
        best_key = first_of([(is_better, own), (True, best_key)]) if key else best
        has_one = any_of(has_one, is_there)
    if default is None:
        trail.fail_if(negated(has_one))
    return surely(first_of([(has_one, best), (True, default)]))


def grouped(trail: Trail, items: Any, key: Key) -> Items:
    """Each member leads the group of those like it, unless an earlier one does."""
    keyed, groups = _keyed(trail, items, key), list[Entry]()
    for n, (is_there, _, own) in enumerate(keyed):
        trail.limit.check()
        _is_before(own, keyed[0][2])  # the evaluator refuses keys that it cannot sort
        alike = [(all_of(has_it, equal(own, other)), each) for has_it, each, other in keyed]
        leads = all_of(is_there, negated(any_of(*(is_alike for is_alike, _ in alike[:n]))))
        groups.append((leads, Record({"key": (True, own), "items": (True, Items(alike[n:]))})))
    return Items(groups)


def unpacked(trail: Trail, targets: Sequence[str], item: Any) -> dict[str, Any]:
    if len(targets) == 1:
        return {targets[0]: item}
    if isinstance(item, Items):
        trail.fail_if(compare("!=", item.length, len(targets)))
    return {name: member(trail, item, n) for n, name in enumerate(targets)}
