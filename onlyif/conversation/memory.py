"""What a conversation keeps between turns."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from onlyif.conversation.talk import Talk
from onlyif.result import Result

Json = dict[str, Any]


class Memory(BaseModel):
    talk: Talk = Talk()
    heard: str | None = None
    """The id of the last message in `talk`."""
    source: str = ""
    """A digest of the documents and the rule that `run` read."""
    run: Json | None = None
    """The graph's state after the present question."""
    result: Json | None = None

    @property
    def takes_replies(self) -> bool:
        run = self.run or {}
        has_rule = run.get("book") or run.get("candidates")
        return bool(has_rule and not (run.get("doubt") or run.get("only_facts")))

    def keep(self, state: Json) -> None:
        self.result = state.pop("result")
        self.run = state | {"units": state["units"] if state.get("evidence") else []}

    def answer(self) -> Result | None:
        result = Result.model_validate(self.result) if self.result else None
        if result:
            result.warnings = _without_idle_facts(result.warnings)
        return result


def _without_idle_facts(warnings: Sequence[str]) -> list[str]:
    """Most of what is remembered has nothing to do with any one question."""
    return [
        each for each in warnings if not each.endswith(("so it decided nothing.", "so they decided nothing."))
    ]
