"""The life of a run of any kind: owning it, wiring its context, and recording how it ended."""

import asyncio
import secrets
import sqlite3
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from quoth import cluster
from quoth.agent.budget import Budget
from quoth.agent.models import Models
from quoth.agent.telemetry import traced
from quoth.concurrency import together
from quoth.errors import QuothError
from quoth.events import Emit, Finished, Started
from quoth.extensions.plugin_tools import PluginTools, open_catalog
from quoth.handoffs import Limits, Result
from quoth.library import Library
from quoth.library.runs import INTERRUPTED, Run
from quoth.records.steps import MemoryJournal, Shortfall, working_spans
from quoth.settings import Settings
from quoth.team.approvals import Approvals
from quoth.team.cards import Cards
from quoth.team.context import RunContext, Work
from quoth.team.roles import Team
from quoth.team.user import User
from quoth.team.web import Web, WebView

_SECONDS_TO_PUBLISH = 2.0
"""How far past its limit a run may go, so that a report which is all but written is not lost."""


class Runner:
    def __init__(self, settings: Settings, library: Library):
        self._settings = settings
        self._library = library
        self._models = Models(settings.chat)
        self._running = 0

    async def execute(self, run: Run, work: Work, limits: Limits, emit: Emit, user: User) -> Result:
        """Do the run's work, or what is left of it: finished steps are read from its journal."""
        runs, clock = self._library.runs, time.monotonic()
        budget = Budget(limits.max_tokens, limits.max_cost, limits.max_seconds)
        with runs.own(run.id):
            clock -= await asyncio.to_thread(self._seconds_before, run)
            await asyncio.to_thread(runs.set_status, run.id, "running")
            emit(Started(run=run.id, topic=run.topic))
            try:
                result = await self._attempt(run, work, limits, budget, emit, user)
            except BaseException as error:
                self._record_failure(run, error, _spent(budget, clock))
                raise
            result = result.model_copy(update=_spent(budget, clock))
            await asyncio.to_thread(runs.update, result)
        emit(Finished(result=result))
        self._library.index_soon(result)
        return result

    async def _attempt(
        self, run: Run, work: Work, limits: Limits, budget: Budget, emit: Emit, user: User
    ) -> Result:
        """Steps wind down by themselves as time runs short. Whatever has not is stopped here."""
        deadline = asyncio.timeout(None)
        try:
            async with deadline, together() as start:
                watch = start(_watch(budget, deadline))
                if run.kind == "flow" and limits.max_seconds is None:
                    watch.cancel()  # Each of its runs has the default limit to itself.
                async with self._context(run, limits, budget, emit, user) as context:
                    result = await work(context)
                    watch.cancel()
        except TimeoutError:
            if not deadline.expired():
                raise
            return _honest(Result(run=run.id, status="no_evidence"), budget.out_of_time().shortfall)
        return _honest(result, context.shortfall)

    @asynccontextmanager
    async def open_web(
        self, view: WebView, emit: Emit, run: Run | None = None, budget: Budget | None = None
    ) -> AsyncIterator[Web]:
        """The one way to the web, so that a coordinator with a cluster never goes there itself."""
        settings, library = self._settings, self._library
        if run:
            again = view.again or run.kind == "update" or run.result.status != "queued"
            view = view.model_copy(update={"began": run.created, "again": again})
        if settings.cluster.address:
            name, budget = run.id if run else secrets.token_hex(5), budget or Budget()
            web = await cluster.remote_web(settings, library, view, emit, name, budget)
        else:
            web = Web(settings.sources, library.snapshots, emit=emit, **dict(view))
        async with web:
            yield web

    @asynccontextmanager
    async def team(self, emit: Emit) -> AsyncIterator[Team]:
        """Give the roles to a command that is no run, and so keeps no journal."""
        async with self._shared_models() as models:
            team = Team(Cards(self._settings.workspace), models, Budget(), MemoryJournal(), emit)
            yield team
        if team.shortfall:
            raise QuothError(team.shortfall.message)

    @asynccontextmanager
    async def _context(
        self, run: Run, limits: Limits, budget: Budget, emit: Emit, user: User
    ) -> AsyncIterator[RunContext]:
        settings, library = self._settings, self._library
        async with (
            self._shared_models() as models,
            traced(library.runs.journal(run.id), run.id, settings.chat) as journal,
            open_catalog(settings) as catalog,
        ):
            approvals = Approvals(user.approve, journal, library.runs, run.id, budget)
            plugin_tools = PluginTools(catalog, library.snapshots, approvals)
            cards = Cards(settings.workspace)
            await plugin_tools.check(cards)
            yield RunContext(
                *(cards, models, budget, journal, emit),
                added_tools=plugin_tools,
                run=run,
                limits=limits,
                settings=settings,
                library=library,
                user=user,
                approvals=approvals,
                open_web=partial(self.open_web, emit=emit, run=run, budget=budget),
                execute=self.execute,
            )

    def _seconds_before(self, run: Run) -> float:
        """Return how long earlier attempts took. Of one that was killed, only the journal knows."""
        spans = working_spans(self._library.runs.steps(run.id))
        return max([run.result.seconds, *(end for _, end in spans)])

    def _record_failure(self, run: Run, error: BaseException, spent: dict[str, Any]) -> None:
        interrupted = not isinstance(error, Exception)
        message = INTERRUPTED if interrupted else str(error) or type(error).__name__
        failed = Result(run=run.id, status="failed", message=message, **spent)
        # A full disk must be reported as what it is, and not as this write's failure.
        with suppress(OSError, sqlite3.Error, QuothError):
            self._library.runs.update(failed)

    @asynccontextmanager
    async def _shared_models(self) -> AsyncIterator[Models]:
        """Runs that overlap share their connections, and so back off together."""
        self._running += 1
        try:
            yield self._models
        finally:
            self._running -= 1
            if not self._running:
                idle, self._models = self._models, Models(self._settings.chat)
                await idle.aclose()


async def _watch(budget: Budget, deadline: asyncio.Timeout) -> None:
    # The budget's clock stands still while a person is being asked.
    while left := budget.seconds_left:  # noqa: ASYNC110
        await asyncio.sleep(max(left, 0.05))
    deadline.reschedule(asyncio.get_running_loop().time() + _SECONDS_TO_PUBLISH)


def _spent(budget: Budget, clock: float) -> dict[str, Any]:
    return {"usage": budget.usage, "seconds": round(time.monotonic() - clock, 2)}


def _honest(result: Result, shortfall: Shortfall | None) -> Result:
    """Work that fell short is neither complete nor proof that there is no evidence."""
    if shortfall is None or result.status == "failed":
        return result
    remedy = shortfall.remedy or f"`quoth resume {result.run}` finishes the work."
    return result.model_copy(
        update={
            "status": "failed" if result.status == "no_evidence" else "partial",
            "cause": shortfall.cause,
            "message": f"{shortfall.message} {remedy}\n{result.message}".strip(),
        }
    )
