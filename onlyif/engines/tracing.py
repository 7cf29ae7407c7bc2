"""Shows a call to a model that LangChain does not run, as a run in the caller's trace."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from langchain_core.outputs import Generation, LLMResult
from langchain_core.runnables.config import ensure_config, get_callback_manager_for_config

P = ParamSpec("P")
R = TypeVar("R")


def traced(name: str, shown: Callable[[Any], str] = str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """For a method. Its text arguments are the prompt, and `shown` words what it returns."""

    def decorate(call: Callable[P, R]) -> Callable[P, R]:
        @wraps(call)
        def run(*args: P.args, **kwargs: P.kwargs) -> R:
            texts = [text for each in args for text in (each if isinstance(each, list | tuple) else [each])]
            prompt = "\n".join(each for each in texts if isinstance(each, str))
            manager = get_callback_manager_for_config(ensure_config())
            manager.add_metadata({"ls_provider": "onlyif", "ls_model_name": name}, inherit=False)
            (watcher,) = manager.on_llm_start({"name": name}, [prompt], name=name)
            try:
                result = call(*args, **kwargs)
            except BaseException as error:
                watcher.on_llm_error(error)
                raise
            watcher.on_llm_end(LLMResult(generations=[[Generation(text=shown(result))]]))
            return result

        return run

    return decorate
