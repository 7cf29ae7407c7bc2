"""Reads each task's answer from a context."""

import re

from onlyif.documents.quoting import find_words
from onlyif.documents.sentences import sentences
from onlyif.engines.grounding import is_supported
from onlyif.engines.local.models.t5 import T5
from onlyif.engines.protocol import Inquiry, Reading
from onlyif.english.calculation import calculate
from onlyif.english.figures import find_quantities
from onlyif.english.questions import is_yes_no, split_options, wanted_kinds
from onlyif.prompts import local as prompts
from onlyif.retrievers import ranker

SCENARIO_WORDS = 120
MAX_FIGURES = 8
SHORTEST_PROSE = 5


def read_answer(t5: T5, context: str, inquiry: Inquiry, *, compute: bool = False) -> Reading:
    scenario = " ".join(inquiry.scenario.split()[:SCENARIO_WORDS])
    question = f"{scenario} {inquiry.question}".strip()
    if inquiry.task == "multiple_choice":
        asked, options = split_options(question)
        shares = t5.choose([prompts.lettered_choice(context, asked, options)], list(options))[0]
        return Reading([list(options)[shares.index(max(shares))]])
    if inquiry.task == "fact_verification":
        yes, no, _ = t5.choose([prompts.entailment(context, inquiry.question)], prompts.ENTAILMENT_OPTIONS)[0]
        return Reading(["SUPPORTS" if yes > no else "REFUTES"])
    if inquiry.task in ("dialogue", "long_form"):
        prompt = prompts.next_turn if inquiry.task == "dialogue" else prompts.long_answer
        text = t5.write([prompt(context, question)], 96)[0].text
        # The evidence model often gives a word or two, where the evidence says more.
        return Reading(
            [text if len(text.split()) >= SHORTEST_PROSE else _nearest_sentence(context, question)]
        )
    if is_yes_no(inquiry.question):
        yes, no = t5.choose([prompts.yes_or_no(context, question)], ("yes", "no"))[0]
        return Reading(["yes" if yes > no else "no"])

    def look_up(questions: list[str]) -> list[str]:
        return [text for text, _ in t5.write([prompts.short_answer(context, each) for each in questions])]

    if compute and (worked := calculate(inquiry.question, context, look_up)):
        return Reading([worked[0]], explanation=worked[1], is_computed=True)
    answer = _as_written(look_up([inquiry.question])[0], context)
    asks_when = re.match(r"(?i)when (?:was|did|were)\b|.*\b(?:what|which) (?:date|year)\b", inquiry.question)
    kinds = {"date"} if asks_when else wanted_kinds(inquiry.question)
    figures = list(
        dict.fromkeys(context[slice(*each.figure)] for each in find_quantities(context) if each.kind in kinds)
    )
    # It made a figure up, or gave no date for "when", so it must pick from those that are there.
    if figures and (not is_supported(answer, context) or (asks_when and not re.search("[0-9]", answer))):
        likelihoods = t5.likelihoods(prompts.short_answer(context, inquiry.question), figures[:MAX_FIGURES])
        answer = figures[likelihoods.index(max(likelihoods))]
    return Reading([answer] if answer else [])


def _nearest_sentence(context: str, question: str) -> str:
    options = sentences(re.sub(r"(?m)^[^:\n]{1,80}: ", "", context)) or [context]
    scores = ranker.relevance(question.splitlines()[-1], options)
    return options[scores.index(max(scores))]


def reason_then_answer(t5: T5, context: str, inquiry: Inquiry) -> Reading:
    question = f"{inquiry.scenario} {inquiry.question}".strip()
    reasoning = t5.write([prompts.reasoning(context, question)], 96)[0].text
    steps = " ".join(step for step in sentences(reasoning) if not re.search(r"(?i)\banswer\b", step))
    reading = read_answer(t5, f"{context}\n{steps}", inquiry)
    return Reading(reading.answers, explanation=reasoning)


def _as_written(answer: str, context: str) -> str:
    """The context's own spelling: the evidence model drops characters that its vocabulary lacks."""
    if not answer:
        return answer
    if span := find_words(answer, context):
        return context[slice(*span)]
    loose = r"[^\x00-\x7f]{0,2}\s?".join(
        re.escape(character) for character in answer if not character.isspace()
    )
    found = re.search(rf"[^\x00-\x7f\s]?{loose}[^\x00-\x7f\s]?", context, re.IGNORECASE)
    return found[0] if found else answer
