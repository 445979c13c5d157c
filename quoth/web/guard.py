"""What every request must pass before a route sees it. A new route is closed by default."""

import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from quoth.web.credentials import Credentials, same
from quoth.web.failures import refusal

_OPEN = ("/sign-in", "/openapi.json")
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]
_SIGN_IN = "Send the token as `Authorization: Bearer TOKEN`. `quoth serve` prints it."


def is_open(scope: Scope) -> bool:
    """Tell whether a stranger may have this path."""
    return bool(scope["path"].startswith("/static/") or scope["path"] in _OPEN)


class RequestGuard:
    def __init__(self, app: ASGIApp, credentials: Credentials, address: str):
        self._app = app
        self._credentials = credentials
        self._address = address
        self._names = {"localhost", urlsplit(address).hostname}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_static = scope["path"].startswith("/static/")

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
                caching = "no-cache" if is_static else "no-store"
                MutableHeaders(scope=message)["cache-control"] = caching
            await send(message)

        request = Request(scope)
        objection = self._from_elsewhere(request) or (
            None if is_open(scope) else self._stranger(request)
        )
        app = refusal(request, *objection) if objection else self._app
        await app(scope, receive, send_guarded)

    def _from_elsewhere(self, request: Request) -> tuple[int, str] | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._is_ours(host):
            return 400, "This server does not go by that name. Set QUOTH_PUBLIC_URL to use it."
        if origin not in (None, f"http://{host}", f"https://{host}", self._address):
            return 403, "Requests from other sites are refused."
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this server, but it cannot own a number."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ipaddress.ip_address(name) is not None
        except ValueError:
            return False

    def _stranger(self, request: Request) -> tuple[int, str] | None:
        credentials = self._credentials
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and same(token.strip(), credentials.token):
            return None
        key = request.scope["path"] == "/feed.atom" and request.query_params.get("key")
        if key and same(key, credentials.feed_key):
            return None
        if not credentials.is_session(request.cookies.get(credentials.cookie, "")):
            return 401, _SIGN_IN
        request.state.csrf = credentials.csrf_token
        proof = request.headers.get("x-csrf-token", "")
        if request.method not in ("GET", "HEAD") and not same(proof, request.state.csrf):
            return 403, "This page dates from another token. Copy any text, and load it again."
        return None
