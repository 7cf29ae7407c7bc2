"""Every word of the local second reading. No adapter acts on it. Measure the thresholds after any change."""

INSTRUCTION = (
    "You answer a person's question from a passage of rules. "
    "Compare what they say with each requirement and exception."
)

# The model leans to yes when asked for a word, and to no when asked for a letter, so it is asked both ways.
FORMS = (
    (
        "According to the passage, in this situation, is the answer no or yes? Reply with one word.",
        {"yes": "yes", "no": "no"},
    ),
    ("A. No\nB. Yes\nReply with the letter.", {"yes": "b", "no": "a"}),
)
"""Each way to ask, with the reply that means each answer."""


def request(scenario: str, question: str, form: str) -> str:
    return f"\nSituation: {scenario}" * bool(scenario) + f"\nQuestion: {question}\n{form}"
