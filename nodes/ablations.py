"""Chain of Condition with one part taken away, for evaluation."""

from collections.abc import Sequence

from onlyif.core.outcome import OPPOSITE, Outcome
from onlyif.core.result import Answer, Condition
from onlyif.core.rules import Group, Operator, Rule, join, leaves, negate, parse, write
from onlyif.engines.protocol import Answerer, Rulebook
from onlyif.nodes.state import Ablation


def ablated_rulebook(rulebook: Rulebook, ablation: Ablation | None) -> Rulebook:
    rulebook = rulebook.model_copy(deep=True)
    for answer in rulebook.answers:
        if answer.rule and ablation in ("and_only", "or_only"):
            answer.rule = write(_one_operator(parse(answer.rule), "and" if ablation == "and_only" else "or"))
    for condition in rulebook.conditions if ablation == "no_augmentation" else ():
        condition.text, condition.context = condition.quote.text, ""
    return rulebook


def _one_operator(rule: Rule[str], operator: Operator) -> Rule[str]:
    if not isinstance(rule, Group):
        return rule
    parts = [_one_operator(part, operator) for part in rule.parts]
    return negate(parts[0]) if rule.operator == "not" else join(operator, parts)


def without_interpreter(
    candidates: Sequence[Answer], conditions: Sequence[Condition], answerer: Answerer
) -> Outcome:
    unknown, outcome = {each.id for each in conditions if each.verdict == "not_mentioned"}, Outcome()
    for answer in candidates:
        value = answerer.interpret(answer.rule, conditions) if answer.rule else True
        if value is None and answer.rule:
            answer.missing = [name for name in dict.fromkeys(leaves(parse(answer.rule))) if name in unknown]
        if value is False and answer.text in OPPOSITE and answer.rule:
            outcome.answers.append(
                Answer(text=OPPOSITE[answer.text], rule=write(negate(parse(answer.rule))), quote=answer.quote)
            )
        else:
            (outcome.ruled_out if value is False else outcome.answers).append(answer)
    return outcome
