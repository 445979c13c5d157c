"""Doing several things at once, so that one's failure stops the rest and keeps its own type."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, Generic, Protocol, TypeVar

T = TypeVar("T")

_TICK = 0.2

# The loop's own pool has only a few threads, and a dead name server holds each for many seconds.
_NETWORK_THREADS = ThreadPoolExecutor(64, thread_name_prefix="quoth-network")


class Start(Protocol):
    def __call__(self, work: Coroutine[Any, Any, T], /) -> asyncio.Task[T]: ...


class AbandonedThreads(ThreadPoolExecutor):
    """A pool that is not waited for when its loop ends, since nobody wants its results by then."""

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait=False, cancel_futures=True)


@asynccontextmanager
async def together() -> AsyncIterator[Start]:
    """Give a function that starts tasks. The block ends when they all have."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group.create_task
    except ExceptionGroup as failures:
        first = failures.exceptions[0]
        raise first from first.__cause__


async def all_of(works: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    async with together() as start:
        tasks = [start(work) for work in works]
    return [task.result() for task in tasks]


class Shared(Generic[T]):
    """Work done once for each key, however many ask. It stops when nobody waits for it."""

    def __init__(self) -> None:
        self._tasks: dict[str, asyncio.Task[T]] = {}
        self._waiting = Counter[str]()
        self._abandoned: list[asyncio.Task[T]] = []

    async def get(self, key: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(work())
        task = self._tasks[key]
        self._waiting[key] += 1
        try:
            return await asyncio.shield(task)
        finally:
            self._waiting[key] -= 1
            if not self._waiting[key] and task.cancel():
                self._abandoned.append(self._tasks.pop(key))

    def forget_failure(self, key: str) -> None:
        """Let the next to ask try again, if the work has failed."""
        if (task := self._tasks.get(key)) and task.done() and task.exception():
            del self._tasks[key]

    async def aclose(self) -> None:
        await cancel([*self._tasks.values(), *self._abandoned])


async def cancel(tasks: Iterable[asyncio.Task[Any]]) -> None:
    """Stop `tasks`, and wait until they have cleaned up."""
    tasks = list(tasks)
    for task in tasks:
        if not task.cancelling():
            task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def in_network_thread(call: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(_NETWORK_THREADS, call)


@asynccontextmanager
async def patience(seconds: float) -> AsyncIterator[asyncio.Timeout]:
    """A timeout that leaves out the time in which this machine was too busy to listen."""
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle

    def tick() -> None:
        nonlocal timer
        late = loop.time() - timer.when()
        if late > _TICK and not deadline.expired():
            deadline.reschedule((deadline.when() or 0) + late)
        timer = loop.call_later(_TICK, tick)

    async with asyncio.timeout(seconds) as deadline:
        timer = loop.call_later(_TICK, tick)
        try:
            yield deadline
        finally:
            timer.cancel()
