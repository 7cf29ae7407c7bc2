"""A book's expressions in words, for an owner who does not read code. Brackets keep each one unambiguous."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import NamedTuple

from markupsafe import Markup

from onlyif.rules.amounts import exact_text
from onlyif.rules.book import Book, BookVariable
from onlyif.rules.branches import branches_of
from onlyif.rules.dependencies import section_of, takes_arguments
from onlyif.rules.logic import counted
from onlyif.rules.syntax import OPEN_END, Expression, Node

# How tightly words hold together. A phrase has an open end, as "the larger of a and b" has.
_CHOICE, _JOINED, _TEST, _PHRASE, _SUM, _PRODUCT, _WHOLE = range(7)
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_TESTS = {"<": "is less than", "<=": "is at most", ">": "is more than", ">=": "is at least"}
_TESTS |= {"==": "is", "!=": "is not", "in": "is one of", "not in": "is not one of"}
_DATE_TESTS = _TESTS | {"<": "is before", "<=": "is on or before", ">": "is after", ">=": "is on or after"}
_PERIODS = ("days", "weeks", "months", "years", "working_days")
_OF_TWO = {"min": ("smaller", "earlier"), "max": ("larger", "later")}
_OF_MANY = {"min": ("smallest", "earliest"), "max": ("largest", "latest")}
_CALLS = {
    ("abs", 1): "{} without its sign",
    ("floor", 1): "{} rounded down",
    ("ceil", 1): "{} rounded up",
    ("round", 1): "{} rounded to a whole number",
    ("round", 2): "{} rounded to {} decimal places",
    ("sum", 1): "the total of {}",
    ("len", 1): "the number of {}",
    ("any", 1): "at least one of {} is true",
    ("all", 1): "all of {} are true",
    ("range", 1): "the whole numbers from 0 to just below {}",
    ("range", 2): "the whole numbers from {} to just below {}",
    ("range", 3): "the numbers from {} to just short of {}, in steps of {}",
    ("enumerate", 1): "{}, numbered",
    ("enumerate", 2): "{}, numbered from {}",
    ("sorted", 1): "{} in order",
    ("group_by", 1): "{} in groups",
    ("date", 3): "the date with year {}, month {} and day {}",
    ("in_unit", 2): "{} in {}",
    ("days_between", 2): "the days from {} to {}",
    ("months_between", 2): "the whole months from {} to {}",
    ("years_between", 2): "the whole years from {} to {}",
    ("working_days_between", 2): "the working days from {} to {}",
}
_KEYWORDS = {"key": " by {}", "default": ", or {} if there are none", "start": " from {}"}


class Test(NamedTuple):
    """Words, with the tests that they join listed below them."""

    words: Markup
    parts: Sequence["Test"] = ()


class Wording:
    def __init__(self, book: Book, address_of: Callable[[str, str], str]) -> None:
        """`address_of` gives the link for a section's entry."""
        self._book, self._address_of = book, address_of
        self._dates: dict[str, bool] = {}

    def words(self, expression: Expression, local: Sequence[str] = ()) -> Markup:
        """`local` are the names of parameters."""
        return self._within(_CHOICE, expression, frozenset(local))

    def test(self, rule: Expression, local: Sequence[str] = ()) -> Test:
        """Its words follow "if"."""
        own = self._listed_test(rule, local)
        is_a_sentence = rule in self._book.conditions and rule not in local
        return Test(Markup("this holds:"), [own]) if is_a_sentence else own

    @staticmethod
    def is_a_test(expression: Expression) -> bool:
        match expression:
            case Node("and" | "or" | "not" | "compare") | Node("call", _, "any" | "all" | "at_least"):
                return True
        return False

    def _listed_test(self, rule: Expression, local: Sequence[str]) -> Test:
        match rule:
            case Node("and" | "or" as joint, parts):
                opening = "all of these hold:" if joint == "and" else "at least one of these holds:"
            case Node("call", (_, *parts)) if counted(rule):
                opening = f"at least {counted(rule)} of these hold:"
            case Node("not", (Node("and" | "or" as joint, parts),)):
                opening = "not all of these hold:" if joint == "and" else "none of these holds:"
            case Node("not", (str(name),)) if name in self._book.conditions and name not in local:
                return Test(Markup("this is <b>not</b> so: {}").format(self._listed_test(name, local).words))
            case str(name) if name in self._book.conditions and name not in local:
                return Test(self._term("conditions", name, self._book.conditions[name].text))
            case _:
                return Test(self._as_test(_CHOICE, rule, frozenset(local)))
        return Test(Markup(opening), [self._listed_test(each, local) for each in parts])

    def _within(self, tightness: int, part: Expression, local: frozenset[str]) -> Markup:
        if not isinstance(part, Node):
            return self._name(part, local)
        own, words = self._node(part, local)
        return Markup("({})").format(words) if own < tightness else words

    def _as_test(self, tightness: int, part: Expression, local: frozenset[str], verb: str = "is") -> Markup:
        is_own_call = isinstance(part, Node) and part.operator == "call" and part.value in self._book.values
        if not isinstance(part, Node) or part.operator in ("field", "index") or is_own_call:
            return Markup("{} {} true").format(self._within(_PHRASE, part, local), verb)
        if verb != "is":
            return Markup("it is not so that {}").format(self._within(_WHOLE, part, local))
        return self._within(tightness, part, local)

    def _name(self, name: str, local: frozenset[str]) -> Markup:
        if name not in local and (section := section_of(self._book, name)):
            return self._term(section, name, spaced(name))
        return Markup("today") if name == "today" else Markup("<var>{}</var>").format(spaced(name))

    def _term(self, section: str, name: str, words: str) -> Markup:
        return Markup('<a class="term" href="{}">{}</a>').format(self._address_of(section, name), words)

    def _node(self, node: Node[str], local: frozenset[str]) -> tuple[int, Markup]:
        def parts(tightness: int) -> list[Markup]:
            return [self._within(tightness, each, local) for each in node.parts]

        match node.operator:
            case "number":
                return _WHOLE, Markup.escape(exact_text(node.value))
            case "text":
                return _WHOLE, Markup("“{}”").format(spaced(node.value))
            case "truth":
                return _WHOLE, Markup("true" if node.value else "false")
            case "list":
                return _WHOLE, Markup("[{}]").format(Markup(", ").join(parts(_PHRASE)) or "nothing")
            case "table":
                cells = parts(_PHRASE)
                pairs = (key + " → " + each for key, each in zip(cells[::2], cells[1::2], strict=True))
                return _WHOLE, Markup("[{}]").format(Markup("; ").join(pairs))
            case "and" | "or":
                tests = (self._as_test(_TEST, each, local) for each in node.parts)
                return _JOINED, Markup(" <b>{}</b> ").format(node.operator).join(tests)
            case "not":
                return _TEST, self._as_test(_TEST, node.parts[0], local, "is not")
            case "negative":
                return _PRODUCT, "−" + parts(_WHOLE)[0]
            case "sum":
                return _SUM, _between(parts(_PRODUCT), [_SIGNS[each] for each in node.value])
            case "product":
                return _PRODUCT, _between(parts(_WHOLE), [_SIGNS[each] for each in node.value])
            case "compare":
                signs = _DATE_TESTS if any(map(self._is_date, node.parts)) else _TESTS
                sides = parts(_PHRASE)
                links = [
                    Markup(" ").join([sides[n], signs[e], sides[n + 1]]) for n, e in enumerate(node.value)
                ]
                return _TEST if len(links) == 1 else _JOINED, Markup(" <b>and</b> ").join(links)
            case "if":
                outcomes = parts(_JOINED)
                steps = (
                    Markup("{} if {}").format(outcomes[n + 1], self._as_test(_JOINED, node.parts[n], local))
                    for n in range(0, len(outcomes) - 1, 2)
                )
                return _CHOICE, Markup(", or else ").join([*steps, outcomes[-1]])
            case "field":
                return _WHOLE, Markup("{}’s {}").format(parts(_WHOLE)[0], spaced(node.value))
            case "index":
                return _PHRASE, _item(node.parts[1], *parts(_WHOLE))
            case "slice":
                return _PHRASE, _slice(node, parts(_WHOLE))
            case "each":
                loops, inner = self._loops(node, local, "each")
                return _CHOICE, Markup("{}, {}").format(self._within(_PHRASE, node.parts[0], inner), loops)
            case "call":
                return self._call(node, local)
        return _WHOLE, Markup()  # a slice's open end

    def _loops(self, node: Node[str], local: frozenset[str], which: str) -> tuple[Markup, frozenset[str]]:
        """And the names that can be used within them."""
        clauses = []
        for clause in node.parts[1:]:
            match clause:
                case Node("for", (Node("call", (items, Node("number", _, first)), "enumerate"),), (n, name)):
                    words = Markup("for {} <var>{}</var> in {} (its number <var>{}</var> counts from {})")
                    given = [self._within(_WHOLE, items, local), spaced(n), exact_text(first)]
                    clauses.append(words.format(which, spaced(name), *given))
                    local |= {n, name}
                case Node("for", (items,), names):
                    words, given = Markup("for {} <var>{}</var> in {}"), [self._within(_WHOLE, items, local)]
                    clauses.append(words.format(which, " and ".join(map(spaced, names)), *given))
                    local |= set(names)
                case Node(_, (test,)):
                    clauses.append("where " + self._as_test(_TEST, test, local))
        return Markup(" ").join(clauses), local

    def _call(self, node: Node[str], local: frozenset[str]) -> tuple[int, Markup]:
        name: str = node.value
        keywords = [each for each in node.parts if isinstance(each, Node) and each.operator == "keyword"]
        named = {each.value: each.parts[0] for each in keywords}
        given = [each for each in node.parts if each not in keywords]
        if takes_arguments(self._book, name):
            arguments = dict(zip(self._book.values[name].of, given, strict=False)) | named
            return _WHOLE, self._own_call(name, arguments, local)
        if day := _literal_date(node):
            return _WHOLE, Markup.escape(day_in_words(day))
        if name in ("any", "all") and isinstance(each := given[0], Node) and each.operator == "each":
            loops, inner = self._loops(each, local, "at least one" if name == "any" else "every")
            return _CHOICE, Markup("{}: {}").format(loops, self._as_test(_JOINED, each.parts[0], inner))
        words = [self._within(_WHOLE, each, local) for each in given]
        if name in _PERIODS:
            return _WHOLE, words[0] + " " + spaced(name.removesuffix("s") if words[0] == "1" else name)
        if name in _OF_MANY:
            extremes = _OF_TWO if len(words) == 2 else _OF_MANY
            phrase = Markup("the {} of {}").format(extremes[name][self._is_date(node)], _listed(words))
        elif name == "at_least":
            phrase = Markup("at least {} of {} are true").format(words[0], _listed(words[1:]))
        elif (name, len(words)) in _CALLS:
            phrase = Markup(_CALLS[name, len(words)]).format(*words)
        else:
            phrase = Markup("{} of {}").format(spaced(name), _listed(words))
        for key, each in named.items():
            if each == Node("truth", value=True) and key == "reverse":
                phrase += ", highest first"
            else:
                form = Markup(_KEYWORDS[key]) if key in _KEYWORDS else Markup(", reversed if {}")
                phrase += form.format(self._within(_WHOLE, each, local))
        return _TEST if name in ("any", "all", "at_least") else _PHRASE, phrase

    def _own_call(self, name: str, arguments: dict[str, Expression], local: frozenset[str]) -> Markup:
        given = [self._within(_PHRASE, each, local) for each in arguments.values()]
        if len(given) > 1:
            given = [spaced(key) + ": " + each for key, each in zip(arguments, given, strict=True)]
        return Markup("{} (for {})").format(self._name(name, frozenset()), Markup("; ").join(given))

    def _is_date(self, part: Expression) -> bool:
        """False where that cannot be told, since "is less than" is still true of dates."""
        match part:
            case str(name) | Node("call", _, name) if name in self._book.values:
                if name not in self._dates:
                    self._dates[name] = False  # a parameter may have its value's name
                    self._dates[name] = self._is_date(branches_of(name, self._book.values[name])[0].then)
                return self._dates[name]
            case str(name):
                return name == "today" or getattr(self._book.variables.get(name), "type", "") == "date"
            case Node("field", _, name):
                return _types_of(name, list(self._book.variables.values())) == {"date"}
            case Node("call", _, "date"):
                return True
            case Node("sum" | "each", (first, *_)) | Node("call", (first, *_), "min" | "max"):
                return self._is_date(first)
        return False


