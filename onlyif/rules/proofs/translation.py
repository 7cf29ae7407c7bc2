"""Turns a book into z3 terms that mean, for a person whose facts are all given, what the evaluator does."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from onlyif.rules.book import OPPOSITE, Book, BookAnswer, Where
from onlyif.rules.branches import Branch, branches_of
from onlyif.rules.dependencies import reached_from, section_of, takes_arguments, tested_variable
from onlyif.rules.evaluator import figure_in
from onlyif.rules.proofs import lists
from onlyif.rules.proofs.anyone import Anyone, stated_in
from onlyif.rules.proofs.dates import WorkingDays
from onlyif.rules.proofs.functions import FUNCTIONS, arithmetic, comparison, field_of
from onlyif.rules.proofs.limits import NotProved, TimeLimit
from onlyif.rules.proofs.terms import Test, all_of, any_of, choose, negated
from onlyif.rules.proofs.uses import Failed, Omission, Trail, Use, line_of, surely
from onlyif.rules.proofs.values import Day, Entry, Items, Record, equal, first_of, identity, literal
from onlyif.rules.syntax import Expression, Node, parse

Scope = dict[str, Any]


class Offer(NamedTuple):
    answer: BookAnswer
    holds: Test
    value: Any
    """None where it has no formula, or one that never comes to anything."""


class Translation:
    """It may serve several decisions of one book, which then share the work on what they both use."""

    def __init__(self, anyone: Anyone) -> None:
        self.anyone = anyone
        self._facts: dict[str, Any] = {}
        self._branches: dict[str, list[Branch]] = {}
        self._uses: dict[Hashable, Use] = {}

    def begin(self, book: Book, limit: TimeLimit) -> Use:
        """`book` is one decision's, and `anyone` has met it."""
        name = next(iter(book.decisions))
        self.book, self.working_days = book, WorkingDays(book, self.anyone.context)
        self._stated = stated_in(book)
        self.trail = Trail(Use(name, {}), ("decisions", name), limit)
        return self.trail.use

    def offers(self) -> list[Offer]:
        """Those of the decision that was begun."""
        offers, trail = [], self.trail
        for n, answer in enumerate(self.book.decision.answers):
            trail.where = ("decisions", trail.use.name, "answers", n)
            holds = _or_false(trail.under(True, self.test, parse(answer.rule or "True"), {}))
            value = trail.under(holds, self.evaluate, parse(answer.formula), {}) if answer.formula else None
            offers.append(Offer(answer, holds, value))
        return offers

    def branches(self, name: str) -> list[Branch]:
        if name not in self._branches:
            self._branches[name] = branches_of(name, self.book.values[name])
        return self._branches[name]

    def test(self, expression: Expression | None, scope: Scope) -> Test:
        return True if expression is None else lists.as_test(self.evaluate(expression, scope))

    def evaluate(self, expression: Expression, scope: Scope) -> Any:
        if not isinstance(expression, Node):
            return scope[expression] if expression in scope else self._named(expression)
        self.trail.limit.check()
        parts, value = expression.parts, expression.value
        match expression.operator:
            case "number" | "text" | "truth" | "open":
                return literal(value)
            case "and" | "or" as joint:
                return self._joined(joint == "or", [partial(self.test, each, scope) for each in parts])
            case "not":
                return negated(self.test(parts[0], scope))
            case "compare":
                pairs = zip(value, pairwise(parts), strict=True)
                links = [Node("link", pair, sign) for sign, pair in pairs]
                return self._joined(False, [partial(self.evaluate, each, scope) for each in links])
            case "if":
                ladder = [*zip(parts[:-1:2], parts[1::2], strict=True), (None, parts[-1])]
                return self._first_holding([(when, then, None) for when, then in ladder], scope)
            case "sum" | "product":
                total = self.evaluate(parts[0], scope)
                for sign, part in zip(value, parts[1:], strict=True):
                    total = arithmetic(self, sign, total, self.evaluate(part, scope))
                return total
            case "each":
                return self._each(expression, scope)
            case "call":
                return self._call(expression, scope)
        return self.applied(expression, scope, [self.evaluate(each, scope) for each in parts], {})

    def applied(self, node: Node[str], scope: Scope, given: list[Any], named: dict[str, Any]) -> Any:
        """What an operator or a function makes of its operands."""
        match node.operator:
            case "negative":
                return arithmetic(self, "*", given[0], -1)
            case "link":
                return comparison(node.value, *given)
            case "list":
                return Items.of(given)
            case "table":
                keys = [each.value for each in node.parts[::2] if isinstance(each, Node)]
                return Record({key: (True, each) for key, each in zip(keys, given[1::2], strict=True)})
            case "index":
                return lists.member(self.trail, *given)
            case "slice":
                return lists.part(self.trail, *given)
            case "field":
                return field_of(self, node.value, given[0])
        if node.value not in FUNCTIONS:
            raise NotProved(f"the prover does not know {node.value or node.operator}")
        return FUNCTIONS[node.value](self, *given, **named)

    def _joined(self, decisive: bool, parts: Sequence[Callable[[], Test]]) -> Test:
        is_open = True
        for part in parts:
            test = _or_false(self.trail.under(is_open, part))
            is_open = all_of(is_open, negated(test) if decisive else test)
        return negated(is_open) if decisive else is_open

    def _first_holding(
        self, branches: Sequence[tuple[Expression | None, Expression, Where | None]], scope: Scope
    ) -> Any:
        """Those of a value have their places in the book, and those of an `if` have none."""
        trail, own, options, none_yet = self.trail, self.trail.where, list[Entry](), True
        for n, (when, then, where) in enumerate(branches):
            trail.where = where or own
            test = _or_false(trail.under(none_yet, self.test, when, scope))
            is_taken, none_yet = all_of(none_yet, test), all_of(none_yet, negated(test))
            if where:
                trail.use.taken[n] = all_of(is_taken, negated(trail.use.failed))
            options.append((test, trail.under(is_taken, self.evaluate, then, scope)))
            if none_yet is False:
                break
        trail.where = own
        trail.fail_if(none_yet, "gap")
        return surely(first_of(options))

    def _each(self, node: Node[str], scope: Scope) -> Items:
        found, clauses, sources = list[Entry](), node.parts[1:], list[Items]()

        def loop(scope: Scope, place: int, is_there: Test) -> None:
            self.trail.limit.check()
            if place == len(clauses):
                found.append((is_there, self.evaluate(node.parts[0], scope)))
                return
            clause = clauses[place]
            assert isinstance(clause, Node)
            if clause.operator == "filter":
                test = self.test(clause.parts[0], scope)
                self.trail.under(test, loop, scope, place + 1, all_of(is_there, test))
                return
            sources.append(items := lists.as_items(self.evaluate(clause.parts[0], scope)))
            for has_it, item in items.entries:
                self.trail.under(has_it, step, scope, place, all_of(is_there, has_it), clause.value, item)

        def step(scope: Scope, place: int, is_there: Test, targets: Sequence[str], item: Any) -> None:
            loop(scope | lists.unpacked(self.trail, targets, item), place + 1, is_there)

        loop(scope, 0, True)
        return Items(found, is_packed=len(clauses) == 1 and sources[0].is_packed)

    def _call(self, node: Node[str], scope: Scope) -> Any:
        name, is_own = node.value, takes_arguments(self.book, node.value)
        match node:
            case Node(_, (str(variable), Node(_, _, unit)), "in_unit") if not is_own:
                return self.anyone.in_unit(variable, unit)
        given, named = [], {}
        for part in node.parts:
            if not isinstance(part, Node) or part.operator != "keyword":
                given.append(self.evaluate(part, scope))
            elif part.value == "key" and not is_own:
                named["key"] = self._key(part.parts[0])
            else:
                named[part.value] = self.evaluate(part.parts[0], scope)
        if is_own:
            return self._called(name, given + [named[e] for e in self.book.values[name].of[len(given) :]])
        return self.applied(node, scope, given, named)

    def _key(self, key: Expression) -> lists.Key:
        if isinstance(key, Node):
            return partial(field_of, self, key.value)
        return lambda member: self._called(key, [member])

    def _named(self, name: str) -> Any:
        if name in self._stated:
            if name not in self._facts:
                self._facts[name] = self.anyone.value_of(self.anyone.facts[name], self._stated[name])
            return self._facts[name]
        match section_of(self.book, name):
            case "options":
                return Items.of([literal(each) for each in self.book.options[name]])
            case "values":
                return self._called(name, [])
            case "conditions":
                return self._use("conditions", name, {}, self._condition)
            case "decisions":
                return self._use("decisions", name, {}, self._decision)
        return Day(self.anyone.today.term)

    def _called(self, name: str, arguments: Sequence[Any]) -> Any:
        scope = dict(zip(self.book.values[name].of, arguments, strict=True))
        return self._use("values", name, scope, self._value)

    def _use(self, section: str, name: str, scope: Scope, work: Callable[[str, Scope], Any]) -> Any:
        key, outer = (name, *map(identity, scope.values())), self.trail
        if key not in self._uses:
            self.trail = Trail(use := Use(name, scope), (section, name), outer.limit)
            try:
                use.value = work(name, scope)
            except Failed:
                use.failed = True
            finally:
                self.trail = outer
            self._uses[key] = use
        return outer.include(self._uses[key])

    def _value(self, name: str, scope: Scope) -> Any:
        return self._first_holding([(e.when, e.then, line_of(e)) for e in self.branches(name)], scope)

    def _condition(self, name: str, scope: Scope) -> Test:
        condition, tested = self.book.conditions[name], tested_variable(self.book, name)
        test = self.test(parse(condition.when or ""), scope)
        if tested and self.book.variables[tested].optional and not self.book.variables[tested].options:
            test = all_of(negated(self._omitting(("has no", tested), [tested], [name])), test)
        if condition.assume is None:
            return test
        # It is unknown in two books at once only if it is the same test in both.
        behind = [each for each in reached_from(self.book, [name]) if each in self._stated]
        return choose(self._omitting((name, identity(test)), behind, []), condition.assume, test)

    def _omitting(self, key: Hashable, left_out: list[str], denied: list[str]) -> Test:
        self.trail.use.omissions.append(omission := Omission(self.anyone.flag(key), left_out, denied))
        return omission.flag

    def _decision(self, name: str, scope: Scope) -> Any:
        """As another line uses it. Like the evaluator, it compares the first and last answers that hold."""
        answers, trail = self.book.decisions[name].answers, self.trail
        tests = []
        for n, answer in enumerate(answers):
            trail.where = ("decisions", name, "answers", n)
            tests.append(self.test(parse(answer.rule or "True"), scope))
        if answers[0].text in OPPOSITE and answers[0].formula is None:
            return tests[0] if answers[0].text == "yes" else negated(tests[0])
        are_figures = all(each.formula is not None or figure_in(each) is not None for each in answers)
        options = []
        for n, (answer, test) in enumerate(zip(answers, tests, strict=True)):
            if answer.formula is None:
                options.append((test, figure_in(answer) if are_figures else literal(answer.text)))
                continue
            trail.where = ("decisions", name, "answers", n)
            is_between = all_of(any_of(*tests[:n]), any_of(*tests[n + 1 :]))
            is_used = all_of(test, negated(is_between))
            options.append((test, trail.under(is_used, self.evaluate, parse(answer.formula), scope)))
        trail.where = ("decisions", name)
        trail.fail_if(negated(any_of(*tests)))
        first, last = surely(first_of(options)), surely(first_of(options[::-1]))
        trail.fail_if(negated(equal(first, last)))
        return first


def _or_false(test: Test | None) -> Test:
    """A test that always fails may as well be false, since the failure is noted."""
    return False if test is None else test
