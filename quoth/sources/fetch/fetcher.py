"""Downloading one document: robots.txt, redirects, and caps on time and size."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import httpx2
from protego import Protego

from quoth.concurrency import Shared
from quoth.sources.errors import GoneError, UnavailableError, UnreadableError
from quoth.sources.extract.formats import SNIFFED_BYTES, Raw, check_size, is_packed
from quoth.sources.fetch.caching import Headers, caching_headers, conditions
from quoth.sources.fetch.hosts import Host, OnSlow, watched
from quoth.sources.fetch.time_limit import TimeLimit
from quoth.sources.fetch.transport import AGENT, AddressGuard, introduction, new_client
from quoth.sources.fetch.urls import canonical, is_within, origin, refresh_target

AVOIDED = "Your preferences say to avoid this site."
MAX_SECONDS = 12.0
MAX_REDIRECTS = 8
MAX_CRAWL_DELAY = 30.0
_MAX_ROBOTS_BYTES = 512_000  # RFC 9309 asks that this much be read.
_ACCEPT = "text/html, application/xhtml+xml, application/pdf;q=0.9, text/*;q=0.8, */*;q=0.5"
_NOT_TEXT = ("image/", "audio/", "video/", "font/")
_REFUSALS = {404: GoneError, 410: GoneError, 408: UnavailableError, 429: UnavailableError}


class Download(NamedTuple):
    raw: Raw
    headers: dict[str, str]
    """Those that bear on caching."""


class Unchanged(NamedTuple):
    """The site has confirmed the stored page."""

    headers: dict[str, str]


class _Redirect(NamedTuple):
    url: str


class Fetcher:
    def __init__(
        self,
        guard: AddressGuard,
        avoid: Sequence[str] = (),
        max_seconds: float = MAX_SECONDS,
        contact: str | None = None,
    ):
        self._client = new_client(guard)
        self._avoid = avoid
        self._contact = contact
        self._max_seconds = max_seconds
        self._hosts = defaultdict[str, Host](Host)
        self._robots = Shared[Protego]()

    async def fetch(
        self,
        url: str,
        known: Mapping[str, Headers] = {},
        on_slow: OnSlow = lambda: None,
        on_long: Callable[[], None] = lambda: None,
    ) -> Download | Unchanged:
        """Return the document at a canonical `url`. `known` has stored pages' headers, by URL.

        `on_long` is called when a PDF or the like begins to arrive.
        """
        visited: list[str] = []
        allowance = TimeLimit(self._max_seconds)
        # A site may send a visitor round once, to set a cookie.
        while len(visited) <= MAX_REDIRECTS and visited.count(url) < 2:
            visited.append(url)
            answer = await self._visit(url, known.get(url, {}), on_slow, on_long, allowance)
            if not isinstance(answer, _Redirect):
                return answer
            url = answer.url
            if len(visited) > 1 or url in visited:
                on_slow()
        raise UnreadableError("It redirects without end.")

    async def aclose(self) -> None:
        await self._robots.aclose()
        await self._client.aclose()

    async def _visit(
        self,
        url: str,
        stored: Headers,
        on_slow: OnSlow,
        on_long: Callable[[], None],
        allowance: TimeLimit,
    ) -> Download | Unchanged | _Redirect:
        if is_within(url, self._avoid):
            raise UnreadableError(AVOIDED)
        site = origin(url)
        self._robots.forget_failure(site)  # One bad moment must not cost a run the whole site.
        with watched(on_slow):
            rules = await self._robots.get(site, lambda: self._rules(site))
        if not rules.can_fetch(url, AGENT):
            raise UnreadableError("The site's robots.txt does not allow it to be read.")
        asks = conditions(stored)
        headers = {"Accept": _ACCEPT, **asks, **introduction(url, self._contact)}
        async with (
            self._hosts[site].turn(min(rules.crawl_delay(AGENT) or 0, MAX_CRAWL_DELAY), on_slow),
            allowance.spending() as deadline,
            self._client.stream("GET", url, headers=headers) as response,
        ):
            if response.next_request:
                return _Redirect(canonical(str(response.next_request.url)))
            if response.status_code == 304 and asks:
                return Unchanged(caching_headers(response.headers, stored))
            _check(response)
            body = await self._body(response, deadline, on_long)
        target = refresh_target(body, url)
        return _Redirect(target) if target else _download(url, response, body)

    async def _body(
        self, response: httpx2.Response, deadline: asyncio.Timeout, on_long: Callable[[], None]
    ) -> bytes:
        """Read the body. Its size is counted as it is unpacked, whatever the headers promise."""
        body = bytearray()
        promised = response.headers.get("content-length", "")
        generous = asyncio.get_running_loop().time() + 5 * self._max_seconds
        async for chunk in response.aiter_bytes():
            sniffed = len(body) >= SNIFFED_BYTES
            body += chunk
            opening = bytes(body[:SNIFFED_BYTES])
            check_size(opening, len(body))
            if not sniffed and len(body) >= SNIFFED_BYTES:
                check_size(opening, int(promised[:18]) if promised.isdecimal() else 0)
                if is_packed(opening) and not deadline.expired():
                    deadline.reschedule(generous)
                    on_long()
        return bytes(body)

    async def _rules(self, site: str) -> Protego:
        """Follow RFC 9309: no file allows everything, and a failing server allows nothing."""
        url = f"{site}/robots.txt"
        async with TimeLimit(self._max_seconds).spending():
            for _ in range(MAX_REDIRECTS):
                headers = introduction(url, self._contact)
                async with self._client.stream("GET", url, headers=headers) as response:
                    if response.is_server_error:
                        raise _refusal(response)
                    if response.is_success:
                        return await asyncio.to_thread(Protego.parse, await _opening(response))
                    if not response.next_request:
                        break
                    url = canonical(str(response.next_request.url))
        return Protego.parse("")


def _check(response: httpx2.Response) -> None:
    if response.status_code not in (200, 203):
        raise _refusal(response)
    if _media_type(response).startswith(_NOT_TEXT):
        raise UnreadableError("It is a picture, a recording or a font.")


def _refusal(response: httpx2.Response) -> UnreadableError:
    # The standard phrase: the server's own could say anything.
    code = response.status_code
    status = f"{code} {httpx2.codes.get_reason_phrase(code)}".strip()
    kind = UnavailableError if response.is_server_error else _REFUSALS.get(code, UnreadableError)
    return kind(f"The site answered {status}.")


def _media_type(response: httpx2.Response) -> str:
    return str(response.headers.get("content-type", "")).partition(";")[0].strip().lower()


def _download(url: str, response: httpx2.Response, body: bytes) -> Download:
    raw = Raw(body, url, _media_type(response), response.charset_encoding or "")
    return Download(raw, caching_headers(response.headers, {}))


async def _opening(response: httpx2.Response) -> str:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) >= _MAX_ROBOTS_BYTES:
            break
    return body[:_MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace")
