"""Reading a list of results until there are enough good pages, without waiting for bad ones."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from statistics import median

from quoth.records.documents import Skipped, Snapshot
from quoth.sources.errors import UnavailableError, UnreadableError
from quoth.sources.search.engine import SearchResult
from quoth.sources.sharing import cancel
from quoth.team.reading.collection import FetchedPages
from quoth.team.reading.pages import Pages
from quoth.text.terms import words

_MIN_OWN_WORDS = 50
# How long a page that is already slow is given, once no other result can replace it.
_GRACE_WITH_HALF = 0.5
_GRACE_WITH_SOME = 4.0
# On a slow connection every page is slow, so none is dropped until it is slow beside the others.
_TIMES_THE_USUAL = 2.0
_MAX_SECONDS = 90.0


@dataclass
class _Attempt:
    hit: SearchResult
    task: asyncio.Task[None] = field(init=False)
    began: float = field(default_factory=time.monotonic)
    seconds: float = 0.0
    slow_since: float | None = None
    snapshot: Snapshot | None = None
    substantial: bool = False
    skipped: Skipped | None = None

    @property
    def pending(self) -> bool:
        return not self.task.done()


class Gathering:
    """Fetches the best results. The next steps in for one that fails, is slow or says little."""

    def __init__(self, pages: Pages, query: str, wanted: int, since: date | None):
        self._pages = pages
        self._query = set(words(query))
        self._wanted = wanted
        self._since = since
        self._attempts: list[_Attempt] = []
        self._changed = asyncio.Event()

    async def read(self, hits: Sequence[SearchResult]) -> FetchedPages:
        waiting = deque(hits)
        give_up = time.monotonic() + _MAX_SECONDS
        try:
            while True:
                self._changed.clear()
                while waiting and self._good() + len(self._prompt()) < self._wanted:
                    self._start(waiting.popleft())
                if (patience := min(self._deadline(), give_up) - time.monotonic()) <= 0:
                    break
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), patience)
        finally:
            await cancel(attempt.task for attempt in self._attempts)
        return await self._haul()

    def _good(self) -> int:
        return len({a.snapshot.source.id for a in self._attempts if a.snapshot and a.substantial})

    def _prompt(self) -> list[_Attempt]:
        return [a for a in self._attempts if a.pending and a.slow_since is None]

    def _deadline(self) -> float:
        """Return until when to wait, if nothing happens before."""
        good, pending = self._good(), [a for a in self._attempts if a.pending]
        if good >= self._wanted or not pending:
            return -math.inf
        if self._prompt() or not good:
            return math.inf
        grace = _GRACE_WITH_HALF if 2 * good >= self._wanted else _GRACE_WITH_SOME
        usual = median(a.seconds for a in self._attempts if a.substantial)
        return max(
            max((a.slow_since or 0) + grace, a.began + _TIMES_THE_USUAL * usual) for a in pending
        )

    def _start(self, hit: SearchResult) -> None:
        attempt = _Attempt(hit)
        attempt.task = asyncio.create_task(self._try(attempt))
        attempt.task.add_done_callback(lambda _: self._changed.set())
        self._attempts.append(attempt)

    async def _try(self, attempt: _Attempt) -> None:
        def on_slow() -> None:
            attempt.slow_since = time.monotonic()
            self._changed.set()

        try:
            snapshot = await self._pages.get(attempt.hit, on_slow)
        except UnreadableError as error:
            attempt.skipped = error.skipped(attempt.hit.url)
            await self._fall_back(attempt)
            return
        attempt.seconds = time.monotonic() - attempt.began
        published = snapshot.source.published
        if self._since and published and published < self._since:
            reason = f"It was published on {published}, before {self._since}."
            attempt.skipped = Skipped(url=attempt.hit.url, reason=reason)
        else:
            own_words = set(words(snapshot.text[:5_000])) - self._query
            attempt.snapshot, attempt.substantial = snapshot, len(own_words) >= _MIN_OWN_WORDS

    async def _fall_back(self, attempt: _Attempt) -> None:
        if attempt.skipped and (abstract := await self._pages.abstract(attempt.hit)):
            attempt.snapshot, attempt.substantial = abstract, True
            reason = f"{attempt.skipped.reason} Its abstract was read instead."
            attempt.skipped = attempt.skipped.model_copy(update={"reason": reason})

    async def _haul(self) -> FetchedPages:
        for attempt in self._attempts:
            if not attempt.task.cancelled():
                attempt.task.result()  # Raises anything that was not the page's fault.
            elif attempt.slow_since is not None:
                attempt.skipped = UnavailableError("It was too slow to wait for.").skipped(
                    attempt.hit.url
                )
                await self._fall_back(attempt)
        ranked = sorted(self._attempts, key=lambda attempt: not attempt.substantial)
        snapshots = {a.snapshot.source.id: a.snapshot for a in ranked if a.snapshot}
        skipped = [attempt.skipped for attempt in self._attempts if attempt.skipped]
        return FetchedPages(snapshots=tuple(snapshots.values()), skipped=tuple(skipped))
