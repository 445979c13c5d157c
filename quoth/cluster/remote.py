"""The web as a coordinator with a cluster sees it: through its workers alone."""

import asyncio
from collections.abc import Iterable

from quoth.agent.budget import Budget
from quoth.cluster.account import Account
from quoth.cluster.dispatcher import Dispatcher
from quoth.cluster.errands import ErrandResult, Read, Search
from quoth.cluster.home import Home
from quoth.cluster.public_store import PublicStore
from quoth.errors import QuothError
from quoth.events import Emit, Notice
from quoth.handoffs import Assignment, Findings
from quoth.library import Library
from quoth.settings import Settings
from quoth.sources.errors import UnreadableError
from quoth.sources.fetch.urls import canonical
from quoth.team.reading import FetchedPages
from quoth.team.roles import Team
from quoth.team.web import Web, WebView

_LINES_LOST = 3


class RemoteWeb(Web):
    """Of a `Web` it keeps only what reads the user's files and intranet, here."""

    def __init__(
        self,
        settings: Settings,
        library: Library,
        view: WebView,
        emit: Emit,
        run: str,
        budget: Budget,
    ):
        super().__init__(settings.sources, library.snapshots, **dict(view))
        self._runs, self._run = library.runs, run
        self._public = PublicStore(library.snapshots)
        self._dispatcher = Dispatcher(settings.cluster, run, emit)
        self._emit = emit
        self._budget = budget
        self._has_mentioned_tools = False

    async def __aexit__(self, *failure: object) -> None:
        await self._dispatcher.aclose()
        await super().__aexit__(*failure)

    def warm(self) -> None:
        """Pages are parsed by workers."""

    async def look_ahead(self, queries: Iterable[str]) -> None:
        """A worker has its models loaded, and makes its own searches."""

    async def search(self, query: str, pages: int, catalog: str = "web") -> FetchedPages:
        return await self._fetched(Search(query=query, pages=pages, catalog=catalog))

    async def read(self, url: str) -> FetchedPages:
        try:
            canonical(url)  # Neither a file's name nor a password in an address is sent.
        except UnreadableError as error:
            return FetchedPages(skipped=(error.skipped(url),))
        return await self._fetched(Read(url=url))

    async def read_named(self, url: str) -> FetchedPages:
        """A page on the user's intranet is as private as a file, and so is read here."""
        if self.is_intranet(url):
            return await super().read_named(url)
        return await self.read(url)

    async def research(self, assignment: Assignment, team: Team) -> Findings:
        if assignment.scope != "web" or any(each.source.private for each in assignment.recalled):
            raise ValueError("An assignment with private text was about to be sent to a worker.")
        self._mention(team.cards["researcher"].added_tools)
        outcome = await self._send(Account(assignment, team, self._runs, self._run))
        team.fall_short(outcome.shortfall)
        found = Findings.model_validate(outcome.found)
        passages = await asyncio.to_thread(self._public.verbatim, found.passages)
        if doubtful := len(found.passages) - len(passages):
            text = f"Left out {doubtful} of a worker's passages, which no stored page holds."
            self._emit(Notice(text=text))
        return found.model_copy(update={"assignment": assignment.id, "passages": passages})

    def _mention(self, added_tools: list[str]) -> None:
        if added_tools and not self._has_mentioned_tools:
            self._has_mentioned_tools = True
            names = ", ".join(added_tools)
            self._emit(Notice(text=f"Workers have no added tools, so they work without {names}."))

    async def _fetched(self, job: Search | Read) -> FetchedPages:
        fetched = FetchedPages.model_validate((await self._send(job)).found)
        pages = await asyncio.to_thread(self._public.stored, fetched.snapshots)
        return fetched.model_copy(update={"snapshots": pages})

    async def _send(self, job: Account | Search | Read) -> ErrandResult:
        for _ in range(_LINES_LOST):
            home = Home(self._view, job, self._public, self._emit)
            if outcome := await self._dispatcher.send(home, self._budget.seconds_left):
                return outcome
        raise QuothError(
            "Workers' calls to this machine went unanswered. If it is overloaded, lower --jobs "
            "or raise QUOTH_WORKER_TIMEOUT on the workers."
        )
