"""Listening, and everything that lives as long as the server does."""

import asyncio
import ipaddress
import socket
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from urllib.parse import quote

import uvicorn

from quoth.assistant import Assistant
from quoth.errors import UsageError
from quoth.web.app import build_app
from quoth.web.projects import OpenProjects

_THREADS = 40
_SHORTEST_SHARED_TOKEN = 16


class Server(uvicorn.Server):
    def __init__(self, projects: OpenProjects, listener: socket.socket):
        config = uvicorn.Config(
            build_app(projects),
            lifespan="off",
            ws="none",
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        super().__init__(config)
        self.services = projects.first
        self._projects = projects
        self._listener = listener

    async def listen(self) -> None:
        await self.serve([self._listener])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # This ends the event streams, which would otherwise hold the server open.
        await self._projects.stop_work()
        await super().shutdown(sockets)


async def serve(assistant: Assistant, host: str, port: int, say: Callable[[str], None]) -> None:
    async with opened(assistant, host, port) as server:
        address, token = server.services.address, server.services.credentials.token
        say(f"Quoth is serving {assistant.workspace.root}. Ctrl-C stops it.")
        say(f"Sign in:   {address}/sign-in?token={quote(token, safe='')}")
        say(f"API token: {token}")
        if address.startswith("http:") and not _is_loopback(host):
            say("Others can reach this address, without encryption. See docs/server.md for TLS.")
        await server.listen()


@asynccontextmanager
async def opened(assistant: Assistant, host: str, port: int) -> AsyncIterator[Server]:
    """Yield a server whose queue and schedule are at work."""
    # With the default handful, a few slow searches would hold up every page.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    _check_token(assistant, host)
    with assistant.sole_server(), _bound(host, port) as listener:
        address = _address(assistant, host, listener.getsockname()[1])
        async with OpenProjects(assistant, address) as projects:
            yield Server(projects, listener)


def _bound(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise UsageError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
        ) from None
    # Accepted connections inherit this. Without it, each small reply would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(assistant: Assistant, host: str, port: int) -> str:
    if public := assistant.settings.server.public_url:
        return str(public).rstrip("/")
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _check_token(assistant: Assistant, host: str) -> None:
    settings = assistant.settings.server
    shared = settings.public_url or not _is_loopback(host)
    if shared and settings.token and len(settings.token) < _SHORTEST_SHARED_TOKEN:
        raise UsageError(
            f"Others could guess QUOTH_TOKEN. Give it {_SHORTEST_SHARED_TOKEN} characters or more, "
            "or unset it to have one generated."
        )


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
