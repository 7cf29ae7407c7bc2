"""What whoever builds a graph decides, and its callers cannot."""

from dataclasses import dataclass
from typing import Literal

from langchain_core.embeddings import Embeddings

from onlyif.engines.choice import Model, engine_for
from onlyif.engines.protocol import Engine
from onlyif.nodes.state import Run

Ablation = Literal[
    "prompting_only", "and_only", "or_only", "no_augmentation", "no_verdicts", "no_interpreter"
]


@dataclass(frozen=True)
class GraphOptions:
    method: str = "auto"
    model: Model = None
    embeddings: Embeddings | None = None
    ablation: Ablation | None = None
    whole: bool = False
    """Skips retrieval, for evaluation."""
    for_review: bool = False
    """Gives a doubtful rule with a warning, since a person is about to correct it."""
    only_the_book: bool = False
    """Nobody reads each answer, so a question that a rulebook does not hold is not answered."""

    def engine(self, run: Run) -> Engine:
        return engine_for(self.model).with_prompts(run.settings.prompts)
