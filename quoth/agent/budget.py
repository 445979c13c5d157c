"""What a run may spend on its models: tokens, money and time."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from quoth.agent.policy import GaveOutError, OverBudgetError
from quoth.records.steps import Usage
from quoth.settings.chat import Endpoint

DEFAULT_MAX_TOKENS = 500_000
DEFAULT_MAX_COST = 2.0
DEFAULT_MAX_SECONDS = 3600.0
CAUTIOUS_PRICE = (5.0, 25.0)
"""Dollars for a million tokens in and out, for a model that has no price: few cost more."""
USUAL_CONTEXT_TOKENS = 32_768
"""Assumed until a server says otherwise."""

_GIVE_A_PRICE = ", or set QUOTH_MODEL_PRICE: a model with no listed price counts as a costly one"
_SHARE_BEFORE_WRITING = 0.5
"""How much of each limit may go on anything but writing. The rest is the reserve."""
_SHARE_OF_TIME_FOR_READING = 0.7
"""The reserve is of no use without evidence, so reading may eat into it."""
_SHARE_OF_TIME_FOR_MODELS = 0.9
"""Checking and publishing come after the last call."""


def count_tokens(text: str) -> int:
    """Estimate at four bytes a token. A model's own counts correct this as a run goes on."""
    return math.ceil(len(text.encode(errors="replace")) / 4)


class Budget:
    """One attempt at a run. A resumed run has its limits afresh, or it could never finish."""

    def __init__(
        self,
        max_tokens: int | None = None,
        max_cost: float | None = None,
        max_seconds: float | None = None,
    ) -> None:
        self.outages: dict[Endpoint, str] = {}
        """Why each model that this run has given up on is not worth another call."""
        self.spent = Usage()
        self._recalled = Usage()
        self._max_tokens = max_tokens or DEFAULT_MAX_TOKENS
        self._max_cost = max_cost or DEFAULT_MAX_COST
        self._max_seconds = max_seconds or DEFAULT_MAX_SECONDS
        self._started = time.monotonic()
        self._paused_at = 0.0
        self._pauses = 0
        self._charges: list[tuple[Usage, bool]] = []
        self._holds: list[tuple[Usage, bool]] = []
        self._released = asyncio.Event()

    @property
    def usage(self) -> Usage:
        """What the run has used, with the calls of earlier attempts that it has read back."""
        return self._recalled + self.spent

    @property
    def seconds_left(self) -> float:
        return self._seconds_until(1.0)

    @property
    def seconds_to_read(self) -> float:
        """How long searching and fetching may still take."""
        return self._seconds_until(_SHARE_OF_TIME_FOR_READING)

    def seconds_for(self, *, writing: bool) -> float:
        """Return how long a model may still take."""
        return self._seconds_until(_SHARE_OF_TIME_FOR_MODELS if writing else _SHARE_BEFORE_WRITING)

    def out_of_time(self) -> GaveOutError:
        return _spent(f"{self._max_seconds:g} seconds", "--max-seconds")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Stop the clock while a person is being asked. Pauses may overlap."""
        self._paused_at = self._clock()
        self._pauses += 1
        try:
            yield
        finally:
            self._pauses -= 1
            if not self._pauses:
                self._started += time.monotonic() - self._paused_at

    def recall(self, usage: Usage) -> None:
        self._recalled += usage

    def charge(self, usage: Usage, *, writing: bool) -> None:
        self.spent += usage
        self._charges.append((usage, writing))

    @asynccontextmanager
    async def hold(self, most: Usage, *, writing: bool) -> AsyncIterator[None]:
        """Set aside the most that a call can use, so that calls at once cannot overshoot."""
        claim = (most, writing)
        while self._excess([*self._charges, *self._holds, claim]):
            if error := self._excess([*self._charges, claim]):
                raise error
            # The calls under way may well use less than was set aside for them.
            self._released.clear()
            await self._released.wait()
        self._holds.append(claim)
        try:
            yield
        finally:
            self._holds.remove(claim)
            self._released.set()

    def _excess(self, claims: list[tuple[Usage, bool]]) -> GaveOutError | None:
        everything = [usage for usage, _ in claims]
        all_but_writing = [usage for usage, writing in claims if not writing]
        return self._over(everything, 1.0) or self._over(all_but_writing, _SHARE_BEFORE_WRITING)

    def _over(self, uses: list[Usage], share: float) -> GaveOutError | None:
        if sum(usage.tokens for usage in uses) > self._max_tokens * share:
            return _spent(f"{self._max_tokens:,} tokens", "--max-tokens")
        if sum(usage.counted_cost for usage in uses) > self._max_cost * share:
            unpriced = any(usage.cost is None for usage in uses)
            return _spent(f"${self._max_cost:g}", "--max-cost" + _GIVE_A_PRICE * unpriced)
        return None

    def _seconds_until(self, share: float) -> float:
        return max(0.0, self._started + self._max_seconds * share - self._clock())

    def _clock(self) -> float:
        return self._paused_at if self._pauses else time.monotonic()


def _spent(limit: str, option: str) -> GaveOutError:
    return OverBudgetError(f"The budget of {limit} was too small for all the work. Raise {option}.")
