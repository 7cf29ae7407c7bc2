"""What each function and sign takes, and what it gives."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from onlyif.rules.amounts import currency_in
from onlyif.rules.kinds import ANY, DATE, NUMBER, PERIOD, TRUTH, Kind, KindError, Name, either, holding

Given = list[Kind]


class Signature(NamedTuple):
    usage: str
    takes: tuple[Name, ...]
    gives: Callable[[Given, Mapping[str, Kind]], Kind]
    fewest: int | None = None
    """Where the last arguments may be left out."""
    keywords: tuple[str, ...] = ()
    repeats: bool = False
    """Whether the last may be given many times."""


def member_of(items: Kind, *names: Name) -> Kind:
    member = items.member or ANY
    if not items.fits("list") or (names and not member.fits(*names)):
        wanted = (
            f" of {' or '.join(f'{each}s' for each in names).replace('truths', 'tests')}" if names else ""
        )
        given = f"a list whose members are each {member}" if items.name == "list" else items
        raise KindError(f"it needs a list{wanted}, and is given {given}")
    return member


def _always(kind: Kind) -> Callable[[Given, Mapping[str, Kind]], Kind]:
    return lambda given, named: kind


def _like_the_first(given: Given, named: Mapping[str, Kind]) -> Kind:
    return Kind("number", given[0].unit)


def _extreme(given: Given, named: Mapping[str, Kind]) -> Kind:
    options = [member_of(given[0])] if len(given) == 1 else given
    if "key" in named:
        _sorted([holding("list", options)], named)
    elif not either(options).fits("number", "date"):
        raise KindError("it needs numbers, or dates")
    return either([*options, *(kind for key, kind in named.items() if key == "default")])


def _tests(given: Given, named: Mapping[str, Kind]) -> Kind:
    member_of(given[0], "truth")
    return TRUTH


def _at_least(given: Given, named: Mapping[str, Kind]) -> Kind:
    is_one_list = len(given) == 2 and given[1].name == "list"
    return _tests([given[1] if is_one_list else holding("list", [either(given[1:])])], named)


def _sorted(given: Given, named: Mapping[str, Kind]) -> Kind:
    if named.get("key", member_of(given[0])).name in ("record", "period"):
        raise KindError("it needs a `key` that gives a number, a date or text")
    if not named.get("reverse", TRUTH).fits("truth"):
        raise KindError("`reverse` is True or False")
    return holding("list", [member_of(given[0])])


def _group_by(given: Given, named: Mapping[str, Kind]) -> Kind:
    if "key" not in named:
        raise KindError("it needs a `key`")
    fields: dict[object, Kind] = {"key": named["key"], "items": _sorted(given, named)}
    return holding("list", [holding("record", list(fields.values()), fields)])


def _enumerate(given: Given, named: Mapping[str, Kind]) -> Kind:
    pair = [NUMBER, member_of(given[0])]
    return holding("list", [holding("list", pair, dict(enumerate(pair)))])


def _length(given: Given, named: Mapping[str, Kind]) -> Kind:
    if not given[0].fits("list", "record"):
        raise KindError(f"it needs a list, and is given {given[0]}")
    return NUMBER


def _between(unit: str) -> Signature:
    name = f"{unit.replace(' ', '_')}_between"
    return Signature(f"{name}(start, end)", ("date", "date"), _always(Kind("number", unit)))


SIGNATURES = {
    **{
        name: Signature(
            f"{name}(a, b) or {name}(list, default=0)", ("any",), _extreme, 1, ("default", "key"), True
        )
        for name in ("min", "max")
    },
    **{name: Signature(f"{name}(x)", ("number",), _like_the_first) for name in ("abs", "floor", "ceil")},
    "round": Signature("round(x, 2)", ("number", "number"), _like_the_first, 1),
    "sum": Signature(
        "sum(x.cost for x in list)",
        ("list",),
        lambda given, named: Kind("number", member_of(given[0], "number", "truth").unit),
    ),
    "len": Signature("len(list)", ("any",), _length),
    **{name: Signature(f"{name}(x.cost > 5 for x in list)", ("list",), _tests) for name in ("any", "all")},
    "range": Signature("range(1, 5)", ("number",) * 3, _always(holding("list", [NUMBER])), 1),
    "enumerate": Signature("enumerate(list, 1)", ("list", "number"), _enumerate, 1, ("start",)),
    "sorted": Signature("sorted(list, key=a_value, reverse=True)", ("list",), _sorted, 1, ("key", "reverse")),
    "group_by": Signature('group_by(list, key="a_field")', ("list",), _group_by, 1, ("key",)),
    "at_least": Signature("at_least(2, a, b, c)", ("number", "any"), _at_least, 2, (), True),
    "date": Signature("date(2024, 4, 6)", ("number",) * 3, _always(DATE)),
    **{
        name: Signature(f"{name}(3)", ("number",), _always(PERIOD))
        for name in ("days", "weeks", "months", "years", "working_days")
    },
    **{
        f"{unit.replace(' ', '_')}_between": _between(unit)
        for unit in ("days", "months", "years", "working days")
    },
}


def result_of(name: str, given: Given, named: Mapping[str, Kind]) -> Kind:
    signature = SIGNATURES[name]
    takes = signature.takes + signature.takes[-1:] * (len(given) if signature.repeats else 0)
    try:
        if not (signature.fewest or len(signature.takes)) <= len(given) <= len(takes):
            raise KindError(f"it cannot take {len(given)} argument{'' if len(given) == 1 else 's'}")
        for keyword in named.keys() - {*signature.keywords}:
            raise KindError(f"it has no `{keyword}`")
        for wanted, kind in zip(takes, given, strict=False):
            if wanted != "any" and not kind.fits(wanted):
                raise KindError(f"it needs {Kind(wanted)}, and is given {kind}")
        return signature.gives(given, named)
    except KindError as error:
        raise KindError(f"{name} is misused: {error}. Write {signature.usage}") from None


def result_of_sign(sign: str, first: Kind, second: Kind) -> Kind:
    """Of anything but two numbers that are added or subtracted."""
    if sign in "*/" and first.fits("number") and second.fits("number"):
        # Miles times a rate are no longer miles, but a share of money is still money.
        units = [each.unit for each in (first, second) if each.unit]
        is_share = len(units) == 1 and (sign == "*" or first.unit) and currency_in(units[0])
        return Kind("number", currency_in(units[0]) or "") if is_share else NUMBER
    if sign in "+-" and "any" in (first.name, second.name) and "text" not in (first.name, second.name):
        return ANY
    if sign in "+-" and (first.name, second.name) == ("date", "period"):
        return DATE
    if sign == "+" and (first.name, second.name) == ("period", "date"):
        return DATE
    if sign == "+" and first.name == second.name == "list":
        return holding("list", [each.member for each in (first, second) if each.member])
    fixes = {
        ("date", "date"): "Use days_between(a, b)",
        ("date", "number"): "Write days(n), weeks(n), months(n) or years(n)",
        ("period", "period"): "Add each to the date in turn",
    }
    fix = fixes.get((first.name, second.name), "Use numbers, and `1 if test else 0` to count a test")
    raise KindError(f"{sign} cannot be used on {first} and {second}. {fix}")
