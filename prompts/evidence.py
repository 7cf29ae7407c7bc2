"""Evidence to Generate's instructions to a chat model, and the baselines'."""

from onlyif.prompts.conditions import OPEN_CONDITIONS

# One agent serves both steps, so the task's instruction opens both prompts.
TASKS = {
    "qa": (
        'You answer questions from a context. An answer is "yes" or "no" to a yes/no question, and otherwise '
        f"the context's shortest words for it. {OPEN_CONDITIONS}"
    ),
    "multiple_choice": (
        "You answer multiple-choice questions from a context. The answer is one option's letter."
    ),
    "fact_verification": (
        'You check a claim against a context. The answer is "SUPPORTS" if the context bears the claim out, '
        'and "REFUTES" if it shows the claim to be false.'
    ),
    "dialogue": (
        "You continue a conversation, drawing on a context. The answer is the next turn: "
        "one or two natural, informative sentences."
    ),
    "long_form": "You explain things from a context. The answer is one clear paragraph for a lay reader.",
}

VARIANTS = {
    "base": "Give your answer with evidence and explanation.",
    "pro": (
        "Think step by step, and give your answer with evidence and explanation. Do no arithmetic yourself: "
        "if the answer is a count, a sum, a difference or a comparison of dates or numbers, fill "
        '"calculation" '
        "with the operation and its operands, each copied from the context, and a program will work it out. "
        'For "least" and "greatest", "labels" says what each operand belongs to.'
    ),
}

E_STEP = """\
Each piece of evidence is one sentence, copied letter for letter from the numbered unit that you cite. \
Include every sentence that the answer needs, also one that only links two others, and each list entry. \
If the context does not say, give no answers."""

G_STEP = """\
The context has been narrowed to what matters. Copy the sentences that you rely on into "evidence". \
If it does not say, give no answers."""

_REPORT = """\
Copy the sentences that you rely on into "evidence", letter for letter, with their units' numbers. \
If the context does not say, give no answers."""

BASELINES = {
    "direct": f"Answer at once. {_REPORT}",
    "cot": f'Think step by step in "reasoning", then answer. {_REPORT}',
    "self_ask": (
        'In "reasoning", ask yourself the follow-up questions that the answer depends on, one at a time, '
        f'as "Follow-up: ..." and "Intermediate answer: ...". Then answer. {_REPORT}'
    ),
    "code": (
        'In "reasoning", rewrite the rules as Python: a variable for each condition, set to True, '
        "False or None "
        "from what the person said, and if statements for the logic, with the document's sentences "
        "as comments. "
        f"Trace that code by hand, then answer. {_REPORT}"
    ),
    "prompting_only": (
        'In "reasoning", list the conditions and how they combine, mark each as satisfied, contradicted or '
        f"not mentioned, and work out what follows. Then answer. {_REPORT}"
    ),
}
