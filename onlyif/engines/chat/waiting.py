"""How long a call may take, the pauses between its attempts, and what stops when we give up on it."""

import os
import random
import threading
import time
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import BaseMessage
from langchain_core.runnables import ensure_config
from langchain_core.runnables.config import merge_configs
from langgraph.constants import TAG_NOSTREAM

from onlyif.engines.chat.providers import ChatModel
from onlyif.errors import InputError

DEFAULT_TIMEOUT = 120.0
LONG_TIMEOUT = 1800.0
"""A book of 20,000 tokens, and as much reasoning, at 25 tokens a second."""
PAUSES = (1.0, 3.0)
_LONGEST_PAUSE = 60.0


def timeout() -> float | None:
    given = os.environ.get("ONLYIF_TIMEOUT")
    try:
        if given and not 0 < float(given) < 1e6:
            raise ValueError
    except ValueError:
        raise InputError(f"ONLYIF_TIMEOUT must be a number of seconds, not {given!r}.") from None
    return float(given) if given else None


class _GivenUp(BaseException):
    """Not an `Exception`, which `.with_retry` and `.with_fallbacks` would answer with another request."""


class _StopWhenGivenUp(BaseCallbackHandler):
    """Ends the thread of an abandoned call at its next request, or at the next piece of a streamed reply."""

    def __init__(self) -> None:
        self.is_given_up = False

    def on_chat_model_start(self, *args: Any, **kwargs: Any) -> None:
        if self.is_given_up:
            raise _GivenUp

    on_llm_new_token = on_chat_model_start


class Attempts:
    """The attempts at one reply, which share one deadline."""

    def __init__(self, seconds: float | None) -> None:
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._pauses = list(PAUSES)

    def invoke(self, model: ChatModel, messages: list[BaseMessage], options: dict[str, Any]) -> Any:
        """A client's own timeout starts again at each byte, so it never ends a reply that trickles."""
        outcome: Future[Any] = Future()
        stop = _StopWhenGivenUp()
        # Unchecked JSON is not for a chat front end to stream to the person.
        config = merge_configs(ensure_config(), {"tags": [TAG_NOSTREAM], "callbacks": [stop]})

        def call() -> None:
            try:
                outcome.set_result(model.invoke(messages, config, **options))
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=copy_context().run, args=(call,), name="onlyif-call", daemon=True).start()
        try:
            return outcome.result(None if self._deadline is None else self._deadline - time.monotonic())
        finally:
            stop.is_given_up = True

    def wait_for_another(self, error: Exception) -> bool:
        """False if no attempt is left, or no time for one."""
        if not self._pauses:
            return False
        usual = self._pauses.pop(0) * random.uniform(0.75, 1)  # so that parallel calls do not return together
        pause = _retry_after(error) or usual
        if self._deadline is not None and time.monotonic() + pause >= self._deadline:
            return False
        time.sleep(pause)
        return True


def _retry_after(error: Exception) -> float | None:
    headers = getattr(getattr(error, "response", None), "headers", {})
    try:
        seconds = float(headers.get("retry-after", ""))
    except ValueError:
        return None
    return min(seconds, _LONGEST_PAUSE) if seconds > 0 else None
