"""Research on the web from this process, which stops reading when the run's time is spent."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import date, datetime
from typing import NoReturn

from quoth.errors import PassingToolError
from quoth.handoffs import Assignment, Findings
from quoth.records import Record
from quoth.records.steps import Shortfall
from quoth.retrieval.models.embedder import Embedder
from quoth.team.reading import FetchedPages, WebCollection
from quoth.team.researcher import research
from quoth.team.roles import Team


class WebView(Record):
    """How one run sees the web."""

    reuse_after: datetime
    since: date | None = None
    avoid: tuple[str, ...] = ()
    prefer: tuple[str, ...] = ()


OpenWeb = Callable[[WebView], AbstractAsyncContextManager["Web"]]


class Web(WebCollection):
    """Research on the web is done where the web is read: here, unless a cluster takes it over."""

    async def research(
        self, assignment: Assignment, team: Team, embedder: Embedder | None
    ) -> Findings:
        timed = _Timed(self, team)
        found = await research(assignment, timed, team, embedder)
        if timed.shortfall is None:
            return found
        team.fall_short(timed.shortfall)
        return found.model_copy(update={"search_failure": timed.shortfall.message})

    async def stored(self, url: str) -> FetchedPages:
        page = await asyncio.to_thread(self._store.latest, url)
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
            if (stored := await self.web.stored(url)).snapshots:
                return stored
            self._give_up()

    def _give_up(self) -> NoReturn:
        self.shortfall = self.team.budget.out_of_time().shortfall
        raise PassingToolError(self.shortfall.message) from None
