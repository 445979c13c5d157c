"""Web search with no key, through the `ddgs` package."""

from datetime import date
from types import SimpleNamespace
from typing import Any, ClassVar
from urllib.parse import unquote

import httpx2

from quoth.concurrency import in_network_thread
from quoth.sources.errors import SearchError
from quoth.sources.fetch.transport import proxy_for
from quoth.sources.search.blocks import BlockFile
from quoth.sources.search.engine import (
    BLOCKING_STATUSES,
    MAX_SECONDS,
    Engine,
    OfflineError,
    SearchResult,
    period,
)
from quoth.text.language import language_of

_REGIONS = {
    region[3:]: region
    for region in ("cn-zh", "jp-ja", "kr-ko", "de-de", "fr-fr", "es-es", "it-it", "br-pt", "ru-ru")
}
_BLOCK_SECONDS = 3600.0
"""DuckDuckGo lifts a block after about an hour without requests."""
_UNKNOWN_PAGE_SECONDS = 120.0


class _BlockedError(Exception):
    def __init__(self, what: str, seconds: float):
        super().__init__(what)
        self.seconds = seconds


class Keyless(Engine):
    """Uses one engine of `ddgs` directly.

    Its front end reports a block as "no results", and may ask services that nobody named.
    """

    backend: ClassVar[str]
    nothing_found: ClassVar[str]
    """What its page says if nothing was found. Any other page without results is a block."""
    interval = 1.0
    worth_waiting = 0.0

    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        return await in_network_thread(lambda: self._unless_blocked(query, since))

    def _unless_blocked(self, query: str, since: date | None) -> list[SearchResult]:
        proxy = proxy_for(httpx2.URL(self.url))
        blocks = BlockFile(self.url, proxy)
        if (block := blocks.read()) and block.seconds_left:
            raise block.error()
        try:
            hits = self._search(query, since, proxy)
        except _BlockedError as error:
            raise blocks.add(f"{self.title} {error}", error.seconds).error() from None
        if block:
            blocks.clear()
        return hits

    def _search(self, query: str, since: date | None, proxy: str | None) -> list[SearchResult]:
        from ddgs.exceptions import DDGSException
        from lxml.etree import LxmlError  # type: ignore[import-untyped]

        span = period(since)
        region = _REGIONS.get(language_of(query), "us-en")
        # A word that starts with ! is a "bang", which redirects the query to another site.
        plain = " ".join(word.lstrip("!\\") for word in query.split())
        pages: list[str] = []
        client = self._client(pages, proxy, region)
        try:
            results = client.search(plain, region=region, timelimit=span and span[0]) or ()
        except DDGSException:
            raise OfflineError(f"{self.title} could not be reached") from None
        except (LxmlError, ValueError):
            results = ()
        hits = [
            SearchResult(url=url, title=each.title, snippet=each.body)
            for each in results
            if (url := _address(each.href)).startswith("http")
        ]
        if not (hits or any(self.nothing_found in page for page in pages)):
            what = "answered with a test for robots, or another page that is not its results"
            raise _BlockedError(what, _UNKNOWN_PAGE_SECONDS)
        return hits

    def _client(self, pages: list[str], proxy: str | None, region: str) -> Any:
        """Return an engine of `ddgs` that heeds statuses, and adds what it receives to `pages`."""
        from ddgs.engines import ENGINES

        def request(engine: Any, *args: Any, **kwargs: Any) -> str:
            self._amend(kwargs, region)
            response = engine.http_client.request(*args, **kwargs)
            if response.status_code in BLOCKING_STATUSES:
                raise _BlockedError(f"blocked the search ({response.status_code})", _BLOCK_SECONDS)
            self.check(response.status_code, {})
            pages.append(response.text)
            return pages[-1]

        if not (original := ENGINES.get("text", {}).get(self.backend)):
            raise SearchError(f"{self.title} has been dropped from the installed version of ddgs")
        # Its own results are decoded too early, which cuts an address off at its first &.
        kind = type(self.title, (original,), {"request": request, "result_type": SimpleNamespace})
        return kind(proxy=proxy, timeout=MAX_SECONDS)

    def _amend(self, request: dict[str, Any], region: str) -> None:
        """Correct what `ddgs` is about to send."""


def _address(href: str) -> str:
    """Undo the encoding of an address that came inside the engine's own redirect."""
    return href if "://" in href else unquote(href)


class DuckDuckGo(Keyless):
    title, backend, url = "DuckDuckGo", "duckduckgo", "https://html.duckduckgo.com"
    nothing_found = "no-results"

    def _amend(self, request: dict[str, Any], region: str) -> None:
        """It reads the region from `kl`, and has codes of its own."""
        parameters = request.get("params", {})
        parameters.pop("l", None)
        own = {"us-en": "wt-wt", "jp-ja": "jp-jp", "kr-ko": "kr-kr"}
        parameters["kl"] = own.get(region, region)


class Startpage(Keyless):
    title, backend, url = "Startpage", "startpage", "https://www.startpage.com"
    nothing_found = "no results for this search"


class Yahoo(Keyless):
    title, backend, url = "Yahoo", "yahoo", "https://search.yahoo.com"
    nothing_found = "We did not find results for"

    def _amend(self, request: dict[str, Any], region: str) -> None:
        """It reads the language from a cookie. Its regional sites have another layout."""
        if (language := region[3:]) != "en":
            own = "zh_chs" if language == "zh" else language
            request["cookies"] = {"sB": f"v=1&vm=i&fl=1&vl=lang_{own}&pn=10&rw=new&userset=1"}
        if request.get("params", {}).get("btf") == "y":  # It has no span of a year.
            del request["params"]["btf"]
