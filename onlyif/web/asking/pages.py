"""The routes of the asking pages. Every form ends in a redirect, so that back and reload work."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from onlyif.errors import InputError
from onlyif.result import Result
from onlyif.views.answer import answer_view
from onlyif.web.asking.controls import Form, value_of
from onlyif.web.asking.journey import Journey
from onlyif.web.asking.recap import in_plain_words, recap_of
from onlyif.web.asking.typed_questions import put_to_the_graph
from onlyif.web.jobs import Busy, Job
from onlyif.web.limits import QUESTION_CHARACTERS, SITUATION_CHARACTERS
from onlyif.web.memory import Memory
from onlyif.web.problems import Unreadable, in_words
from onlyif.web.safety import visitor
from onlyif.web.site import Published, site

CHANGED = "The policy or its rulebook has changed since you began, so your answers may no longer fit it."


@dataclass
class Page:
    """It shows a question if it has a `form`, progress if a `job`, a `problem`, or else the answer."""

    journey: Journey
    previous: str | None = None
    form: Form | None = None
    job: Job[Journey] | None = None
    problem: str | None = None

    def move_on(self) -> None:
        """To whatever its journey needs next."""
        journey, self.problem = self.journey, None
        try:
            name = journey.next_to_ask() if journey.decision or journey.reading else None
            if name and journey.program:
                self.form = Form.holding(journey.program.book, name, None)
            elif journey.awaits_the_graph:
                self.job = site().jobs.start(partial(put_to_the_graph, journey, site().model), visitor())
        except (InputError, Busy) as error:
            self.problem = in_words(error)

    def is_waiting(self) -> bool:
        if (job := self.job) is None or not job.is_done():
            return job is not None
        if error := job.future.exception():
            self.problem = in_words(error)
        else:
            self.journey = job.future.result()
            self.move_on()
        self.job = None
        return False


def asking_pages() -> Blueprint:
    pages, memory = Blueprint("asking", __name__), Memory[Page]()
    pages.add_app_template_filter(in_plain_words)

    def go_to(page: Page) -> ResponseReturnValue:
        return redirect(url_for(".show", key=memory.put(page)), 303)

    def go_on(journey: Journey, previous: str | None = None) -> ResponseReturnValue:
        (page := Page(journey, previous)).move_on()
        return go_to(page)

    def page_at(key: str) -> Page:
        page = memory.get(key)
        if page.journey.published.version != _published().version:
            abort(409, CHANGED)
        return page

    @pages.get("/")
    def first() -> ResponseReturnValue:
        return _first_page()

    @pages.post("/start")
    def start() -> ResponseReturnValue:
        published, name = _published(), request.form.get("decision", "")
        if not (published.edition and name in published.edition.book.decisions):
            abort(409, "The rulebook no longer has that question.")
        published.edition.decider(name)  # refuses it if the policy has changed
        return go_on(Journey(published, published.edition.book.decisions[name].question, name))

    @pages.post("/ask")
    def ask() -> ResponseReturnValue:
        published = _published()
        question, situation = (request.form.get(each, "").strip() for each in ("question", "situation"))
        journey = Journey(published, question, situation=situation)
        if problem := _fault_in(question, situation):
            return go_to(Page(journey, problem=problem))
        book = published.edition and published.edition.book
        if book and not situation and (name := book.decision_for(question)):
            return go_on(Journey(published, book.decisions[name].question, name))
        return go_on(journey)

    @pages.get("/a/<key>")
    def show(key: str) -> ResponseReturnValue:
        page = page_at(key)
        if (job := page.job) and page.is_waiting():
            return render_template(
                "waiting.html", title="Working on it", job=job, ahead=site().jobs.ahead_of(job)
            )
        journey = page.journey
        if not (journey.decision or journey.reading):
            return _first_page(journey, page.problem)
        result = _result_of(journey)
        shown: dict[str, Any] = {"key": key, "page": page, "recap": recap_of(journey, result)}
        if page.form:
            return render_template("question.html", form=page.form, quotes=_why(page.form, result), **shown)
        if page.problem or result is None:
            return render_template("no_answer.html", **shown)
        said = f"{journey.question} {journey.situation}"
        return render_template(
            "result.html", view=answer_view(result, journey.published.policy.units, said), **shown
        )

    @pages.post("/a/<key>")
    def reply(key: str) -> ResponseReturnValue:
        page = page_at(key)
        form, program = page.form, page.journey.program
        if form is None or program is None:
            return go_on(page.journey, page.previous)  # "Try again"
        action, _, number = request.form.get("action", "").partition(" ")
        form.take({name: each for name, each in request.form.items() if name != "action"})
        if action == "unknown":
            return go_on(page.journey.with_answer(form.name, None), key)
        if action == "add":
            form.add_item()
        elif action == "remove":
            form.remove_item(number)
        else:
            value = [] if action == "none" and form.variable.type == "list" else form.value(program)
            if not form.errors:
                return go_on(page.journey.with_answer(form.name, value), key)
        item = f"item-{max(form.items)}" if form.items and action in ("add", "remove") else None
        return redirect(url_for(".show", key=key, _anchor=None if form.errors else item), 303)

    @pages.get("/a/<key>/change/<int:number>")
    def change(key: str, number: int) -> ResponseReturnValue:
        """By its place in the list, since even a fact's name may be personal."""
        journey = page_at(key).journey
        result = _result_of(journey) if journey.decision or journey.reading else None
        recap = recap_of(journey, result)
        if number >= len(recap) or journey.program is None:
            abort(404)
        name = recap[number].name
        value = value_of(result.person, name) if result and result.person else None
        form = Form.holding(journey.program.book, name, journey.answers.get(name) if value is None else value)
        return go_to(Page(journey, key, form))

    @pages.post("/forget")
    def forget() -> ResponseReturnValue:
        memory.forget()
        return redirect(url_for(".first"), 303)

    return pages


def _published() -> Published:
    try:
        return site().published()
    except InputError as error:
        raise Unreadable(str(error)) from error


def _first_page(typed: Journey | None = None, problem: str | None = None) -> str:
    published = _published()
    decisions = published.edition.book.decisions if published.edition else {}
    return render_template(
        "first.html", title=published.policy.title, decisions=decisions, typed=typed, problem=problem
    )


def _fault_in(question: str, situation: str) -> str | None:
    if not question:
        return "Enter a question."
    if len(question) > QUESTION_CHARACTERS:
        return f"Shorten your question to {QUESTION_CHARACTERS:,} characters."
    if len(situation) > SITUATION_CHARACTERS:
        return f"Shorten your situation to {SITUATION_CHARACTERS:,} characters."
    return None


def _result_of(journey: Journey) -> Result | None:
    try:
        return journey.result
    except InputError:  # the page's `problem` says why
        return None


def _why(form: Form, result: Result | None) -> list[str]:
    """The policy's words for what is being asked."""
    conditions = [
        each for each in (result.conditions if result else ()) if form.name in (each.id, each.variable)
    ]
    quotes = (quote.words for each in conditions for quote in (each.quote, *each.definitions))
    return list(dict.fromkeys(filter(None, quotes)))
