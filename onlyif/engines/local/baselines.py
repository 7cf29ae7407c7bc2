"""The rule writer's model without its adapter: for follow-ups, and so that the baselines are fair."""

import re
from collections.abc import Sequence

from onlyif.documents.units import Unit, outline
from onlyif.engines.closed_answers import closed_answers
from onlyif.engines.local.models.decoder import Prompt, load_decoder
from onlyif.engines.local.rule_cache import kept
from onlyif.engines.protocol import Citation, Inquiry, Reading
from onlyif.prompts import conversation
from onlyif.prompts import rule_writer as prompts

REASONING_TOKENS = 160
ANSWER_TOKENS = 96
JOINING = "question a the it I my is are am do does have has can will to for of cost"


def completed(model: str, previous: str, follow_up: str) -> str | None:
    """Made only of the person's own words and small ones, so that nothing is added to what they asked."""
    words = set(re.findall(r"\w+", f"{previous} {follow_up.lower().removeprefix('and ')} {JOINING}".lower()))

    def allows(text: str, ends: bool) -> bool:
        *whole, last = re.split(r"\W+", text.lower())
        return (
            set(whole) <= {"", *words}
            and any(each.startswith(last) for each in words)
            and ends <= ("?" in text)
        )

    prompt = Prompt(conversation.COMPLETE_LOCALLY, conversation.follow_up(previous, follow_up), "Question:")
    text = "".join(
        each.text for each in kept(model, prompt, lambda: load_decoder(model).write(prompt, 32, allows))
    )
    return found[1] if (found := re.search(r"(?:Question: *)?([^\n?]+\?)", text.strip())) else None


def ask_directly(model: str, units: Sequence[Unit], inquiry: Inquiry, *, reasons: bool) -> Reading:
    decoder, choices = load_decoder(model), closed_answers(inquiry)
    material, request = prompts.passage(outline(units)), prompts.inquiry(inquiry.question, inquiry.scenario)
    reasoning = None
    if reasons:
        pieces = decoder.write(
            Prompt(prompts.ANSWER, material, f"{request}\n{prompts.REASON}"), REASONING_TOKENS
        )
        reasoning = "".join(each.text for each in pieces).strip()
        request += f"\n{prompts.reasoned(reasoning)}"
    allowed = list(dict.fromkeys(choices.values()))

    def allows(text: str, ends: bool) -> bool:
        first, later, rest = text.lower().partition("\n")
        options = [each.lower() for each in (*allowed, prompts.NONE)]
        fits = first in options if ends or later else any(each.startswith(first) for each in options)
        tag = prompts.UNKNOWN.lower()
        opens_well = all(tag.startswith(line[: len(tag)]) for line in rest.split("\n"))
        return (fits if allowed else bool(first.strip())) and opens_well and "\n\n\n" not in text

    request += f"\n{prompts.reply_form(inquiry.task, allowed)}"
    pieces = decoder.write(Prompt(prompts.ANSWER, material, request), ANSWER_TOKENS, allows)
    answer, *lines = "".join(each.text for each in pieces).split("\n")
    answer = choices.get(answer.lower(), answer.strip(" ."))
    unknown = [Citation(line[len(prompts.UNKNOWN) :].strip()) for line in lines if line]
    answers = [] if answer.lower() in ("", prompts.NONE) else [answer]
    return Reading(answers, [], reasoning, dict.fromkeys(answers, unknown))
