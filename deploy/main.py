"""Starts the cluster, and checks it or leaves it running."""

import signal
import sys
from contextlib import suppress

from checks import check_all
from cluster import started

if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), started() as running:
        if sys.argv[1:] == ["--check"]:
            check_all(running)
        else:
            print(
                f"Workers: {' '.join(running.workers)}\nToken: {running.tokens['first']}\nCtrl-C "
                f"stops it all.",
                flush=True,
            )
            signal.pause()
