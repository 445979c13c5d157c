"""Research on the web from this process, which stops reading when the run's time is spent."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import NoReturn

from quoth.concurrency import all_of
from quoth.errors import PassingToolError
from quoth.handoffs import Assignment, Findings
from quoth.records.steps import Shortfall
from quoth.retrieval.queries import short_query
from quoth.sources.fetch.caching import may_be_used_stale
from quoth.team.reading import FetchedPages, WebCollection, WebView
from quoth.team.researcher import research
from quoth.team.researcher.remembering import answering
from quoth.team.roles import Team

__all__ = ["OpenWeb", "Web", "WebView"]

OpenWeb = Callable[[WebView], AbstractAsyncContextManager["Web"]]


class Web(WebCollection):
    """Research on the web is done where the web is read: here, unless a cluster takes it over."""

    async def research(self, assignment: Assignment, team: Team) -> Findings:
        timed = _Timed(self, team)
        found = await research(assignment, timed, team)
        if timed.shortfall:
            team.fall_short(timed.shortfall)
            found = found.model_copy(update={"search_failure": timed.shortfall.message})
        return await asyncio.to_thread(self._with_old_copies, assignment, found, team)

    async def look_ahead(self, queries: Iterable[str]) -> None:
        """Make a researcher's first searches while it still waits for memory and for models."""
        await all_of(self.search(short_query(query), 1) for query in queries)

    def _with_old_copies(self, assignment: Assignment, found: Findings, team: Team) -> Findings:
        """If the best answer is on a remembered page that is down, say so, and use its copy."""
        down = {each.url: each for each in found.skipped if each.state == "unavailable"}
        old = answering(assignment, [p for p in assignment.recalled if p.source.url in down])
        live = answering(assignment, found.passages) if old else []
        if not old or (live and live[0][1] >= old[0][1]):
            return found
        usable = {url for url in down if self._may_be_used_stale(url)}
        passages = [passage for passage, _ in old if passage.source.url in usable]
        best = old[0][0].source
        message = f"{best.url} could not be read again. {down[best.url].reason}"
        if best.url in usable:
            message += f" Its copy from {best.retrieved:%Y-%m-%d} was used."
        team.fall_short(Shortfall(cause="source", message=message))
        return found.model_copy(update={"passages": (*passages, *found.passages)})

    def _may_be_used_stale(self, url: str) -> bool:
        page = self._store.latest(url)
        return page is not None and may_be_used_stale(page.validators)

    async def in_hand(self, url: str) -> FetchedPages:
        """Return the page if that takes no request."""
        page = await asyncio.to_thread(self._pages.in_hand, url)
        return self._without_avoided(FetchedPages(snapshots=(page,) if page else ()), ())


@dataclass
class _Timed:
    """A call that is cut short is a passing fault, so a resumed run makes it again."""

    web: Web
    team: Team
    shortfall: Shortfall | None = None

    @property
    def catalogs(self) -> tuple[str, ...]:
        return self.web.catalogs

    async def search(self, query: str, pages: int, catalog: str = "web") -> FetchedPages:
        try:
            async with asyncio.timeout(self.team.budget.seconds_to_read):
                return await self.web.search(query, pages, catalog)
        except TimeoutError:
            self._give_up()

    async def read(self, url: str) -> FetchedPages:
        try:
            async with asyncio.timeout(self.team.budget.seconds_to_read):
                return await self.web.read(url)
        except TimeoutError:
            # The pages of a replayed search are evidence in hand.
            if (stored := await self.web.in_hand(url)).snapshots:
                return stored
            self._give_up()

    def _give_up(self) -> NoReturn:
        self.shortfall = self.team.budget.out_of_time().shortfall
        raise PassingToolError(self.shortfall.message) from None
