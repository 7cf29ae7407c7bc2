"""Checks the request, turns the documents into units, and clears what an earlier question left."""

import time
from collections.abc import Sequence

from langgraph.types import Overwrite

from onlyif.core.errors import InputError
from onlyif.core.questions import split_options
from onlyif.core.units import Unit
from onlyif.engines.choice import engine_for
from onlyif.nodes.routing import infer_task
from onlyif.nodes.schemas import MAX_FACTS, MAX_QUESTION, MAX_SCENARIO, DocumentInput, GraphInput
from onlyif.nodes.settings import run_settings
from onlyif.nodes.state import STATE_FORMAT, Json, Setup
from onlyif.readers.text import read_with_warnings


def read(state: GraphInput, setup: Setup) -> Json:
    started = time.time()
    _check(state)
    units, warnings = read_documents(state.documents)
    for text in (" ".join(unit.text for unit in units[:50]), f"{state.question} {state.scenario}"):
        warnings += engine_for(setup.model).limits(text)
    if state.rule and setup.method not in ("auto", "conditions"):
        raise InputError(f"The {setup.method} method does not use a rule. Use auto or conditions.")
    task = "qa" if state.rule else state.task or infer_task(state.question)
    return {
        "format": STATE_FORMAT,
        "settings": run_settings(),
        "request": state.model_dump(mode="json", exclude={"documents"})
        | {"question": state.question.strip(), "task": task},
        "started": started,
        "units": [unit.model_dump(mode="json", exclude_defaults=True) | {"id": unit.id} for unit in units],
        **dict.fromkeys(("route", "reading", "outcome", "reply", "doubt")),
        "only_facts": False,
        **{name: [] for name in ("evidence", "candidates", "conditions", "asked", "passed")},
        "findings": Overwrite({}),
        "usage": Overwrite({}),
        "warnings": Overwrite({"read": warnings}),
    }


def read_documents(documents: Sequence[str | DocumentInput]) -> tuple[list[Unit], list[str]]:
    """Units numbered across all the documents, and warnings."""
    units: list[Unit] = []
    warnings: list[str] = []
    for number, given in enumerate(documents):
        document = DocumentInput(text=given) if isinstance(given, str) else given
        source = (
            document.source
            or document.title
            or ("document" if len(documents) == 1 else f"document {number + 1}")
        )
        if own := document.units:
            _check_ready_made(own, document.text, source)
        else:
            own, skipped = read_with_warnings(document.text, source, document.title, document.format)
            warnings += skipped
        first = len(units)
        for unit in own:
            parent = None if unit.parent is None else first + unit.parent
            units.append(
                unit.model_copy(
                    update={"id": len(units), "parent": parent, "document": number, "source": source}
                )
            )
        warnings += [] if own else [f"{source} has no text."]
    if not units:
        raise InputError("There is no text to read. Pass at least one document that is not empty.")
    return units, warnings


def _check_ready_made(units: Sequence[Unit], text: str, source: str) -> None:
    for number, unit in enumerate(units):
        in_place = (
            unit.start >= 0 and unit.text == text[unit.start : unit.end] and not (unit.raw or unit.edits)
        )
        if not (in_place and unit.text.strip() and (unit.parent is None or 0 <= unit.parent < number)):
            raise InputError(f"Unit {number} of {source} does not match its text. Leave `units` out.")


def _check(request: GraphInput) -> None:
    if not any(map(str.isalnum, request.question)):
        raise InputError('The question is empty. Ask one, such as "Can I get the grant?".')
    sizes = (
        ("question", len(request.question), MAX_QUESTION, "characters"),
        ("scenario", len(request.scenario), MAX_SCENARIO, "characters"),
        ("set of facts", len(request.facts or ()), MAX_FACTS, "entries"),
    )
    for name, size, limit, what in sizes:
        if size > limit:
            raise InputError(f"The {name} has more than {limit:,} {what}. Shorten it.")
    if not all(any(map(str.isalnum, fact)) and len(fact) <= 1000 for fact in request.facts or ()):
        raise InputError(
            "A fact is empty or over 1,000 characters. Key each by a short question or a condition's id."
        )
    if request.task == "multiple_choice" and not split_options(request.question)[1]:
        raise InputError(
            'A multiple-choice question needs options. Put "A. ...", "B. ..." on lines after it.'
        )
