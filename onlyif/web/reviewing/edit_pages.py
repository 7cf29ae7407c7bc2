"""The routes by which a line, or the book's whole text, is edited."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from onlyif.drafting.finishing import read_back
from onlyif.drafting.updating import data_of
from onlyif.errors import InputError
from onlyif.review.checking import outcomes_in
from onlyif.rules.book import Example, Where
from onlyif.rules.book_writing import rewritten
from onlyif.rules.places import entries_of, from_address, place_in_words
from onlyif.views.book_page import BookView
from onlyif.web.jobs import Busy
from onlyif.web.limits import EDITS_OF_A_VISITOR
from onlyif.web.memory import Memory
from onlyif.web.problems import in_words
from onlyif.web.reviewing.desk import BrokenBook, NoBook, Opened, desk
from onlyif.web.reviewing.edits import ADDING, WHOLE, Edit
from onlyif.web.reviewing.effects import differences, effects_of
from onlyif.web.reviewing.fields import Field, fields_of, with_fields
from onlyif.web.reviewing.moving import back_to, lines_about, typed_in, waiting_for
from onlyif.web.reviewing.staff_pages import Uploads
from onlyif.web.reviewing.trying import working_for

Offer = Callable[[Edit], ResponseReturnValue]
"""Leads to the page on which the owner sees an edit's effects, and can save it."""


def edit_pages(uploads: Uploads) -> tuple[Blueprint, Offer]:
    pages, memory = Blueprint("editing", __name__), Memory[Edit](EDITS_OF_A_VISITOR)

    def offer(edit: Edit, seen: str | None = None) -> ResponseReturnValue:
        """`seen` is the mark of what the owner was last shown, where they have pressed Save."""
        try:
            if edit.version != desk().version():
                edit.catch_up(desk())
            else:
                edit.propose(desk())
            if edit.proposed and seen is not None and (seen == edit.mark or not edit.is_shown_first):
                desk().save(edit.proposed, edit.version)
                return back_to(done="saved")
            if edit.proposed and (opened := _opened_if_it_loads()):
                books = opened.book, read_back(edit.proposed).book
                edit.job = desk().start(partial(effects_of, *books, opened.policy.units, uploads.current()))
        except (InputError, Busy) as error:
            edit.errors[""], edit.proposed = str(error), ""
        return redirect(url_for("review.editing.show", key=memory.put(edit)), 303)

    @pages.get("/text")
    def text() -> ResponseReturnValue:
        return _page(Edit.begun(desk(), ()))

    @pages.get("/line/<address>")
    def line(address: str) -> ResponseReturnValue:
        where = from_address(address)
        edit = Edit.begun(desk(), where, _mode_in(request.args, where), request.args.get("back", ""))
        return _page(edit) if edit.was else abort(404)

    @pages.post("/edit")
    def send() -> ResponseReturnValue:
        edit = _sent()
        if edit.mode == "change" and not edit.changed:
            return back_to(done="unchanged")
        return offer(edit, request.form.get("seen", ""))

    @pages.get("/edit/<key>")
    def show(key: str) -> ResponseReturnValue:
        edit = memory.get(key)
        return waiting_for(edit.job) if edit.job and not edit.job.is_done() else _page(edit)

    @pages.post("/settle")
    def settle() -> ResponseReturnValue:
        """A disagreement between an example and the book."""
        opened, where = desk().opened(request.form.get("version", "")), from_address(request.form["line"])
        if not isinstance(example := entries_of(opened.book).get(where), Example):
            abort(404)
        changed = {"disputed": ""}
        if request.form.get("right") == "book":
            changed["expect"] = outcomes_in(opened.book, [example])[0][1]
            if example.disputed:  # it argues for the answer that has been overruled
                changed["about"] = ""
        desk().save(
            rewritten(opened.rule.text, with_fields(data_of(opened.rule), where, changed)), opened.version
        )
        return back_to(done="saved" if "expect" in changed else "upheld")

    return pages, offer


def _mode_in(given: Any, where: Where) -> str:
    mode = str(given.get("mode", ""))
    is_in_a_list = bool(where) and isinstance(where[-1], int) and where[0] != "examples"
    return mode if (mode in ADDING and is_in_a_list) or (mode == "delete" and where) else "change"


def _sent() -> Edit:
    form = request.form
    where = from_address(form["line"]) if form.get("line") else ()
    keys = [name.removeprefix("was.") for name in form if name.startswith("was.")]

    def read(name: str) -> str:
        return " ".join(typed_in(name).splitlines()).strip() if where else typed_in(name)

    was, typed = {key: read(f"was.{key}") for key in keys}, {key: read(f"new.{key}") for key in keys}
    return Edit(where, _mode_in(form, where), form.get("version", ""), was, typed, form.get("back", ""))


def _opened_if_it_loads() -> Opened | None:
    with suppress(BrokenBook, NoBook):
        return desk().opened()
    return None


def _page(edit: Edit) -> str:
    """It is drawn whatever has become of the book, so that nothing typed is lost."""
    opened, g.version = _opened_if_it_loads(), edit.version
    shown: dict[str, Any] = {"edit": edit, "differences": differences, "view": None, "example": None}
    shown |= {"effects": None, "failure": None, "title": "Edit the book as text", "place": None}
    if edit.job and (error := edit.job.future.exception()):
        shown["failure"] = in_words(error)
    elif edit.job:
        shown["effects"] = edit.job.future.result()
    shown["before"] = opened.rule.text if opened else edit.was.get(WHOLE, "")
    shown["lines"] = lines_about(edit.errors.get(WHOLE, ""), edit.typed.get(WHOLE, ""))
    known = fields_of(opened.book, edit.where) if opened else {}
    shown["fields"] = {key: known.get(key) or Field(key.capitalize(), control="words") for key in edit.typed}
    if edit.where:
        verb = {"change": "Edit", "delete": "Delete"}.get(edit.mode, f"Add a line {edit.mode}")
        shown["title"] = f"{verb} {place_in_words(edit.where)}" if known else "Edit a line"
    if opened:
        is_previewed = edit.proposed and edit.mode != "delete"
        book = read_back(edit.proposed).book if is_previewed else opened.book
        view = shown["view"] = BookView(book, opened.policy.units, page=url_for("review.book"))
        shown["place"] = edit.where if known and edit.where in view.entries else None
        if isinstance(example := view.entries.get(edit.where), Example):
            passes, got = outcomes_in(book, [example])[0]
            working = working_for(opened, example.decision, example.facts, example.today)
            shown |= {"example": example, "passes": passes, "got": got, "working": working}
    return render_template("review_edit.html", **shown)
