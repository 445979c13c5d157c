"""The tools that Quoth has for custom roles, and the evidence that they bring."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import date

from quoth.agent.messages import Call
from quoth.agent.tools import Tool
from quoth.checking.calculator import calculate
from quoth.document.report import Calculation
from quoth.errors import PassingToolError
from quoth.library import Library
from quoth.prompts import show_evidence
from quoth.records.documents import Passage
from quoth.retrieval.ledger import Ledger
from quoth.retrieval.pages import page_of
from quoth.retrieval.ranking import Query, rank
from quoth.team.reading import FetchedPages
from quoth.team.table_queries import TableQueries

_PAGES = 5
_PASSAGES = 6
_SLOWEST_SEARCH_SECONDS = 180

Search = Callable[[str, int], Awaitable[FetchedPages]]


class CustomTools:
    def __init__(self, search: Search, library: Library, today: date, *, my_files: bool):
        self._search = search
        self._library = library
        self._today = today
        self._my_files = my_files
        self.ledger = Ledger()
        self.calculations: list[Calculation] = []
        self._failure: str | None = None
        self._has_searched = False

    @property
    def search_failure(self) -> str | None:
        """Why no search worked, if any was tried."""
        return None if self._has_searched else self._failure

    def tools(self) -> list[Tool]:
        slow = (
            Tool.of(each, timeout=_SLOWEST_SEARCH_SECONDS) for each in (self.search, self.recall)
        )
        queries = TableQueries(self.ledger, self._library.snapshots)
        return [*slow, Tool.of(calculate), queries.tool(), Tool.of(self.today)]

    async def search(self, query: str) -> list[Passage]:
        """Search the web by keywords, and read the best passages."""
        fetched = await self._search(query, _PAGES)
        if fetched.failure and not fetched.snapshots:
            self._failure = fetched.failure
            raise PassingToolError(fetched.failure)

        def best() -> list[Passage]:
            pages = list(map(page_of, fetched.snapshots))
            by = Query(query, [[page.source.url for page in pages]])
            return [item.passage for item in rank(pages, [by], query)[:_PASSAGES]]

        return await asyncio.to_thread(best)

    def recall(self, query: str) -> list[Passage]:
        """Look up what the user's past research holds."""
        self._library.memory.catch_up(seconds=2)
        return self._library.memory.passages(query, _PASSAGES, private=self._my_files)

    def today(self) -> date:
        """Get today's date."""
        return self._today

    def observe(self, call: Call, result: list[Passage] | Calculation | date) -> str:
        if isinstance(result, list):
            self._has_searched |= call.name == "search"  # Also for one that a resumed run replays.
            return show_evidence(map(self.ledger.add, result)) or "Nothing was found."
        if isinstance(result, Calculation):
            name = f"C{len(self.calculations) + 1}"
            self.calculations.append(result.model_copy(update={"id": name}))
            return f"[{name}] {result.expression} = {result.result}"
        return result.isoformat()
