"""Runs each task, variant, G-step context and baseline once on a chat model. Usage: chat_paths.py MODEL

It shows that each path works with that server. It is no measure of accuracy.
"""

import sys
from typing import Any

import onlyif

MILL = "The Tarn mill was built in 1820. It ground oats. It closed in 1875."
PERMIT = "You can get a permit if you live in the zone and you own a car."
ASKED = {"question": "Can I get a permit?", "scenario": "I live in the zone."}
PATHS: dict[str, tuple[str, dict[str, Any]]] = {
    "qa, base, evidence": (MILL, {"question": "When was the mill built?", "g_context": "evidence"}),
    "qa, pro": (MILL, {"question": "How many years did the mill run?"}),
    "multiple choice": (MILL, {"question": "What did the mill grind?\nA. wheat\nB. oats"}),
    "fact verification, evidence and original": (
        MILL,
        {"question": "Claim: the mill ground oats.", "g_context": "evidence_and_original"},
    ),
    "dialogue, adaptive": (
        MILL,
        {"question": "Guide: This is the mill.\nVisitor: How old is it?", "g_context": "adaptive"},
    ),
    "long form, provisional": (MILL, {"question": "Explain the mill's history.", "g_context": "provisional"}),
    **{
        method: (PERMIT, ASKED | {"method": method})
        for method in ("auto", "direct", "cot", "self_ask", "code")
    },
}

if __name__ == "__main__":
    for name, (document, options) in PATHS.items():
        if sys.argv[2:] and name not in sys.argv[2:]:
            continue
        try:
            result = onlyif.ask(document, model=sys.argv[1], **{"method": "evidence", **options})
        except onlyif.OnlyIfError as error:
            print(f"{name}: {error}", flush=True)
        else:
            answers = [(answer.text, answer.rule, answer.missing) for answer in result.answers]
            print(
                f"{name}: {result.status} {answers} {result.route} {result.usage} {result.warnings}",
                flush=True,
            )
