"""The application, and the server that runs it."""

import ipaddress
import logging
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response
from jinja2 import ChoiceLoader, PackageLoader
from waitress.server import create_server

from onlyif.errors import InputError
from onlyif.views.templating import OPTIONS, style_sheet, templates
from onlyif.web.asking.pages import asking_pages
from onlyif.web.limits import UPLOAD_BYTES
from onlyif.web.problems import explain_problems
from onlyif.web.reviewing.pages import review_pages
from onlyif.web.safety import protect
from onlyif.web.site import Site

THREADS = 16
CONNECTIONS = 400


def create_app(
    site: Site, *, host: str = "127.0.0.1", public_url: str | None = None, secret: str | None = None
) -> Flask:
    """The review pages exist only where there is a `secret` for them."""
    app = Flask(__name__)
    app.extensions["onlyif"] = site
    app.config["IS_PRIVATE"] = is_loopback(host) and not public_url
    app.jinja_options = {
        **OPTIONS,
        "loader": ChoiceLoader([PackageLoader("onlyif.web"), PackageLoader("onlyif.views")]),
    }
    app.jinja_env.filters.update(templates().filters)
    app.jinja_env.globals.update(templates().globals, is_served=True)
    app.add_url_rule("/style.css", "style", lambda: Response(style_sheet(), mimetype="text/css"))
    protect(app, host, public_url)
    explain_problems(app)
    app.register_blueprint(asking_pages())
    if secret:
        app.register_blueprint(review_pages(site, secret))
    return app


def listen(app: Flask, host: str, port: int) -> Any:
    """A server that holds its port, and has yet to be run."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    room = UPLOAD_BYTES + 1_000_000
    try:
        return create_server(
            app,
            host="127.0.0.1" if host == "localhost" else host,
            port=port,
            threads=THREADS,
            connection_limit=CONNECTIONS,
            url_prefix=urlsplit(app.config["PUBLIC_URL"]).path,
            max_request_body_size=room,
            # Past these, a request or a response would pass through a temporary file.
            inbuf_overflow=room,
            outbuf_overflow=100 * room,
            ident=None,
        )
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot listen on {host}, port {port} ({cause}). Choose another --host or --port."
        ) from error


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
