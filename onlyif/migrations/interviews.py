"""An interview of format 1, which `onlyif chat` kept as the `auto` graph's own checkpoint."""

from typing import Any

from onlyif.documents.sentences import sentences

Json = dict[str, Any]


def migrate_interview(values: Json) -> Json | None:
    if values.get("result") and not any(key.startswith("branch:to:") for key in values):
        return None
    request = values["request"]
    replies = [("", "")] * len(values.get("asked", ()))  # what they settled is in the state
    told = sentences(request["scenario"])
    talk = {
        "question": request["question"],
        "told": told,
        "said": [{"words": each} for each in told],
        "replies": replies,
    }
    state = {
        key: each for key, each in values.items() if ":" not in key and key not in ("documents", "result")
    }
    run = state | {"request": request | {"interactive": False, "replies": replies}}
    return {
        "question": request["question"],
        "scenario": request["scenario"],
        "source": {
            "documents": values["documents"],
            "rule": request.get("rule"),
            "today": request.get("today"),
        },
        "memory": {"talk": talk, "run": run if values.get("outcome") else None},
    }
