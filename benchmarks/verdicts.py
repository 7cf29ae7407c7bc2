"""The local judge on labelled verdicts, in the form of training/corpus/FORMAT.md.

usage: verdicts.py LABELS_FILE
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))

from corpus import documents_in

from onlyif.documents.units import Quote
from onlyif.engines.local.judge import LocalJudge
from onlyif.engines.protocol import Inquiry
from onlyif.english.phrasing import as_sentence
from onlyif.rules.answers import Condition

MARKS = {"satisfied": "+", "contradicted": "-", "not_mentioned": "?"}

rows = []
for document in documents_in(Path(sys.argv[1])):
    for question in document.questions:
        for name, (words, statement) in question.conditions.items():
            quote = Quote(source="", text=words, start=0, end=len(words))
            condition = Condition(id=name, text=as_sentence(statement), question="", quote=quote)
            for person in question.people:
                finding = LocalJudge().verify(condition, Inquiry(question.text, person.scenario))
                rows.append((person.verdicts.get(name, "?")[0], MARKS[finding.verdict]))
right = sum(label == given for label, given in rows) / len(rows)
wrong = sum(given not in (label, "?") for label, given in rows) / len(rows)
print(f"{len(rows)} verdicts: {right:.1%} right, {wrong:.1%} wrongly decided")
