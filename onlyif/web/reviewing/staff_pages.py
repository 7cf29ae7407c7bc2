"""The routes by which a staff list is uploaded, matched to the book's facts, and given back decided."""

import io
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePath

from flask import Blueprint, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import Gone
from werkzeug.utils import secure_filename

from onlyif.engines.choice import Model
from onlyif.errors import InputError
from onlyif.web.jobs import Job, Say
from onlyif.web.limits import UPLOADS_IN_ALL
from onlyif.web.memory import Memory
from onlyif.web.problems import in_words
from onlyif.web.reviewing.desk import Opened, desk
from onlyif.web.reviewing.matching import Layout
from onlyif.web.reviewing.moving import waiting_for
from onlyif.web.reviewing.staff import Sheet, Upload
from onlyif.web.safety import visitor

SUFFIXES = (".xlsx", ".xlsm", ".csv", ".tsv", ".txt")


@dataclass
class Held:
    upload: Upload | None = None
    """As it was last read without a fault."""
    layout: Layout | None = None
    sheet: Sheet | None = None
    job: Job[None] | None = None
    problem: str = ""
    sent: dict[str, str] | None = None
    """A form that could not be used, to be shown again."""

    def work(self, upload: Upload, opened: Opened, model: Model, suffix: str | None, say: Say) -> None:
        say("Reading the list")
        self.layout = upload.layout(opened.book)
        self.upload, self.sent = upload, None
        if suffix and not self.layout.has_facts:
            raise InputError(
                "No column is matched to a fact yet. Choose one for each fact that the list has."
            )
        if suffix:
            say(f"Deciding for {self.layout.people:,} people")
            self.sheet = upload.sheet(opened, model, suffix)


class Uploads:
    """One list for each of the owner's browsers."""

    def __init__(self) -> None:
        self._memory, self._keys = Memory[Held](1, UPLOADS_IN_ALL), dict[str, str]()
        self.sweep, self.forget = self._memory.sweep, self._memory.forget

    def hold(self, held: Held) -> None:
        self._keys[visitor()] = self._memory.put(held)

    def held(self) -> Held:
        with suppress(Gone):
            return self._memory.get(self._keys.get(visitor(), ""))
        return Held()

    def current(self) -> Upload | None:
        return self.held().upload


def staff_pages(uploads: Uploads) -> Blueprint:
    pages = Blueprint("staff", __name__, url_prefix="/staff")

    def start(held: Held, upload: Upload, suffix: str | None) -> ResponseReturnValue:
        held.job = desk().start(partial(held.work, upload, desk().opened(), desk().site.model, suffix))
        return go_to(held)

    def go_to(held: Held) -> ResponseReturnValue:
        uploads.hold(held)
        return redirect(url_for(".show"), 303)

    @pages.get("")
    def show() -> ResponseReturnValue:
        opened, held = desk().opened(), uploads.held()
        if held.job and not held.job.is_done():
            return waiting_for(held.job)
        if held.job and (error := held.job.future.exception()):
            held.problem, held.job = in_words(error), None
        is_outdated = bool(held.sheet and held.sheet.version != opened.version)
        return render_template(
            "review_staff.html", held=held, book=opened.book, is_outdated=is_outdated, suffixes=SUFFIXES
        )

    @pages.post("")
    def upload() -> ResponseReturnValue:
        try:
            name, content = _taken(request.files.get("people"), "list")
            files, lists = {name: content}, {}
            for key in desk().opened().book.variables:
                if file := request.files.get(f"items.{key}"):
                    own, content = _taken(file, key)
                    own = f"{key}-{own}" if own in files else own
                    files[own], lists[key] = content, {"file": own}
        except InputError as error:
            return go_to(replace(uploads.held(), problem=str(error)))
        return start(Held(), Upload(name, files, {"lists": lists}), None)

    @pages.post("/columns")
    def columns() -> ResponseReturnValue:
        held, sent = uploads.held(), request.form.to_dict()
        if not (held.upload and held.layout):
            return go_to(Held(problem="The list is no longer held. Upload it again."))
        if sent.get("layout") != held.layout.mark:
            return go_to(
                replace(held, problem="The list was changed in another tab. Check its columns again.")
            )
        suffix = {"xlsx": ".xlsx", "csv": ".csv"}.get(sent.get("action", ""))
        upload = replace(held.upload, column_map=held.layout.column_map(sent, desk().opened().book))
        return start(Held(held.upload, held.layout, sent=sent), upload, suffix)

    @pages.get("/sheet")
    def sheet() -> ResponseReturnValue:
        sheet = uploads.held().sheet
        if sheet is None or sheet.version != desk().opened().version:
            return redirect(url_for(".show"), 303)
        return send_file(io.BytesIO(sheet.content), as_attachment=True, download_name=sheet.name)

    @pages.get("/columns.yaml")
    def column_map() -> ResponseReturnValue:
        layout = uploads.held().layout or abort(410)
        return send_file(io.BytesIO(layout.as_a_file.encode()), "text/plain", True, "columns.yaml")

    @pages.post("/forget")
    def forget() -> ResponseReturnValue:
        uploads.forget()
        return redirect(url_for(".show"), 303)

    return pages


def _taken(file: FileStorage | None, otherwise: str) -> tuple[str, bytes]:
    """Its name, made safe for a path, and its content."""
    if not file:
        raise InputError("Choose a file.")
    name = PurePath(file.filename or "")
    if name.suffix.lower() not in SUFFIXES:
        raise InputError(f"{name.name} cannot be read. Save it as an Excel workbook (.xlsx) or as CSV.")
    return f"{secure_filename(name.stem)[:80] or otherwise}{name.suffix.lower()}", file.read()
