"""Stand-ins for the nodes of Chain of Condition, each with one part taken away. For evaluation."""

from onlyif.nodes.generate import generate
from onlyif.nodes.graph_options import GraphOptions
from onlyif.nodes.identify import identify
from onlyif.nodes.solve import solve
from onlyif.nodes.state import State, Update
from onlyif.rules.answers import Answer, Outcome
from onlyif.rules.book import OPPOSITE, Book
from onlyif.rules.logic import Operator, counted, join, leaves, negate, write
from onlyif.rules.syntax import Expression, Node, parse


def _identified(state: State, options: GraphOptions) -> tuple[Update, Book]:
    update = identify(state, options)
    assert update["book"]
    book = update["book"] = update["book"].model_copy(deep=True)
    return update, book


def identify_with_one_operator(state: State, options: GraphOptions, operator: Operator) -> Update:
    def flattened(rule: Expression) -> Expression:
        if not isinstance(rule, Node):
            return rule
        parts = [flattened(part) for part in rule.parts[counted(rule) is not None :]]
        return negate(parts[0]) if rule.operator == "not" else join(operator, parts)

    update, book = _identified(state, options)
    for answer in book.decision.answers:
        answer.rule = answer.rule and write(flattened(parse(answer.rule)))
    return update


def identify_without_augmentation(state: State, options: GraphOptions) -> Update:
    update, book = _identified(state, options)
    for condition in book.conditions.values():
        condition.text, condition.context = condition.quote or condition.text, ""
    return update


def solve_without_interpreter(state: State, options: GraphOptions) -> Update:
    solved = solve(state, options)["outcome"] or Outcome()
    answerer, outcome = options.engine(state).answerer, Outcome(conditions=solved.conditions)
    for offered in state.book.decision.answers if state.book else ():
        answer = Answer(text=offered.text, rule=offered.rule, quote=offered.found, hedge=offered.hedge)
        value = answerer.interpret(answer.rule, solved.conditions) if answer.rule else True
        if value is None and answer.rule:
            answer.missing = [
                n for n in dict.fromkeys(leaves(parse(answer.rule))) if n not in solved.verdicts
            ]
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
    update = generate(state.model_copy(update={"outcome": None}), options)
    solved = {answer.text: answer for answer in state.outcome.answers if answer.rule}
    texts = update["reading"].answers if update["evidence"] else []
    answers = [solved.get(text, Answer(text=text)) for text in texts]
    update["outcome"] = Outcome(answers=answers, conditions=state.outcome.conditions)
    return update
