"""Runs one method over the items, saving each prediction as it comes."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args

from tqdm import tqdm

from onlyif.asking import make_request, run
from onlyif.core.errors import InputError, OnlyIfError
from onlyif.core.result import Result
from onlyif.documents import load
from onlyif.engines.choice import engine_for
from onlyif.evaluation.items import Item
from onlyif.evaluation.metrics import Scores
from onlyif.graphs.methods import METHODS
from onlyif.state.options import Ablation, GraphOptions

PREDICTIONS_FORMAT = 1
GIVE_UP_AFTER = 10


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


def evaluate(items: Sequence[Item], options: GraphOptions, saved: Path) -> list[Scored]:
    """Predictions in `saved` are reused if the input, the model and onlyif's code are the same."""
    done, scored = _read_saved(saved), list[Scored]()
    try:
        saved.parent.mkdir(parents=True, exist_ok=True)
        file = saved.open("a", encoding="utf-8")
    except OSError as error:
        raise InputError(
            f"Cannot write {saved} ({error.strerror}). Choose another folder with --out."
        ) from error
    with file:
        for item in tqdm(items, desc=options.ablation or options.method, unit="item", mininterval=1):
            try:
                key = _key(item, options)
                result = done.get(key) or run(options, item.documents, make_request(**item.request))
            except Exception as error:  # a crash scores zero, and is tried again on the next run
                scored.append(_crashed(item, error))
                if (
                    len(scored) == min(GIVE_UP_AFTER, len(items))
                    and all(each.error for each in scored)
                    and isinstance(error, OnlyIfError)
                ):
                    raise
                continue
            scored.append(Scored(item, item.score(result), result))
            if key not in done:
                row = {"format": PREDICTIONS_FORMAT, "id": item.id, "key": key, "scores": scored[-1].scores}
                # The line break comes first, so a line that was cut short spoils no other.
                file.write("\n" + json.dumps(row | {"result": result.model_dump(mode="json")}))
                file.flush()
    return scored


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
    root = Path(__file__).parent.parent
    sources = sorted(path for path in root.rglob("*") if path.suffix in (".py", ".toml", ".safetensors"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
