"""The claims that the local judge weighs a document's words against. `training/pairs` teaches it each."""

ONE_IS_ENOUGH = "One of these is enough."
SETS_RULES = "This sets rules or terms."
UNCONDITIONAL = "This holds for everyone, always."

# Weighed against a question. No pair teaches these.
BURDENS = ("It costs you money.", "You are obliged to do something.")

# No pair teaches these either. The second is put in place of a condition's limit.
OVERRIDES = "This applies in spite of another rule."
NEGATIVE = "negative"


def under_heading(heading: str | None, text: str) -> str:
    return f"{heading}: {text}" if heading else text


def as_speech(text: str) -> str:
    """Without its adapter, the model may not see that a scenario's "I" is a condition's "you"."""
    return f'You say: "{text}"'


def listed(lead_in: str, entries: list[str]) -> str:
    return f"{lead_in.rstrip(':')}: {'; '.join(entries)}"


def is_value(name: str, question: str, value: str) -> list[str]:
    """Both must hold. By its name alone, anyone's weight passes for the bag's."""
    return [
        f"the {name.rpartition('.')[2]} is {value}".replace("_", " "),
        f"{question} {value}".replace("_", " "),
    ]
