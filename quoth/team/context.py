"""The one object that the work of a run is given."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from quoth.checking import warm
from quoth.checking.review.exam import has_judge
from quoth.events import Emit, as_notices, from_threads
from quoth.handoffs import Limits, Result, Status
from quoth.library import Library
from quoth.library.runs import Run
from quoth.retrieval import relevance
from quoth.settings import Settings
from quoth.team.approvals import Approvals
from quoth.team.roles import Team
from quoth.team.user import User
from quoth.team.web import Web, WebView

Work = Callable[["RunContext"], Awaitable[Result]]


@dataclass(kw_only=True)
class RunContext(Team):
    run: Run
    limits: Limits
    settings: Settings
    library: Library
    user: User
    approvals: Approvals
    open_web: Callable[[WebView], AbstractAsyncContextManager[Web]]
    execute: Callable[[Run, Work, Limits, Emit, User], Awaitable[Result]]
    """Carries out another run, which this one has started."""

    def reuse_after(self, *, fresh: bool) -> datetime:
        """Return the oldest that a stored page may be, if it is fresh by HTTP's rules."""
        return self.run.created - timedelta(days=0 if fresh else self.settings.memory.fresh_days)

    @asynccontextmanager
    async def reading_time(self) -> AsyncIterator[None]:
        """Cut the block short when the time for reading is up, so that the run can still write."""
        try:
            async with asyncio.timeout(self.budget.seconds_to_read) as deadline:
                yield
        except TimeoutError:
            if not deadline.expired():
                raise
            self.fall_short(self.budget.out_of_time().shortfall)

    async def set_status(self, status: Status) -> None:
        await asyncio.to_thread(self.library.runs.set_status, self.run.id, status)

    async def warm_ranker(self) -> None:
        """Load the judge of relevance here, where a first download or a failure can be told."""
        await asyncio.to_thread(relevance.load, self._notifier())

    async def warm_checker(self, language: str) -> None:
        """Try the judge early, and load the entailment model if that must take its place.

        Quotes are compared letter by letter, and need neither.
        """
        is_written = self.has_model("editor") or self.has_model("note-taker")
        if is_written and not await has_judge(self):
            await asyncio.to_thread(warm, language, self._notifier())

    def _notifier(self) -> Callable[[str], None]:
        return as_notices(from_threads(self.emit))
