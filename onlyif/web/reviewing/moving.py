"""What the owner's pages share: where a form leads, waiting for work, and pointing at a mistake."""

import re
from typing import Any

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from onlyif.web.jobs import Job
from onlyif.web.reviewing.desk import desk

LINES_AROUND = 4


def back_to(done: str) -> ResponseReturnValue:
    """To the place that the form names. `done` chooses one of the notices of `review_base.html`."""
    page, _, anchor = request.form.get("back", "").partition("#")
    if done in ("refused", "blocked"):  # its notice must not be scrolled past
        anchor = ""
    endpoint = "review.book" if page == "book" else "review.to_do"
    return redirect(url_for(endpoint, done=done, _anchor=anchor or None), 303)


def waiting_for(job: Job[Any], title: str = "Working on it") -> str:
    return render_template("review_waiting.html", title=title, job=job, ahead=desk().ahead_of(job))


def lines_about(message: str, text: str) -> list[tuple[int, str, bool]]:
    """Those around the line that the message names, each with its number and whether it is that one."""
    if not (found := re.search(r", line (\d+):", message)):
        return []
    at, lines = int(found[1]), enumerate(text.splitlines(), 1)
    return [(number, line, number == at) for number, line in lines if abs(number - at) <= LINES_AROUND]


def typed_in(name: str) -> str:
    """A browser ends every line with two characters."""
    return request.form.get(name, "").replace("\r\n", "\n")
