import tomllib
from pathlib import Path

import pytest

from onlyif.engines.local.reader import DEFAULT_MODEL
from onlyif.engines.local.verdicts import Judge
from onlyif.engines.protocol import Inquiry

CASES = tomllib.loads(Path(__file__).with_name("verdicts.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("condition", "scenario", "verdict"),
    [(*pair, verdict) for verdict, pairs in CASES.items() for pair in pairs],
)
def test_everyday_wording(condition, scenario, verdict):
    finding = Judge(DEFAULT_MODEL).verify(condition, Inquiry("Do I qualify?", scenario))
    assert finding.verdict == verdict
    assert (finding.because or "") in scenario
