"""Reading a list of results until there are enough good pages, without waiting for bad ones."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from statistics import median

from quoth.concurrency import cancel
from quoth.records.documents import Skipped, Snapshot
from quoth.sources.errors import ForgottenError, UnavailableError, UnreadableError
from quoth.sources.search.engine import SearchResult
from quoth.team.reading.choosing import is_document, tells_of_itself, worth_reading
from quoth.team.reading.collection import FetchedPages
from quoth.team.reading.pages import Pages
from quoth.text.terms import words

_MIN_OWN_WORDS = 50
# How long a site that is already slow is given, by how many of the wanted pages are in.
_GRACE_WITH_HALF = 0.5
_GRACE_WITH_SOME = 4.0
# On a slow connection every page is slow, so none is dropped until it is slow beside the others.
_TIMES_THE_USUAL = 2.0
_MAX_SECONDS = 150.0
_TICK = 0.1


@dataclass(eq=False)
class _Attempt:
    hit: SearchResult
    began: float
    task: asyncio.Task[None] = field(init=False)
    seconds: float = 0.0
    slow_since: float | None = None
    snapshot: Snapshot | None = None
    substantial: bool = False
    skipped: Skipped | None = None

    @property
    def pending(self) -> bool:
        return not self.task.done()


class Gathering:
    """Fetches the best results. The next steps in for one that fails, stalls or says little."""

    def __init__(self, pages: Pages, query: str, wanted: int, since: date | None):
        self._pages = pages
        self._query = query
        self._wanted = wanted
        self._since = since
        self._attempts: dict[str, _Attempt] = {}
        self._changed = asyncio.Event()
        self._clock = 0.0
        """Seconds spent waiting. Time in which this machine was too busy to look is left out."""

    async def read(self, hits: Sequence[SearchResult]) -> FetchedPages:
        hits = list({hit.url: hit for hit in hits}.values())
        self._begin(hits[:1])  # It is read whatever the judge says.
        judged = None
        try:
            while self._clock < _MAX_SECONDS:
                self._changed.clear()
                # A result that came to nothing must not keep others out by its promise.
                left = {place: hit for place, hit in enumerate(hits) if not self._is_lost(hit)}
                if left != judged:
                    judged = left
                    chosen = await asyncio.to_thread(worth_reading, self._query, left)
                    self._begin(chosen[: self._wanted])
                    continue
                if not any(map(self._is_awaited, self._attempts.values())):
                    break
                began = time.monotonic()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), _TICK)
                self._clock += min(time.monotonic() - began, _TICK)
        finally:
            await cancel(attempt.task for attempt in self._attempts.values())
        return await self._fetched([self._attempts[h.url] for h in hits if h.url in self._attempts])

    def _is_lost(self, hit: SearchResult) -> bool:
        """Tell whether the result has failed, says little, is a copy of another, or has stalled."""
        attempt = self._attempts.get(hit.url)
        if attempt is None:
            return False
        if attempt.pending:
            return attempt.slow_since is not None and not self._pages.is_arriving(hit.url)
        return attempt not in self._good()

    def _good(self) -> list[_Attempt]:
        attempts = reversed(self._attempts.values())
        return list(
            {a.snapshot.source.id: a for a in attempts if a.snapshot and a.substantial}.values()
        )

    def _is_awaited(self, attempt: _Attempt) -> bool:
        """Only a site is given up on, never a long document or this machine's own work."""
        hit, good = attempt.hit, self._good()
        if not attempt.pending:
            return False
        if attempt.slow_since is None or self._pages.is_arriving(hit.url):
            return True
        if not good:  # arXiv asks for 15 s between papers, and an abstract can stand in.
            return not hit.abstract or self._clock < attempt.slow_since + _GRACE_WITH_SOME
        best = next(each for each in self._attempts.values() if each.pending or each.substantial)
        promises = is_document(hit) or tells_of_itself(self._query, hit)
        if attempt is best and promises and not hit.abstract:  # An abstract can stand in.
            return True
        grace = (
            _GRACE_WITH_HALF
            if 2 * len(good) >= min(self._wanted, len(self._attempts))
            else _GRACE_WITH_SOME
        )
        grace = 0 if len(good) >= self._wanted else grace
        usual = median(each.seconds for each in good)
        return self._clock < max(
            attempt.slow_since + grace, attempt.began + _TIMES_THE_USUAL * usual
        )

    def _begin(self, hits: Sequence[SearchResult]) -> None:
        for hit in hits:
            if hit.url not in self._attempts:
                attempt = self._attempts[hit.url] = _Attempt(hit, self._clock)
                attempt.task = asyncio.create_task(self._try(attempt))
                attempt.task.add_done_callback(lambda _: self._changed.set())

    async def _try(self, attempt: _Attempt) -> None:
        def on_slow() -> None:
            attempt.slow_since = self._clock
            self._changed.set()

        try:
            snapshot = await self._pages.get(attempt.hit, on_slow)
        except ForgottenError:
            return
        except UnreadableError as error:
            attempt.skipped = error.skipped(attempt.hit.url)
            await self._fall_back(attempt)
            return
        attempt.seconds = self._clock - attempt.began
        published = snapshot.source.published
        if self._since and published and published < self._since:
            reason = f"It was published on {published}, before {self._since}."
            attempt.skipped = Skipped(url=attempt.hit.url, reason=reason)
        else:
            own_words = set(words(snapshot.text[:5_000])) - set(words(self._query))
            attempt.snapshot, attempt.substantial = snapshot, len(own_words) >= _MIN_OWN_WORDS

    async def _fall_back(self, attempt: _Attempt) -> None:
        if attempt.skipped and (abstract := await self._pages.abstract(attempt.hit)):
            attempt.snapshot, attempt.substantial = abstract, True
            reason = f"{attempt.skipped.reason} Its abstract was read instead."
            attempt.skipped = attempt.skipped.model_copy(update={"reason": reason})

    async def _fetched(self, attempts: Sequence[_Attempt]) -> FetchedPages:
        for attempt in attempts:
            if not attempt.task.cancelled():
                attempt.task.result()  # Raises anything that was not the page's fault.
            else:
                attempt.skipped = UnavailableError("It was too slow to wait for.").skipped(
                    attempt.hit.url
                )
                await self._fall_back(attempt)
        ranked = sorted(attempts, key=lambda attempt: not attempt.substantial)
        snapshots = {a.snapshot.source.id: a.snapshot for a in ranked if a.snapshot}
        skipped = [attempt.skipped for attempt in attempts if attempt.skipped]
        return FetchedPages(snapshots=tuple(snapshots.values()), skipped=tuple(skipped))
