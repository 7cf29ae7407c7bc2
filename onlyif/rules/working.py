"""What an evaluation did, as steps and reasons that a view can draw."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import lru_cache, partial
from typing import Any, NamedTuple

from onlyif.errors import InputError
from onlyif.rules.amounts import PLACES_SHOWN, number_text
from onlyif.rules.answers import Reason, Step
from onlyif.rules.book import Book, BookAnswer, Line
from onlyif.rules.branches import Branch
from onlyif.rules.closures import Scope
from onlyif.rules.dependencies import takes_arguments
from onlyif.rules.evaluator import PLAINLY_KNOWN, Evaluation, Program, Use, Worked
from onlyif.rules.logic import counted, leaves, map_leaves, nodes_in, write
from onlyif.rules.operators import NUMBERS
from onlyif.rules.syntax import Expression, Node, parse
from onlyif.rules.unknowns import UNSETTLED, Fault, Items, Record, attempt
from onlyif.rules.wording import as_value, shown

MOST_STEPS = 2000
MOST_TERMS = 12
_WRITTEN_ALIKE = ("sum", "product", "negative", "compare", "number")
_FILLED_WHOLE = ("in_unit", "date", "len")
_as_written = lru_cache(maxsize=4096)(write)
"""For the book's own expressions, which are the same for everyone."""


def settled(run: Evaluation, value: Any) -> Any:
    """None while it is unknown."""
    if type(value) in PLAINLY_KNOWN:
        return value
    value = run.unknowns.given(value, run.premise)
    if isinstance(value, (*UNSETTLED, Fault)):
        return None
    return None if _has_unknowns(value) else value


def _has_unknowns(value: Any) -> bool:
    if isinstance(value, Items) or (isinstance(value, Record) and not value.path):
        return any(map(_has_unknowns, value.values() if isinstance(value, Record) else value))
    return isinstance(value, UNSETTLED)


def steps_of(run: Evaluation, used: Sequence[Use], *, with_working: bool, cites: bool = False) -> list[Step]:
    """Each value once, below the first that needed it.

    Without the working, only the draft rulings, unless it `cites` the quote or ruling of each case taken.
    """
    steps: list[Step] = []
    run.unknowns.steps = 0
    for worked, depth, is_aside in _walk(used):
        lines = _lines_of(run, worked)
        is_draft = any(line.ruling and not line.approved for line, _ in lines)
        is_shown = with_working and len(steps) < MOST_STEPS
        value = _showable(run, worked.value) if lines and (is_draft or is_shown) else None
        if is_draft or value is not None:
            steps += _steps(run, worked, value, lines, depth, is_aside)
        elif cites and len(worked.branches) <= 1 and len(steps) < MOST_STEPS:
            for line, _ in lines:
                steps.append(Step(name=worked.name, quote=line.found, ruling=line.ruling, is_aside=is_aside))
    return steps


def _showable(run: Evaluation, value: Any) -> Any:
    """None once long lists have used up the work that is allowed."""
    try:
        if isinstance(value, Items | Record):
            run.operators.weigh([value])
        return settled(run, value)
    except InputError:
        return None


def _walk(used: Sequence[Use]) -> Iterator[tuple[Worked, int, bool]]:
    main: set[Worked] = set()
    waiting = [each for each, is_aside in used if not is_aside]
    while waiting:
        main.add(worked := waiting.pop())
        waiting += [each for each, is_aside in worked.parts if not is_aside and each not in main]
    seen: set[Worked] = set()
    pending = [(each, 0, is_aside) for each, is_aside in reversed(used)]
    while pending:
        worked, depth, is_aside = pending.pop()
        if worked not in seen and not (is_aside and worked in main):
            seen.add(worked)
            yield worked, depth, is_aside
            below = depth + bool(worked.branches)
            pending += [(each, below, is_aside or own) for each, own in reversed(worked.parts)]


def _lines_of(run: Evaluation, worked: Worked) -> list[tuple[Line, Branch | None]]:
    book, name = run.book, worked.name
    if run.program.sections.get(name) == "conditions":
        return [(book.conditions[name], None)] if book.conditions[name].ruling else []
    lines: list[tuple[Line, Branch | None]] = [(each.line, each) for each in worked.branches]
    # A value's own ruling holds for all its cases.
    if (value := book.values.get(name)) and value.ruling and all(line is not value for line, _ in lines):
        lines.append((value, None))
    return lines


def _steps(
    run: Evaluation,
    worked: Worked,
    value: Any,
    lines: Sequence[tuple[Line, Branch | None]],
    depth: int,
    is_aside: bool,
) -> Iterator[Step]:
    unit = run.book.values[worked.name].unit if worked.name in run.book.values else ""
    arguments = {name: shown_or_unknown(run, each) for name, each in worked.scope.items()}
    for n, (line, branch) in enumerate(lines):
        if n and not line.ruling:
            continue
        step = Step(name=worked.name, arguments=arguments, depth=depth, is_aside=is_aside, quote=line.found)
        step.ruling, step.is_draft = line.ruling, bool(line.ruling and not line.approved)
        if value is not None:
            step.value, step.amount = as_value(value), shown(value, unit or getattr(line, "unit", ""))
        if branch and len(worked.branches) == 1 and branch.then:
            step.case, step.formula = branch.place, _as_written(branch.then)
            if branch.when is not None:
                step.when, step.because = _as_written(branch.when), as_it_held(run, branch.when, worked.scope)
            step.working = filled(run, branch.then, worked.scope)
        yield step


def shown_or_unknown(run: Evaluation, value: Any) -> str:
    return "?" if (known := settled(run, value)) is None else shown(known)


class Figures(NamedTuple):
    """What an answer's formula came to, as `Answer` holds it."""

    value: str
    amount: str
    working: str


