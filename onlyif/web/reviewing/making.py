"""Having the server's model, or any chat assistant, make the book, bring it up to date, or add examples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from onlyif.drafting.compiling import compile_book
from onlyif.drafting.finishing import Drafted, with_people
from onlyif.drafting.pasting import ReplyHasMistakes, as_request, book_from_reply, request_for_book, taken
from onlyif.drafting.second_reader import People, people_for
from onlyif.engines.choice import Model, engine_for
from onlyif.errors import InputError
from onlyif.loading import LoadedRule
from onlyif.web.jobs import Busy, Job, Say
from onlyif.web.limits import EDITS_OF_A_VISITOR
from onlyif.web.memory import Memory
from onlyif.web.problems import in_words
from onlyif.web.reviewing.desk import ChangedElsewhere, Desk, NoBook, desk, version_of
from onlyif.web.reviewing.edit_pages import Offer
from onlyif.web.reviewing.edits import WHOLE, Edit
from onlyif.web.reviewing.moving import typed_in, waiting_for
from onlyif.web.safety import visitor
from onlyif.web.site import Policy


@dataclass(frozen=True)
class Order:
    """For a new book where there is no `old` one. Otherwise for its update, or for more examples."""

    policy: Policy
    old: LoadedRule | None
    is_for_examples: bool = False

    @property
    def kind(self) -> str:
        return "book" if self.old is None else "examples" if self.is_for_examples else "update"

    @property
    def version(self) -> str:
        return version_of(self.old.text if self.old else "", self.policy)

    def request(self) -> str:
        if self.old and self.is_for_examples:
            return as_request(self._people(self.old))
        return request_for_book(self.policy.units, self.old)

    def from_reply(self, reply: str, say: Say) -> Drafted:
        say("Checking the reply against the policy")
        if self.old and self.is_for_examples:
            return with_people(self.old, taken(self._people(self.old), reply), self.policy.units)
        return book_from_reply(self.policy.units, reply, self.old)

    def by_model(self, model: Model, say: Say) -> Drafted:
        say("Reading the policy")
        if not (self.old and self.is_for_examples):
            return compile_book(self.policy.loaded, model, self.old, say)
        if not (drafter := engine_for(model).drafter):
            raise InputError("Making up people takes a chat model. Copy the request to a chat assistant.")
        book, units = self.old.book, self.policy.units
        return with_people(self.old, people_for(book, list(book.decisions), units, drafter, say), units)

    def _people(self, old: LoadedRule) -> People:
        return People(old.book, list(old.book.decisions), self.policy.units)


@dataclass
class Attempt:
    order: Order
    reply: str
    job: Job[Drafted] | None = None
    problem: str = ""
    is_saved: bool = False

    def run(self, work: Callable[[Say], Drafted], own: Desk, say: Say) -> Drafted:
        """A first draft is saved at once, since its owner may have closed the page."""
        drafted = work(say)
        if self.order.old is None:
            try:
                own.save(drafted.text, self.order.version)
            except InputError:  # it is offered as an edit, which says why
                return drafted
            self.is_saved = True
        return drafted


def making_pages(offer: Offer) -> Blueprint:
    pages, memory = Blueprint("making", __name__, url_prefix="/draft"), Memory[Attempt](EDITS_OF_A_VISITOR)

    @pages.get("")
    def choose() -> ResponseReturnValue:
        return _page(Attempt(_order(request.args.get("of")), ""))

    @pages.post("")
    def send() -> ResponseReturnValue:
        own, order = desk(), _order(request.form.get("of"))
        attempt = Attempt(order, typed_in("reply"))
        try:
            if request.form.get("version") != order.version:
                raise ChangedElsewhere
            if request.form.get("by") == "model":
                work = partial(attempt.run, partial(order.by_model, own.site.model), own)
                attempt.job = own.site.jobs.start(work, visitor())
            elif attempt.reply.strip():
                attempt.job = own.start(partial(attempt.run, partial(order.from_reply, attempt.reply), own))
            else:
                attempt.problem = "Paste the assistant's reply."
        except (ChangedElsewhere, Busy) as error:
            attempt.problem = str(error)
        return redirect(url_for(".show", key=memory.put(attempt)), 303)

    @pages.get("/<key>")
    def show(key: str) -> ResponseReturnValue:
        attempt = memory.get(key)
        if attempt.job is None:
            return _page(attempt)
        if not attempt.job.is_done():
            return waiting_for(attempt.job)
        if error := attempt.job.future.exception():
            attempt.problem = in_words(error)
            return _page(attempt, error.to_paste if isinstance(error, ReplyHasMistakes) else "")
        drafted, old = attempt.job.future.result(), attempt.order.old
        if attempt.is_saved and drafted.warnings:
            return render_template("review_drafted.html", warnings=drafted.warnings)
        if attempt.is_saved:
            return redirect(url_for("review.to_do", done="drafted"), 303)
        was = {WHOLE: old.text.replace("\r\n", "\n") if old else ""}
        notes = [*drafted.warnings, *(each for each in drafted.notes if not each.startswith("To read:"))]
        return offer(Edit((), "change", attempt.order.version, was, {WHOLE: drafted.text}, notes=notes))

    return pages


def _order(kind: str | None) -> Order:
    try:
        opened = desk().opened()
    except NoBook:
        return Order(desk().site.policy(), None)
    return Order(opened.policy, opened.rule, kind == "examples")


def _page(attempt: Attempt, to_paste: str = "") -> str:
    has_chat_model = engine_for(desk().site.model).drafter is not None
    return render_template(
        "review_make.html",
        attempt=attempt,
        order=attempt.order,
        to_paste=to_paste,
        has_chat_model=has_chat_model,
    )
