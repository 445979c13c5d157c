"""A worker's calls to the coordinator. They arrive in order, and share a round trip if they can."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from functools import cache
from typing import Any

from pydantic import TypeAdapter
from temporalio.client import ActivityFailureError, Client
from temporalio.common import RetryPolicy
from temporalio.exceptions import ApplicationError
from temporalio.service import RPCError

from quoth.cluster.connection import CALL_HOME, LOST_LINE, home_queue, refusal
from quoth.cluster.errands import Ticket
from quoth.cluster.parcels import Chunk, exchange
from quoth.settings.cluster import ClusterSettings

_SECONDS_FOR_NEWS = 0.5
"""How long a call that needs no answer waits for company."""
_SECONDS_FOR_QUESTIONS = 0.01
_LONGEST_CALL = timedelta(hours=1)

Send = Callable[[Chunk], Awaitable[Chunk]]


class Channel:
    def __init__(self, send: Send):
        self._send = send
        self._loop = asyncio.get_running_loop()
        self._calls: list[tuple[str, tuple[object, ...]]] = []
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._any_call, self._any_question = asyncio.Event(), asyncio.Event()
        self._closed = False

    def post(self, name: str, *arguments: object) -> None:
        """Have a call made soon, and before any later call."""
        self._calls.append((name, arguments))
        self._any_call.set()

    async def ask(self, returns: Any, name: str, *arguments: object) -> Any:
        if self._closed:
            raise asyncio.CancelledError
        answer = self._answers[len(self._calls)] = self._loop.create_future()
        self.post(name, *arguments)
        self._any_question.set()
        return _adapter(returns).validate_python(await answer)

    def post_from_thread(self, name: str, *arguments: object) -> None:
        self._loop.call_soon_threadsafe(self.post, name, *arguments)

    def ask_from_thread(self, returns: Any, name: str, *arguments: object) -> Any:
        asking = self.ask(returns, name, *arguments)
        return asyncio.run_coroutine_threadsafe(asking, self._loop).result()

    async def carry(self) -> None:
        """Carry calls until this is cancelled or one fails. Nobody is left waiting afterwards."""
        sent: dict[int, asyncio.Future[Any]] = {}
        try:
            while True:
                await self._next_departure()
                calls, sent = self._calls, self._answers
                self._calls, self._answers = [], {}
                results = await exchange(calls, self._send)
                for at, answer in sent.items():
                    if not answer.done():
                        answer.set_result(results[at])
        finally:
            self._closed = True
            for answer in (*sent.values(), *self._answers.values()):
                answer.cancel()

    async def _next_departure(self) -> None:
        await self._any_call.wait()
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_FOR_NEWS):
                await self._any_question.wait()
        await asyncio.sleep(_SECONDS_FOR_QUESTIONS)
        self._any_call.clear()
        self._any_question.clear()


def calling_home(client: Client, settings: ClusterSettings, ticket: Ticket, attempt: int) -> Send:
    patience = timedelta(seconds=settings.worker_timeout)

    async def send(part: Chunk) -> Chunk:
        try:
            answer: Chunk = await client.execute_activity(
                CALL_HOME,
                args=[ticket.errand, attempt, part],
                result_type=Chunk,
                id=f"{ticket.home}-{ticket.errand}-{secrets.token_hex(6)}",
                task_queue=home_queue(settings, ticket.home),
                schedule_to_start_timeout=patience,
                heartbeat_timeout=patience,
                start_to_close_timeout=_LONGEST_CALL,
                # A call may have been half done. The errand is tried again instead.
                retry_policy=RetryPolicy(maximum_attempts=1),
            )
        except ActivityFailureError as error:
            # If the coordinator still lives, it queues the errand again itself.
            told = isinstance(error.cause, ApplicationError) and error.cause.message
            raise refusal(told or "Its coordinator did not answer.", LOST_LINE) from None
        except RPCError as error:
            raise refusal(f"The Temporal server failed: {error.message}", LOST_LINE) from None
        return answer

    return send


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
