"""Results on another subject are not fetched, and the one that matters is waited for."""

import asyncio
import threading

import pytest

from quoth.sources.extract.parsing import parse
from quoth.sources.fetch import hosts
from quoth.sources.search.catalogs import OpenAlex
from quoth.team.reading import gathering
from tests.support.site import PAGES, Reply, as_json, hang

QUERY = "Marrow Bay tidal barrage turbines capacity"
BARRAGE = ("/barrage", "The Marrow Bay tidal barrage", "Its 16 turbines have a capacity of 192 MW.")
COSTS = ("/costs", "What the Marrow Bay barrage costs", "Each of its turbines is overhauled.")
CHEESE = ("/cheese", "Making Orlen cheese", "Orlen is a hard cheese made from goats' milk.")


@pytest.fixture
def search(open_web, site):
    async def search(*results, query=QUERY, pages=5, **options):
        listed = [{"url": site.url + p, "title": t, "content": c} for p, t, c in results]
        site.pages["/search"] = as_json({"results": listed})
        async with open_web(**options) as web:
            found = await web.search(query, pages)
        return [each.source.url.removeprefix(site.url) for each in found.snapshots]

    return search


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(hosts, "SLOW_SECONDS", 0)
    monkeypatch.setattr(gathering, "_GRACE_SECONDS", 0)


def late(answer):
    return lambda request: threading.Event().wait(1) or answer


async def test_a_result_on_another_subject_is_not_fetched(search, site):
    assert await search(BARRAGE, CHEESE, COSTS) == ["/barrage", "/costs"]
    assert "/cheese" not in site.fetched


async def test_another_company_s_report_is_not_fetched_though_its_snippet_fits(search, site):
    site.pages["/boeing-2022-annual-report.pdf"] = PAGES["/barrage"]
    snippet = "Total revenues in 2022 rose by 7 percent, and the net loss widened."
    names = ("Boeing", "Nike", "Pepsico")

    await search(
        *((f"/{n.lower()}-2022-annual-report.pdf", f"{n} annual report", snippet) for n in names),
        query="Boeing 2022 total revenues",
    )

    assert list(site.fetched) == ["/boeing-2022-annual-report.pdf"]


async def test_a_result_that_fails_or_only_echoes_keeps_no_other_out(search, site):
    site.pages |= {"/barrage": Reply(status=404), "/echo": PAGES["/wildlife"]}
    assert await search(BARRAGE, ("/echo", QUERY, QUERY), CHEESE) == ["/echo", "/cheese"]


async def test_the_best_result_is_waited_for_though_others_are_in(search, site, impatient):
    site.pages["/barrage"] = late(PAGES["/barrage"])
    assert (await search(BARRAGE, COSTS, pages=1))[0] == "/barrage"


async def test_a_lesser_result_that_hangs_is_not(search, site, impatient):
    site.pages["/costs"] = hang
    assert await search(BARRAGE, COSTS) == ["/barrage"]


async def test_a_page_that_has_arrived_is_parsed_however_long_that_takes(search):
    class Busy:
        def warm(self):
            pass

        async def parse(self, raw):
            await asyncio.sleep(2 if raw.url.endswith("/costs") else 0)
            return parse(raw)

    assert await search(BARRAGE, COSTS, parsers=Busy()) == ["/barrage", "/costs"]


async def test_abstracts_stand_in_while_a_crawl_delay_holds_papers_back(
    open_web, site, impatient, monkeypatch
):
    def work(name):
        return {
            "id": f"{site.url}/abstract-{name}",
            "title": QUERY,
            "best_oa_location": {"pdf_url": f"{site.url}/{name}"},
            "abstract_inverted_index": {"Turbines": [0], "turn.": [1]},
        }

    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 30"
    site.pages["/works"] = as_json({"results": [work("costs")]})
    monkeypatch.setattr(OpenAlex, "url", f"{site.url}/works")
    async with open_web({"QUOTH_SEARCH": "openalex"}) as web:
        await web.read(f"{site.url}/barrage")
        found = await web.search(QUERY, 5, "openalex")

    assert [each.text for each in found.snapshots] == ["Turbines turn."]
    assert "/costs" not in site.fetched
