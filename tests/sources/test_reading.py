"""Searching, fetching and storing together: what a researcher gets from the web."""

import asyncio
import threading
from datetime import date, timedelta

import pytest

from quoth.sources.fetch import hosts
from quoth.sources.search.catalogs import OpenAlex
from quoth.team.reading import gathering
from tests.support.site import PAGES, Reply, as_json, hang, page, redirect, without_end

GOOD = ["/barrage", "/wildlife", "/costs"]
NEVER = timedelta(0)


@pytest.fixture
def search(open_web):
    async def search(pages=3, query="tidal barrage", catalog="web", **options):
        async with open_web(**options) as web:
            return await web.search(query, pages, catalog)

    return search


def paths(site, haul):
    return [each.source.url.removeprefix(site.url) for each in haul.snapshots]


def reasons(site, haul):
    return {each.url.removeprefix(site.url): each.reason for each in haul.skipped}


async def test_only_as_many_pages_as_wanted_are_read_in_their_order(search, site, monkeypatch):
    monkeypatch.setattr(hosts, "SLOW_SECONDS", 60)
    site.results = GOOD

    assert paths(site, await search(2)) == GOOD[:2]
    assert set(site.fetched) == set(GOOD[:2])


async def test_the_next_result_takes_the_place_of_each_bad_one(search, site, monkeypatch):
    monkeypatch.setattr(hosts, "SLOW_SECONDS", 0.05)
    monkeypatch.setattr(gathering, "_GRACE_SECONDS", 1)
    bad = {
        "/hang": hang,
        "/drip": without_end(b".", pause=0.01),
        "/error": Reply(status=500),
        "/shell": '<div id="root"></div><script src="app.js"></script>',
    }
    site.pages |= bad | {"/echo": page("tidal barrage", "All about tidal barrage.")}
    site.results = [*bad, "/echo", *GOOD]

    haul = await search()

    assert paths(site, haul)[:3] == GOOD
    assert set(reasons(site, haul)) >= {"/hang", "/drip"}
    assert "slow" in reasons(site, haul)["/hang"]


async def test_a_slow_page_is_left_behind_when_nothing_can_replace_it(search, site, monkeypatch):
    monkeypatch.setattr(hosts, "SLOW_SECONDS", 0.05)
    monkeypatch.setattr(gathering, "_GRACE_SECONDS", 0)
    site.pages["/hang"] = hang
    site.results = ["/hang", "/barrage"]

    haul = await search(2)

    assert paths(site, haul) == ["/barrage"]
    assert reasons(site, haul) == {"/hang": "It was too slow to wait for."}


async def test_a_slow_page_is_waited_for_when_there_is_no_other(search, site, monkeypatch):
    monkeypatch.setattr(hosts, "SLOW_SECONDS", 0)
    monkeypatch.setattr(gathering, "_GRACE_SECONDS", 0)
    site.pages["/slow"] = lambda request: threading.Event().wait(0.1) or PAGES["/barrage"]
    site.results = ["/slow"]

    assert paths(site, await search()) == ["/slow"]


@pytest.mark.parametrize("late", ["/barrage", "/mirror", "/error", "/wildlife"])
async def test_the_same_pages_are_read_whichever_comes_last(search, site, monkeypatch, late):
    monkeypatch.setattr(hosts, "SLOW_SECONDS", 0)
    monkeypatch.setattr(gathering, "_GRACE_SECONDS", 60)
    site.pages |= {"/mirror": PAGES["/barrage"], "/error": Reply(status=500)}
    reply = site.pages[late]
    site.pages[late] = lambda request: threading.Event().wait(0.3) or reply
    site.results = ["/barrage", "/mirror", "/error", "/wildlife", "/costs"]

    haul = await search(2)

    assert (paths(site, haul), [*reasons(site, haul)]) == (GOOD[:2], ["/error"])


async def test_copies_of_a_page_count_once(search, site):
    site.pages |= {"/mirror": PAGES["/barrage"], "/moved": redirect("/barrage")}
    site.results = ["/barrage", "/barrage?utm_source=x#top", "/mirror", "/moved", "/costs"]

    haul = await search(2)

    assert len(haul.snapshots) == 2 and paths(site, haul)[1] == "/costs"


async def test_researchers_who_ask_at_once_share_one_search_and_one_fetch(open_web, site):
    site.results = GOOD
    async with open_web() as web:
        hauls = await asyncio.gather(*(web.search(q, 3) for q in ("Tides", "tides ", "eels")))

    assert [paths(site, haul) for haul in hauls] == [GOOD] * 3
    assert (len(site.queries), site.fetched.total()) == (2, 3)


async def test_an_empty_list_of_results_is_not_kept(search, site):
    site.results = []
    assert (await search()).failure is None
    site.results = GOOD
    assert paths(site, await search()) == GOOD


async def test_an_old_page_is_confirmed_without_being_sent_again(search, site, library):
    fresh = Reply(PAGES["/barrage"], headers={"ETag": '"1"'})
    site.pages["/page"] = lambda asked: (
        Reply(status=304) if asked.headers["If-None-Match"] else fresh
    )
    site.results = ["/page"]
    (first,) = (await search()).snapshots
    fresh.body = PAGES["/costs"]

    (second,) = (await search(reuse=NEVER)).snapshots

    assert (second.text, site.fetched["/page"]) == (first.text, 2)
    assert library.snapshots.get(first.source.id).source.retrieved > first.source.retrieved


