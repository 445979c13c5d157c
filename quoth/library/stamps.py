"""Telling that a file has not changed, without reading it."""

import os
import time

UNSETTLED = "unsettled"
"""The stamp of a file that has to be read again, whatever it looks like then."""

# Some file systems keep times to two seconds, and a second edit within them could hide.
_CLOCK_STEP_NANOSECONDS = 2_000_000_000


def stamp(status: os.stat_result) -> str:
    if abs(time.time_ns() - status.st_mtime_ns) < _CLOCK_STEP_NANOSECONDS:
        return UNSETTLED
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def size_and_time(file_stamp: str) -> str:
    """Return the part of a stamp that stays when the file is moved."""
    return " ".join(file_stamp.split()[:2])
