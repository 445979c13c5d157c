"""Web search with no key, through the `ddgs` package."""

from datetime import date
from types import SimpleNamespace
from typing import Any, ClassVar
from urllib.parse import unquote

import httpx2

from quoth.sources.fetch.transport import proxy_for
from quoth.sources.search.engine import (
    MAX_SECONDS,
    Engine,
    EngineBusyError,
    OfflineError,
    SearchResult,
    period,
)
from quoth.sources.waiting import in_network_thread
from quoth.text.language import language_of

_REGIONS = {
    region[3:]: region
    for region in ("cn-zh", "jp-ja", "kr-ko", "de-de", "fr-fr", "es-es", "it-it", "br-pt", "ru-ru")
}
_CHALLENGES = ("anomaly-modal", "/sp/captcha")


class Keyless(Engine):
    """Uses one engine of `ddgs` directly.

    Its front end reports a block as "no results", and may ask services that nobody named.
    """

    backend: ClassVar[str]
    interval = 1.0

    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        return await in_network_thread(lambda: self._search(query, since))

    def _search(self, query: str, since: date | None) -> list[SearchResult]:
        from ddgs.exceptions import DDGSException
        from lxml.etree import LxmlError  # type: ignore[import-untyped]

        span = period(since)
        region = _REGIONS.get(language_of(query), "us-en")
        # A word that starts with ! is a "bang", which redirects the query to another site.
        plain = " ".join(word.lstrip("!\\") for word in query.split())
        pages: list[str] = []
        try:
            results = self._client(pages).search(plain, region=region, timelimit=span and span[0])
        except DDGSException:
            raise OfflineError(f"{self.title} could not be reached") from None
        except (LxmlError, ValueError):
            raise self.nonsense() from None
        hits = [
            SearchResult(url=_address(each.href), title=each.title, snippet=each.body)
            for each in results or ()
            if each.href
        ]
        if not hits and any(sign in pages[-1] for sign in _CHALLENGES):
            raise EngineBusyError(f"{self.title} blocked the search with a test for robots")
        return hits

    def _client(self, pages: list[str]) -> Any:
        """Return an engine of `ddgs` that heeds statuses, and adds what it receives to `pages`."""
        from ddgs.engines import ENGINES

        def request(engine: Any, *args: Any, **kwargs: Any) -> str:
            response = engine.http_client.request(*args, **kwargs)
            self.check(response.status_code, {})
            if not response.text.strip():
                raise EngineBusyError(f"{self.title} blocked the search with an empty page")
            pages.append(response.text)
            return pages[-1]

        # Its own results are decoded too early, which cuts an address off at its first &.
        changes = {"request": request, "result_type": SimpleNamespace}
        kind = type(self.title, (ENGINES["text"][self.backend],), changes)
        return kind(proxy=proxy_for(httpx2.URL(self.url)), timeout=MAX_SECONDS)


def _address(href: str) -> str:
    """Undo the encoding of an address that came inside the engine's own redirect."""
    return href if "://" in href else unquote(href)


class DuckDuckGo(Keyless):
    title, backend, url = "DuckDuckGo", "duckduckgo", "https://html.duckduckgo.com"


class Startpage(Keyless):
    title, backend, url = "Startpage", "startpage", "https://www.startpage.com"


class Yahoo(Keyless):
    title, backend, url = "Yahoo", "yahoo", "https://search.yahoo.com"
