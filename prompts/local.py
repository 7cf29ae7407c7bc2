"""Every word sent to Flan-T5. It is sensitive to wording: measure before changing one."""

from collections.abc import Mapping

ENTAILMENT_OPTIONS = ("Yes", "No", "It's")
UNANSWERABLE = "unanswerable"


def entailment(premise: str, hypothesis: str) -> str:
    return (
        f'{premise}\n\nBased on the paragraph above can we conclude that "{hypothesis}"?\n\n'
        "OPTIONS:\n- Yes\n- No\n- It's impossible to say"
    )


def short_answer(context: str, question: str) -> str:
    return f"Read this and answer the question\n\n{context}\n\n{question}"


def answer_or_abstain(context: str, question: str) -> str:
    return f'{context}\n\n{question} (If the question is unanswerable, say "{UNANSWERABLE}")'


def yes_or_no(context: str, question: str) -> str:
    return f"{context}\n\nAnswer yes or no: {question}"


def lettered_choice(context: str, question: str, options: Mapping[str, str]) -> str:
    listed = "\n".join(f"({letter}) {text}" for letter, text in options.items())
    return f"{context}\n\nQuestion: {question}\n\nOptions:\n{listed}\n\nThe letter of the best option:"


def next_turn(context: str, dialogue: str) -> str:
    return f"Knowledge: {context}\n\nConversation:\n{dialogue}\n\nUse the knowledge to write the next reply."


def long_answer(context: str, question: str) -> str:
    return f"{context}\n\nExplain in a few sentences: {question}"


def reasoning(context: str, question: str) -> str:
    return f"{context}\n\n{question}\nGive the reasoning step by step, then the answer."


def rule_value(rule: str, values: Mapping[str, str]) -> str:
    return entailment(" ".join(f"{name} is {value}." for name, value in values.items()), f"{rule} is true")
