"""Search engines that other packages provide."""

import inspect
from datetime import date
from importlib.metadata import entry_points

from pydantic import TypeAdapter

from quoth.concurrency import in_network_thread, patience
from quoth.settings.sources import ENGINE_GROUP
from quoth.sources.errors import SearchError
from quoth.sources.search.engine import Engine, SearchResult

_MAX_SECONDS = 30


class Installed(Engine):
    """An entry point to `search(query, since) -> list[str]`, which may be async."""

    def __init__(self, name: str):
        self.title, self.url = name, f"{ENGINE_GROUP}:{name}"

    async def search(self, query: str, since: date | None) -> list[SearchResult]:
        try:
            async with patience(_MAX_SECONDS):
                found = await in_network_thread(lambda: self._call(query, since))
                found = await found if inspect.isawaitable(found) else found
            return [SearchResult(url=url) for url in TypeAdapter(list[str]).validate_python(found)]
        except Exception as error:
            # Its own message is left out, because it may hold a key.
            failure = type(error).__name__
            raise SearchError(f"The search engine {self.title} failed ({failure})") from error

    def _call(self, query: str, since: date | None) -> object:
        points = entry_points(group=ENGINE_GROUP)
        point = next(point for point in points if point.name.lower() == self.title)
        return point.load()(query, since)
