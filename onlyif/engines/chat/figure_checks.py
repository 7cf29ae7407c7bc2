"""Code says whether a person's figures are within a limit. The model has said what follows either way."""

from datetime import date

from onlyif.documents.quoting import find_words
from onlyif.engines.protocol import Comparison, Inquiry, Note
from onlyif.english.figures import find_quantities, has_unread_figure
from onlyif.english.figures.dates import time_between, time_since
from onlyif.english.quantities import Quantity, comparable, difference, meets, total
from onlyif.facts import Finding
from onlyif.rules.answers import Condition


def compared(note: Note, condition: Condition, inquiry: Inquiry) -> Finding:
    verdict, said, by_today = note.verdict, f"{inquiry.scenario}\n{inquiry.question}", False
    sums = note.comparison
    is_real = (
        sums
        and all(find_words(each, said) for each in sums.figures)
        and find_words(sums.limit, f"{condition.text}\n{condition.context}")
    )
    limits = find_quantities(sums.limit) if sums and is_real else ()
    if sums and len(limits) == 1 and limits[0].bounded:
        figure = _figure(sums, limits[0], inquiry.today)
        if figure and (within := meets(figure, limits[0])) is not None:
            verdict, by_today = sums.if_within if within else sums.if_outside, figure.by_today
            if note.verdict not in (verdict, "not_mentioned") and not all(map(_is_bare, sums.figures)):
                verdict = "not_mentioned"  # the model saw more in "£250 overdrawn" than code can
        elif _is_uncertain(sums, figure, limits[0], inquiry.today):
            verdict = "not_mentioned"
    return (
        Finding(is_unclear=bool(note.because))
        if verdict == "not_mentioned"
        else Finding(verdict=verdict, because=note.because, by_today=by_today)
    )


def _figure(sums: Comparison, limit: Quantity, today: date) -> Quantity | None:
    read = [find_quantities(each, today) for each in sums.figures]
    if not read or any(len(each) != 1 for each in read):
        return None
    parts = sorted((each[0] for each in read), key=lambda each: each.low)
    if all(each.kind == "date" for each in parts) and limit.kind != "date":
        like = limit if limit.kind != "number" else Quantity("age", 0, 0)
        if len(parts) == 1 and sums.combine == "until_today":
            return time_since(parts[0], today, like)
        return time_between(parts[0], parts[1], like) if len(parts) == 2 else None
    if len(parts) == 1:
        return parts[0]
    return (total if sums.combine == "sum" else difference)(parts) if sums.combine else None


def _is_bare(words: str) -> bool:
    figure = next(iter(find_quantities(words)), None)
    return not figure or words[figure.end :].strip(" .") in ("", "ago", figure.written)


def _is_uncertain(sums: Comparison, figure: Quantity | None, limit: Quantity, today: date) -> bool:
    """Words with no figure in them, such as "last Tuesday", are the model's to judge."""
    if figure:
        return comparable(figure, limit) or figure.kind == limit.kind or limit.kind == "money"
    return any(has_unread_figure(each, 0, len(each), today) for each in sums.figures)
