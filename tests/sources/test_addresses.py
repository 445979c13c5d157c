"""Which addresses are connected to. The resolver is a stub and the network only records."""

import asyncio
from contextlib import aclosing
from urllib.parse import urlsplit

import httpcore2
import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quoth.errors import UsageError
from quoth.sources.errors import UnreadableError
from quoth.sources.fetch.fetcher import Fetcher
from quoth.sources.fetch.transport import AddressGuard
from quoth.sources.fetch.urls import canonical, is_within, preferred
from tests.support.site import Reply, Site, redirect

PUBLIC = "93.184.216.34"
STAND_IN = "198.18.0.7"
OK = b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nhi"


class Recording(httpcore2.AsyncNetworkBackend):
    """Opens no socket. Each connection gets the next reply."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.connected = []

    async def connect_tcp(self, host, port, *_):
        self.connected.append((host, port))
        return httpcore2.AsyncMockStream([self.replies.pop(0) if self.replies else OK])


async def fetch(url, network, *lookups, allowed=()):
    """Fetch with these answers from the resolver, the last of them for good."""
    left = list(lookups)

    async def resolve(host):
        return left.pop(0) if len(left) > 1 else left[0]

    async with aclosing(Fetcher(AddressGuard(allowed, resolve, network))) as fetcher:
        return await fetcher.fetch(canonical(url))


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.0.0.5", "172.16.0.1", "192.168.1.1", "169.254.0.9", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "::1", "::", "fe80::1", "fd00::1", "::ffff:10.0.0.5"),
        *("64:ff9b::a00:5", "2002:a00:5::"),
    ],
)
async def test_a_name_with_any_private_address_is_never_connected_to(address):
    network = Recording()
    with pytest.raises(UnreadableError, match=r"add a\.example:80 to QUOTH_ALLOW_HOSTS"):
        await fetch("http://a.example/", network, [PUBLIC, address])
    assert network.connected == []


async def test_the_connection_goes_to_the_address_that_was_checked():
    network = Recording()
    download = await fetch("https://a.example/", network, [PUBLIC])
    assert (download.raw.data, set(network.connected)) == (b"hi", {(PUBLIC, 443)})


async def test_a_name_that_turns_private_is_checked_again():
    network = Recording()
    with pytest.raises(UnreadableError, match="private address"):
        await fetch("http://a.example/", network, [PUBLIC], ["10.0.0.5"])
    assert network.connected == [(PUBLIC, 80)]


async def test_a_public_site_is_reached_on_a_network_that_has_only_ipv6():
    network = Recording()
    await fetch("http://a.example/", network, ["64:ff9b::5db8:d822"])
    assert set(network.connected) == {("64:ff9b::5db8:d822", 80)}


async def test_behind_a_vpn_that_hides_addresses_a_site_is_read_over_https():
    network = Recording()
    download = await fetch("https://a.example/", network, ["fc00::7", STAND_IN])
    assert (download.raw.data, set(network.connected)) == (b"hi", {(STAND_IN, 443)})


async def test_behind_such_a_vpn_its_proxy_carries_plain_http(site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)
    site.pages["/page"] = Reply("through the proxy")
    download = await fetch("http://a.example/page", Recording(), [STAND_IN])
    assert download.raw.data == b"through the proxy"


@pytest.mark.parametrize(
    ("url", "lookups"),
    [
        ("https://a.example/", ([STAND_IN], [PUBLIC])),  # No VPN: the range is an intranet's.
        ("https://a.example/", ([STAND_IN, "10.0.0.5"],)),
        *(
            (url, ([STAND_IN],))
            for url in (
                *(f"https://{STAND_IN}/", "https://nas/", "https://nas.lan/", "https://a.local./"),
                *("http://a.example/", "http://a.example:443/", "https://a.example:8443/"),
            )
        ),
    ],
)
async def test_a_stand_in_address_opens_no_way_to_a_private_one(url, lookups):
    network = Recording()
    with pytest.raises(UnreadableError):
        await fetch(url, network, *lookups)
    assert network.connected == []


async def test_only_wikimedia_is_told_the_contact(site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)
    agents = {}

    def note(request):
        agents[request.path] = request.headers["User-Agent"]
        return redirect("http://wikipedia.org.example/b") if "/a" in request.path else "hi"

    async def resolve(host):
        return [PUBLIC]

    site.pages |= {"/a": note, "/b": note, "/robots.txt": note}
    guard = AddressGuard((), resolve, Recording())
    async with aclosing(Fetcher(guard, contact="me@a.example")) as fetcher:
        await fetcher.fetch("http://en.wikipedia.org/a")
    told = [urlsplit(url).hostname for url, agent in agents.items() if "me@a.example" in agent]
    assert (told, len(agents)) == (["en.wikipedia.org"] * 2, 4)


async def test_an_allowance_is_for_one_host_and_port():
    network, allowed = Recording(), ["wiki.internal:8080"]
    await fetch("http://wiki.internal:8080/", network, ["10.0.0.5"], allowed=allowed)
    with pytest.raises(UnreadableError, match="private address"):
        await fetch("http://wiki.internal:8081/", network, ["10.0.0.5"], allowed=allowed)
    assert set(network.connected) == {("10.0.0.5", 8080)}


async def test_no_result_redirect_or_signpost_leads_to_another_port(open_web, site):
    with Site() as private:
        target = f"{private.url}/barrage"
        site.pages["/moved"] = redirect(target)
        site.pages["/signpost"] = f'<meta http-equiv="refresh" content="0; url={target}">'
        site.pages["/file"] = redirect("file:///notes.txt")
        site.results = [target, "/moved", "/signpost", "/file", "file:///notes.txt"]
        async with open_web() as web:
            haul = await web.search("barrage", 5)
        site.pages["/robots.txt"] = redirect(f"{private.url}/robots.txt")
        async with open_web() as web:
            behind_robots = await web.read(f"{site.url}/barrage")

    assert (haul.snapshots, behind_robots.snapshots, private.requests) == ((), (), [])
    assert ["private address" in each.reason for each in haul.skipped] == [True] * 3 + [False] * 2


async def test_a_proxy_carries_public_requests_and_no_private_ones(site, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", site.url)
    site.pages["/page"] = Reply("through the proxy")
    network = Recording()

    download = await fetch("http://a.example/page", network, [PUBLIC])
    with pytest.raises(UnreadableError, match="private address"):
        await fetch("http://b.example/page", network, ["10.0.0.5"])

    assert (download.raw.data, network.connected) == (b"through the proxy", [])
    assert site.requests == ["http://a.example/robots.txt", "http://a.example/page"]


@pytest.mark.parametrize("greeting", [b"\x05\x00", b"\x05\xff", b"HTTP/1.1 400 What?", b""])
async def test_a_socks_proxy_is_used_or_its_failure_is_a_reason(monkeypatch, greeting):
    async def serve(reader, writer):
        for reply in (greeting, b"\x05\x00\x00\x01" + bytes(6), OK) if greeting else ():
            await reader.read(1_000)
            writer.write(reply)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1") as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        fetching = fetch("http://a.example/", Recording(), [PUBLIC])
        if greeting == b"\x05\x00":
            assert (await fetching).raw.data == b"hi"
        else:
            with pytest.raises(UnreadableError):
                await fetching


async def test_a_malformed_proxy_is_a_wrong_setting(monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "ftp://proxy.example")
    with pytest.raises(UsageError, match="HTTP_PROXY"):
        await fetch("http://a.example/", Recording(), [PUBLIC])


@pytest.mark.parametrize(
    "url",
    [
        *("file:///notes.txt", "ftp://a.example/", "javascript:go()", "//a.example/", "http://"),
        *("http://a.example\\@b.example/", "http://a.example@b.example/", "http://a%2eexample/"),
        *("http://a.example:99999/", "http://a.exa\nmple/", "http://[::1/", "http://[/"),
    ],
)
def test_an_address_that_is_not_plainly_on_the_web_is_refused(url):
    with pytest.raises(UnreadableError):
        canonical(url)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (" HTTPS://A.Example:443/a/../B?utm_source=x&id=1#top", "https://a.example/B?id=1"),
        ("http://a.example?fbclid=1", "http://a.example/"),
        ("http://bücher.example/a%2Fb c", "http://xn--bcher-kva.example/a%2Fb%20c"),
        ("https://a.example:8443/", "https://a.example:8443/"),
    ],
)
def test_an_address_has_one_spelling(url, expected):
    assert canonical(url) == expected


_PARTS = st.sampled_from([*"/\\@:#?[]%.。 ", "a.example", "b", "80", "::1", "%2f", "xn--", "é"])


@given(st.lists(_PARTS, max_size=8))
def test_two_parsers_agree_on_the_host_of_any_accepted_address(parts):
    try:
        url = canonical("http://" + "".join(parts))
    except UnreadableError:
        return
    assert urlsplit(url).hostname == httpx2.URL(url).raw_host.decode()
    assert canonical(url) == url


@pytest.mark.parametrize(
    ("read", "claimed", "believed"),
    [
        ("https://m.a.example/tides/amp", "https://www.a.example/tides", True),
        ("https://a.example/tides?ref=feed", "https://a.example/tides", True),
        ("https://a.example/tides?page=2", "https://a.example/tides", False),
        ("https://a.example/show?article=7", "https://a.example/show", False),
        ("https://a.example/v1/tides", "https://a.example/v2/tides", False),
        ("https://a.example/tides", "https://famous.example/tides", False),
    ],
)
def test_a_claimed_address_is_believed_only_for_an_edition_of_the_page(read, claimed, believed):
    assert preferred(read, claimed) == (claimed if believed else read)


def test_a_site_covers_its_subdomains_and_folders_but_not_its_lookalikes():
    assert is_within("https://docs.a.example/blog/1", ["www.A.example/blog"])
    assert not is_within("https://not-a.example/blog/1", ["a.example"])
    assert not is_within("https://a.example/blogroll", ["a.example/blog"])
