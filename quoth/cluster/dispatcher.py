"""Getting one run's errands done by workers, and answering their calls meanwhile."""

import asyncio
import secrets
from contextlib import suppress
from datetime import timedelta

from temporalio import activity
from temporalio.client import ActivityFailureError, ActivityHandle, Client, PendingActivityState
from temporalio.common import RetryPolicy
from temporalio.exceptions import ApplicationError, TimeoutType
from temporalio.exceptions import TimeoutError as ActivityTimeoutError
from temporalio.service import RPCError
from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from quoth.cluster import connection
from quoth.cluster.errands import ErrandResult, Ticket
from quoth.cluster.home import Home, unwanted
from quoth.cluster.parcels import Chunk
from quoth.concurrency import cancel
from quoth.errors import QuothError
from quoth.events import Emit, Notice
from quoth.settings.cluster import ClusterSettings

_ATTEMPTS = 5
_LOOKING_SECONDS = 3.0
_SHORTEST_WAIT_SECONDS = 30.0
"""A run whose time is nearly spent still gets a report, as it does on one machine."""
_LONGEST_WAIT_SECONDS = 365 * 86_400.0
_LONGEST_ERRAND = timedelta(days=1)
_WITHDRAWING = timedelta(seconds=3)
_HOW_TO_START = "If none is running, start one with `quoth worker`."


class Dispatcher:
    """A resumed run has the same `home`, and so turns away the errands of its earlier life."""

    def __init__(self, settings: ClusterSettings, home: str, emit: Emit):
        self._settings = settings
        self._home = home
        self._emit = emit
        self._errands: dict[str, Home] = {}
        self._queue = f"the queue `{settings.queue}` at {settings.address}"
        self._has_said_it_waits = False
        self._listener: tuple[Worker, asyncio.Task[None]] | None = None
        self._connecting = asyncio.Lock()

    async def aclose(self) -> None:
        if self._listener:
            worker, listening = self._listener
            await worker.shutdown()
            with suppress(RuntimeError):  # Errands have told of a server that turned us away.
                await listening

    @activity.defn(name=connection.CALL_HOME)
    async def answer(self, errand: str, attempt: int, part: Chunk) -> Chunk:
        if errand not in self._errands:
            raise unwanted()
        async with connection.beating():
            return await self._errands[errand].receive(attempt, part)

    async def send(self, home: Home, patience: float) -> ErrandResult | None:
        """Return the outcome, or None if the worker could not reach us. Others are retried."""
        errand = secrets.token_hex(8)
        self._errands[errand] = home
        try:
            with connection.explained(self._settings):
                await self._follow(await self._queue_ticket(errand, patience), home)
        except ActivityFailureError as error:
            if home.error:
                raise home.error from home.error.__cause__
            if getattr(error.cause, "type", None) != connection.LOST_LINE:
                raise QuothError(self._why(error.cause)) from None
        finally:
            del self._errands[errand]
            await home.hang_up()
        return home.outcome

    async def _client(self) -> Client:
        """Connect on first use: work on the user's own files needs no server."""
        async with self._connecting:
            if self._listener is None:
                worker = Worker(
                    await connection.connect(self._settings),
                    task_queue=connection.home_queue(self._settings, self._home),
                    activities=[self.answer],
                    build_id=connection.VERSION,  # By default every loaded module is hashed.
                    activity_task_poller_behavior=PollerBehaviorSimpleMaximum(2),
                    max_heartbeat_throttle_interval=connection.HEARTBEAT,
                )
                self._listener = worker, asyncio.create_task(worker.run())
            return self._listener[0].client

    async def _queue_ticket(self, errand: str, patience: float) -> ActivityHandle[None]:
        client = await self._client()
        wait = min(max(patience, _SHORTEST_WAIT_SECONDS), _LONGEST_WAIT_SECONDS)
        return await client.start_activity(
            connection.ERRAND,
            Ticket(home=self._home, errand=errand, version=connection.VERSION),
            id=f"{self._home}-{errand}",
            task_queue=self._settings.queue,
            schedule_to_start_timeout=timedelta(seconds=wait),
            heartbeat_timeout=timedelta(seconds=self._settings.worker_timeout),
            start_to_close_timeout=_LONGEST_ERRAND,
            retry_policy=RetryPolicy(maximum_attempts=_ATTEMPTS),
        )

    async def _follow(self, handle: ActivityHandle[None], home: Home) -> None:
        watching = asyncio.create_task(self._watch(handle, home))
        try:
            await handle.result()
        except asyncio.CancelledError:
            # If this fails, the worker finds out when it next calls.
            with suppress(RPCError):
                await handle.cancel(rpc_timeout=_WITHDRAWING)
            raise
        finally:
            await cancel([watching])

    async def _watch(self, handle: ActivityHandle[None], home: Home) -> None:
        """Free what a dead worker held of the budget, and say when no worker has the errand."""
        while True:
            await asyncio.sleep(_LOOKING_SECONDS)
            with suppress(RPCError):  # Waiting for the result reports it, if it lasts.
                state = await handle.describe()
                await home.expect(state.attempt)
                queued = state.run_state == PendingActivityState.SCHEDULED
                if queued and not self._has_said_it_waits:
                    self._has_said_it_waits = True
                    text = f"Waiting for a free worker on {self._queue}. {_HOW_TO_START}"
                    self._emit(Notice(text=text))

    def _why(self, cause: BaseException) -> str:
        if isinstance(cause, ApplicationError) and cause.non_retryable:
            return cause.message
        if isinstance(cause, ActivityTimeoutError) and cause.type == TimeoutType.SCHEDULE_TO_START:
            return f"No worker on {self._queue} was free before time ran out. {_HOW_TO_START}"
        return f"Workers did not finish the research ({cause}). Their output says why."
