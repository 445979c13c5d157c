"""`quoth worker`: it takes errands from the queue, and keeps nothing once they are done."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing

from temporalio import activity
from temporalio.client import Client
from temporalio.exceptions import ApplicationError
from temporalio.worker import Worker

from quoth.agent.models import Models
from quoth.cluster.borrowed import (
    BorrowedBudget,
    BorrowedCards,
    BorrowedJournal,
    BorrowedStore,
)
from quoth.cluster.channel import Channel, calling_home
from quoth.cluster.connection import ERRAND, HEARTBEAT, VERSION, beating, connect, refusal
from quoth.cluster.errands import Errand, ErrandResult, Read, Research, Search, Ticket
from quoth.concurrency import together
from quoth.errors import QuothError, UsageError
from quoth.events import Activity, Emit, Notice, as_notices, from_threads
from quoth.retrieval import relevance
from quoth.settings import Settings
from quoth.sources.extract.pool import Parsers
from quoth.team.roles import Team
from quoth.team.web import Web

MAX_CONCURRENCY = 100
_THREADS_AN_ERRAND = 32
"""Each page that is looked up in the coordinator's store holds a thread while it waits."""


async def work(settings: Settings, concurrency: int, emit: Emit) -> None:
    """Serve the queue until cancelled. Errands under way then go to other workers."""
    if not 1 <= concurrency <= MAX_CONCURRENCY:
        raise UsageError(f"--concurrency must be from 1 to {MAX_CONCURRENCY}.")
    cluster, tell = settings.cluster, from_threads(emit)
    client = await connect(cluster)
    await asyncio.to_thread(relevance.load, as_notices(tell))
    threads = ThreadPoolExecutor(concurrency * _THREADS_AN_ERRAND)
    asyncio.get_running_loop().set_default_executor(threads)
    async with aclosing(Models(settings.chat)) as models, aclosing(Parsers()) as parsers:
        await models.warm()
        mode = models.name("researcher") or "quote mode"
        # A server that is still starting has told nothing, so the first errand meets it afresh.
        await models.aclose()
        parsers.warm()
        runner = _Errands(settings, client, models, parsers, emit)
        async with Worker(
            client,
            task_queue=cluster.queue,
            activities=[runner.take],
            build_id=VERSION,
            max_concurrent_activities=concurrency,
            max_heartbeat_throttle_interval=HEARTBEAT,
        ):
            where = f"the queue `{cluster.queue}` at {cluster.address}"
            emit(Notice(text=f"Worker {client.identity} serves {where}, with {mode}."))
            await asyncio.Future()


class _Errands:
    def __init__(
        self,
        settings: Settings,
        client: Client,
        models: Models,
        parsers: Parsers,
        emit: Emit,
    ):
        self._settings = settings
        self._client = client
        self._models = models
        self._parsers = parsers
        self._emit = emit

    @activity.defn(name=ERRAND)
    async def take(self, ticket: Ticket) -> None:
        def log(text: str) -> None:
            self._emit(Activity(role="run", assignment=ticket.home, text=text))

        send = calling_home(self._client, self._settings.cluster, ticket, activity.info().attempt)
        line = Channel(send)
        try:
            _check_version(ticket)
            async with beating(), together() as start:
                carrying = start(line.carry())
                errand: Errand = await line.ask(Errand, "begin", self._client.identity)
                name = _name(errand)
                log(f"began {name}")
                await line.ask(None, "finish", await self._carry_out(errand, line))
                carrying.cancel()
        except QuothError as error:
            log(f"failed: {error}")
            raise refusal(f"Worker {self._client.identity}: {error}") from None
        except ApplicationError as error:
            log(f"dropped an errand: {error.message}")
            raise
        except asyncio.CancelledError:
            log("stopped an errand")
            raise
        log(f"finished {name}")

    async def _carry_out(self, errand: Errand, line: Channel) -> ErrandResult:
        async with Web(
            self._settings.sources,
            BorrowedStore(line),
            emit=self._emit,
            parsers=self._parsers,
            **dict(errand.view),
        ) as web:
            match errand.task:
                case Read(url=url):
                    return ErrandResult(found=await web.read(url))
                case Search(query=query, pages=pages, catalog=catalog):
                    return ErrandResult(found=await web.search(query, pages, catalog))
                case Research() as task:
                    return await self._research(task, web, line)

    async def _research(self, task: Research, web: Web, line: Channel) -> ErrandResult:
        team = Team(
            BorrowedCards(self._settings.workspace, task),
            self._models,
            BorrowedBudget(line, task.allowance),
            BorrowedJournal(line, task.journalled),
            lambda event: line.post("tell", event),
        )
        findings = await web.research(task.assignment, team)
        return ErrandResult(found=findings, shortfall=team.shortfall)


def _check_version(ticket: Ticket) -> None:
    if ticket.version != VERSION:
        raise QuothError(
            f"It has Quoth {VERSION}, and the coordinator has {ticket.version[:40]}. Install the "
            "same version, or give each version its own QUOTH_TEMPORAL_QUEUE."
        )


def _name(errand: Errand) -> str:
    task = errand.task
    return f"assignment {task.assignment.id}" if task.kind == "research" else f"a {task.kind}"
