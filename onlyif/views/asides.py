"""What is said in a conversation besides the answer."""

from collections.abc import Sequence

from onlyif.documents.quoting import plain
from onlyif.result import Result
from onlyif.views.summary import deciding_quotes, one_line, place


def assumptions(result: Result, remembered: Sequence[str], is_completed: bool, about: str) -> list[str]:
    """What this answer took from earlier turns."""
    causes = [each.because for each in result.conditions] + [each.because for each in result.variables]
    reasons = [plain(part) for each in causes if each for part in each.split("; ")]
    used = [
        each
        for each in remembered
        if any(reason in plain(each) or plain(each) in reason for reason in reasons)
    ]
    taken = [f"Taken to mean: {result.question}"] * (is_completed and not result.understood_as)
    if is_completed and about and (result.next_question or "").split()[1:2] == ["you"]:
        taken.append(f'Where I say "you", answer for your {about}.')
    return [one_line(each) for each in taken + [f"From what you said earlier: {' '.join(used)}"] * bool(used)]


def explanation(result: Result) -> list[str]:
    """The document's words for what is being asked, or else for the answer."""
    asked = [
        each
        for each in result.conditions
        if (
            each.variable == result.next_variable
            if result.next_variable
            else each.question == result.next_question
        )
    ]
    quotes = [quote for each in asked for quote in (each.quote, *each.definitions)] or deciding_quotes(result)
    outcome = [each.quote for each in result.answers[:1] if each.quote and each.quote not in quotes]
    opening = (
        "I ask because the answer depends on it. The document says:"
        if asked or result.next_variable
        else "The document says:"
    )
    said = [one_line(f'"{quote.words}" ({place(quote)})') for quote in (*outcome, *quotes)]
    return [opening, *dict.fromkeys(said)] if said else ["The documents say nothing on it that I could find."]


def recollection(said: Sequence[str]) -> list[str]:
    return (
        ["You have told me:", *map(one_line, said), "Tell me if any of it is wrong."]
        if said
        else ["You have told me nothing yet."]
    )