async def test_a_long_query_is_cut_to_what_services_accept(search, site):
    await search(query="tidal\x00barrage " * 200)
    assert site.queries == [" ".join(["tidal barrage"] * 25)]


async def test_pages_from_before_the_date_asked_for_are_skipped(search, site):
    dated = '<head><meta name="date" content="2019-01-01">'
    site.pages["/barrage"] = PAGES["/barrage"].replace("<head>", dated)
    site.results = GOOD

    haul = await search(since=date(2024, 1, 1))

    assert paths(site, haul) == GOOD[1:]
    assert "published on 2019-01-01" in reasons(site, haul)["/barrage"]


async def test_avoided_sites_are_left_out_and_preferred_ones_come_first(open_web, site):
    site.pages["/moved"] = redirect("/cheese")
    site.results = [*GOOD, "/moved"]
    avoid = [f"{site.host}/barrage", f"{site.host}/cheese"]

    async with open_web(avoid=avoid, prefer=[f"{site.host}/costs"]) as web:
        haul, linked = await web.search("barrage", 4), await web.read(f"{site.url}/moved")

    assert (paths(site, haul), linked.snapshots) == (["/costs", "/wildlife"], ())
    assert set(reasons(site, haul)) == {"/barrage", "/moved"}
    assert not site.fetched.keys() & {"/barrage", "/cheese"}


async def test_the_agent_is_named_and_only_search_is_told_the_contact(search, site):
    agents = []
    site.pages["/page"] = lambda asked: agents.append(asked.headers["User-Agent"]) or "Text"
    site.pages["/search"] = lambda asked: site.pages["/page"](asked) and site.search(asked)
    site.results = ["/page"]

    await search(environment={"QUOTH_CONTACT": "me@a.example"})

    assert [agent.startswith("Quoth/") for agent in agents] == [True, True]
    assert ["me@a.example" in agent for agent in agents] == [True, False]


@pytest.fixture
def find_paper(search, site, monkeypatch):
    work = {
        "id": f"{site.url}/W1",
        "doi": "https://doi.org/10.1234/eels",
        "title": "Eels and turbines",
        "publication_date": "2021-01-04",
        "is_retracted": True,
        "authorships": [{"author": {"display_name": "Li Wei"}}],
        "best_oa_location": {"landing_page_url": f"{site.url}/wildlife"},
        "abstract_inverted_index": {"Eels": [0], "wait.": [1]},
    }
    site.pages["/works"] = as_json({"results": [work]})
    monkeypatch.setattr(OpenAlex, "url", f"{site.url}/works")
    return lambda: search(catalog="openalex", environment={"QUOTH_SEARCH": "openalex"})


async def test_a_paper_keeps_its_record_when_it_is_fetched_again(find_paper, search, site, library):
    (paper,) = (await find_paper()).snapshots
    site.results = ["/wildlife"]
    await search(reuse=NEVER)

    for source in (paper.source, library.snapshots.latest(f"{site.url}/wildlife").source):
        assert (source.authors, source.year, source.doi) == (("Li Wei",), 2021, "10.1234/eels")
        assert source.retracted


async def test_a_page_that_is_another_work_does_not_take_the_record(find_paper, site):
    other = '<head><meta name="citation_doi" content="10.9999/other">'
    site.pages["/wildlife"] = PAGES["/wildlife"].replace("<head>", other)

    source = (await find_paper()).snapshots[0].source

    assert (source.doi, source.authors, source.retracted) == ("10.9999/other", (), False)


async def test_the_abstract_stands_in_for_a_paper_behind_a_wall(find_paper, site):
    site.pages["/wildlife"] = Reply(status=403)

    haul = await find_paper()

    assert (paths(site, haul), haul.snapshots[0].text) == (["/W1"], "Eels wait.")
    assert "403 Forbidden. Its abstract" in reasons(site, haul)["/wildlife"]


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        (Reply(status=404), "gone"),
        (Reply(status=410), "gone"),
        (Reply(status=503), "unavailable"),
        (Reply(status=429), "unavailable"),
        (lambda request: None, "unavailable"),
        (Reply(status=403), "unusable"),
        (Reply(b"GIF89a", headers={"Content-Type": "image/gif"}), "unusable"),
    ],
)
async def test_a_skipped_page_says_whether_it_may_come_back(open_web, site, answer, state):
    site.pages["/page"], site.results = answer, ["/page"]

    async with open_web() as web:
        read, found = await web.read(f"{site.url}/page"), await web.search("tides", 1)

    assert [each.state for each in (*read.skipped, *found.skipped)] == [state, state]


@pytest.mark.parametrize(("failures", "read"), [(1, ["/first"]), (9, [])])
async def test_a_best_result_that_was_unavailable_gets_one_more_try(open_web, site, failures, read):
    replies = iter([Reply(status=500)] * failures)
    site.pages["/first"] = lambda request: next(replies, PAGES["/barrage"])
    site.results = ["/first"]
    async with open_web() as web:
        hauls = [await web.search(query, 1) for query in ("tides", "barrage", "estuary")]

    assert [paths(site, haul) for haul in hauls] == [[], read, read]
    assert site.fetched == {"/first": 2}
