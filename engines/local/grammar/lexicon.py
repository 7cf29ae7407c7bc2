"""Loads the word lists of `lexicon.toml`."""

import re
import tomllib
from importlib.resources import files

_DATA = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))


def _entries(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",") if entry.strip()]


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(_entries(text))})(?![\w-])", re.IGNORECASE)


WORDS = {name: frozenset(_entries(text)) for name, text in _DATA["words"].items()}
SYNONYMS = {word: name for name, text in _DATA["synonyms"].items() for word in _entries(text)}
PEOPLE = {word: name for name, text in _DATA["people"].items() for word in _entries(text)}
OPPOSITES = [[_entries(side) for side in line.split("|")] for line in _DATA["opposites"]["sets"]]
CUES = {name: _pattern(text) for name, text in _DATA["cues"].items()}
SENSES = {name: _pattern(text) for name, text in _DATA["senses"].items()}
