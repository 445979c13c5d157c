"""A stored page is used without a request only while HTTP's rules say that it is fresh."""

from datetime import timedelta
from email.utils import format_datetime

import pytest

from quoth.records import now
from quoth.sources.fetch.caching import is_fresh
from tests.support.site import PAGES, Reply, redirect

OLD, NEW = PAGES["/barrage"], PAGES["/barrage"].replace("1,340", "1,560")
HOUR = {"Cache-Control": "max-age=3600"}


def date(**later):
    return format_datetime(now() + timedelta(**later), usegmt=True)


@pytest.fixture
def read(open_web, site):
    async def read(path="/page", **options):
        async with open_web(**options) as web:
            (snapshot,) = (await web.read(site.url + path)).snapshots
        return snapshot

    return read


def tagged(body, tag, confirming=(), **headers):
    def answer(request):
        if request.headers["If-None-Match"] == tag:
            return Reply(status=304, headers=dict(confirming))
        return Reply(body, headers={"ETag": tag, **headers})

    return answer


@pytest.mark.parametrize(
    ("headers", "fresh"),
    [
        ({}, False),
        ({"cache-control": "public, Max-Age=3600"}, True),
        ({"cache-control": 'max-age="3600"'}, True),
        ({"cache-control": "max-age=60"}, False),
        ({"cache-control": "max-age=3600", "age": "3500"}, False),
        ({"cache-control": "max-age=3600", "date": date(hours=-2)}, False),
        ({"cache-control": "max-age=3600, no-cache"}, False),
        ({"cache-control": "no-store, max-age=3600"}, False),
        ({"cache-control": "s-maxage=3600"}, False),
        ({"cache-control": "max-age=soon"}, False),
        ({"cache-control": "max-age=" + "9" * 5000}, True),
        ({"cache-control": "max-age=3600", "vary": "*"}, False),
        ({"cache-control": "max-age=0", "expires": date(days=9)}, False),
        ({"expires": date(days=9)}, True),
        ({"expires": date(days=9), "date": date(days=9)}, False),
        ({"expires": "0"}, False),
        ({"last-modified": date(days=-900)}, False),
    ],
)
def test_whether_a_page_from_ten_minutes_ago_is_fresh(headers, fresh):
    assert is_fresh(headers, now() - timedelta(minutes=10)) == fresh


@pytest.mark.parametrize("rule", ["", "no-store", "no-cache", "max-age=0"])
async def test_a_changed_page_gives_its_new_text(read, site, rule):
    site.pages["/page"] = Reply(OLD, headers={"Cache-Control": rule})
    await read()
    site.pages["/page"] = Reply(NEW)

    assert "1,560" in (await read()).text


async def test_a_fresh_page_costs_no_request_within_the_days_allowed(read, site):
    site.pages["/page"] = Reply(OLD, headers=HOUR)
    first, asked = await read(), len(site.requests)

    assert (await read(), len(site.requests)) == (first, asked)
    await read(reuse=timedelta(0))
    assert site.fetched["/page"] == 2


@pytest.mark.parametrize("answer", [tagged(OLD, '"1"'), Reply(OLD)])
async def test_an_unchanged_page_is_not_parsed_again(read, site, answer):
    site.pages["/page"] = answer
    first = await read()

    second = await read(parsers=object())

    assert (second.text, site.fetched["/page"]) == (first.text, 2)
    assert second.source.retrieved > first.source.retrieved


async def test_a_confirmation_brings_a_new_lifetime(read, site):
    site.pages["/page"] = tagged(OLD, '"1"', confirming=HOUR)
    for _ in range(3):
        await read()
    assert site.fetched["/page"] == 2


async def test_a_page_that_must_not_be_stored_is_sent_whole(read, site):
    site.pages["/page"] = tagged(OLD, '"1"', **{"Cache-Control": "no-store"})
    await read()
    site.pages["/page"] = tagged(NEW, '"1"')

    assert "1,560" in (await read()).text


async def test_a_redirect_is_followed_again_though_its_old_target_is_fresh(read, site):
    site.pages |= {"/page": redirect("/barrage"), "/new": NEW}
    await read()
    site.pages["/page"] = redirect("/new")

    assert "1,560" in (await read()).text


async def test_each_run_searches_for_itself(open_web, site):
    for results in (["/barrage"], ["/costs"]):
        site.results = results
        async with open_web() as web:
            (found,) = (await web.search("tidal barrage", 1)).snapshots
        assert found.source.url == site.url + results[0]
