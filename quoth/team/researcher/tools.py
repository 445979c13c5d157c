"""The researcher's tools. They do the legwork, so that a model only has to choose."""

import asyncio
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from quoth.agent.messages import Json
from quoth.agent.tools import Tool
from quoth.errors import PassingToolError, ToolError
from quoth.handoffs import Findings
from quoth.records.documents import Passage
from quoth.retrieval.pages import Page
from quoth.retrieval.queries import short_query
from quoth.retrieval.ranking import Query
from quoth.retrieval.selection import in_turn
from quoth.retrieval.usable import around
from quoth.team.reading import FetchedPages
from quoth.team.researcher.effort import Effort
from quoth.team.researcher.leads import best_links
from quoth.team.researcher.nearby import nearby
from quoth.team.researcher.previews import Previews
from quoth.team.researcher.read_pages import ReadPages, Visit

_SLOWEST_SEARCH_SECONDS = 180
_PASSAGES_A_VISIT = 10
_LINKS_A_VISIT = 4
_REOPENED_PAGES = 8
_KEPT_OF_A_VISIT = 3
_KEPT_UNCHOSEN = 5
"""Below this rank, a passage needs a source from which the model chose something."""
_KEPT_OF_TRUSTED = 25
_KEPT_NEARBY = 24
_MAX_GAPS = 2


@dataclass
class ResearchTools:
    pages: ReadPages
    previews: Previews
    effort: Effort
    failure: str | None = None
    """Why a search was blocked or offline."""
    opened: int = sys.maxsize
    """How many visits the rules made before a model took over."""

    def tools(self) -> list[Tool]:
        return [
            *([Tool.of(self.recall)] if self.pages.recalled else []),
            self._search_tool(),
            Tool.of(self.read),
            Tool.of(self.submit_findings, final=True, timeout=_SLOWEST_SEARCH_SECONDS),
        ]

    async def recall(self) -> Visit:
        """Preview what past research holds."""
        pages = list(self.pages.recalled)
        if self.pages.assignment.scope == "web":
            # The rest of the best pages is stored too, and costs no request.
            ranked = await self.pages.skim(pages, [Query(self._question)])
            urls = list(dict.fromkeys(item.passage.source.url for item in ranked))
            whole = await self.pages.pages(urls[:_REOPENED_PAGES])
            return await self._visit(whole or pages, Query(self._question), urls=_urls(whole))
        return await self._visit(pages, Query(self._question))

    async def search(self, query: str, catalog: str = "web") -> Visit:
        """Search by keywords, read the best pages, and preview their best passages."""
        catalogs, query = self.pages.collection.catalogs, short_query(query)
        if not query:
            raise ToolError("The query is empty. Give a few keywords.")
        if catalog != "web" and catalog not in catalogs:
            raise ToolError(f"There is no catalog {catalog[:80]!r}. Use {' or '.join(catalogs)}.")
        breadth = self.breadth(query)
        fetched = await self.pages.collection.search(query, breadth, catalog)
        if fetched.failure and not fetched.snapshots:
            self.failure = self.failure or fetched.failure
            raise PassingToolError(fetched.failure)
        pages = await self.pages.take(fetched, query)
        return await self._visit(pages, Query(query, [_urls(pages)]), fetched, query, _urls(pages))

    async def read(self, id: str, find: str = "") -> Visit:
        """Read on past a passage (P1), or follow a link (L1). `find` searches within that page."""
        fetched = await self.pages.collection.read(self.previews.url_of(id))
        pages, named = await self.pages.take(fetched), self.previews.passages([id])
        visit = await self._visit(pages, Query(find or self._question), fetched, urls=_urls(pages))
        if find or not (named and fetched.snapshots):
            return visit
        next_to = await asyncio.to_thread(around, named[0], fetched.snapshots[0])
        return visit.model_copy(update={"passages": tuple(next_to)})

    async def submit_findings(
        self,
        best: Annotated[Sequence[str], Field(description="Passages that answer")] = (),
        off_topic: Annotated[Sequence[str], Field(description="Passages or whole sources")] = (),
        gaps: Annotated[Sequence[str], Field(description="Searched for, not found")] = (),
    ) -> Findings:
        """Hand over the evidence."""
        previews = self.previews
        rejected, unwanted = previews.passages(off_topic), previews.sources(off_topic)

        def stands(passage: Passage) -> bool:
            return passage not in rejected and passage.source.url not in unwanted

        # What the model looked for itself counts as chosen, for it may not wait to see it.
        sought = (it for shown in previews.latest[self.opened :] for it in shown[:_KEPT_OF_A_VISIT])
        chosen = dict.fromkeys((*previews.passages(best), *filter(stands, sought)))
        # Where a model has chosen, the judge would only order the rest, for seconds.
        standing = filter(stands, await self.pages.final(judged=not previews.passages(best)))
        trusted = {passage.source.url for passage in chosen}
        ranked = (
            passage
            for rank, passage in enumerate(standing)
            if not chosen
            or rank < (_KEPT_OF_TRUSTED if passage.source.url in trusted else _KEPT_UNCHOSEN)
        )
        read = await self.pages.pages([url for url in self.pages.urls if url in trusted])
        near = filter(stands, nearby(list(chosen), read)[:_KEPT_NEARBY])
        skipped = {each.url: each for visit in self.pages.visits for each in visit.skipped}
        return Findings(
            assignment=self.pages.assignment.id,
            passages=tuple({it.key: it for it in (*chosen, *in_turn(ranked, near))}.values()),
            chosen=tuple(passage.key for passage in chosen),
            gaps=tuple(filter(None, map(short_query, gaps)))[:_MAX_GAPS],
            searched=self.pages.searched,
            skipped=tuple(skipped.values()),
            search_failure=self.failure,
        )

    def breadth(self, query: str) -> int:
        """Return how many pages a search for the query reads."""
        if query in self.pages.asides:
            return self.effort.aside_results
        first = list(map(short_query, self.pages.assignment.question.queries[:1]))
        return self.effort.results if query in first else self.effort.further_results

    @property
    def _question(self) -> str:
        return self.pages.assignment.question.question

    def _search_tool(self) -> Tool:
        """Offer the catalogs by name, and only if there is a choice."""
        tool, catalogs = (
            Tool.of(self.search, timeout=_SLOWEST_SEARCH_SECONDS),
            self.pages.collection.catalogs,
        )
        properties: Json = {"query": {"type": "string"}}
        if len(catalogs) > 1:
            properties["catalog"] = {"type": "string", "enum": list(catalogs)}
        return replace(tool, parameters=tool.parameters | {"properties": properties})

    async def _visit(
        self,
        pages: Sequence[Page],
        by: Query,
        fetched: FetchedPages | None = None,
        query: str = "",
        urls: tuple[str, ...] = (),
    ) -> Visit:
        ranked = await self.pages.skim(
            pages, [by, Query(self._question, by.results)] if query else [by]
        )
        unseen = [item.passage for item in ranked if not self.previews.has_shown(item.passage)]
        return Visit(
            query=query,
            urls=urls,
            passages=tuple(unseen[:_PASSAGES_A_VISIT]),
            leads=tuple(best_links(ranked, by.text, urls)[:_LINKS_A_VISIT]),
            skipped=fetched.skipped if fetched else (),
        )


def _urls(pages: Sequence[Page]) -> tuple[str, ...]:
    return tuple(page.source.url for page in pages)
