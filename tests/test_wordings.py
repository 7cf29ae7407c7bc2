import tomllib
from pathlib import Path

import pytest

import onlyif

RULES = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text(encoding="utf-8"))["rule"]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule["text"][:50])
def test_a_condition_is_found_however_it_is_worded(rule):
    for scenario, expected in rule["people"]:
        result = onlyif.ask(rule["text"], rule["question"], scenario=scenario)
        assert (result.answers[0].text if result.status == "answered" else result.status) == expected, (
            scenario
        )


def test_a_plain_yes_warns_of_a_limit_that_was_not_read():
    result = onlyif.ask("You can take unpaid leave at your manager's discretion.", "Can I take unpaid leave?")
    assert "may limit this answer" in result.warnings[0]
    assert not onlyif.ask("You can take unpaid leave.", "Can I take unpaid leave?").warnings
