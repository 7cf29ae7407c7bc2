"""One call's decision, from what the agent says and what the application looked up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum
from typing import Any

from langchain_core.tools import ToolException
from pydantic_core import to_jsonable_python

from onlyif.english.names import as_name
from onlyif.errors import InputError
from onlyif.facts import name_of
from onlyif.integrations.guarding.arguments import ABSENT, Argument, Json, Signature, with_value
from onlyif.integrations.rulebook import Rulebook
from onlyif.prompts import guard as prompts
from onlyif.result import Result
from onlyif.rules.dependencies import reached_from


class Standing(IntEnum):
    REFUSED = 0
    UNSETTLED = 1
    ALLOWED = 2


@dataclass
class Weighed:
    result: Result
    arguments: Json
    """What the tool may run with."""
    askable: dict[str, str]
    """The facts that the agent can give, each with its argument."""
    replaced: list[str] = field(default_factory=list)
    """The arguments that now hold what was looked up."""


def standing_of(result: Result) -> Standing:
    if result.is_yes:
        return Standing.ALLOWED
    assert result.book
    is_no = any(each.text != "yes" and not each.missing for each in result.answers)
    # Where the only answer on offer is a no, refuting it gives a yes.
    may_be_yes = len(result.book.decision.answers) == 1 or any(each.text == "yes" for each in result.answers)
    return Standing.UNSETTLED if may_be_yes and not is_no else Standing.REFUSED


class Scales:
    """For one call. A `ToolException` is for the agent to read. Any other error may hold private facts."""

    def __init__(self, rulebook: Rulebook, decision: str, signature: Signature) -> None:
        self._signature, self._today = signature, date.today()
        try:
            self._edition = rulebook.edition()
            self._name = self._edition.name_for(decision)
            self._program = self._edition.decider(self._name).program
        except InputError as error:
            raise ToolException(prompts.UNUSABLE.format(error)) from error
        self._book = self._program.book

    def weigh(self, arguments: Json, looked_up: object) -> Weighed:
        known, named = self._by_name(looked_up), self._signature.named_in(self._book, arguments)
        reserved = {each for name in known for each in self._behind(name)}
        free = {name: each for name, each in named.items() if reserved.isdisjoint(self._behind(name))}
        said = {name: each.value for name, each in free.items() if each.value is not ABSENT}
        askable = {name: ".".join(each.path) for name, each in free.items()}
        weighed = Weighed(self._decided(said, known), arguments, askable)
        if standing_of(weighed.result) != Standing.REFUSED:
            self._correct(
                weighed, {name: each for name, each in named.items() if name in known}, said | known
            )
        return weighed

    def _correct(self, weighed: Weighed, outranked: dict[str, Argument], decided: Json) -> None:
        """Replaces each outranked argument that would itself be refused.

        Else a decision on the looked-up £20 would let the tool pay the agent's £5,000.
        """
        standing, as_run = standing_of(weighed.result), decided
        for name, argument in outranked.items():
            tried = as_run | {name: _over(decided[name], argument.value)}
            if tried == as_run or self._reaches(standing, tried):
                as_run = tried
                continue
            value = to_jsonable_python(decided[name])
            weighed.arguments = with_value(weighed.arguments, argument.path, value)
            weighed.replaced.append(".".join(argument.path))
        if weighed.replaced and not self._is_still(standing, weighed.arguments, decided):
            raise ToolException(prompts.DIFFERS.format(", ".join(weighed.replaced)))

    def _is_still(self, standing: Standing, arguments: Json, decided: Json) -> bool:
        """The tool may not take a looked-up value, or its validators may change one."""
        try:
            named = self._signature.named_in(self._book, arguments)
        except ToolException:
            return False
        as_run = {name: _over(decided[name], each.value) for name, each in named.items() if name in decided}
        return self._reaches(standing, decided | as_run)

    def _reaches(self, standing: Standing, facts: Json) -> bool:
        try:
            return standing_of(self._edition.decide(self._name, facts, self._today)) >= standing
        except InputError:
            return False

    def _by_name(self, looked_up: object) -> Json:
        """A misspelt name is an error, since the agent's word would stand in its place."""
        if not isinstance(looked_up, Mapping):
            raise InputError(f"`facts` must return a dict, not {type(looked_up).__name__}.")
        known: Json = {}
        for key, value in looked_up.items():
            name = name_of(self._program, str(key)) or as_name(str(key))
            if name not in self._edition.names or name in known:
                raise InputError(
                    f"`facts` returned {key!r}, which the rulebook has no variable or condition for, or "
                    f"returned it twice. This decision has: {', '.join(sorted(self._book.names))}."
                )
            known[name] = value
        return {name: value for name, value in known.items() if name in self._book.names}

    def _behind(self, name: str) -> frozenset[str]:
        """With a date looked up, "within 30 days" is not the agent's to say, nor the other way round."""
        return self._book.names.intersection(reached_from(self._book, [name]))

    def _decided(self, said: Json, known: Json) -> Result:
        try:
            return self._edition.decide(self._name, said | known, self._today)
        except InputError:
            try:
                self._edition.decide(self._name, said, self._today)
            except InputError as own:
                raise ToolException(prompts.INVALID.format(str(own).removesuffix("."))) from own
            raise


def _over(known: Any, given: Any) -> Any:
    """The argument, with what only the application has: a list's items may have more fields on record."""
    if given is ABSENT or given is None:
        return known
    if isinstance(known, list) and isinstance(given, list) and len(known) == len(given):
        return list(map(_over, known, given))
    if isinstance(known, dict) and isinstance(given, dict):
        return known | {key: _over(known.get(key), each) for key, each in given.items()}
    return given
