"""Stand-ins for the nodes of Chain of Condition, each with one part taken away. For evaluation."""

from onlyif.core.answers import Answer
from onlyif.core.outcome import OPPOSITE, Outcome
from onlyif.core.rules import Group, Operator, Rule, join, leaves, negate, parse, write
from onlyif.nodes.generate import generate
from onlyif.nodes.identify import identify
from onlyif.state.options import GraphOptions
from onlyif.state.state import State, Update


def identify_with_one_operator(state: State, options: GraphOptions, operator: Operator) -> Update:
    def flattened(rule: Rule[str]) -> Rule[str]:
        if not isinstance(rule, Group):
            return rule
        parts = [flattened(part) for part in rule.parts]
        return negate(parts[0]) if rule.operator == "not" else join(operator, parts)

    update = identify(state, options)
    for answer in update["candidates"]:
        answer.rule = answer.rule and write(flattened(parse(answer.rule)))
    return update


def identify_without_augmentation(state: State, options: GraphOptions) -> Update:
    update = identify(state, options)
    for condition in update["conditions"]:
        condition.text, condition.context = condition.quote.text, ""
    return update


def solve_without_interpreter(state: State, options: GraphOptions) -> Update:
    conditions, answerer, outcome = state.judged, options.engine(state).answerer, Outcome()
    unknown = {each.id for each in conditions if each.verdict == "not_mentioned"}
    for answer in state.candidates:
        value = answerer.interpret(answer.rule, conditions) if answer.rule else True
        if value is None and answer.rule:
            answer.missing = [name for name in dict.fromkeys(leaves(parse(answer.rule))) if name in unknown]
        if value is False and answer.text in OPPOSITE and answer.rule:
            rule = write(negate(parse(answer.rule)))
            outcome.answers.append(Answer(text=OPPOSITE[answer.text], rule=rule, quote=answer.quote))
        else:
            (outcome.ruled_out if value is False else outcome.answers).append(answer)
    return {"outcome": outcome}


def generate_without_verdicts(state: State, options: GraphOptions) -> Update:
    """The model picks the answer, and the solver only says what it lacks."""
    if not (state.outcome and state.outcome.answers):
        return generate(state, options)
    update = generate(state.model_copy(update={"outcome": None, "conditions": []}), options)
    solved = {answer.text: answer for answer in state.outcome.answers if answer.rule}
    texts = update["reading"].answers if update["evidence"] else []
    update["outcome"] = Outcome(answers=[solved.get(text, Answer(text=text)) for text in texts])
    return update
