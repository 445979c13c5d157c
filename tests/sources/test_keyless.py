"""The real `ddgs` client, with its requests sent to a loopback server."""

import asyncio
import time
from datetime import date, timedelta
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import pytest
from ddgs.engines import ENGINES
from ddgs.http_client import HttpClient

from quoth import Assistant
from quoth.settings import Settings
from quoth.settings.sources import SourceSettings
from quoth.sources.errors import SearchError
from quoth.sources.search import blocks, pacing
from quoth.sources.search.keyless import DuckDuckGo, Keyless, Startpage, Yahoo
from quoth.sources.search.searcher import searchers
from tests.support.site import TOPIC, Reply, closed_url, in_turn

FOUND = "https://a.example/a%2Fb?x=1&y=2%263"
PACKED = quote(FOUND, safe="")
RESULTS = {
    "/duckduckgo": '<div class="result__body"><h2>Ad</h2><a href="https://duckduckgo.com/y.js?a">'
    '</a></div><div class="result__body"><h2>Tides</h2>'
    f'<a href="//duckduckgo.com/l/?uddg={PACKED}&amp;rut=1">About anomaly-modal</a></div>',
    "/startpage": f'<div class="result css-1"><a href="{FOUND}"><h2>Tides</h2></a></div>',
    "/yahoo": '<div><div class="compTitle">'
    f'<a href="https://r.search.yahoo.com/RU={PACKED}/RK=2/RS=x"><h3>Tides</h3></a></div></div>',
}
NOTHING = {
    "/duckduckgo": '<html><span class="no-results">No results.</span></html>',
    "/startpage": "<html><h2>Uh-oh, there are no results for this search.</h2></html>",
    "/yahoo": "<html><p>We did not find results for: <b>the tides</b>.</p></html>",
}
PROOF_OF_WORK = '<html><script id="anubis_challenge">{}</script>Verifying your request</html>'


@pytest.fixture(autouse=True)
def send_to(site, monkeypatch, tmp_path):
    """Only the address is changed: a request for yahoo.com goes to /yahoo."""
    request = HttpClient.request

    def send_to(base):
        def rerouted(self, method, url, **rest):
            return request(self, method, f"{base}/{urlsplit(url).hostname.split('.')[-2]}", **rest)

        monkeypatch.setattr(HttpClient, "request", rerouted)

    site.pages |= {path: f"<html><body>{results}</body>" for path, results in RESULTS.items()}
    monkeypatch.setattr(Keyless, "interval", 0)
    monkeypatch.setattr(blocks, "user_cache_path", lambda _: tmp_path)
    send_to(site.url)
    return send_to


@pytest.fixture
def search(client):
    async def search(**environment):
        web = searchers(SourceSettings.model_validate(environment), client)["web"]
        return [hit.url for hit in await web.search("the tides")]

    return search


@pytest.mark.parametrize("engine", [DuckDuckGo, Startpage, Yahoo])
async def test_an_address_arrives_as_it_was_published(engine):
    assert [hit.url for hit in await engine().search("the tides", None)] == [FOUND]


async def test_by_default_only_duckduckgo_is_asked(search, site):
    assert await search() == [FOUND]
    assert site.fetched == {"/duckduckgo": 1}


async def test_a_bang_is_disarmed_and_the_region_follows_the_language(site):
    await DuckDuckGo().search("!w 青岚茶", None)
    assert site.requests == [f"/duckduckgo?q=w+{quote('青岚茶')}&b=&kl=cn-zh"]


async def test_yahoo_is_told_the_language_and_no_span_that_it_lacks(site):
    cookies, page = [], site.pages["/yahoo"]
    site.pages["/yahoo"] = lambda request: cookies.append(request.headers["Cookie"]) or page
    await Yahoo().search("青岚茶", date.today() - timedelta(days=200))
    assert "vl=lang_zh_chs" in cookies[0]
    assert "btf" not in site.requests[0]


async def test_two_passing_errors_are_waited_out(search, site):
    error = Reply("Sorry", 502)
    site.pages["/duckduckgo"] = in_turn(error, error, site.pages["/duckduckgo"])

    assert await search(QUOTH_SEARCH="duckduckgo") == [FOUND]
    assert site.fetched == {"/duckduckgo": 3}


@pytest.mark.parametrize("status", [202, 429])
async def test_a_block_is_left_alone_for_an_hour_by_later_processes_too(
    search, site, monkeypatch, status
):
    site.pages["/duckduckgo"] = in_turn(Reply("Slow down", status), site.pages["/duckduckgo"])

    async def in_a_new_process(minutes):
        pacing.pace_of.cache_clear()
        monkeypatch.setattr(blocks, "time", SimpleNamespace(**vars(time)))
        blocks.time.time = lambda: time.time() + 60 * minutes
        return await search(QUOTH_SEARCH="duckduckgo")

    for minutes in (0, 59):
        with pytest.raises(SearchError, match=r"blocked.* until \d\d:\d\d.*BRAVE_API_KEY"):
            await in_a_new_process(minutes)
    assert site.fetched == {"/duckduckgo": 1}
    assert await in_a_new_process(76) == [FOUND]


async def test_a_run_whose_engines_all_test_for_robots_has_failed(site, workspace):
    site.pages |= dict.fromkeys(RESULTS, PROOF_OF_WORK)
    settings = Settings.load(workspace.root, {"QUOTH_SEARCH": "duckduckgo,startpage,yahoo"})

    async with Assistant(settings=settings) as assistant:
        result = await assistant.research(TOPIC, depth="quick")

    assert (result.status, result.report) == ("failed", None)
    assert "Startpage answered with a test" in result.message and "--sources" in result.message


async def test_an_engine_that_ddgs_has_dropped_is_passed_over(search, monkeypatch):
    monkeypatch.delitem(ENGINES["text"], "duckduckgo")
    assert await search() == [FOUND]
    with pytest.raises(SearchError, match="dropped from the installed version of ddgs"):
        await search(QUOTH_SEARCH="duckduckgo")


async def test_queries_at_once_are_spread_over_the_engines(client, site, monkeypatch):
    monkeypatch.setattr(Keyless, "interval", 3600)
    web = searchers(SourceSettings(), client)["web"]
    await asyncio.gather(*map(web.search, ("tides", "eels", "silt")))
    assert site.fetched == {"/duckduckgo": 1, "/startpage": 2, "/yahoo": 1}


@pytest.mark.parametrize(
    "block",
    [Reply(status=202), '<div class="anomaly-modal">Select the ducks</div>', "", "<!-- -->"],
)
async def test_a_block_leads_to_the_next_engine_and_is_never_no_results(search, site, block):
    site.pages["/duckduckgo"] = block

    assert await search() == [FOUND]
    with pytest.raises(SearchError, match=r"Search failed: DuckDuckGo .*--sources"):
        await search(QUOTH_SEARCH="duckduckgo")


async def test_nothing_found_is_believed_once_the_others_agree(search, site):
    site.pages |= {path: NOTHING[path] for path in ("/duckduckgo", "/startpage")}
    assert await search() == [FOUND]

    site.pages |= NOTHING
    assert await search() == []


async def test_with_no_network_a_run_says_so_and_points_to_own_files(send_to, workspace):
    send_to(closed_url())
    settings = Settings.load(workspace.root, {"QUOTH_SEARCH": "duckduckgo,startpage,yahoo"})

    async with Assistant(settings=settings) as assistant:
        result = await assistant.research(TOPIC, depth="quick")

    assert (result.status, result.report) == ("failed", None)
    assert "Search is offline" in result.message and "--sources" in result.message
