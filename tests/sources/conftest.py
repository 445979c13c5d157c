from datetime import timedelta

import pytest

from quoth.library import Library
from quoth.records import now
from quoth.settings.memory import MemorySettings
from quoth.settings.sources import SourceSettings
from quoth.sources.extract.parsing import parse
from quoth.sources.fetch.transport import new_client
from quoth.sources.search import pacing
from quoth.team.reading import WebCollection
from tests.support.site import Site


@pytest.fixture(autouse=True)
def no_proxy_and_brief_pauses(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.setattr(pacing, "_FIRST_PAUSE_SECONDS", 0.01)
    pacing.pace_of.cache_clear()


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
async def client():
    async with new_client(guard=None) as client:
        yield client


@pytest.fixture
def library(workspace):
    library = Library(workspace, MemorySettings())
    yield library
    library.close()


class _ParsersHere:
    """The real parsers, without a process to start for each test."""

    def warm(self):
        pass

    async def parse(self, raw):
        return parse(raw)


@pytest.fixture
def open_web(site, library):
    def open_web(environment=(), reuse=timedelta(days=1), **options):
        settings = SourceSettings.model_validate(site.environment | dict(environment))
        options.setdefault("parsers", _ParsersHere())
        return WebCollection(settings, library.snapshots, reuse_after=now() - reuse, **options)

    return open_web
