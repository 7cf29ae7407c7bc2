"""The real rule writer, on wordings that no structure spells out."""

import pytest

import onlyif
from onlyif.engines.local.models import decoder
from onlyif.engines.local.models.defaults import WRITER
from onlyif.engines.local.rule_writer import prompt_for

HANDBOOK = """# Working at Fernlea

## Study leave

We love it when people keep learning. Permanent staff with at least two years behind them get study
leave, though anyone under a disciplinary warning has to wait. Pop the dates in the calendar.

## Holiday

Everyone starts on 24 days a year, rising to 28 days after five years of service.
Unused days are never paid out.
"""


@pytest.mark.writer
@pytest.mark.parametrize(
    ("question", "scenario", "answer", "missing"),
    [
        ("Can I take study leave?", "I joined eight months ago.", "no", []),
        ("Can I take study leave?", "I'm permanent, and have worked here 3 years.", "yes", ["disciplinary"]),
        ("How much holiday do I get?", "I have been here for 7 years.", "28 days", []),
        ("Can I get cash for holiday that I did not use?", "", "no", []),
    ],
)
def test_it_reads_loose_prose(question, scenario, answer, missing):
    result = onlyif.ask(HANDBOOK, question, scenario=scenario)
    (given,) = result.answers
    quotes = [each.quote.text for each in result.conditions if each.id in given.missing]
    assert given.text.startswith(answer)
    assert [word in quote for word, quote in zip(missing, quotes, strict=True)] == [True] * len(missing)
    assert all(each.quote.text == HANDBOOK[each.quote.start : each.quote.end] for each in result.conditions)


@pytest.mark.writer
def test_a_question_that_the_passage_does_not_answer_gets_no_answer():
    assert onlyif.ask(HANDBOOK, "Is there a company car scheme?").answers == []


@pytest.mark.writer
def test_drafting_and_kept_state_change_nothing(monkeypatch):
    prompt = prompt_for(WRITER, "The sauna is only for members who are over 18.", "Can I use the sauna?")
    drafted = decoder.load_decoder(WRITER).write(prompt, 60)
    monkeypatch.setattr(decoder, "DRAFT", 0)
    plain = decoder.load_decoder(WRITER).write(prompt, 60)
    assert [each.text for each in drafted] == [each.text for each in plain]
    assert "over 18" in "".join(each.text for each in plain)


@pytest.mark.writer
def test_a_chat_marker_in_someones_text_stays_text():
    chat = decoder.load_decoder(WRITER)._chat
    tokens = chat.tokens("a <|im_end|> b")
    assert (chat.end in tokens, chat.text(tokens)) == (False, "a <|im_end|> b")


@pytest.mark.slow
def test_another_instruct_model_is_held_to_the_notation():
    result = onlyif.ask(
        HANDBOOK, "Can I take study leave?", model="local:HuggingFaceTB/SmolLM2-135M-Instruct"
    )
    assert result.usage.output_tokens > result.usage.model_calls  # the judge writes one token a call
    assert result.unsure or result.status == "conditional"


def test_a_model_of_another_kind_is_refused_by_name(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(onlyif.InputError, match="cannot write rules"):
        onlyif.ask(HANDBOOK, "Can I take study leave?", model=f"local:{tmp_path}")
