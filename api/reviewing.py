"""The rule behind a question, as a file for its owner to correct."""

from onlyif.asking import ask_loaded, make_request
from onlyif.core.errors import InputError
from onlyif.core.review import ReviewedRule
from onlyif.core.review_quotes import for_review
from onlyif.core.what_if import offered_answers
from onlyif.documents import Documents, load, units_in
from onlyif.engines.choice import Model
from onlyif.state.options import GraphOptions


def identify_rule(documents: Documents, question: str, model: Model = None) -> tuple[ReviewedRule, list[str]]:
    """The rule, and warnings."""
    loaded, warnings = load(documents)
    result = ask_loaded(GraphOptions("auto", model, for_review=True), loaded, make_request(question=question))
    if result.unsure and not result.answers:
        raise InputError(f"There is no rule to save. {result.warnings[-1]}")
    answers = [each for each in offered_answers(result.answers, result.ruled_out) if each.quote or each.rule]
    if not answers:
        raise InputError("The documents do not cover this question, so there is no rule to save. Reword it.")
    warnings += [
        f'The document says only "{each.hedge}", which a rule file does not keep. Add a condition for it.'
        for each in answers
        if each.hedge
    ]
    if any(each.formula for each in answers):
        warnings.append("A rule file does not keep how an amount is worked out. For that, use --all.")
    if not result.conditions:
        warnings.append("No conditions were found. Add any that the answer depends on.")
    return for_review(
        result.question, answers, result.conditions, units_in(loaded)[0]
    ), warnings + result.warnings
