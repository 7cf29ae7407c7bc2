"""The variables that the judge can safely fill from a person's words. The rest are left to be asked."""

from collections.abc import Iterator, Sequence

from onlyif.engines.local.models.deberta import load_deberta
from onlyif.engines.protocol import Inquiry, Wanted
from onlyif.english.units_of_measure import figures_like
from onlyif.facts import Given
from onlyif.prompts import judge as prompts

SURE = 0.85
CERTAIN = 0.99
AS_SPEECH = 0.35
BEARS = 0.3
MOST_OPTIONS = 12


def values_in(parts: Sequence[str], wanted: Sequence[Wanted], inquiry: Inquiry) -> dict[str, Given]:
    """What may have been spoken of, and cannot be read, is unknown, so that it is not assumed."""
    values = {}
    for each in wanted:
        is_assumed = each.variable.assume is not None
        may_fill = each.was_asked or (bool(inquiry.question) and not each.is_only_tested)
        if not (may_fill or is_assumed):
            continue
        found = [own for part in parts for own in _readings(part, each, wanted, inquiry)]
        if may_fill and len(found) == 1 and found[0].value is not None:
            values[each.name] = found[0]
        elif found and is_assumed:
            values[each.name] = Given()
    return values


def _readings(text: str, wanted: Wanted, others: Sequence[Wanted], inquiry: Inquiry) -> Iterator[Given]:
    name, variable, weigh = wanted.name.rpartition(".")[2], wanted.variable, load_deberta().weigh
    told = f"{inquiry.in_reply_to} {text}".strip()
    if variable.type in ("number", "date"):
        figures = figures_like(text, variable, inquiry.today)
        for words in figures:
            rivals = [
                each
                for each in others
                if each is not wanted and words in figures_like(text, each.variable, inquiry.today)
            ]
            chances = [_chance(told, each, words) for each in (wanted, *rivals)]
            is_meant = wanted.was_asked or (
                chances[0] >= SURE
                and all(each < SURE for each in chances[1:])
                # The adapter takes days taken for days carried over. The model beneath it does not.
                and (chances[0] >= CERTAIN or _chance(told, wanted, words, literally=True) >= AS_SPEECH)
            )
            yield Given(value=words, because=words) if is_meant and len(figures) == 1 else Given()
    elif variable.type == "choice" and len(variable.options) <= MOST_OPTIONS:
        odds = {option: _chance(told, wanted, option) for option in variable.options}
        sure = [Given(value=option, because=text) for option, chance in odds.items() if chance >= SURE]
        yield from sure or [Given() for chance in odds.values() if chance >= BEARS]
    elif variable.type == "boolean":
        weighed = weigh(told, variable.question or name)
        # A leaning towards what would be assumed anyway is no reason to ask.
        against = {"true": weighed.false, "false": weighed.true}.get(str(variable.assume).lower())
        if max(weighed.true, weighed.false) >= SURE:
            yield Given(value=weighed.true >= SURE, because=text)
        elif (1 - weighed.open if against is None else against) >= BEARS:
            yield Given()
    else:  # a list, or too many options to weigh
        yield Given()


def _chance(text: str, wanted: Wanted, value: str, *, literally: bool = False) -> float:
    claims = prompts.is_value(wanted.name, wanted.variable.question or "", value)
    said = prompts.as_speech(text) if literally else text
    return min(load_deberta().weigh(said, each, literally=literally).true for each in claims)
