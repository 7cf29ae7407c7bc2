"""Checks the request, turns the documents into units, and starts the state afresh."""

import time
from datetime import date

from onlyif.documents.doubts import unread_in
from onlyif.engines.choice import engine_for
from onlyif.english.questions import split_options
from onlyif.english.tasks import infer_task
from onlyif.errors import InputError
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.input_documents import book_in, read_documents
from onlyif.nodes.schemas import MAX_FACTS, MAX_QUESTION, MAX_SCENARIO, GraphInput, Request
from onlyif.nodes.settings import settings_of_this_run
from onlyif.nodes.state import State


def read(state: GraphInput, options: GraphOptions) -> State:
    started = time.time()
    check_request(state)
    units, warnings = read_documents(state.documents)
    for text in (" ".join(unit.text for unit in units[:50]), f"{state.question} {state.scenario}"):
        warnings += engine_for(options.model).limits(text)
    if state.rule is not None:
        book_in(state.rule)
    if state.rule and options.method not in ("auto", "conditions"):
        raise InputError(f"The {options.method} method does not use a rule. Use auto or conditions.")
    task = "qa" if state.rule else state.task or infer_task(state.question)
    settled = {"question": state.question.strip(), "task": task, "today": state.today or date.today()}
    return State(
        request=Request.model_validate(dict(state) | settled),
        settings=settings_of_this_run(),
        started=started,
        units=units,
        metadata=[{} if isinstance(each, str) else each.metadata for each in state.documents],
        unread=unread_in(units),
        warnings={"read": warnings},
    )


def check_request(request: Request) -> None:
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
