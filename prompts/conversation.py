"""What a model is told of a conversation."""

ASIDES = {
    "Why do you ask?": "explain",
    "What does that mean?": "explain",
    "What do you know about me?": "recall",
    "What are you assuming?": "recall",
}
"""Questions that a model matches a message against, and what each calls for."""

COMPLETE = """\
Rewrite the "follow-up" as one short question that stands alone, taking what it leaves out from the \
"previous" question. Keep it as it is if it already stands alone."""

COMPLETE_LOCALLY = """\
Rewrite the follow-up as one short question that stands alone. Keep it as it is if it already does.

Previous: Can I borrow a kayak?
Follow-up: and for how long?
Question: How long can I borrow a kayak for?

Previous: Do I have to pay for parking?
Follow-up: what about my son?
Question: Does my son have to pay for parking?

Previous: Can I hire the hall?
Follow-up: and the kitchen?
Question: Can I hire the kitchen?

Previous: Can I join the choir?
Follow-up: how about my wife?
Question: Can my wife join the choir?

Previous: How much is the study grant?
Follow-up: is it taxed?
Question: Is the study grant taxed?

Previous: Can I bring a dog?
Follow-up: Is it compulsory to wear a helmet?
Question: Is it compulsory to wear a helmet?"""


def follow_up(previous: str, words: str) -> str:
    return f"Previous: {previous}\nFollow-up: {words}\n"
