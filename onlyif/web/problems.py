"""Pages for what went wrong. An error's words may repeat what a person typed, so they are not logged."""

import traceback

from flask import Flask, current_app, render_template, request
from werkzeug.exceptions import HTTPException

from onlyif.engines.adoption import REVIEW_AGAIN
from onlyif.errors import InputError, KeyRefused, ModelError, NoSuchModel, OnlyIfError
from onlyif.web.jobs import Busy

_BY_STATUS = {
    404: ("There is no such page", "Check the address, or start again."),
    405: ("There is no such page", "Check the address, or start again."),
    409: ("Please start again", ""),
    410: (
        "This page has expired",
        "Answers last 30 minutes, and only in the browser that gave them. Allow cookies, and start again.",
    ),
    413: ("That is too large", "Go back, and send something shorter or smaller."),
}
MODEL_FAILED = "The model could not answer. Try again later, or tell whoever runs this service."


class Unreadable(InputError):
    """The policy or the book cannot be read. The cause names the server's files, and nothing personal."""


def explain_problems(app: Flask) -> None:
    app.register_error_handler(Exception, _page_for)


def in_words(error: BaseException) -> str:
    """For the visitor. How the model is set up is told only to the operator."""
    if isinstance(error, KeyRefused | NoSuchModel | Unreadable):
        current_app.logger.error("%s", error)
    elif isinstance(error, ModelError) or not isinstance(error, OnlyIfError):
        frames = (
            "".join(traceback.format_tb(error.__traceback__)) if not isinstance(error, ModelError) else ""
        )
        current_app.logger.error("%s in %s\n%s", type(error).__name__, request.endpoint, frames)
    if not isinstance(error, OnlyIfError):
        return "Something went wrong on the server. Try again, or tell whoever runs this service."
    is_operator = current_app.config["IS_PRIVATE"] or (request.blueprint or "").startswith("review")
    if isinstance(error, Unreadable) and not is_operator:
        return "The policy cannot be read just now. Tell whoever runs this service."
    return (
        MODEL_FAILED
        if isinstance(error, ModelError | NoSuchModel) and not is_operator
        else _for_anyone(error)
    )


def _for_anyone(error: OnlyIfError) -> str:
    return str(error).replace(REVIEW_AGAIN, "The policy's owner must review it first.")


def _page_for(error: Exception) -> tuple[str, int]:
    if isinstance(error, HTTPException):
        status = error.code or 500
        title, words = _BY_STATUS.get(status, ("That cannot be done", ""))
        words = words or error.description or ""
    else:
        status = 429 if isinstance(error, Busy) else 503 if isinstance(error, OnlyIfError) else 500
        title, words = "There is a problem", in_words(error)
    return render_template("problem.html", title=title, words=words), status
