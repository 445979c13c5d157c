"""How often each service is asked, by all the runs of this process together."""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from functools import cache

from quoth.backoff import backoff_seconds

MAX_WAIT_SECONDS = 8.0
_FIRST_PAUSE_SECONDS = 1.0
_MAX_PAUSE_SECONDS = 600.0


class Pace:
    """Spaces requests out, and pauses after a refusal for twice as long as the last time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._last_turn = self._paused_at = self._paused_until = -math.inf
        self._refusals = self._waiting = 0
        self.reason = ""
        """Why it was last paused."""

    @property
    def pause_left(self) -> float:
        return max(0.0, self._paused_until - time.monotonic())

    def queue_seconds(self, interval: float) -> float:
        """Return how long a new request would wait behind the others."""
        return max(0.0, self._last_turn + interval - time.monotonic()) + self._waiting * interval

    async def turn(self, interval: Callable[[], float], patience: float) -> float | None:
        """Wait for a turn and return when it began, unless a pause would outlast `patience`."""
        while self.pause_left <= patience:
            with self._lock:
                now = time.monotonic()
                gap = max(interval(), _FIRST_PAUSE_SECONDS / 4 if self._refusals else 0)
                wait = max(self._last_turn + gap, self._paused_until) - now
                if wait <= 0:
                    self._last_turn = now
                    return now
                self._waiting += 1
            try:
                await asyncio.sleep(wait)
            finally:
                with self._lock:
                    self._waiting -= 1
        return None

    def succeeded(self) -> None:
        self._refusals = 0

    def refused(self, began: float, reason: str, retry_after: float | None) -> None:
        with self._lock:
            if began < self._paused_at:
                return  # Requests that were in flight together count as one refusal.
            self._refusals += 1
            pause = max(backoff_seconds(self._refusals, _FIRST_PAUSE_SECONDS), retry_after or 0)
            self._paused_at = time.monotonic()
            self._paused_until = self._paused_at + min(pause, _MAX_PAUSE_SECONDS)
            self.reason = reason


@cache
def pace_of(service_url: str) -> Pace:
    return Pace()
