"""Works out, in code, which answers stand and what each still lacks."""

from onlyif.core.outcome import decide
from onlyif.core.result import Answer
from onlyif.nodes.ablations import without_interpreter
from onlyif.nodes.state import Json, Setup, Work, conditions_of


def solve(state: Work, setup: Setup) -> Json:
    candidates, conditions = (
        [Answer.model_validate(each) for each in state["candidates"]],
        conditions_of(state),
    )
    if setup.ablation == "no_interpreter":
        return {"outcome": without_interpreter(candidates, conditions, setup.engine).model_dump()}
    return {"outcome": decide(candidates, conditions, state["asked"]).model_dump()}
