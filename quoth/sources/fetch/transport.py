"""Connections that reach only public addresses, directly or through the user's proxy."""

import re
import socket
import ssl
import urllib.request
from collections.abc import Awaitable, Callable, Collection, Iterable
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, ip_address, ip_network
from typing import Any

import httpcore2
import httpx2
from safehttpx import is_public_ip  # type: ignore[import-untyped]

from quoth.concurrency import in_network_thread
from quoth.errors import UsageError
from quoth.sources.errors import UnreadableError
from quoth.sources.fetch.urls import is_within

AGENT = "Quoth"
_PURPOSE = "research assistant; reads pages at one user's request"
_SECONDS_FOR_EACH_ADDRESS = 3.0
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_DNS64 = ip_network("64:ff9b::/96")
_STAND_INS = ip_network("198.18.0.0/15")
_KNOWN_SITE = "example.com"
_PUBLIC_NAME = re.compile(
    r"(?:[\w-]+\.)+(?!(?:local|localhost|localdomain|lan|home|corp|internal|intranet|arpa)\b)"
    r"[a-z][\w-]+\.?"
)
_WIKIMEDIA = [
    f"{name}.org"
    for name in (
        *("wikipedia", "wikimedia", "wikidata", "wiktionary", "wikisource", "wikibooks"),
        *("wikiquote", "wikinews", "wikiversity", "wikivoyage", "mediawiki"),
    )
]

Resolver = Callable[[str], Awaitable[list[str]]]


async def resolve(host: str) -> list[str]:
    found = await in_network_thread(lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM))
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def _name(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _is_public(address: str) -> bool:
    """On a network that has only IPv6, an IPv4 site's address comes wrapped in a prefix."""
    parsed = ip_address(address)
    return bool(is_public_ip(str(IPv4Address(parsed.packed[-4:])) if parsed in _DNS64 else address))


class AddressGuard(httpcore2.AsyncNetworkBackend):
    """Looks a name up once and connects to the very address that it checked."""

    def __init__(
        self,
        allowed: Collection[str],
        resolver: Resolver = resolve,
        network: httpcore2.AsyncNetworkBackend | None = None,
    ):
        self._allowed = allowed
        self._resolver = resolver
        self._network = network or httpcore2.AnyIOBackend()

    def exempts(self, address: str) -> bool:
        """Tell whether the user has allowed this address's host, as they would an intranet's."""
        url = httpx2.URL(address)
        port = url.port or (443 if url.scheme == "https" else 80)
        return _name(url.raw_host.decode(), port) in self._allowed

    async def addresses(self, host: str, port: int, *, proxied: bool = False) -> list[str]:
        """Return where `host` may be reached. Raises `OSError` if it has no address."""
        try:
            found = await self._resolver(host)
        except UnicodeError as error:
            raise OSError("not a host name") from error
        name = _name(host, port)
        if name in self._allowed or all(map(_is_public, found)):
            return found
        stand_ins = [each for each in found if ":" not in each]  # Those for IPv6 have no one range.
        is_hidden = stand_ins and all(ip_address(each) in _STAND_INS for each in stand_ins)
        if not (is_hidden and _PUBLIC_NAME.fullmatch(host) and await self._is_behind_vpn()):
            raise UnreadableError(
                f"It is at a private address. To read it, add {name} to QUOTH_ALLOW_HOSTS."
            )
        # The real address is hidden, so only a certificate can show that the site is the one named.
        if port != 443 and not proxied:
            raise UnreadableError(
                "A VPN hides its address, so it is read only over HTTPS. Set HTTP_PROXY to the "
                f"VPN's proxy, or add {name} to QUOTH_ALLOW_HOSTS."
            )
        return stand_ins

    async def _is_behind_vpn(self) -> bool:
        """Some VPNs answer for every name with a stand-in address, even for one known as public."""
        with suppress(OSError):
            return any(ip_address(each) in _STAND_INS for each in await self._resolver(_KNOWN_SITE))
        return False

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,  # noqa: ASYNC109
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.AsyncNetworkStream:
        try:
            *earlier, last = await self.addresses(host, port)
        except OSError as error:
            raise httpcore2.ConnectError(f"{host} was not found") from error
        for address in earlier:
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return await self._network.connect_tcp(address, port, _SECONDS_FOR_EACH_ADDRESS)
        return await self._network.connect_tcp(last, port, timeout)


class Routes(httpx2.AsyncBaseTransport):
    """Sends each request the way that the proxy settings say, past the guard if there is one."""

    def __init__(self, guard: AddressGuard | None):
        self._guard = guard
        self._routes: dict[str | None, httpx2.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        url, proxy = request.url, proxy_for(request.url)
        if proxy and self._guard:
            # The proxy makes the connection, and may know names that this machine does not.
            with suppress(OSError):
                port = url.port or (443 if url.scheme == "https" else 80)
                await self._guard.addresses(url.raw_host.decode(), port, proxied=True)
        if self._guard and url.scheme == "http" and url.port == 443:
            raise UnreadableError("It asks for plain HTTP on the port of HTTPS.")
        if proxy not in self._routes:
            self._routes[proxy] = _proxied(proxy) if proxy else _Direct(self._guard)
        return await self._routes[proxy].handle_async_request(request)

    async def aclose(self) -> None:
        for route in self._routes.values():
            await route.aclose()


class _Direct(httpx2.AsyncHTTPTransport):
    def __init__(self, guard: AddressGuard | None):
        # The transport takes no network backend, but the pool inside it does.
        self._pool = httpcore2.AsyncConnectionPool(
            ssl_context=_trust(), max_connections=None, keepalive_expiry=5, network_backend=guard
        )


def _proxied(proxy: str) -> httpx2.AsyncHTTPTransport:
    try:
        return httpx2.AsyncHTTPTransport(verify=_trust(), proxy=proxy)
    except (ValueError, httpx2.InvalidURL):
        raise UsageError(
            "The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not usable. "
            "Write it as http://host:port or socks5://host:port."
        ) from None


def proxy_for(url: httpx2.URL) -> str | None:
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or url.host in _LOOPBACK or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


@cache
def _trust() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _user_agent(contact: str | None) -> str:
    return f"{AGENT}/1 ({contact or _PURPOSE})"


def introduction(url: str, contact: str | None) -> dict[str, str]:
    """Wikimedia's policy asks for a contact. No other site that is read is told it."""
    return {"User-Agent": _user_agent(contact if is_within(url, _WIKIMEDIA) else None)}


def new_client(guard: AddressGuard | None, contact: str | None = None) -> httpx2.AsyncClient:
    """Return a client with no timeouts of its own: callers put a deadline on a whole exchange."""
    agent = _user_agent(contact)
    return httpx2.AsyncClient(
        transport=Routes(guard), headers={"User-Agent": agent}, timeout=None, trust_env=False
    )
