"""Stops a process before it loads or downloads the rule writer, while $TESTS_WRITER_ATTEMPTS names a file.

Each attempt is also noted in that file, so that the test fails even if something swallows the error.
"""

import os
import sys
from functools import wraps
from importlib.machinery import PathFinder

ATTEMPTS = "TESTS_WRITER_ATTEMPTS"
MODULE = "onlyif.engines.model_files"
ADVICE = "This test needs the 6 GB writer. Use local:small or a scripted model, or mark it `writer`."


def _guarded(function):
    @wraps(function)
    def guarded(model, *args, **kwargs):
        from onlyif.engines.local.models.defaults import WRITER

        if model == WRITER and (attempts := os.environ.get(ATTEMPTS)):
            with open(attempts, "a", encoding="utf-8") as file:  # noqa: PTH123
                print(function.__name__, "in", " ".join(sys.argv)[:200], file=file)
            raise RuntimeError(ADVICE)
        return function(model, *args, **kwargs)

    return guarded


class _GuardOnImport:
    """Importing onlyif at start-up instead would hide what a command imports, and when."""

    def find_spec(self, name, path, target=None):
        if name != MODULE or not (spec := PathFinder.find_spec(name, path)):
            return None
        execute = spec.loader.exec_module

        def execute_and_guard(module):
            execute(module)
            module.prepared, module.fetch = _guarded(module.prepared), _guarded(module.fetch)

        spec.loader.exec_module = execute_and_guard
        return spec


def install():
    assert MODULE not in sys.modules, "too late: other modules hold the unguarded functions"
    sys.meta_path.insert(0, _GuardOnImport())
