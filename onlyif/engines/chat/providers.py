"""Finds the providers' own models inside a wrapped one."""

from typing import Any, NamedTuple

from langchain_core.runnables import Runnable, RunnableConfig, RunnableWithFallbacks
from langchain_core.runnables.base import RunnableBindingBase
from langchain_core.runnables.config import merge_configs
from langchain_core.runnables.configurable import DynamicRunnable

from onlyif.errors import InputError

ChatModel = Runnable[Any, Any]


class Inner(NamedTuple):
    model: Any
    bound: dict[str, Any]


def inner_models(model: Any, config: RunnableConfig) -> list[Inner]:
    """Those that a call may reach under this config, each with the arguments bound to it."""
    if isinstance(model, RunnableBindingBase):
        found = inner_models(model.bound, merge_configs(model.config, config))
        return [Inner(each.model, each.bound | dict(model.kwargs)) for each in found]
    if isinstance(model, RunnableWithFallbacks):
        return [each for option in model.runnables for each in inner_models(option, config)]
    if isinstance(model, DynamicRunnable):
        return inner_models(*model.prepare(config))
    if type(model).__name__ == "_ConfigurableModel":  # from `init_chat_model`, which has no public way
        try:
            return inner_models(model._model(config), config)
        except (ImportError, TypeError, ValueError) as error:
            raise InputError(
                f"The configurable model could not be made ({type(error).__name__}). "
                'Name it in the config, as in {"configurable": {"model": "openai:NAME"}}.'
            ) from None
    return [Inner(model, {})]