def unit_of_answer(book: Book, answer: BookAnswer) -> str:
    return answer.unit or getattr(book.values.get(answer.formula or ""), "unit", "")


def figures_of(run: Evaluation, formula: str, value: Any, unit: str) -> Figures:
    amount = shown(value, unit, is_final=True)
    stages = [formula.replace(" * ", " × "), filled(run, parse(formula), {}), amount]
    return Figures(as_value(value, unit), amount, " = ".join(dict.fromkeys(stages)))


def filled(run: Evaluation, expression: Expression, scope: Scope) -> str:
    """The expression with what each name came to, and of an `if` only the branch that was taken."""
    if pieces := _split_at_names(run.program, expression):
        texts = list(pieces)
        for n in range(1, len(texts), 2):
            texts[n] = str(_figure_or_itself(run, scope, texts[n]))
        return "".join(texts)
    value_of = partial(_value_of, run, scope)

    def fill(part: Expression) -> Expression:
        match part:
            case Node("if", parts):
                for test, outcome in zip(parts[:-1:2], parts[1::2], strict=True):
                    if (holds := value_of(test)) is not False:
                        return part if holds is None else fill(outcome)
                return fill(parts[-1])
            case Node("call", (items,), "sum") if isinstance(terms := value_of(items), Items):
                if 0 < len(terms) <= MOST_TERMS:
                    signs = ("+",) * (len(terms) - 1)
                    return Node("sum", tuple(map(_plain, terms)), signs) if signs else _plain(terms[0])
                return _plain(value_of(part))
            case Node("keyword", _, "key") | Node("and" | "or" | "each" | "table" | "list"):
                return part
            case str() | Node("field" | "index" | "slice"):
                return _figure_or_itself(run, scope, part)
            case Node("call", _, name) if name in _FILLED_WHOLE or takes_arguments(run.book, name):
                return _figure_or_itself(run, scope, part)
        assert isinstance(part, Node)
        return Node(part.operator, tuple(map(fill, part.parts)), part.value)

    return write(fill(expression)).replace(" * ", " × ")


def _figure_or_itself(run: Evaluation, scope: Scope, part: Expression) -> Expression:
    value = _value_of(run, scope, part)
    if type(value) in NUMBERS:
        return number_text(value, PLACES_SHOWN, thousands="")
    return part if value is None or isinstance(value, Items | Record) else _plain(value)


@lru_cache(maxsize=1024)
def _split_at_names(program: Program, expression: Expression) -> list[str] | None:
    """A plain sum or test is written alike for everyone, but for its names, which are every second piece."""
    for node in nodes_in(expression):
        is_a_function = node.operator == "call" and not takes_arguments(program.book, node.value)
        if not (
            node.operator in _WRITTEN_ALIKE or (is_a_function and node.value not in ("sum", *_FILLED_WHOLE))
        ):
            return None
    return write(map_leaves(expression, lambda name: f"\0{name}\0")).replace(" * ", " × ").split("\0")


def as_it_held(run: Evaluation, test: Expression, scope: Scope) -> str:
    """A test that holds, with the figures that made it so, as in "weight (52) <= 53"."""

    def told(part: Expression) -> Expression:
        match part:
            case Node("or", parts):
                return next((told(each) for each in parts if _value_of(run, scope, each) is True), part)
            case Node("and" | "not" as operator, parts):
                return Node(operator, tuple(map(told, parts)))
            case Node("compare", (subject, _), ("in" | "==",)) if type(_value_of(run, scope, subject)) is str:
                return f"{label(subject)} is {_value_of(run, scope, subject)}"
            case Node("compare", parts, signs):
                return Node("compare", tuple(map(with_value, parts)), signs)
        return part

    def with_value(part: Expression) -> Expression:
        value = _value_of(run, scope, part)
        if value is None or isinstance(value, Items | Record):
            return part
        return f"{label(part)} ({_plain(value)})" if any(leaves(part)) else _plain(value)

    def label(part: Expression) -> str:
        is_named = isinstance(part, Node) and (
            part.operator == "field" or takes_arguments(run.book, str(part.value))
        )
        return str(part.value) if isinstance(part, Node) and is_named else _as_written(part)

    return write(told(test))


def _value_of(run: Evaluation, scope: Scope, part: Expression) -> Any:
    try:
        return settled(run, attempt(run.program.closure(part, frozenset(scope)), run, scope))
    except InputError:  # too much work to show, though the answer itself is known
        return None


def _plain(value: Any) -> str:
    if isinstance(value, bool | str | date):
        return shown(value)
    return "?" if value is None else shown(value).replace(",", "")


def reason_for(run: Evaluation, rule: Expression, missing: Collection[str]) -> Reason:
    value = run.unknowns.given(attempt(run.program.closure(rule), run, {}), run.premise)
    holds = value if type(value) is bool else None
    if isinstance(rule, Node) and (rule.operator in ("and", "or", "not") or counted(rule) is not None):
        is_count = rule.operator == "call"
        parts = [reason_for(run, each, missing) for each in rule.parts[is_count:]]
        return Reason(
            kind="at_least" if is_count else rule.operator,  # type: ignore[arg-type]
            holds=holds,
            matters=holds is None and any(each.matters for each in parts),
            text=str(counted(rule) or ""),
            parts=parts,
        )
    is_condition = isinstance(rule, str) and rule in run.book.conditions
    needs = [] if holds is not None else [rule] if rule in run.program.tested else run.unknowns.needs(value)
    return Reason(
        kind="condition" if is_condition else "test",
        holds=holds,
        matters=any(each in missing for each in needs),
        text=_as_written(rule),
        working=None if isinstance(rule, str) else filled(run, rule, {}),
        parts=[],  # a default would be copied, which is slower
    )
