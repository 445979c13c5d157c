"""Doing several things at once, so that one's failure stops the rest and keeps its own type."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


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
