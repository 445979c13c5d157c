"""Search that keeps going: the next service when one refuses, and the first again after a pause."""

import time
from collections.abc import Callable, Sequence
from datetime import date

import httpx2

from quoth.events import Emit, Notice, ignore
from quoth.settings.sources import CATALOGS, SourceSettings
from quoth.sources.errors import SearchError
from quoth.sources.search.apis import Brave, Searxng, Tavily
from quoth.sources.search.catalogs import Arxiv, OpenAlex, Wikipedia
from quoth.sources.search.engine import Engine, EngineBusyError, OfflineError, SearchResult
from quoth.sources.search.installed import Installed
from quoth.sources.search.keyless import DuckDuckGo, Startpage, Yahoo
from quoth.sources.search.pacing import MAX_WAIT_SECONDS, pace_of

# Brave's limits, which are the tightest.
MAX_QUERY_CHARACTERS = 400
MAX_QUERY_WORDS = 50
_MAX_ATTEMPTS = 4


def sendable(query: str) -> str:
    """Return the query as every service accepts it."""
    printable = "".join(letter if letter.isprintable() else " " for letter in query[:2000])
    return " ".join(printable.split()[:MAX_QUERY_WORDS])[:MAX_QUERY_CHARACTERS]


def searchers(
    settings: SourceSettings, client: httpx2.AsyncClient, emit: Emit = ignore
) -> dict[str, "Searcher"]:
    """Return a searcher for each catalogue that the settings allow. There is always `web`."""
    engines = {name: _engine(name, settings, client) for name in settings.services}
    web = [engine for name, engine in engines.items() if name not in CATALOGS]
    return {
        "web": Searcher(web or list(engines.values()), emit),
        **{name: Searcher([engines[name]]) for name in CATALOGS if name in engines},
    }


def _engine(name: str, settings: SourceSettings, client: httpx2.AsyncClient) -> Engine:
    makers: dict[str, Callable[[], Engine]] = {
        "searxng": lambda: Searxng(client, settings.searxng_url or ""),
        "brave": lambda: Brave(client, settings.brave_key),
        "tavily": lambda: Tavily(client, settings.tavily_key),
        "duckduckgo": DuckDuckGo,
        "startpage": Startpage,
        "yahoo": Yahoo,
        "wikipedia": lambda: Wikipedia(client),
        "arxiv": lambda: Arxiv(client),
        "openalex": lambda: OpenAlex(client, settings.openalex_key),
    }
    return makers[name]() if name in makers else Installed(name)


class Searcher:
    """One run's use of some services that can stand in for each other."""

    def __init__(self, engines: Sequence[Engine], emit: Emit = ignore):
        self._engines = engines
        self._emit = emit
        self._broken: set[Engine] = set()
        self._mentioned: set[Engine] = set()
        self.name = " ".join(engine.url for engine in engines)

    async def search(self, query: str, since: date | None = None) -> list[SearchResult]:
        """Return the first results. Raises `SearchError`, with a remedy, if nothing answers."""
        hopeful, answered = list(self._engines), False
        failures: dict[Engine, SearchError] = {}
        give_up = time.monotonic() + MAX_WAIT_SECONDS
        for _ in range(_MAX_ATTEMPTS * len(self._engines)):
            if not hopeful:
                break
            engine, *others = sorted(hopeful, key=self._delay)
            # Waiting for a turn is given up as soon as another service would be quicker.
            patience = min([give_up - time.monotonic(), *(self._delay(o)[0] for o in others)])
            try:
                hits = await _ask(engine, query, since, patience)
            except SearchError as error:
                failures[engine] = error
                if not isinstance(error, EngineBusyError):
                    self._broken.add(engine)
                if engine in self._broken or time.monotonic() + self._delay(engine)[0] > give_up:
                    hopeful.remove(engine)
                continue
            self._broken.discard(engine)
            self._mention(failures, engine)
            if hits:
                return hits
            # Another index may have what this one lacks, so the others are asked if they are free.
            hopeful, answered = [o for o in hopeful if o in others and not self._delay(o)[0]], True
        if answered:
            return []
        raise SearchError(_explain(list(failures.values())))

    def _delay(self, engine: Engine) -> tuple[float, float]:
        """Return what counts against an engine: a pause or a past failure, then a long queue."""
        pace = pace_of(engine.url)
        pause = pace.pause_left + (MAX_WAIT_SECONDS if engine in self._broken else 0)
        return pause, max(0.0, pace.queue_seconds(engine.interval) - engine.worth_waiting)

    def _mention(self, failures: dict[Engine, SearchError], answering: Engine) -> None:
        """Say once what will not mend itself, or a wrong key would go unnoticed for good."""
        for engine in (failures.keys() & self._broken) - self._mentioned:
            self._mentioned.add(engine)
            self._emit(Notice(text=f"{failures[engine]}. Searching {answering.title} instead."))


async def _ask(
    engine: Engine, query: str, since: date | None, patience: float
) -> list[SearchResult]:
    pace = pace_of(engine.url)
    began = await pace.turn(lambda: engine.interval, max(0.0, patience))
    if began is None:
        raise EngineBusyError(pace.reason)
    try:
        hits = await engine.search(query, since)
    except EngineBusyError as error:
        pace.refused(began, str(error), error.retry_after)
        raise
    pace.succeeded()
    return hits


def _explain(failures: Sequence[SearchError]) -> str:
    causes = "; ".join(map(str, failures))
    if all(isinstance(failure, OfflineError) for failure in failures):
        return (
            f"Search is offline: {causes}. Check the network connection and any proxy, "
            "or research your own files with --sources PATH."
        )
    return (
        f"Search failed: {causes}. Try again later, set up another service (QUOTH_SEARXNG_URL, "
        "BRAVE_API_KEY or TAVILY_API_KEY), or research your own files with --sources PATH."
    )
