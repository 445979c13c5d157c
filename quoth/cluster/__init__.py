"""Searching and fetching on other machines, through Temporal.

The coordinator queues a ticket for each errand (`remote`). The worker that takes it (`worker`)
calls back over a `line`, which is a queue that only that run listens on. It is given the errand,
and borrows the run's journal, budget and stored pages (`borrowed`), which never leave `home`.
"""

import asyncio
from importlib import import_module

from quoth.agent.budget import Budget
from quoth.errors import UsageError
from quoth.events import Emit
from quoth.extras import require
from quoth.library import Library
from quoth.settings import Settings
from quoth.team.web import Web, WebView


async def remote_web(
    settings: Settings, library: Library, view: WebView, emit: Emit, run: str, budget: Budget
) -> Web:
    await asyncio.to_thread(_load_temporal)
    from quoth.cluster.remote import RemoteWeb

    return RemoteWeb(settings, library, view, emit, run, budget)


async def serve(settings: Settings, concurrency: int, emit: Emit) -> None:
    if not settings.cluster.address:
        raise UsageError(
            "A worker needs a Temporal server. Set QUOTH_TEMPORAL_ADDRESS to its host:port. "
            "docs/cluster.md shows how to start one."
        )
    await asyncio.to_thread(_load_temporal)
    from quoth.cluster.worker import work

    await work(settings, concurrency, emit)


def _load_temporal() -> None:
    require("cluster", "temporalio", "QUOTH_TEMPORAL_ADDRESS")
    import_module("temporalio.worker")  # Too slow to import on the loop.
