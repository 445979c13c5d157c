"""What every search service has in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from datetime import date
from typing import Any, ClassVar, TypeVar

import httpx2
from pydantic import BaseModel, ValidationError

from quoth.concurrency import patience
from quoth.records import Record
from quoth.sources.errors import SearchError
from quoth.sources.extract.document import Metadata

MAX_SECONDS = 10
BLOCKING_STATUSES = (202, 403, 418, 429)
_MAX_REPLY_BYTES = 5_000_000

Reply = TypeVar("Reply", bound=BaseModel)


class SearchResult(Record):
    """One search result."""

    url: str
    title: str = ""
    snippet: str = ""
    """What the engine showed of the page. It helps to choose pages, and is never cited."""
    paper: Metadata | None = None
    """A catalogue's record of the work at `url`."""
    abstract: str = ""
    abstract_url: str = ""
    """Where the abstract is published. It is cited if the work itself cannot be read."""


class EngineBusyError(SearchError):
    """The service may answer if it is asked again later."""

    def __init__(self, message: str, retry_after: float | None = None):
        super().__init__(message)
        self.retry_after = retry_after


class OfflineError(SearchError):
    """No connection could be made."""


class Engine(ABC):
    title: str
    url: str
    interval = 0.0
    """The least time between two requests, in seconds."""
    worth_waiting = 2.0
    """How many seconds a query waits for its turn before another service takes it."""
    refusals: ClassVar[dict[int, str]] = {}
    """What a status means for this service, where asking again will not help."""

    @abstractmethod
    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        """Return results, best first. Raises `SearchError` if the service gave no answer."""

    def check(self, status: int, headers: Mapping[str, str]) -> None:
        if status == 200:
            return
        if status in self.refusals:
            raise SearchError(f"{self.title} {self.refusals[status]}")
        wait = number_in(headers, "retry-after")
        if status in BLOCKING_STATUSES:
            raise EngineBusyError(
                f"{self.title} blocked the search or limited its rate ({status})", wait
            )
        message = f"{self.title} answered with an error ({status})"
        raise (
            EngineBusyError(message, wait)
            if status >= 500 or status == 408
            else SearchError(message)
        )

    def nonsense(self) -> SearchError:
        return SearchError(f"{self.title} answered with something other than search results")


class Api(Engine):
    """A service with a documented interface."""

    def __init__(self, client: httpx2.AsyncClient):
        self._client = client

    async def ask(self, shape: type[Reply], method: str, url: str, **request: Any) -> Reply:
        try:
            return shape.model_validate_json(await self.send(method, url, **request))
        except ValidationError:
            raise self.nonsense() from None

    async def send(self, method: str, url: str, **request: Any) -> bytes:
        # Errors are not chained or quoted, because a request may carry a key.
        try:
            async with (
                patience(MAX_SECONDS),
                self._client.stream(method, url, **request) as response,
            ):
                self.check(response.status_code, response.headers)
                return await self._body(response)
        except (httpx2.ConnectError, httpx2.ProxyError):
            raise OfflineError(f"{self.title} could not be reached") from None
        except TimeoutError:
            raise OfflineError(f"{self.title} did not answer in {MAX_SECONDS} seconds") from None
        except (httpx2.HTTPError, OSError):
            raise EngineBusyError(f"{self.title} broke off its answer") from None

    async def _body(self, response: httpx2.Response) -> bytes:
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > _MAX_REPLY_BYTES:
                raise self.nonsense()
        return bytes(body)


def number_in(headers: Mapping[str, str], name: str) -> int | None:
    value = headers.get(name, "")
    return int(value[:9]) if value.isdecimal() else None


def period(since: date | None) -> str | None:
    """Return the shortest of the usual periods that reaches back to `since`."""
    if since is None:
        return None
    days = (date.today() - since).days
    spans = {"day": 1, "week": 7, "month": 30, "year": 365}
    return next((name for name, span in spans.items() if days < span), None)
