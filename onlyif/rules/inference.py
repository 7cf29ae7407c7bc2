"""Works out what kind of thing each expression gives, and so finds unknown names and wrong types."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import Any, NamedTuple

from onlyif.rules import ceilings
from onlyif.rules.book import OPPOSITE, Book, BookVariable, Mistake, Where
from onlyif.rules.branches import Branch, branches_of
from onlyif.rules.dependencies import section_of, takes_arguments
from onlyif.rules.evaluator import figure_in
from onlyif.rules.kinds import (
    ANY,
    DATE,
    NUMBER,
    TEXT,
    TRUTH,
    Kind,
    KindError,
    either,
    field_of,
    holding,
    keys_of,
    kind_of,
    suggestion,
)
from onlyif.rules.logic import write
from onlyif.rules.signatures import SIGNATURES, member_of, result_of, result_of_sign
from onlyif.rules.syntax import Expression, Node, parse

Scope = Mapping[str, Kind]
_LITERALS = ("number", "text", "truth")
_FIXES = {
    frozenset(("text", "number")): "Put an option in double quotation marks",
    frozenset(("text", "date")): "Write a date as date(2024, 4, 6)",
    frozenset(("text", "truth")): "Test a boolean by its name alone, and put an option in quotation marks",
    frozenset(("number", "period")): "Compare with a plain number, or add the period to a date",
}


class Mixture(NamedTuple):
    """Two units that are added, compared or taken for each other."""

    where: Where
    first: str
    second: str


class Inference:
    """The book must have no circle."""

    def __init__(self, book: Book) -> None:
        self._book, self._where, self._steps = book, Where(), 0
        self._kinds: dict[tuple[Any, ...], Kind] = {}
        self._branches: dict[str, list[Branch]] = {}
        self._options = frozenset(each for own in book.variables.values() for each in _options_in(own))
        self.mixtures: dict[Mixture, None] = {}

    def at(self, where: Where, expression: Expression, scope: Scope, *, is_test: bool = False) -> Kind:
        outer, self._where = self._where, where
        try:
            return self._test(expression, scope) if is_test else self._kind(expression, scope)
        except KindError as error:
            raise Mistake(str(error), *where) from None
        finally:
            self._where = outer

    def of_value(self, name: str, given: Sequence[Kind]) -> Kind:
        if (key := (name, *(each.likeness for each in given))) not in self._kinds:
            value, kinds = self._book.values[name], []
            scope = dict(zip(value.of, map(self._as_parameter, given), strict=True))
            for branch in self._branches.get(name) or self._branches.setdefault(
                name, branches_of(name, value)
            ):
                if branch.when is not None:
                    self.at(branch.when_at, branch.when, scope, is_test=True)
                kinds.append(kind := self.at(branch.then_at, branch.then, scope))
                self.mix(branch.then_at, value.unit, kind.unit)
                if not kinds[0].fits(kind.name) and kind.name != "any":
                    cause = f"it gives {kind}, and the first case gives {kinds[0]}. Make them alike"
                    raise Mistake(cause, *branch.then_at)
            kind = either(kinds)
            if kind.name == "text" and len(kinds) > 1 and all(each.literals for each in kinds):
                kind = replace(kind, options=kind.literals.union(kind.options or ()), literals=frozenset())
            self._kinds[key] = (
                replace(kind, unit=value.unit) if value.unit and kind.name == "number" else kind
            )
        return self._kinds[key]

    def _as_parameter(self, kind: Kind) -> Kind:
        """One value may serve several choices, and name the options of each."""
        if not kind.options:
            return kind
        return replace(kind, options=self._options if kind.options <= self._options else None)

    def of_decision(self, name: str) -> Kind:
        if (key := ("decisions", name)) not in self._kinds:
            answers, kinds = self._book.decisions[name].answers, []
            are_figures = all(each.formula is not None or figure_in(each) is not None for each in answers)
            for n, answer in enumerate(answers):
                where = ("decisions", name, "answers", n)
                if answer.rule is not None:
                    self.at((*where, "rule"), parse(answer.rule), {}, is_test=True)
                if answer.formula is None:
                    kinds.append(TRUTH if answer.text in OPPOSITE else NUMBER if are_figures else TEXT)
                    continue
                kind = self.at((*where, "formula"), parse(answer.formula), {})
                self.mix((*where, "formula"), answer.unit, kind.unit)
                kinds.append(replace(kind, unit=answer.unit or kind.unit))
            self._kinds[key] = either(kinds, strict=False)
        return self._kinds[key]

    def mix(self, where: Where, first: str, second: str) -> None:
        if first and second and first != second:
            self.mixtures[Mixture(where, first, second)] = None

    def _test(self, expression: Expression, scope: Scope) -> Kind:
        if not (kind := self._kind(expression, scope)).fits("truth"):
            raise KindError(
                f"{write(expression)[:60]} is {kind}, not true or false. Compare it with something"
            )
        return TRUTH

    def _kind(self, expression: Expression, scope: Scope) -> Kind:
        self._steps += 1
        if self._steps > ceilings.STEPS:
            raise KindError(f"the book takes more than {ceilings.STEPS:,} steps to check. Split it")
        if not isinstance(expression, Node):
            return scope.get(expression) or self._named(expression, scope)
        parts, value = expression.parts, expression.value
        match expression.operator:
            case "number" | "open":
                return NUMBER
            case "truth":
                return TRUTH
            case "text":
                return Kind("text", literals=frozenset([value]))
            case "and" | "or" | "not":
                for each in parts:
                    self._test(each, scope)
                return TRUTH
            case "if":
                for test in parts[:-1:2]:
                    self._test(test, scope)
                return self._one_of([self._kind(each, scope) for each in (*parts[1::2], parts[-1])])
            case "each":
                return self._each(parts, scope)
            case "call":
                return self._call(expression, scope)
        kinds = [self._kind(each, scope) for each in parts]
        match expression.operator:
            case "list":
                return holding("list", kinds, dict(enumerate(kinds)))
            case "table":
                return _table(parts, kinds)
            case "compare":
                for sign, pair, written in zip(value, pairwise(kinds), pairwise(parts), strict=True):
                    self._compare(sign, *pair, written)
                return TRUTH
            case "index":
                return self._index(kinds[0], kinds[1], parts[1])
            case "slice" if kinds[0].fits("list") and all(each.fits("number") for each in kinds[1:]):
                return holding("list", [member_of(kinds[0])])
            case "slice":
                raise KindError("only a list can be sliced, and only by numbers, as in bags[1:]")
            case "field":
                return field_of(kinds[0], value)
            case "negative":
                return self._arithmetic("*", kinds[0], NUMBER)
        total = kinds[0]
        for sign, kind in zip(value, kinds[1:], strict=True):
            total = self._arithmetic(sign, total, kind)
        return total

    def _named(self, name: str, scope: Scope) -> Kind:
        book = self._book
        match section_of(book, name):
            case "variables":
                return self._kinds.get(("variables", name)) or self._kinds.setdefault(
                    ("variables", name), kind_of(book.variables[name])
                )
            case "conditions":
                return TRUTH
            case "options":
                return holding("list", [Kind("text", literals=frozenset(book.options[name]))])
            case "decisions":
                return self.of_decision(name)
            case "values" if book.values[name].of:
                raise KindError(f"{name} has parameters. Write {name}({', '.join(book.values[name].of)})")
            case "values":
                return self.of_value(name, ())
        if name == "today":
            return DATE
        known = [*scope, *book.variables, *book.conditions, *book.values, *book.decisions]
        fix = suggestion(name, known, "Add it, or take it out")
        if name in self._options:
            fix = f"An option goes in double quotation marks, inside single ones in YAML: '\"{name}\"'"
        raise KindError(f"{name} is not among the conditions, variables, values or decisions. {fix}")

    def _one_of(self, kinds: list[Kind]) -> Kind:
        for first, second in pairwise(each for each in kinds if each.unit):
            self.mix(self._where, first.unit, second.unit)
        return either(kinds)

    def _arithmetic(self, sign: str, first: Kind, second: Kind) -> Kind:
        if sign in "+-" and first.name == second.name == "number":
            return self._one_of([first, second])
        return result_of_sign(sign, first, second)

    def _compare(self, sign: str, first: Kind, second: Kind, written: Sequence[Expression]) -> None:
        is_table = second.name == "record"
        if sign in ("in", "not in"):
            if not second.fits("list", "record"):
                raise KindError(f"`in` needs a list or a table, and is given {second}. Write x in [a, b]")
            second = keys_of(second) if is_table else second.member or ANY
        if not (first.fits(second.name) or second.name == "any"):
            fix = _FIXES.get(frozenset((first.name, second.name)), "Make them alike")
            raise KindError(f"{sign} compares {first} with {second}. {fix}")
        if sign[0] in "<>" and not (first.fits("number", "date") and second.fits("number", "date")):
            raise KindError(f"{sign} compares two numbers or two dates, not {first} and {second}. Use ==")
        self.mix(self._where, first.unit, second.unit)
        if is_table:
            self._are_keys(first, second)
        else:
            self._are_options(first, second, written[1])
            self._are_options(second, first, written[0])

    def _are_keys(self, choice: Kind, keys: Kind) -> None:
        """A table that has every option may have more."""
        if choice.options and not choice.options <= keys.literals:
            self._are_options(choice, keys, None)

    def _are_options(self, choice: Kind, words: Kind, written: Expression | None) -> None:
        """A list that reaches a choice by a name may serve other choices too."""
        is_direct = isinstance(written, Node) and written.operator in ("text", "list")
        for word in sorted(words.literals - choice.options) if choice.options else ():
            if choice.options and (is_direct or word not in self._options):
                listed = ", ".join(sorted(choice.options)[:20])
                fix = suggestion(word, choice.options, f"Use one of: {listed}")
                raise KindError(f'"{word[:60]}" is not among the options. {fix}')

    def _index(self, whole: Kind, key: Kind, written: Expression) -> Kind:
        literal = written.value if isinstance(written, Node) and written.operator in _LITERALS else None
        if whole.name == "record":
            if not keys_of(whole).fits(key.name) and key.name != "any":
                raise KindError(f"the table's keys are each {keys_of(whole)}, not {key}. Correct one")
            self._are_keys(key, keys_of(whole))
        elif not (whole.fits("list") and (whole.name == "any" or key.fits("number"))):
            raise KindError(f"[ ] cannot be used on {whole} and {key}. Write a_list[0] or a_table[key]")
        return (whole.parts or {}).get(literal) or whole.member or ANY

    def _each(self, parts: Sequence[Expression], scope: Scope) -> Kind:
        for clause in parts[1:]:
            assert isinstance(clause, Node)
            if clause.operator == "filter":
                self._test(clause.parts[0], scope)
                continue
            items = self._kind(clause.parts[0], scope)
            if not items.fits("list", "record"):
                raise KindError(f"`for` needs a list, and is given {items}. Name a list, or use range(n)")
            member, targets = keys_of(items) if items.name == "record" else member_of(items), clause.value
            if len(targets) > 1 and not (
                member.fits("list") and len(member.parts or targets) == len(targets)
            ):
                raise KindError(f"its items do not have {len(targets)} parts. Use one name, or enumerate")
            own = [(member.parts or {}).get(n) or member.member or ANY for n in range(len(targets))]
            scope = {**scope, **dict(zip(targets, own if len(targets) > 1 else [member], strict=True))}
        return holding("list", [self._kind(parts[0], scope)])

    def _call(self, node: Node[str], scope: Scope) -> Kind:
        name, book = node.value, self._book
        keywords = [each for each in node.parts if isinstance(each, Node) and each.operator == "keyword"]
        written = {each.value: each.parts[0] for each in keywords}
        given = [self._kind(each, scope) for each in node.parts[: len(node.parts) - len(keywords)]]
        if takes_arguments(book, name):
            wanted = book.values[name].of
            if len(node.parts) != len(wanted) or written.keys() != set(wanted[len(given) :]):
                raise KindError(f"{name} takes {len(wanted)}. Write {name}({', '.join(wanted)})")
            return self.of_value(
                name, given + [self._kind(written[each], scope) for each in wanted[len(given) :]]
            )
        if name == "in_unit":
            return self._in_unit(node, scope)
        if name not in SIGNATURES:
            has_none = f"Write {name} with no brackets, or give it parameters with `of`"
            fix = (
                has_none
                if section_of(book, name)
                else suggestion(name, [*SIGNATURES, *book.values], "Correct it")
            )
            raise KindError(f"{name} is no function. {fix}")
        if name.startswith("working_days") and book.holidays is None:
            raise KindError("working days need the book's `holidays`. List them, or write `holidays: []`")
        if name == "date":
            _check_date(node)
        member = either(given, strict=False) if len(given) > 1 else given[0].member or ANY if given else ANY
        named = {
            key: self._key(each, member) if key == "key" else self._kind(each, scope)
            for key, each in written.items()
        }
        kind = result_of(name, given, named)
        if name in ("min", "max"):
            self._one_of(given)
        return kind

    def _in_unit(self, node: Node[str], scope: Scope) -> Kind:
        match node.parts:
            case (str(name), Node("text", _, unit)) if name not in scope and name in self._book.variables:
                if self._book.variables[name].type == "number" and self._book.variables[name].assume is None:
                    return Kind("number", unit)
        raise KindError(
            'in_unit takes a number variable that has no `assume`, and a unit: in_unit(service, "days")'
        )

    def _key(self, key: Expression, member: Kind) -> Kind:
        if isinstance(key, Node) and key.operator == "text":
            return field_of(member, key.value)
        if isinstance(key, str) and key in self._book.values and len(self._book.values[key].of) == 1:
            return self.of_value(key, [member])
        raise KindError("`key` is the name of a value with one parameter, or a field's in quotation marks")


def _options_in(variable: BookVariable) -> list[str]:
    return [*variable.options, *(each for field in variable.fields.values() for each in _options_in(field))]


def _table(parts: Sequence[Expression], kinds: Sequence[Kind]) -> Kind:
    keys = [each.value for each in parts[::2] if isinstance(each, Node) and each.operator in _LITERALS]
    if len(set(keys)) < len(parts) // 2:
        raise KindError(
            "a table's keys are numbers or text in quotation marks, each given once. Correct them"
        )
    either(list(kinds[::2]))
    return holding("record", list(kinds[1::2]), dict(zip(keys, kinds[1::2], strict=True)))


def _check_date(node: Node[str]) -> None:
    numbers = [each.value for each in node.parts if isinstance(each, Node) and each.operator == "number"]
    try:
        if len(numbers) == 3:
            date(*numbers)
    except (ValueError, TypeError, OverflowError):
        raise KindError(f"there is no {write(node)}. Write date(year, month, day)") from None
