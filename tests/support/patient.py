"""`python -m tests.support.patient` is `quoth`, but that it gives up on no page for being slow.

Otherwise two runs on a very busy machine read different pages, whether or not one is disturbed.
"""

from contextlib import contextmanager
from unittest.mock import patch

from quoth.cli import main


@contextmanager
def patience():
    with patch("quoth.sources.fetch.hosts.SLOW_SECONDS", 600):
        yield


if __name__ == "__main__":
    with patience():
        main()
