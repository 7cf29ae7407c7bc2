"""The CPU time that reading each PDF takes, and how much of it is in doubt.

usage: python benchmarks/pdf_reading.py FILE...

It uses only public names, so another release's Python can run it for a baseline.
"""

import shutil
import sys
import tempfile
import time
import warnings
from pathlib import Path

import onlyif

RUNS = 7


def main(paths: list[Path]) -> None:
    warnings.simplefilter("ignore")
    for path in paths:
        seconds = []
        with tempfile.TemporaryDirectory() as folder:
            for run in range(RUNS):
                copy = Path(shutil.copy(path, Path(folder, f"{run}.pdf")))  # a file that was read is cached
                started = time.process_time()
                (document,) = onlyif.load_documents(copy)
                seconds.append(time.process_time() - started)
        doubted = sum("doubt" in unit for unit in document["units"])
        print(f"{path.name}: {min(seconds):.3f} s; {doubted} of {len(document['units'])} passages in doubt")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
