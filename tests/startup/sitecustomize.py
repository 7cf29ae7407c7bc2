"""Every Python process that a test starts runs this first, as conftest.py puts this folder on its path."""

import writer_guard

writer_guard.install()
