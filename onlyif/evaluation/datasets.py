"""The datasets by name."""

from collections.abc import Callable, Iterator
from pathlib import Path

from onlyif.errors import InputError
from onlyif.evaluation import conditional_sets, evidence_sets
from onlyif.evaluation.cases import cases
from onlyif.evaluation.items import Item

# Each with the metric that methods are compared on.
DATASETS: dict[str, tuple[Callable[[Path], Iterator[Item]], str]] = {
    "cases": (cases, "passed"),
    "conditionalqa": (conditional_sets.conditionalqa, "f1_with_conditions"),
    "sharc": (conditional_sets.sharc, "accuracy"),
    "hotpotqa": (evidence_sets.hotpotqa, "f1"),
    "nq": (evidence_sets.open_qa, "f1"),
    "triviaqa": (evidence_sets.open_qa, "f1"),
    "drop": (evidence_sets.drop, "f1"),
    "fever": (evidence_sets.fever, "accuracy"),
    "logiqa": (evidence_sets.logiqa, "accuracy"),
    "wow": (evidence_sets.wizard, "f1"),
    "eli5": (evidence_sets.eli5, "f1"),
}


def load_items(dataset: str, path: Path, *, limit: int | None = None, oracle: bool = False) -> list[Item]:
    """With a `limit`, items are taken evenly from the whole file, since files are often sorted by topic."""
    if dataset not in DATASETS:
        raise InputError(f"Unknown dataset {dataset!r}. Use one of: {', '.join(DATASETS)}.")
    if oracle and dataset != "conditionalqa":
        raise InputError("Only conditionalqa has an oracle retriever. Leave out --retrieval oracle.")
    try:
        items = list(
            conditional_sets.conditionalqa(path, oracle=True) if oracle else DATASETS[dataset][0](path)
        )
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"{path} is not in the {dataset} format: {cause}. See docs/evaluation.md."
        ) from error
    if not items:
        raise InputError(f"{path} has no items to score.")
    count = min(limit or len(items), len(items))
    return [items[number * len(items) // count] for number in range(count)]