def spaced(name: str) -> str:
    return name.replace("_", " ")


def day_in_words(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _types_of(field: str, variables: list[BookVariable]) -> set[str]:
    types: set[str] = set()
    for variable in variables:
        types |= {each.type for name, each in variable.fields.items() if name == field}
        types |= _types_of(field, list(variable.fields.values()))
    return types


def _literal_date(node: Node[str]) -> date | None:
    match node:
        case Node("call", (Node("number", _, y), Node("number", _, m), Node("number", _, d)), "date"):
            return date(y, m, d)
    return None


def _between(operands: list[Markup], signs: list[str]) -> Markup:
    words = operands[0]
    for sign, each in zip(signs, operands[1:], strict=True):
        words += f" {sign} " + each
    return words


def _listed(words: list[Markup]) -> Markup:
    return words[0] if len(words) == 1 else Markup(", ").join(words[:-1]) + " and " + words[-1]


def _item(key: Expression, whole: Markup, key_in_words: Markup) -> Markup:
    match key:
        case Node("negative", (Node("number", _, 1),)):
            return "the last entry of " + whole
        case Node("number", _, 0):
            return "entry 0 (in a list, the first) of " + whole
    return Markup("entry {} of {}").format(key_in_words, whole)


def _slice(node: Node[str], words: list[Markup]) -> Markup:
    phrase = "the entries of " + words[0]
    forms = (" from position {}", " before position {}", " in steps of {}")
    for form, part, own in zip(forms, node.parts[1:], words[1:], strict=True):
        if part != OPEN_END:
            phrase += Markup(form).format(own)
    return phrase + " (the first is position 0)"
