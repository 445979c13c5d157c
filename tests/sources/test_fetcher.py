"""Downloading one document from a site that may misbehave."""

import asyncio
import gzip
import threading
from contextlib import aclosing

import pytest

from quoth.sources.errors import UnreadableError
from quoth.sources.fetch import hosts
from quoth.sources.fetch.fetcher import Fetcher, Unchanged
from quoth.sources.fetch.transport import AddressGuard
from tests.support.site import Reply, hang, redirect, without_end


@pytest.fixture
async def fetch(site):
    async with aclosing(Fetcher(AddressGuard([site.host]))) as fetcher:
        yield lambda path, *rest: fetcher.fetch(site.url + path, *rest)


def cut_off(request):
    request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n<p>Half a")


def bomb(request):
    packed = gzip.compress(gzip.compress(bytes(1_000_000)) * 2_000)
    return Reply(packed, headers={"Content-Encoding": "gzip, gzip"})


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Reply(status=404), "answered 404 Not Found"),
        (Reply(status=429), "answered 429"),
        (Reply(status=304), "answered 304"),
        (redirect("/page"), "redirects without end"),
        (lambda request: redirect(f"/page?{len(request.path)}{request.path}"), "without end"),
        (redirect("http://[broken"), "malformed"),
        (cut_off, "cut off"),
        (lambda request: None, "cut off"),
        (Reply("plain", headers={"Content-Encoding": "gzip"}), "malformed"),
        (without_end(b"<p>More.</p>" * 50_000), "limit of 10 MB"),
        (bomb, "limit of 10 MB"),
        (Reply(b"%PDF-1.7" + bytes(2_000), headers={"Content-Length": 10**9}), "limit of 100 MB"),
        (Reply(b"x", headers={"Content-Type": "video/mp4"}), "recording"),
    ],
)
async def test_a_bad_answer_becomes_a_reason(fetch, site, answer, reason):
    site.pages["/page"] = answer
    with pytest.raises(UnreadableError, match=reason):
        await fetch("/page")


@pytest.mark.parametrize("path", ["/page", "/robots.txt"])
@pytest.mark.parametrize("answer", [hang, without_end(b".", pause=0.01)])
async def test_a_site_that_hangs_or_drips_is_given_up(site, path, answer):
    site.pages[path] = answer
    async with aclosing(Fetcher(AddressGuard([site.host]), max_seconds=0.2)) as fetcher:
        with pytest.raises(UnreadableError, match="too long"):
            await fetcher.fetch(f"{site.url}/page")


async def test_robots_txt_is_read_once_and_holds_after_a_redirect(fetch, site):
    site.pages["/robots.txt"] = "\ufeffUser-agent: quoth\r\nDisallow: /costs\r\n"
    site.pages["/moved"] = redirect("/costs")

    await fetch("/barrage")
    for path in ("/costs", "/moved"):
        with pytest.raises(UnreadableError, match=r"robots\.txt"):
            await fetch(path)

    assert site.requests == ["/robots.txt", "/barrage", "/moved"]


async def test_a_site_whose_robots_txt_fails_is_left_alone_until_it_answers(fetch, site):
    site.pages["/robots.txt"] = Reply(status=503)
    with pytest.raises(UnreadableError, match="503"):
        await fetch("/barrage")
    assert not site.fetched
    site.pages["/robots.txt"] = ""
    assert await fetch("/barrage")


async def test_a_crawl_delay_holds_the_next_page_back_and_marks_it_slow(fetch, site, monkeypatch):
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 15"
    await fetch("/barrage")
    monkeypatch.setattr(hosts, "SLOW_SECONDS", 0.05)
    slow = asyncio.Event()

    second = asyncio.create_task(fetch("/costs", {}, slow.set))
    await slow.wait()
    second.cancel()

    assert site.fetched == {"/barrage": 1}


async def test_one_site_gets_a_limited_number_of_requests_at_once(fetch, site, monkeypatch):
    monkeypatch.setattr(hosts, "SLOW_SECONDS", 60)
    full, seen = threading.Barrier(hosts.REQUESTS_AT_ONCE, timeout=10), []

    def answer(request):
        full.wait()
        seen.append(site.fetched.total())
        full.wait()
        return "Text"

    site.pages["/page"] = answer
    await asyncio.gather(*(fetch("/page") for _ in range(2 * hosts.REQUESTS_AT_ONCE)))

    assert set(seen) == {hosts.REQUESTS_AT_ONCE, 2 * hosts.REQUESTS_AT_ONCE}


async def test_a_site_may_send_a_visitor_round_once_for_a_cookie(fetch, site):
    once = Reply(status=302, headers={"Location": "/page", "Set-Cookie": "seen=1"})
    site.pages["/page"] = lambda request: "Text" if request.headers["Cookie"] else once
    assert (await fetch("/page")).raw.data == b"Text"


@pytest.mark.parametrize(
    ("markup", "lands_on"),
    [
        ("<META content=\"2; URL='/costs'\" HTTP-EQUIV=Refresh>", "/costs"),
        ('<noscript><meta http-equiv="refresh" content="0;url=/costs"></noscript>', "/page"),
        ('<meta http-equiv="refresh" content="600;url=/costs">', "/page"),
    ],
)
async def test_a_signpost_is_followed_like_a_redirect(fetch, site, markup, lands_on):
    site.pages["/page"] = f"<html><head>{markup}</head></html>"
    assert (await fetch("/page")).raw.url == site.url + lands_on


async def test_validators_are_sent_only_to_the_page_that_they_describe(fetch, site):
    def answer(request):
        return Reply(status=304) if request.headers["If-None-Match"] == '"1"' else "Text"

    site.pages |= {"/old": answer, "/new": answer, "/latest": redirect("/new")}
    known = {f"{site.url}/old": {"etag": '"1"'}}

    assert isinstance(await fetch("/old", known), Unchanged)
    assert (await fetch("/latest", known)).raw.data == b"Text"
