"""Nothing leaves the machine, and only the tested models come onto it."""

import os
import shutil
import subprocess
import sys

import pytest

from onlyif.engines import model_files

EVERY_MODEL = """
import onlyif
text = "Hire of the hall is reserved for members.\\n\\n" + "Room 9 has a desk and a lamp in it.\\n\\n" * 200
print(onlyif.ask(text, "Can I hire the hall?", scenario="I am a member.").answers[0].text)
print(onlyif.ask(text, "Who is the hall reserved for?", method="evidence").answers[0].text)
"""
ISOLATED = ["unshare", "--map-root-user", "--net"]


@pytest.mark.writer
def test_every_local_model_runs_with_no_network_and_leaves_nothing_in_the_home(tmp_path, empty_cache):
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"], check=False).returncode:
        pytest.skip("needs network namespaces")
    from onlyif.engines.local.models import deberta, decoder, defaults, t5
    from onlyif.retrievers import embeddings, ranker

    for model, build in (
        (defaults.JUDGE, deberta._convert),
        (defaults.WRITER, decoder._convert),
        (defaults.EVIDENCE_MODEL, t5._convert),
        (ranker.MODEL, ranker._convert),
        (embeddings.MODEL, embeddings._copy),
    ):
        model_files.prepared(model, build)
    (home := tmp_path / "home").mkdir()
    kept = {
        name: value for name, value in os.environ.items() if name in ("PATH", "PYTHONPATH", "ONLYIF_CACHE")
    }
    outcome = subprocess.run(
        [*ISOLATED, sys.executable, "-c", EVERY_MODEL],
        env=kept | {"HOME": str(home)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (outcome.stdout.split(), list(home.rglob("*"))) == (["yes", "members"], []), outcome.stderr


def test_every_default_model_is_pinned():
    from onlyif.engines.local.models import defaults
    from onlyif.retrievers import embeddings, ranker

    assert model_files._pins().keys() == {
        defaults.JUDGE,
        defaults.WRITER,
        defaults.EVIDENCE_MODEL,
        ranker.MODEL,
        embeddings.MODEL,
    }
