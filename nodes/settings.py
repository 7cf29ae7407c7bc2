"""A run's context: the settings and prompts that Studio shows. None names a file, a model or a host."""

from typing import Any

from langgraph.runtime import get_runtime
from pydantic import BaseModel, Field

from onlyif.prompts.editable import DEFAULTS

MAX_PROMPT = 20_000
MAX_QUESTIONS = 200


def _prompt(name: str, *nodes: str) -> Any:
    return Field(
        default=DEFAULTS[name],
        max_length=MAX_PROMPT,
        description=f"What a chat model is told in {' and '.join(nodes)}.",
        json_schema_extra={"langgraph_nodes": list(nodes), "langgraph_type": "prompt"},
    )


class Settings(BaseModel):
    context_words: int | None = Field(
        default=None,
        ge=100,
        le=20_000,
        description="How many words the model reads; longer documents are searched. Default: by engine.",
    )
    max_questions: int = Field(
        default=MAX_QUESTIONS, ge=0, le=MAX_QUESTIONS, description="The most that an interview asks."
    )
    identify_prompt: str = _prompt("identify_prompt", "identify")
    link_facts_prompt: str = _prompt("link_facts_prompt", "apply_facts")
    verify_prompt: str = _prompt("verify_prompt", "apply_facts", "note_reply")
    conclude_prompt: str = _prompt("conclude_prompt", "generate")
    generate_prompt: str = _prompt("generate_prompt", "generate")
    e_step_prompt: str = _prompt("e_step_prompt", "e_step_base", "e_step_pro")
    g_step_prompt: str = _prompt("g_step_prompt", "g_step")


class KeptSettings(BaseModel):
    """In the state, because a run's context is lost when it resumes."""

    context_words: int | None
    max_questions: int
    prompts: dict[str, str]
    """Only those that were edited."""


def settings_of_this_run() -> KeptSettings:
    context: object = get_runtime().context
    # Inside someone's own graph the context is theirs, and may be anything.
    settings = context if isinstance(context, Settings) else Settings()
    edited = {
        name: text
        for name, usual in DEFAULTS.items()
        if (text := getattr(settings, name).strip()) not in ("", usual)
    }
    return KeptSettings(
        context_words=settings.context_words, max_questions=settings.max_questions, prompts=edited
    )
