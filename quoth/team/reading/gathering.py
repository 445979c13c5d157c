"""Reading a list of results until there are enough good pages, without waiting for bad ones.

Which pages are returned depends on what each result turns out to be, never on which came first.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from quoth.concurrency import cancel, patience
from quoth.records.documents import Skipped, Snapshot
from quoth.sources.errors import ForgottenError, UnavailableError, UnreadableError
from quoth.sources.search.engine import SearchResult
from quoth.team.reading.choosing import is_document, tells_of_itself, worth_reading
from quoth.team.reading.collection import FetchedPages
from quoth.team.reading.pages import Pages
from quoth.text.terms import words

_MIN_OWN_WORDS = 50
_GRACE_SECONDS = 3.0
"""For a site that is already slow, once another page has shown that the connection is not."""


class _Outcome(NamedTuple):
    snapshot: Snapshot | None = None
    is_substantial: bool = False
    skipped: Skipped | None = None


class Gathering:
    """Fetches the best results. The next steps in for one that fails, stalls or says little."""

    def __init__(self, pages: Pages, query: str, wanted: int, since: date | None):
        self._pages = pages
        self._query = query
        self._wanted = wanted
        self._since = since
        self._attempts: dict[str, asyncio.Task[_Outcome]] = {}
        self._doubtful: set[str] = set()
        """Results that are slow, or have come to nothing."""
        self._ranked: Sequence[SearchResult] = ()
        self._has_a_page = asyncio.Event()

    async def read(self, hits: Sequence[SearchResult]) -> FetchedPages:
        left = dict(enumerate({hit.url: hit for hit in hits}.values()))
        outcomes: dict[int, _Outcome] = {}
        for best in hits[:1]:  # It is read whatever the judge says.
            self._pages.forgive(best.url)
            self._begin([best])
        try:
            while True:
                self._ranked = await asyncio.to_thread(worth_reading, self._query, left)
                chosen = self._ranked[: self._wanted]
                self._begin(chosen)
                for place in (place for place, hit in left.items() if hit in chosen):
                    outcomes[place] = await self._attempts[left[place].url]
                outcomes = dict(sorted(outcomes.items()))
                if not (lost := _lost(outcomes) & left.keys()):
                    return _fetched(list(outcomes.values()))
                # A result that came to nothing must not keep others out by its promise.
                left = {place: hit for place, hit in left.items() if place not in lost}
        finally:
            self._ranked = ()
            await cancel(self._attempts.values())

    def _begin(self, hits: Iterable[SearchResult]) -> None:
        for hit in hits:
            if hit.url not in self._attempts:
                self._attempts[hit.url] = asyncio.create_task(self._try(hit))

    def _doubt(self, hit: SearchResult) -> None:
        """Send for a spare at once. It counts only if its turn comes."""
        self._doubtful.add(hit.url)
        self._begin([it for it in self._ranked if it.url not in self._doubtful][: self._wanted])

    async def _try(self, hit: SearchResult) -> _Outcome:
        try:
            outcome = self._weighed(hit, await self._get(hit))
        except ForgottenError:
            outcome = _Outcome()
        except UnreadableError as error:
            outcome = await self._from_abstract(hit, error.skipped(hit.url))
        if outcome.is_substantial:
            self._has_a_page.set()
        else:
            self._doubt(hit)
        return outcome

    async def _get(self, hit: SearchResult) -> Snapshot:
        slow = asyncio.Event()
        getting = asyncio.create_task(self._pages.get(hit, slow.set))
        stalling = asyncio.create_task(self._stalled(hit, slow))
        try:
            await asyncio.wait((getting, stalling), return_when=asyncio.FIRST_COMPLETED)
            if getting.done() or self._matters(hit):
                return await getting
            raise UnavailableError("It was too slow to wait for.")
        finally:
            await cancel((getting, stalling))

    async def _stalled(self, hit: SearchResult, slow: asyncio.Event) -> None:
        await slow.wait()
        self._doubt(hit)
        if not hit.abstract:  # arXiv asks for 15 s between papers, and an abstract can stand in.
            await self._has_a_page.wait()
        with suppress(TimeoutError):
            async with patience(_GRACE_SECONDS):
                await asyncio.Future()

    def _matters(self, hit: SearchResult) -> bool:
        """The best result is never given up on, nor a long document or this machine's own work."""
        tasks = self._attempts.items()
        best = next(url for url, it in tasks if not it.done() or _is_good(it))
        promises = is_document(hit) or tells_of_itself(self._query, hit)
        is_best = hit.url == best and promises and not hit.abstract
        return is_best or self._pages.is_arriving(hit.url)

    def _weighed(self, hit: SearchResult, snapshot: Snapshot) -> _Outcome:
        published = snapshot.source.published
        if self._since and published and published < self._since:
            reason = f"It was published on {published}, before {self._since}."
            return _Outcome(skipped=Skipped(url=hit.url, reason=reason))
        own_words = set(words(snapshot.text[:5_000])) - set(words(self._query))
        return _Outcome(snapshot, len(own_words) >= _MIN_OWN_WORDS)

    async def _from_abstract(self, hit: SearchResult, skipped: Skipped) -> _Outcome:
        if not (abstract := await self._pages.abstract(hit)):
            return _Outcome(skipped=skipped)
        reason = f"{skipped.reason} Its abstract was read instead."
        return _Outcome(abstract, True, skipped.model_copy(update={"reason": reason}))


def _is_good(attempt: asyncio.Task[_Outcome]) -> bool:
    return not (attempt.cancelled() or attempt.exception()) and attempt.result().is_substantial


def _lost(outcomes: dict[int, _Outcome]) -> set[int]:
    """Return the places of results that failed, say little, or copy an earlier one."""
    firsts = {
        it.snapshot.text: place
        for place, it in reversed(outcomes.items())
        if it.snapshot and it.is_substantial
    }
    return outcomes.keys() - firsts.values()


def _fetched(outcomes: Sequence[_Outcome]) -> FetchedPages:
    snapshots: dict[str, Snapshot] = {}
    for outcome in sorted(outcomes, key=lambda it: not it.is_substantial):
        if outcome.snapshot:
            snapshots.setdefault(outcome.snapshot.text, outcome.snapshot)
    skipped = tuple(outcome.skipped for outcome in outcomes if outcome.skipped)
    return FetchedPages(snapshots=tuple(snapshots.values()), skipped=skipped)
