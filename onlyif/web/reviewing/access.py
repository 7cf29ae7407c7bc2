"""Who may use the owner's pages: a browser that was given the secret, by forms that these pages drew."""

import hmac

from flask import Blueprint, abort, g, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from onlyif.web.limits import UPLOAD_BYTES
from onlyif.web.safety import set_cookie


def require_secret(pages: Blueprint, secret: str) -> None:
    def derived(purpose: str) -> str:
        return hmac.new(secret.encode(), purpose.encode(), "sha256").hexdigest()

    # A browser shares cookies between one machine's ports, so each server's has its own name.
    cookie = f"onlyif_review_{derived('name')[:8]}"

    def exchanged(key: str) -> ResponseReturnValue:
        if not _is_same(key.strip().rpartition("key=")[2], secret):  # the whole address may be pasted
            return redirect(url_for("review.sign_in", wrong=1), 303)
        response = make_response(redirect(url_for("review.to_do"), 303))
        set_cookie(response, cookie, derived("cookie"))
        return response

    @pages.before_request
    def admit() -> ResponseReturnValue | None:
        if request.endpoint == "review.sign_in":
            return None
        if request.endpoint == "review.to_do" and "key" in request.args:
            return exchanged(request.args["key"])
        if not _is_same(request.cookies.get(cookie, ""), derived("cookie")):
            return render_template("review_sign_in.html"), 403
        g.token = derived("form")
        request.max_content_length = request.max_form_memory_size = UPLOAD_BYTES
        if request.method == "POST" and not _is_same(request.form.get("token", ""), g.token):
            abort(403, "This form is not one that these pages drew, so nothing was done. Go back and reload.")
        return None

    @pages.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> ResponseReturnValue:
        if request.method == "POST":
            return exchanged(request.form.get("key", ""))
        return render_template("review_sign_in.html"), 403 if "wrong" in request.args else 200


def _is_same(given: str, own: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), own.encode())
