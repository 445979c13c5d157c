"""Who is asked, in which order and how often."""

import asyncio
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from quoth.settings.sources import SourceSettings
from quoth.sources.errors import SearchError
from quoth.sources.search import pacing
from quoth.sources.search.apis import Searxng
from quoth.sources.search.searcher import Searcher, searchers
from tests.support.site import Reply, Site, closed_url

KEYLESS = ("duckduckgo", "startpage", "yahoo")
CATALOGS = ("wikipedia", "arxiv", "openalex")
SEARXNG = {"QUOTH_SEARXNG_URL": "http://searx.example"}


@pytest.fixture
def spare():
    with Site(results=["/cheese"]) as spare:
        yield spare


@pytest.fixture
def engines(client, site, spare):
    site.results = ["/barrage"]
    return [Searxng(client, site.url), Searxng(client, spare.url)]


@pytest.mark.parametrize(
    ("environment", "services"),
    [
        ({}, (*KEYLESS, *CATALOGS)),
        ({"TAVILY_API_KEY": "k"}, ("tavily", *KEYLESS, *CATALOGS)),
        ({**SEARXNG, "BRAVE_API_KEY": "k"}, ("searxng",)),
        ({**SEARXNG, "QUOTH_SEARCH": "arXiv"}, ("searxng", "arxiv")),
        ({"QUOTH_SEARCH": "Yahoo, duckduckgo", "BRAVE_API_KEY": "k"}, ("yahoo", "duckduckgo")),
    ],
)
def test_queries_go_only_where_the_settings_say(environment, services):
    assert SourceSettings.model_validate(environment).services == services


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("QUOTH_SEARCH", "gooogle", "not one of"),
        ("QUOTH_SEARCH", "brave", "needs BRAVE_API_KEY"),
        ("QUOTH_SEARXNG_URL", "localhost:8080", "as a URL"),
        ("QUOTH_ALLOW_HOSTS", "wiki.internal", "host:port"),
        ("QUOTH_CONTACT", "me\r\nX: y", "e-mail"),
        ("BRAVE_API_KEY", "a b", "no key has"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_remedy(name, value, message):
    with pytest.raises(ValidationError, match=message):
        SourceSettings.model_validate({name: value})


async def test_a_long_pause_holds_for_every_run_and_is_not_waited_for(engines, site, spare):
    site.pages["/search"] = Reply(status=429, headers={"Retry-After": "300"})

    for query in ("tides", "eels"):
        assert (await Searcher(engines).search(query))[0].url == f"{spare.url}/cheese"
    with pytest.raises(SearchError, match="limited its rate"):
        await Searcher(engines[:1]).search("silt")

    assert site.queries == ["tides"]


async def test_a_service_that_always_refuses_is_asked_a_bounded_number_of_times(engines, site):
    site.pages["/search"] = Reply(status=429)
    with pytest.raises(SearchError, match=r"Search failed.*429.*--sources"):
        await Searcher(engines[:1]).search("tides")
    assert len(site.queries) == 4


async def test_a_fault_that_will_not_pass_is_mentioned_once_and_then_avoided(engines, site, spare):
    site.pages["/search"] = Reply(status=403)
    notices = []
    web = Searcher(engines, notices.append)

    for query in ("tides", "eels"):
        await web.search(query)

    assert (site.queries, spare.queries) == (["tides"], ["tides", "eels"])
    assert ["search.formats" in notice.text for notice in notices] == [True]


async def test_offline_is_told_from_blocked(client):
    with pytest.raises(SearchError, match=r"Search is offline.*--sources"):
        await Searcher([Searxng(client, closed_url())]).search("tides")


async def test_a_long_queue_spills_over_to_the_next_service(engines, site, spare):
    engines[0].interval, engines[0].worth_waiting = 3_600, 0

    await asyncio.gather(*map(Searcher(engines).search, ("tides", "eels", "silt")))

    assert (site.queries, sorted(spare.queries)) == (["tides"], ["eels", "silt"])


async def test_turns_keep_their_distance_and_pauses_double(monkeypatch):
    clock = SimpleNamespace(now=0.0)

    async def sleep(seconds):
        clock.now += seconds

    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(pacing, "asyncio", SimpleNamespace(sleep=sleep))
    monkeypatch.setattr(pacing, "_FIRST_PAUSE_SECONDS", 4)
    monkeypatch.setattr("quoth.backoff.random.uniform", min)
    pace = pacing.Pace()

    turns = [await pace.turn(lambda: 3, patience=60) for _ in range(2)]
    for _ in range(2):
        clock.now += 1
        for began in turns[-2:]:  # Two requests in flight are refused together.
            pace.refused(began, "busy", None)
        turns.append(await pace.turn(lambda: 3, patience=60))

    assert turns == [0, 3, 8, 17]


@pytest.mark.parametrize("prefix", ["", "async "])
async def test_an_installed_package_adds_an_engine(tmp_path, monkeypatch, client, prefix):
    module = f"shelf_{len(prefix)}"
    (tmp_path / f"{module}.py").write_text(
        f"{prefix}def search(query, since):\n    return [{{'tides': 'https://a.example/'}}[query]]"
    )
    (record := tmp_path / "shelf-1.dist-info").mkdir()
    (record / "METADATA").write_text("Name: shelf\nVersion: 1")
    (record / "entry_points.txt").write_text(f"[quoth.search_engines]\nShelf = {module}:search")
    monkeypatch.syspath_prepend(tmp_path)
    web = searchers(SourceSettings.model_validate({"QUOTH_SEARCH": "shelf"}), client)["web"]

    assert [hit.url for hit in await web.search("tides")] == ["https://a.example/"]
    with pytest.raises(SearchError, match=r"shelf failed \(KeyError\)"):
        await web.search("eels")
