"""The rule writer's notation, checked as it is written, so that the model can write nothing else.

c1 exact quote => statement        E exact quote         none
A answer <= c1 and not c2          A answer <= always
"""

import re
from dataclasses import dataclass, field

from onlyif.documents.quoting import find_words, folded, plain
from onlyif.engines.closed_answers import closed_answers
from onlyif.engines.protocol import Inquiry
from onlyif.english.questions import is_yes_no
from onlyif.rules.logic import leaves, parse_logic
from onlyif.rules.syntax import Rule, RuleError

MAX_CONDITIONS = 14
MAX_ANSWER_WORDS = 15
_DIGITS = re.compile(r"[0-9]+")


@dataclass
class Lines:
    conditions: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By id: the quote and the statement."""
    support: str | None = None
    answers: list[tuple[str, Rule[str] | None]] = field(default_factory=list)
    is_none: bool = False


class Notation:
    def __init__(self, passage: str, question: str) -> None:
        self._passage, self._closed = passage, ("yes", "no") * is_yes_no(question)
        self._takes_spans = not closed_answers(Inquiry(question))  # both, for a question with an "or"
        self._folded = folded(passage)
        self._figures = set(_DIGITS.findall(f"{passage} {question}"))

    def read(self, text: str) -> Lines:
        """Raises `RuleError` unless every line is sound."""
        written = Lines()
        for line in filter(None, text.split("\n")):
            kind, _, rest = line.rstrip().partition(" ")
            if kind not in self._next_kinds(written):
                raise RuleError(f"{kind} cannot come here")
            if kind == "A":
                written.answers.append(self._answer(rest, written))
            elif kind == "E":
                written.support = self._quote(rest)
            elif line.rstrip() == "none":
                written.is_none = True
            else:
                written.conditions[kind] = self._condition(rest, written)
        return written

    def allows(self, text: str, ends: bool) -> bool:
        """Whether a rule may begin with the text, or end with it."""
        lines, _, last = (text, "", "") if ends else text.rpartition("\n")
        try:
            written = self.read(lines)
        except RuleError:
            return False
        if ends:
            return bool(written.answers or written.is_none)
        kinds, (kind, space, rest) = self._next_kinds(written), last.partition(" ")
        if not space:
            return any(each.startswith(kind) for each in kinds) and "\n\n\n" not in f"\n\n{text}"
        if kind not in kinds or kind == "none" or "  " in last:
            return False
        words, arrow, logic = rest.partition(" <=" if kind == "A" else " =>")
        if kind == "A":
            return self._may_open_answer(words, arrow, logic, written)
        if arrow:
            return kind != "E" and bool(find_words(words, self._passage))
        return folded(words) in self._folded or bool(find_words(words.removesuffix(" ="), self._passage))

    def _next_kinds(self, written: Lines) -> list[str]:
        count = len(written.conditions)
        if written.answers or written.is_none:
            return [] if written.is_none or written.answers[0][0] in self._closed else ["A"]
        if written.support or count == MAX_CONDITIONS:
            return ["A"]
        return [f"c{count + 1}", "A"] if count else ["c1", "E", "none"]

    def _quote(self, words: str) -> str:
        if not find_words(words, self._passage):
            raise RuleError(f"{words} is not in the passage")
        return words

    def _condition(self, text: str, written: Lines) -> tuple[str, str]:
        quote, arrow, statement = text.partition(" =>")
        statement = statement.strip() if arrow else quote
        if plain(statement) in ("", *(plain(each) for _, each in written.conditions.values())):
            raise RuleError("a condition is empty or repeated")
        if not set(_DIGITS.findall(statement)) <= self._figures:
            raise RuleError("a figure is not in the passage")
        return self._quote(quote), statement

    def _answer(self, text: str, written: Lines) -> tuple[str, Rule[str] | None]:
        answer, _, logic = text.partition(" <= ")
        if not self._is_answer(answer):
            raise RuleError(f"{answer} is no answer")
        rule = None if logic == "always" else parse_logic(logic)
        if rule is None and written.conditions and answer in self._closed:
            raise RuleError("the conditions are not used")
        if (answer, rule) in written.answers or (rule and not set(leaves(rule)) <= written.conditions.keys()):
            raise RuleError("an answer is repeated, or names an unknown condition")
        return answer, rule

    def _is_answer(self, words: str) -> bool:
        if words in self._closed or not self._takes_spans:
            return words in self._closed
        return len(words.split()) <= MAX_ANSWER_WORDS and bool(find_words(words, self._passage))

    def _may_open_answer(self, words: str, arrow: str, logic: str, written: Lines) -> bool:
        if not arrow:
            if (
                is_closed := any(f"{each} <=".startswith(words) for each in self._closed)
            ) or not self._takes_spans:
                return is_closed
            is_inside = folded(words) in self._folded and len(words.split()) <= MAX_ANSWER_WORDS
            return is_inside or self._is_answer(re.sub(r" <?$", "", words))
        begun = re.findall(r"\w*$", logic)[0]
        whole = (*written.conditions, "always", "and c1", "or c1", "not c1", "at_least(1, c1")
        endings = [each.removeprefix(begun) for each in whole if each.startswith(begun)]
        for ending in (*endings, "", " always", " c1", "1, c1", ", c1" * MAX_CONDITIONS):
            completed = logic + ending
            try:
                self._answer(
                    f"{words} <={completed}{')' * (completed.count('(') - completed.count(')'))}", written
                )
            except RuleError:
                continue
            return True
        return False
