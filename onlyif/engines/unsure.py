"""Why an engine is not sure. Each reason says what was unclear, and the way to a surer answer."""

from onlyif.rules.book import Book

CONDITIONS_SHOWN = 4

SURER = "For a surer answer, use a chat model or a reviewed rulebook."

NO_WRITER = (
    "The document does not spell this rule out, and this model has no rule writer. "
    "Use the model local (a download of 6.2 GB) or a chat model."
)
DOUBTFUL = (
    "The local model could not read this rule's conditions with confidence. "
    "Reword the question, or use a chat model."
)
TOO_LONG = f"The rule is too long for the local model to read whole. {SURER}"
MARKED = f"The passage has ticks, crosses or check boxes, which the local model cannot read. {SURER}"
NOT_FOUND = (
    "No answer was found in the nearest passage, but the documents may still give one. "
    "Ask in their own words, or use a chat model."
)
UNREAD_LIMIT = (
    "The model found no conditions, but the passage seems to set one. Read it, or use a reviewed rulebook."
)
DISSENTS = 'The rule as read gives "{}", but a second reading of the passage did not bear that out.'
LEFT_OUT = 'It is not clear whether this changes the answer: "{}"'
AT_ONCE = "More than one of the passage's options came out as yours: {}."
NONE_FITS = "None of the options that were read fits you, but they may have been misread."
OTHER_CASE = 'The passage gives "{}" for "{}", which does not fit what you said.'
RIVALS = 'The passage gives "{}" as well as "{}", and it is not clear which is yours.'
WRONG_CELL = 'It is not clear that "{}" is in your row and column of the table.'


def turning_on(guess: Book) -> str:
    """The words to look at, from a rule that is too doubtful to use."""
    quotes = list(dict.fromkeys(each.found.words for each in guess.conditions.values() if each.found))
    listed = "; ".join(f'"{each}"' for each in quotes[:CONDITIONS_SHOWN])
    return f"The answer may turn on {listed}{'; and more' * (len(quotes) > CONDITIONS_SHOWN)}. " * bool(
        quotes
    )
