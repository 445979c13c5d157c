"""Web search through SearXNG, Brave and Tavily."""

import asyncio
import re
from collections.abc import Mapping
from datetime import date
from html import unescape
from typing import Any, ClassVar

import httpx2
from pydantic import SecretStr

from quoth.records import Record
from quoth.sources.errors import SearchError
from quoth.sources.search.engine import Api, EngineBusyError, SearchResult, period
from quoth.text.language import language_of

_RESULTS = 20
_BRAVE_CODES = (
    "ar bg bn ca cs da de es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa pl "
    "ro ru sk sl sr sv ta te th tr uk vi"
)
_BRAVE_LANGUAGES = {"zh": "zh-hans", "ja": "jp", "pt": "pt-br", "no": "nb"} | {
    code: code for code in _BRAVE_CODES.split()
}


class _Result(Record):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    description: str | None = None
    """Brave's name for `content`."""


class _Results(Record):
    results: list[_Result]

    def hits(self) -> list[SearchResult]:
        return [
            SearchResult(
                url=each.url,
                title=each.title or "",
                snippet=each.content or unescape(each.description or ""),
            )
            for each in self.results
            if each.url
        ]


class _SearxngReply(_Results):
    unresponsive_engines: tuple[Any, ...] = ()


class _BraveReply(Record):
    type: str
    web: _Results = _Results(results=[])
    """Left out when nothing was found."""


class Searxng(Api):
    title = "SearXNG"
    refusals: ClassVar = {
        401: "wants a password: put it in QUOTH_SEARXNG_URL",
        403: "refused to answer in JSON: add json to search.formats in its settings.yml",
        404: "was not found at QUOTH_SEARXNG_URL",
    }

    def __init__(self, client: httpx2.AsyncClient, base_url: str):
        super().__init__(client)
        base = httpx2.URL(base_url)
        self._address = base.copy_with(path=f"{base.path.rstrip('/')}/search")
        self.url = str(self._address.copy_with(userinfo=b"", query=None))

    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        # A word that starts with ! or : is a command, which can send the query to another site.
        plain = " ".join(word.lstrip("!:") for word in query.split())
        span = {"time_range": name} if (name := period(since)) else {}
        address = self._address.copy_merge_params({"q": plain, "format": "json", **span})
        reply = await self.ask(_SearxngReply, "GET", str(address), follow_redirects=True)
        if not reply.results and reply.unresponsive_engines:
            raise EngineBusyError("SearXNG was blocked by the engines that it asks")
        return reply.hits()


class Keyed(Api):
    def __init__(self, client: httpx2.AsyncClient, key: SecretStr | None):
        super().__init__(client)
        self._key = key.get_secret_value() if key else ""


class Brave(Keyed):
    title = "Brave"
    url = "https://api.search.brave.com/res/v1/web/search"
    interval = 0.05
    refusals: ClassVar = {
        **dict.fromkeys((401, 403, 422), "rejected the request: check BRAVE_API_KEY"),
        400: "rejected the request: BRAVE_API_KEY must be a key for its Search plan",
        402: "has no credit left for BRAVE_API_KEY",
    }

    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        span = {"freshness": f"{since}to{date.today()}"} if since else {}
        params = {"q": query, "count": _RESULTS, "result_filter": "web", **span}
        params["text_decorations"] = "false"
        # It looks for pages in English, from the United States, unless it is told otherwise.
        if language := _BRAVE_LANGUAGES.get(await asyncio.to_thread(language_of, query)):
            params |= {"search_lang": language, "country": "ALL"}
        headers = {"X-Subscription-Token": self._key, "Accept": "application/json"}
        reply = await self.ask(_BraveReply, "GET", self.url, params=params, headers=headers)
        return reply.web.hits()

    def check(self, status: int, headers: Mapping[str, str]) -> None:
        """Its headers give the plan's limits, first for a second and then for a month."""
        limits, left = (
            [int(figure) for figure in re.findall(r"\d{1,9}", headers.get(name, ""))]
            for name in ("x-ratelimit-limit", "x-ratelimit-remaining")
        )
        if limits and limits[0]:
            self.interval = 1.1 / limits[0]
        if status == 429 and any(limits[1:]) and left[1:] == [0]:
            raise SearchError("Brave has used up this month's quota for BRAVE_API_KEY")
        super().check(status, headers)


class Tavily(Keyed):
    title = "Tavily"
    url = "https://api.tavily.com/search"
    interval = 0.1
    refusals: ClassVar = {
        **dict.fromkeys((401, 403), "rejected the key: check TAVILY_API_KEY"),
        **dict.fromkeys((432, 433), "has reached the limit of the plan for TAVILY_API_KEY"),
    }

    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        span = {"start_date": str(since)} if since else {}
        body = {"query": query, "max_results": _RESULTS, "search_depth": "basic", **span}
        headers = {"Authorization": f"Bearer {self._key}"}
        return (await self.ask(_Results, "POST", self.url, json=body, headers=headers)).hits()
