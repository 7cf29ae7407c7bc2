"""From downloaded weights to a right reply, with the smallest model of its kind."""

import pytest

from onlyif.engines.local.models.decoder import Decoder, Prompt


@pytest.mark.slow
def test_a_freshly_converted_writer_answers(monkeypatch, tmp_path):
    monkeypatch.setenv("ONLYIF_CACHE", str(tmp_path))
    writer = Decoder("HuggingFaceTB/SmolLM2-135M-Instruct")
    pieces = writer.write(Prompt("Be brief.", "What is the capital of France?"), 10)
    assert "Paris" in "".join(each.text for each in pieces)
