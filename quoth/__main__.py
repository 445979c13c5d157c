"""The `quoth` program."""

import os
import threading

from quoth.cli import main

_SECONDS_TO_EXIT = 1.0


def program() -> None:
    """Exit even if a thread that a run gave up on, such as a model's download, is still at work."""
    try:
        main()
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            leaving = threading.Timer(_SECONDS_TO_EXIT, os._exit, [ending.code or 0])
            leaving.daemon = True
            leaving.start()
        raise


if __name__ == "__main__":
    program()
