"""Trying the book on a made-up person, and keeping them as an example."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from onlyif.drafting.updating import data_of
from onlyif.engines.adoption import unplaced
from onlyif.errors import InputError
from onlyif.integrations.edition import Edition
from onlyif.review.examples import decided, outcome_in_words
from onlyif.rules.book import BookVariable
from onlyif.rules.book_writing import as_data, rewritten
from onlyif.rules.evaluator import Program
from onlyif.views.answer import AnswerView, answer_view
from onlyif.web.asking.controls import Form, variable_for
from onlyif.web.limits import EDITS_OF_A_VISITOR, LIST_ITEMS
from onlyif.web.memory import Memory
from onlyif.web.reviewing.desk import Opened, desk
from onlyif.web.reviewing.fields import mistakes_in
from onlyif.web.reviewing.moving import back_to

_TODAY = "Today"
"""No fact has a capital in its name."""


class Working(NamedTuple):
    view: AnswerView | None
    problem: str = ""


def working_for(opened: Opened, decision: str, facts: Mapping[str, Any], today: date | None) -> Working:
    try:
        result = Edition(opened.book, opened.policy.loaded).decide(decision, facts, today)
    except InputError as error:
        return Working(None, str(error))
    result = result.model_copy(update={"understood_as": None})  # it was chosen, not typed
    return Working(answer_view(result, opened.policy.units, said=""))


class Person:
    """Every fact of one decision, on one form. Its inputs are named as `age.value` and `trips.0-miles`."""

    def __init__(self, program: Program, sent: Mapping[str, str]) -> None:
        book, self._program, self.sent = program.book, program, sent
        asked = [name for name, each in book.conditions.items() if each.when is None]
        self.forms = {name: Form(name, variable_for(book, name)) for name in (*asked, *book.variables)}
        self.forms[_TODAY] = Form(_TODAY, BookVariable(type="date", question="On which day do they ask?"))
        for name, form in self.forms.items():
            own = {key.partition(".")[2]: each for key, each in sent.items() if key.startswith(f"{name}.")}
            numbers = [each for each in own.pop("items", "").split() if each.isdecimal() and len(each) < 9]
            form.items = {int(each): {} for each in numbers[:LIST_ITEMS]}
            form.take(own)

    def act(self, action: str) -> str | None:
        """Adds or removes a list's item, and gives the list's name."""
        verb, name, number = [*action.split(), "", "", ""][:3]
        if name not in self.forms:
            return None
        if verb == "add":
            self.forms[name].add_item()
        else:
            self.forms[name].remove_item(number)
        return name

    def read(self) -> tuple[dict[str, Any], date | None]:
        """The facts and the day. They mean nothing where this leaves `errors`."""
        facts = {}
        for name, form in self.forms.items():
            if form.items or any(form.typed.values()):  # what is left empty is not said
                facts[name] = form.value(self._program)
        day = facts.pop(_TODAY, None)
        return facts, date.fromisoformat(str(day)) if day else None

    @property
    def typed(self) -> dict[str, str]:
        return {f"{name}.{key}": e for name, form in self.forms.items() for key, e in form.typed.items()}

    @property
    def errors(self) -> dict[str, str]:
        return {f"{name}.{key}": e for name, form in self.forms.items() for key, e in form.errors.items()}


@dataclass
class Trial:
    decision: str
    sent: dict[str, str] = field(default_factory=dict)
    action: str = ""
    problem: str = ""
    """Why they could not be kept."""


def trying_pages() -> Blueprint:
    pages, memory = Blueprint("trying", __name__, url_prefix="/try"), Memory[Trial](EDITS_OF_A_VISITOR)

    def go_to(trial: Trial, anchor: str | None) -> ResponseReturnValue:
        return redirect(url_for(".show", decision=trial.decision, key=memory.put(trial), _anchor=anchor), 303)

    @pages.get("")
    def choose() -> ResponseReturnValue:
        return render_template("review_decisions.html", book=desk().opened().book)

    @pages.get("/<decision>")
    @pages.get("/<decision>/<key>")
    def show(decision: str, key: str | None = None) -> ResponseReturnValue:
        return _page(memory.get(key) if key else Trial(decision))

    @pages.post("/<decision>")
    def send(decision: str) -> ResponseReturnValue:
        trial = Trial(decision, request.form.to_dict(), request.form.get("action", "").strip() or "try")
        if trial.action == "keep":
            try:
                _keep(trial)
            except InputError as error:
                trial.problem = str(error)
            else:
                return back_to(done="kept")
        _, *whose = trial.action.split()  # "add trips" opens the page at that list
        return go_to(trial, f"{whose[0]}.add" if whose else None)

    return pages


def _program(opened: Opened, decision: str) -> Program:
    if decision not in opened.book.decisions:
        abort(404)
    return Program(unplaced(opened.book, decision))


def _page(trial: Trial) -> str:
    opened = desk().opened()
    program = _program(opened, trial.decision)
    person, working, outcome = Person(program, trial.sent), None, None
    if trial.action and not person.act(trial.action):
        facts, today = person.read()
        if not person.errors:
            working = working_for(opened, trial.decision, facts, today)
            with suppress(InputError):  # the working says why
                outcome = outcome_in_words(decided(program, facts, today))
    question = program.book.decision.question
    return render_template(
        "review_try.html", trial=trial, question=question, person=person, working=working, outcome=outcome
    )


def _keep(trial: Trial) -> None:
    """It only adds to the book as it now stands, and so cannot undo an edit made elsewhere."""
    opened = desk().opened()
    program = _program(opened, trial.decision)
    facts, today = (person := Person(program, trial.sent)).read()
    if person.errors:
        raise InputError("The book's questions have changed. Check the answers below.")
    if today is None and decided(program, facts).by_today:
        today = date.today()  # or the example would fail some day by itself
    words = {key: " ".join(trial.sent.get(key, "").split()) for key in ("about", "expect")}
    if not words["expect"]:
        raise InputError("Enter the right answer.")
    example = {"decision": trial.decision, **words, "facts": facts, "today": today}
    data = data_of(opened.rule)
    data = data | {
        "examples": [*(data.get("examples") or []), as_data({k: v for k, v in example.items() if v})]
    }
    if mistakes := mistakes_in(data, (), {}):
        raise InputError(mistakes[""])
    desk().save(rewritten(opened.rule.text, data), opened.version)
