"""The rule writer against plain decoding of the same model, on excerpts of the corpus.

usage: decoding.py [PASSAGES]
"""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "training"))

from corpus import HERE, documents_in

from onlyif.documents.text import read_text
from onlyif.documents.units import outline
from onlyif.engines.local.models import decoder
from onlyif.engines.local.models.defaults import WRITER
from onlyif.engines.local.notation import Notation
from onlyif.engines.local.rule_writer import LIKELY, MAX_TOKENS, prompt_for

count, draft = int(sys.argv[1]) if sys.argv[1:] else 4, decoder.DRAFT
model, seconds, tokens = decoder.load_decoder(WRITER), {"plain": 0.0, "ours": 0.0}, {"plain": 0, "ours": 0}
for document in list(documents_in(HERE / "corpus" / "excerpts-guides.txt"))[:count]:
    passage, question = outline(read_text(document.text, "document")), document.questions[0].text
    for way in seconds:
        is_ours = way == "ours"
        # Leaves the state of only our fixed prompt behind, or of none.
        model.write(prompt_for(WRITER, "", "") if is_ours else decoder.Prompt("", ""), 1)
        decoder.DRAFT, started = draft * is_ours, time.perf_counter()
        allows = Notation(passage, question).allows if is_ours else None
        tokens[way] += len(model.write(prompt_for(WRITER, passage, question), MAX_TOKENS, allows, LIKELY))
        seconds[way] += time.perf_counter() - started
for way in seconds:
    print(f"{way}: {seconds[way] / count:.1f} s a rule, of {tokens[way] / count:.0f} tokens")
