"""Runs one method over the items, saving each prediction as it comes."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args

import onlyif
from onlyif import graphs, nodes, prompts, retrievers
from onlyif.asking import make_request, run
from onlyif.batch.runner import as_they_finish
from onlyif.engines.choice import engine_for
from onlyif.errors import InputError, OnlyIfError
from onlyif.evaluation.items import Item
from onlyif.evaluation.metrics import Scores
from onlyif.graphs.methods import METHODS
from onlyif.loading import load
from onlyif.nodes.graph_options import Ablation, GraphOptions
from onlyif.result import Result

PREDICTIONS_FORMAT = 1
FIRST_TRIES = 10


@dataclass
class Scored:
    item: Item
    scores: Scores
    result: Result | None
    error: str | None = None


def options_for(name: str, model: str | None, *, whole: bool = False) -> GraphOptions:
    """`name` is a method, or an ablation of `conditions`."""
    engine_for(model)
    ablations: dict[str, Ablation] = {each: each for each in get_args(Ablation)}
    if name not in METHODS and name not in ablations:
        raise InputError(f"Unknown method {name!r}. Use one of: {', '.join([*METHODS, *ablations])}.")
    return GraphOptions(
        "conditions" if name in ablations else name, model, ablation=ablations.get(name), whole=whole
    )


def evaluate(items: Sequence[Item], options: GraphOptions, saved: Path, concurrency: int = 1) -> list[Scored]:
    """Predictions in `saved` are reused if the input, the model and onlyif's code are the same."""
    done, keys, scored = _read_saved(saved), dict[int, str](), dict[int, Scored]()
    try:
        saved.parent.mkdir(parents=True, exist_ok=True)
        file = saved.open("a", encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot write {saved} ({error.strerror}). Choose another folder with --out."
        ) from error

    def reused(n: int) -> Result | None:
        return done.get(keys.setdefault(n, _key(items[n], options)))

    def predicted(n: int) -> Result:
        return run(options, items[n].documents, make_request(**items[n].request))

    progress = {"total": len(items), "desc": options.ablation or options.method, "unit": "item"}
    with file:
        for n, outcome in as_they_finish(
            iter(range(len(items))), predicted, at_once=reused, concurrency=concurrency, progress=progress
        ):
            if isinstance(outcome, Exception):  # a crash scores zero, and is tried again on the next run
                scored[n] = _crashed(items[n], outcome)
                is_hopeless = len(scored) == min(FIRST_TRIES, len(items)) and all(
                    e.error for e in scored.values()
                )
                if is_hopeless and isinstance(outcome, OnlyIfError):
                    raise outcome
                continue
            scored[n] = Scored(items[n], items[n].score(outcome), outcome)
            if keys[n] not in done:
                row = {
                    "format": PREDICTIONS_FORMAT,
                    "id": items[n].id,
                    "key": keys[n],
                    "scores": scored[n].scores,
                }
                # The line break comes first, so a line that was cut short spoils no other.
                file.write("\n" + json.dumps(row | {"result": outcome.model_dump(mode="json")}))
                file.flush()
    return [scored[n] for n in range(len(items))]


def _crashed(item: Item, error: Exception) -> Scored:
    zeros = dict.fromkeys(item.score(Result(status="not_covered")), 0.0)
    return Scored(item, zeros, None, f"{type(error).__name__}: {error}")


def _read_saved(path: Path) -> dict[str, Result]:
    done = {}
    for line in path.read_text(encoding="utf-8", errors="replace").split("\n") if path.is_file() else ():
        try:
            row = json.loads(line)
            done[row["key"]] = Result.model_validate(row["result"])
        except (ValueError, KeyError, TypeError):
            continue
    return done


def _key(item: Item, options: GraphOptions) -> str:
    model = [options.model or os.environ.get("ONLYIF_MODEL"), os.environ.get("OPENAI_BASE_URL")]
    parts: list[Any] = [
        _code_version(),
        model,
        options.method,
        options.ablation,
        options.whole,
        item.request,
        load(item.documents)[0],
    ]
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


@cache
def _code_version() -> str:
    folders = [Path(each.__path__[0]) for each in (onlyif, graphs, nodes, prompts, retrievers)]
    found = {
        path
        for folder in folders
        for path in folder.rglob("*")
        if path.suffix in (".py", ".toml", ".safetensors")
    }
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(found))).hexdigest()
