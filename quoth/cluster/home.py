"""The coordinator's end of one errand's line: what a worker may ask for, and no more."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import validate_call
from temporalio.exceptions import ApplicationError

from quoth.cluster.account import Account
from quoth.cluster.connection import refusal
from quoth.cluster.errands import Errand, ErrandResult, Read, Search
from quoth.cluster.parcels import Chunk, Receiver
from quoth.cluster.public_store import PublicStore
from quoth.concurrency import cancel
from quoth.errors import QuothError
from quoth.events import Activity, Emit
from quoth.team.web import WebView


def unwanted() -> ApplicationError:
    return refusal("The run no longer wants it.")


class Home:
    """Listens to the latest attempt alone: a worker that was given up on may still be alive."""

    def __init__(
        self, view: WebView, job: Account | Search | Read, public: PublicStore, emit: Emit
    ):
        self.outcome: ErrandResult | None = None
        self.error: Exception | None = None
        """What went wrong at this end, such as a full disk."""
        self._view, self._job, self._emit = view, job, emit
        self._attempt = 0
        self._worker = ""
        self._receiver = Receiver(self._answer)
        self._answering: list[asyncio.Task[Chunk]] = []
        methods: list[Callable[..., Awaitable[object]]] = [self.begin, self.finish]
        methods += [public.get_page, public.put_page, public.get_search, public.put_search]
        methods += [public.is_forgotten]
        if isinstance(job, Account):
            methods += [job.put_step, job.reuse_step, job.hold, job.release, job.charge, job.tell]
        self._methods = {method.__name__: method for method in methods}

    async def receive(self, attempt: int, part: Chunk) -> Chunk:
        await self.expect(attempt)
        if attempt < self._attempt:
            raise unwanted()
        answering = asyncio.create_task(self._receiver.receive(part))
        self._answering = [answering]
        await asyncio.wait([answering])
        if answering.cancelled():
            raise unwanted()
        if isinstance(error := answering.exception(), Exception):
            self.error = error
            raise unwanted()
        return answering.result()

    async def expect(self, attempt: int) -> None:
        """Have done with any attempt before this one."""
        if attempt > self._attempt:
            self._attempt, self._receiver = attempt, Receiver(self._answer)
            await self.hang_up()

    async def hang_up(self) -> None:
        await cancel(self._answering)
        if isinstance(self._job, Account):
            await self._job.release()

    @validate_call
    async def begin(self, worker: str) -> Errand:
        self._worker = worker[:100]
        if not isinstance(self._job, Account):
            return Errand(view=self._view, task=self._job)
        task = await self._job.task()
        taken = "taken over" if self._attempt > 1 else "taken"
        text = f"{taken} by worker {self._worker}"
        self._emit(Activity(role="researcher", assignment=task.assignment.id, text=text))
        return Errand(view=self._view, task=task)

    @validate_call
    async def finish(self, outcome: ErrandResult) -> None:
        self.outcome = outcome

    async def _answer(self, calls: list[tuple[str, list[Any]]]) -> list[object]:
        try:
            return [await self._methods[name](*arguments) for name, arguments in calls]
        except (KeyError, TypeError, ValueError) as error:
            raise QuothError(
                f"Worker {self._worker} sent what no worker should: {str(error)[:300]}. "
                "Install the coordinator's version of Quoth there, or stop it."
            ) from error
