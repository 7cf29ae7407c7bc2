"""The owner's list of things to do, the book beside the policy, and what takes one press of a button."""

import re

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import Gone

from onlyif.drafting.updating import data_of
from onlyif.review.accepting import accepted
from onlyif.review.to_do import tasks_of
from onlyif.rules.book import Line
from onlyif.rules.book_writing import rewritten
from onlyif.rules.places import entries_of, from_address
from onlyif.views.book_page import BookView
from onlyif.web.reviewing.access import require_secret
from onlyif.web.reviewing.desk import BrokenBook, ChangedElsewhere, Desk, NoBook, Opened, desk
from onlyif.web.reviewing.edit_pages import edit_pages
from onlyif.web.reviewing.fields import with_fields
from onlyif.web.reviewing.making import making_pages
from onlyif.web.reviewing.moving import back_to, lines_about
from onlyif.web.reviewing.staff_pages import Uploads, staff_pages
from onlyif.web.reviewing.trying import trying_pages
from onlyif.web.site import Site


def review_pages(site: Site, secret: str) -> Blueprint:
    pages, own, uploads = Blueprint("review", __name__, url_prefix="/review"), Desk(site), Uploads()
    require_secret(pages, secret)
    pages.before_request(lambda: setattr(g, "desk", own))
    pages.before_app_request(uploads.sweep)
    pages.add_url_rule("/", view_func=to_do, strict_slashes=False)
    pages.add_url_rule("/book", view_func=book)
    for action in (approve, accept, reopen, confirm, publish):
        pages.add_url_rule(f"/{action.__name__}", view_func=action, methods=["POST"])
    editing, show_edit = edit_pages(uploads)
    for part in (editing, trying_pages(), making_pages(show_edit), staff_pages(uploads)):
        pages.register_blueprint(part)
    pages.register_error_handler(NoBook, lambda _: redirect(url_for("review.making.choose"), 303))
    pages.register_error_handler(BrokenBook, _broken)
    pages.register_error_handler(ChangedElsewhere, lambda _: back_to(done="refused"))
    pages.register_error_handler(Gone, lambda _: back_to(done="expired"))
    return pages


def to_do() -> ResponseReturnValue:
    return _page("review_to_do.html", url_for("review.book"))


def book() -> ResponseReturnValue:
    return _page("review_book.html")


def approve() -> ResponseReturnValue:
    opened, where = _as_drawn(), from_address(request.form.get("line", ""))
    line = entries_of(opened.book).get(where)
    if not (isinstance(line, Line) and line.ruling):
        abort(404)
    data = with_fields(data_of(opened.rule), where, {"approved": "true"})
    return _saved(rewritten(opened.rule.text, data), opened, "approved")


def accept() -> ResponseReturnValue:
    opened = _as_drawn()
    report, _ = desk().report(opened)
    return _saved(accepted(opened.rule, report, request.form.getlist("finding"), None), opened, "accepted")


def reopen() -> ResponseReturnValue:
    opened = _as_drawn()
    kept = {name: note for name, note in opened.book.accepted.items() if name != request.form.get("finding")}
    return _saved(
        rewritten(opened.rule.text, opened.rule.as_written | {"accepted": kept}), opened, "reopened"
    )


def confirm() -> ResponseReturnValue:
    """That the book still holds for the policy as it now stands."""
    opened = _as_drawn()
    report, _ = desk().report(opened)
    if report.faults:
        return back_to(done="blocked")
    return _saved(accepted(opened.rule, report, (), opened.policy.units), opened, "confirmed")


def publish() -> ResponseReturnValue:
    opened = _as_drawn()
    if desk().report(opened)[0].errors:
        return back_to(done="blocked")
    desk().publish(opened.version)
    return back_to(done="published")


def _page(template: str, address_of_the_book: str = "") -> str:
    opened = desk().opened()
    report, is_proved = desk().report(opened)
    g.version = opened.version
    view = BookView(opened.book, opened.policy.units, tasks_of(opened.book, report), address_of_the_book)
    return render_template(template, view=view, report=report, is_proved=is_proved, policy=opened.policy)


def _as_drawn() -> Opened:
    return desk().opened(request.form.get("version", ""))


def _saved(text: str, opened: Opened, done: str) -> ResponseReturnValue:
    desk().save(text, opened.version)
    return back_to(done=done)


def _broken(error: BrokenBook) -> ResponseReturnValue:
    if request.method == "POST":
        return back_to(done="refused")
    # With no line, the file may not be text at all.
    lines = lines_about(str(error), desk().text()) if re.search(r", line \d", str(error)) else []
    return render_template("review_broken.html", problem=str(error), lines=lines), 409
