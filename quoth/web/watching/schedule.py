"""The clock that starts watches when they are due, and sends their news."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from quoth.errors import QuothError
from quoth.handoffs import Run
from quoth.records import now
from quoth.watching import Watch
from quoth.web.failures import BusyError
from quoth.web.running.standing import RunState
from quoth.web.services import Services
from quoth.web.watching.webhook import send_news

_TICK_SECONDS = 2


async def keep_time(services: Services) -> None:
    # Apart, so that a slow receiver never delays a check.
    chores = (_start_due, send_news, _notice_edits)
    await asyncio.gather(*(_repeat(chore, services) for chore in chores))


async def check(watch: Watch, services: Services) -> RunState:
    """Start the watch's run now, unless its last one is still going."""

    async def submit() -> Run:
        latest = (await asyncio.to_thread(services.watches.get, watch.id)).run
        if job := services.queue.jobs.get(latest or ""):
            run = job.run
        elif watch.flow:
            run = await services.submit_flow(watch.flow, watch.inputs)
        else:
            run = await services.submit_update(watch.report or "")
        await asyncio.to_thread(services.watches.started, watch, run.id)
        return run

    return await services.start(submit)


async def _repeat(chore: Callable[[Services], Awaitable[None]], services: Services) -> None:
    while True:
        try:
            await chore(services)
        except Exception:
            logging.getLogger(__name__).exception("A scheduled task failed, and will be retried.")
        await asyncio.sleep(_TICK_SECONDS)


async def _start_due(services: Services) -> None:
    for watch in await asyncio.to_thread(services.watches.all):
        if watch.due <= now() and not services.is_paused(watch):
            try:
                with suppress(BusyError):  # It stays due.
                    await check(watch, services)
            except QuothError as error:
                await asyncio.to_thread(services.watches.could_not_start, watch, str(error))


async def _notice_edits(services: Services) -> None:
    """Look at every report's files here, so that no page has to."""
    await services.assistant.reports(limit=0)
