"""The researcher's tools. They do the legwork, so that a model only has to choose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from quoth.agent.messages import Json
from quoth.agent.tools import Tool
from quoth.errors import PassingToolError, ToolError
from quoth.handoffs import Findings
from quoth.retrieval.pages import Page
from quoth.retrieval.queries import short_query
from quoth.retrieval.ranking import Query
from quoth.team.reading import FetchedPages
from quoth.team.researcher.effort import Effort
from quoth.team.researcher.leads import best_links
from quoth.team.researcher.previews import Previews
from quoth.team.researcher.read_pages import ReadPages, Visit

_SLOWEST_SEARCH_SECONDS = 180
_PASSAGES_A_VISIT = 10
_LINKS_A_VISIT = 4
_REOPENED_PAGES = 8
_PROMOTION, _DEMOTION = 3.0, 0.2
"""A model's choice tilts the ranking and never overrules it: a weak model chooses badly."""
_MAX_GAPS = 2


@dataclass
class ResearchTools:
    desk: ReadPages
    previews: Previews
    effort: Effort
    failure: str | None = None
    """Why a search was blocked or offline."""

    def tools(self) -> list[Tool]:
        return [
            *([Tool.of(self.recall)] if self.desk.recalled else []),
            self._search_tool(),
            Tool.of(self.read),
            Tool.of(self.submit_findings, final=True, timeout=_SLOWEST_SEARCH_SECONDS),
        ]

    async def recall(self) -> Visit:
        """Preview what past research holds."""
        pages = list(self.desk.recalled)
        if self.desk.assignment.scope == "web":
            # The rest of the best pages is stored too, and costs no request.
            ranked = await self.desk.skim(pages, [Query(self._question)])
            urls = list(dict.fromkeys(item.passage.source.url for item in ranked))
            whole = await self.desk.pages(urls[:_REOPENED_PAGES])
            return await self._visit(whole or pages, Query(self._question), urls=_urls(whole))
        return await self._visit(pages, Query(self._question))

    async def search(self, query: str, catalog: str = "web") -> Visit:
        """Search by keywords, read the best pages, and preview their best passages."""
        catalogs, query = self.desk.collection.catalogs, short_query(query)
        if not query:
            raise ToolError("The query is empty. Give a few keywords.")
        if catalog != "web" and catalog not in catalogs:
            raise ToolError(f"There is no catalog {catalog[:80]!r}. Use {' or '.join(catalogs)}.")
        breadth = self.breadth(query)
        haul = await self.desk.collection.search(query, breadth, catalog)
        if haul.failure and not haul.snapshots:
            self.failure = self.failure or haul.failure
            raise PassingToolError(haul.failure)
        pages = await self.desk.take(haul, query)
        return await self._visit(pages, Query(query, [_urls(pages)]), haul, query, _urls(pages))

    async def read(self, id: str) -> Visit:
        """Follow a link (L1), or see more of a passage's page (P1)."""
        haul = await self.desk.collection.read(self.previews.url_of(id))
        pages = await self.desk.take(haul)
        return await self._visit(pages, Query(self._question), haul, urls=_urls(pages))

    async def submit_findings(
        self,
        best: Annotated[Sequence[str], Field(description="Ids that answer")] = (),
        off_topic: Sequence[str] = (),
        gaps: Annotated[Sequence[str], Field(description="Searched for, not found")] = (),
    ) -> Findings:
        """Hand over the evidence."""
        tilt = dict.fromkeys((p.key for p in self.previews.passages(off_topic)), _DEMOTION)
        tilt |= dict.fromkeys((p.key for p in self.previews.passages(best)), _PROMOTION)
        ranked = sorted(
            await self.desk.final(), key=lambda item: -item.weight * tilt.get(item.passage.key, 1)
        )
        skipped = {each.url: each for visit in self.desk.visits for each in visit.skipped}
        passages = tuple(item.passage for item in ranked)
        missing = list(filter(None, map(short_query, gaps)))
        return Findings(
            assignment=self.desk.assignment.id,
            passages=passages,
            gaps=tuple(missing[:_MAX_GAPS]),
            searched=self.desk.searched,
            skipped=tuple(skipped.values()),
            search_failure=self.failure,
        )

    def breadth(self, query: str) -> int:
        """Return how many pages a search for the query reads."""
        if query in self.desk.asides:
            return self.effort.aside_results
        first = list(map(short_query, self.desk.assignment.question.queries[:1]))
        return self.effort.results if query in first else self.effort.further_results

    @property
    def _question(self) -> str:
        return self.desk.assignment.question.question

    def _search_tool(self) -> Tool:
        """Offer the catalogs by name, and only if there is a choice."""
        tool, catalogs = (
            Tool.of(self.search, timeout=_SLOWEST_SEARCH_SECONDS),
            self.desk.collection.catalogs,
        )
        properties: Json = {"query": {"type": "string"}}
        if len(catalogs) > 1:
            properties["catalog"] = {"type": "string", "enum": list(catalogs)}
        return replace(tool, parameters=tool.parameters | {"properties": properties})

    async def _visit(
        self,
        pages: Sequence[Page],
        by: Query,
        haul: FetchedPages | None = None,
        query: str = "",
        urls: tuple[str, ...] = (),
    ) -> Visit:
        ranked = await self.desk.skim(pages, [by, Query(self._question, by.results)])
        unseen = [item.passage for item in ranked if not self.previews.has_shown(item.passage)]
        return Visit(
            query=query,
            urls=urls,
            passages=tuple(unseen[:_PASSAGES_A_VISIT]),
            leads=tuple(best_links(ranked, by.text, urls)[:_LINKS_A_VISIT]),
            skipped=haul.skipped if haul else (),
        )


def _urls(pages: Sequence[Page]) -> tuple[str, ...]:
    return tuple(page.source.url for page in pages)
