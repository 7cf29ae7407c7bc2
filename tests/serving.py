"""A real server on loopback, and a real browser."""

import html
import re
import threading
from contextlib import contextmanager
from pathlib import Path

from onlyif.web.app import create_app, listen
from onlyif.web.site import Site

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}


def app_for(files, rule=None, model=None, **options):
    return create_app(Site([Path(each) for each in files], rule and Path(rule), model), **options)


@contextmanager
def served(app):
    """Gives its address."""
    server = listen(app, "127.0.0.1", 0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.effective_port}"
    finally:
        server.trigger.pull_trigger(lambda: [each.close() for each in list(server._map.values())])
        thread.join(5)
        server.task_dispatcher.shutdown()


class Visitor:
    """Someone with a browser of their own, for tests that need no real one."""

    def __init__(self, app):
        self.client, self.page = app.test_client(), None

    def open(self, address, **options):
        self.page = self.client.get(address, follow_redirects=True, **options)
        return self

    def send(self, address=None, **fields):
        self.page = self.client.post(address or self.address, data=fields, follow_redirects=True)
        return self

    def waited(self):
        while self.heading == "Working on it":
            self.open(self.address)
        return self

    @property
    def address(self):
        return self.page.request.path

    @property
    def heading(self):
        return _words(re.search(r"(?s)<h1.*?</h1>", self.page.text)[0])

    @property
    def text(self):
        return _words(self.page.text)


def _words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())
