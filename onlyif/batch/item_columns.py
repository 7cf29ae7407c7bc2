"""A list variable's items, from columns of a person's own row such as `trips[1].miles`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from onlyif.batch.cells import Cell
from onlyif.batch.columns import Column


def items_across(
    columns: Sequence[Column], cells: Sequence[Cell], others: dict[str, Any]
) -> Iterator[tuple[str, Any]]:
    """Each fact. A list ends with the last item that has a cell filled. `others` are the other facts."""
    lengths = Counter[str]()
    for column in columns:
        for name, place in _lists_in(column.name) if str(cells[column.place]).strip() else ():
            lengths[name] = max(lengths[name], place + 1)
    for column in columns:
        fact, whole = column.read(cells[column.place]), column.name.partition("[")[0]
        is_held = all(place < lengths[name] for name, place in _lists_in(column.name))
        if is_held and (fact is not None or others.get(whole) is None):
            yield column.name, fact
        elif not lengths[whole] and whole not in others:
            yield whole, None


def _lists_in(path: str) -> Iterator[tuple[str, int]]:
    """Each list on the way to a field, with the place of the item."""
    return ((path[: each.start()], int(each[1])) for each in re.finditer(r"\[([0-9]+)\]", path))
