"""What every request must pass, and what every response says."""

import io
import ipaddress
import re
import secrets
from typing import IO, Any
from urllib.parse import urlsplit

from flask import Flask, Request, Response, abort, current_app, g, request

from onlyif.web.limits import FORM_BYTES, FORM_FIELDS

VISITOR_COOKIE = "onlyif_visitor"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self' 'unsafe-inline'; script-src 'self'; img-src data:; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # with none at all, a browser also withholds a form's origin
}


class _InMemory(Request):
    def _get_file_stream(self, *_: Any, **__: Any) -> IO[bytes]:
        """An upload may be a staff list, so it never goes to a temporary file."""
        return io.BytesIO()


def protect(app: Flask, host: str, public_url: str | None) -> None:
    app.request_class = _InMemory
    app.config.update(
        MAX_CONTENT_LENGTH=FORM_BYTES,
        MAX_FORM_MEMORY_SIZE=FORM_BYTES,
        MAX_FORM_PARTS=FORM_FIELDS,
        OWN_NAMES={"localhost", host.lower(), urlsplit(public_url or "").hostname} - {None},
        PUBLIC_URL=public_url or "",
    )
    app.before_request(_refuse_other_sites)
    app.after_request(_with_headers)


def visitor() -> str:
    """A random name for this browser, which says nothing of who uses it."""
    if "visitor" not in g:
        given = request.cookies.get(VISITOR_COOKIE, "")
        g.visitor = given if re.fullmatch(r"[\w-]{32}", given) else secrets.token_urlsafe(24)
    return str(g.visitor)


def set_cookie(response: Response, name: str, value: str) -> None:
    """Until the browser closes."""
    is_secure = current_app.config["PUBLIC_URL"].startswith("https:")
    response.set_cookie(
        name, value, path=request.script_root or "/", secure=is_secure, httponly=True, samesite="Lax"
    )


def _refuse_other_sites() -> None:
    if not _is_own_name(request.headers.get("Host", "")):
        abort(400, "This server does not go by that name. Its operator can give it one with --public-url.")
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    origin, public = request.headers.get("Origin"), urlsplit(current_app.config["PUBLIC_URL"])
    own = (None, f"http://{request.headers['Host']}", f"{public.scheme}://{public.netloc}")
    if origin not in own or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        abort(403, "This form was sent from another site, so nothing was done.")


def _is_own_name(host: str) -> bool:
    """Another site can point its own name at this machine, but it cannot own an address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in current_app.config["OWN_NAMES"] or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"  # or a shared computer would keep the answers
    if "visitor" in g and g.visitor != request.cookies.get(VISITOR_COOKIE):
        set_cookie(response, VISITOR_COOKIE, g.visitor)
    return response
