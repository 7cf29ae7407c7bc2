"""Compiling with any chat assistant: a request to paste into it, and its reply taken back."""

import re
from collections.abc import Sequence
from typing import TypeVar

from onlyif.documents.units import Unit
from onlyif.drafting.drafts import Draft, document_for_a_model
from onlyif.drafting.finishing import Drafted, finished
from onlyif.drafting.replies import Mistakes
from onlyif.drafting.updating import Update
from onlyif.engines.protocol import Commission
from onlyif.errors import InputError
from onlyif.loading import LoadedRule
from onlyif.prompts.drafting import AS_YAML, MEND, WRITE_BOOK

T = TypeVar("T")


class ReplyHasMistakes(InputError):
    def __init__(self, problem: str) -> None:
        super().__init__("The reply has mistakes, so nothing was saved.")
        self.to_paste = MEND.format(problem=problem)
        """What to send to the assistant, in the same conversation."""


def request_for_book(units: Sequence[Unit], old: LoadedRule | None = None) -> str:
    return as_request(Update(old, units).draft if old else _afresh(units))


def book_from_reply(units: Sequence[Unit], reply: str, old: LoadedRule | None = None) -> Drafted:
    update = Update(old, units) if old else None
    data = taken(update.draft if update else _afresh(units), reply)
    if not data:
        raise ReplyHasMistakes(str(Mistakes(["It has no `decisions`. Send the whole book."])))
    return finished(data, units, update)


def as_request(commission: Commission[T]) -> str:
    pieces = [commission.instruction, AS_YAML]
    for name, text in commission.given.items():
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])  # the text cannot close it
        pieces.append(f'"{name}":\n{fence}text\n{text}\n{fence}')
    return "\n\n".join(pieces)


def taken(commission: Commission[T], reply: str) -> T:
    try:
        return commission.accept(reply)
    except ValueError as error:
        raise ReplyHasMistakes(str(error)) from None


def _afresh(units: Sequence[Unit]) -> Draft:
    for unit in units:
        if unit.text.startswith(WRITE_BOOK.partition(",")[0]):
            raise InputError(
                f"{unit.source} is a saved request, and no part of the policy. Move it elsewhere."
            )
    return Draft(units, {"document": document_for_a_model(units)})
