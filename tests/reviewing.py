"""A book's owner, who fills in the forms that the pages draw, as a browser would."""

import io

import lxml.html
from serving import Visitor, app_for

SECRET = "a-secret-for-tests"


class Owner(Visitor):
    def __init__(self, app):
        super().__init__(app)
        self.app = app
        self.open(f"/review?key={SECRET}")

    @classmethod
    def of(cls, files=("policy.md",), rule="book.yaml", model=None):
        return cls(app_for(files, rule, model, secret=SECRET))

    def another_tab(self):
        tab = Visitor.__new__(Owner)
        vars(tab).update(vars(self))
        return tab

    @property
    def tree(self):
        return lxml.html.fromstring(self.page.text)

    def follow(self, words):
        return self.open(self._named("a", words).get("href").partition("#")[0])

    def press(self, words, fields=None):
        """`fields` are by their inputs' names. A file is its name and its bytes."""
        button = self._named("button", words)
        form = next(button.iterancestors("form"))
        sent = dict(form.form_values()) | {each.name: self.value(each.name) for each in form.iter("textarea")}
        sent = {name: each.replace("\n", "\r\n") for name, each in sent.items() if name}
        for name, value in (fields or {}).items():
            assert name in form.inputs, name
            sent[name] = (io.BytesIO(value[1]), value[0]) if isinstance(value, tuple) else value
        if button.get("name"):
            sent[button.get("name")] = button.get("value")
        return self.send(form.get("action"), **sent).waited()

    def value(self, name):
        found = self.tree.xpath("//*[@name=$name]", name=name)
        return (getattr(found[0], "value", found[0].get("value")) or "").removeprefix("\n")

    def proved(self):
        while "still being checked" in self.open("/review/").text:
            pass
        return self

    def _named(self, tag, words):
        found = [
            each for each in self.tree.iter(tag) if " ".join(each.text_content().split()).startswith(words)
        ]
        assert found, self.text
        return found[0]
