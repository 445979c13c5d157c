"""The connection to one server, through the SDK. Every failure leaves as a CallError."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import suppress
from typing import Any

# The SDK uses `httpx` if any thread has begun to import it, as Chroma does. This waits for that.
import httpx  # noqa: F401
import httpx2
import openai

from quoth.agent.chat.faults import CallError, Failure, kind_of
from quoth.agent.chat.wire import Body, parse_json
from quoth.settings.chat import THIS_MACHINE, Endpoint

MAX_REPLY_BYTES = 16_000_000
NO_KEY = "no-key"
_SECONDS_TO_CONNECT = 10.0
_SECONDS_TO_LOOK = 5.0
_MAX_ERROR_CHARACTERS = 4000
_MAX_QUOTED_CHARACTERS = 240
_PLAIN_HEADERS = (
    "host",
    "accept",
    "accept-encoding",
    "content-type",
    "content-length",
    "user-agent",
)


class ChatServer:
    def __init__(self, endpoint: Endpoint) -> None:
        self._key = endpoint.key.get_secret_value() if endpoint.key else ""
        # A prompt may hold the user's files, so it goes to the given address and to no other.
        http = openai.DefaultAsyncHttpxClient(
            follow_redirects=False,
            mounts={f"all://{host}": None for host in THIS_MACHINE},
            event_hooks={"request": [] if endpoint.is_common else [self._keep_to_own_key]},
        )
        self._client = openai.AsyncOpenAI(
            http_client=http,
            base_url=endpoint.url,
            api_key=self._key or NO_KEY,
            # The SDK would retry even a spent quota, and it times each read, not the whole reply.
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_SECONDS_TO_CONNECT),
        )

    async def aclose(self) -> None:
        await self._client.close()

    async def get_optional(self, path: str) -> Any:
        """Return the JSON at a path that the server need not have, or None."""
        with suppress(openai.APIError, TimeoutError, ValueError):
            async with asyncio.timeout(_SECONDS_TO_LOOK):
                return await self._client.get(path, cast_to=object)
        return None

    async def post(self, path: str, body: Body) -> AsyncGenerator[Body]:
        """Yield the events of a stream, or the whole reply, whichever the server sends."""
        try:
            async with await self._client.post(
                path, body=body, cast_to=object, stream=True, stream_cls=openai.AsyncStream[object]
            ) as stream:
                if "event-stream" not in stream.response.headers.get("content-type", ""):
                    yield self._checked(await _whole(stream.response))
                    return
                async for event in stream:
                    _check_size(stream.response.num_bytes_downloaded)
                    yield self._checked(event)
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.body, _wait(error.response)) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            cause = self._quote(str(error.__cause__ or "") or str(error))
            raise CallError(Failure.DOWN, f"could not be reached ({cause})") from None
        except openai.APIError as error:
            raise self._refusal(200, error.body) from None
        except (json.JSONDecodeError, UnicodeError, RecursionError):
            raise CallError(Failure.GARBLED, "sent a stream that is not JSON") from None

    async def _keep_to_own_key(self, request: httpx2.Request) -> None:
        """The SDK adds headers from the environment, which are meant for the common server."""
        for name in set(request.headers) - set(_PLAIN_HEADERS):
            del request.headers[name]
        request.headers["Authorization"] = f"Bearer {self._key or NO_KEY}"

    def _checked(self, piece: object) -> Body:
        match piece:
            case {"error": error} | {"response": {"error": error}} | [{"error": error}] if error:
                raise self._refusal(200, error)
            case {"type": "error"}:
                raise self._refusal(200, piece)
            case dict():
                # Half of a surrogate pair is valid in JSON, but can be neither stored nor sent.
                return dict(parse_json(self._hide_key(json.dumps(piece, ensure_ascii=False))) or {})
        raise CallError(Failure.GARBLED, "sent JSON that is not a reply")

    def _refusal(self, status: int, error: object, wait: float | None = None) -> CallError:
        body = json.dumps(error)[:_MAX_ERROR_CHARACTERS]
        what = f"answered {'with an error' if status == 200 else status}"
        if message := self._quote(_message_in(error)):
            what += f" ({message})"
        return CallError(kind_of(_status_in(error, status), body), what, body, wait)

    def _hide_key(self, text: str) -> str:
        """Servers repeat a key that they reject. A word, such as "lm-studio", is a placeholder."""
        is_secret = len(self._key) >= 8 and (
            len(self._key) >= 20 or any(map(str.isdigit, self._key))
        )
        return text.replace(self._key, "[key]") if is_secret else text

    def _quote(self, text: str) -> str:
        safe = self._hide_key(text)
        words = "".join(c if c.isprintable() else " " for c in safe[:_MAX_ERROR_CHARACTERS]).split()
        return " ".join(words)[:_MAX_QUOTED_CHARACTERS].rstrip(".")


async def _whole(response: httpx2.Response) -> Any:
    data = bytearray()
    async for chunk in response.aiter_bytes():
        data += chunk
        _check_size(len(data))
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        what = "a web page" if data.lstrip().startswith(b"<") else "something that is not JSON"
        raise CallError(Failure.DOWN, f"sent {what} in place of a reply") from None


def _check_size(size: int) -> None:
    if size > MAX_REPLY_BYTES:
        raise CallError(Failure.DOWN, f"sent more than {MAX_REPLY_BYTES:,} bytes")


def _status_in(error: object, status: int) -> int:
    """A gateway that has already answered 200 can give the real status only in the body."""
    match error:
        case {"code": int(code)} if status == 200 and 400 <= code < 600:
            return code
    return status


def _message_in(error: object) -> str:
    match error:
        case [inner, *_] | {"error": inner} | {"message": inner} | {"detail": inner}:
            return _message_in(inner)
        case str() if error.lstrip().startswith("<"):
            return "a web page"
    return str(error or "")


def _wait(response: httpx2.Response) -> float | None:
    for header, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if (value := response.headers.get(header, "")).replace(".", "", 1).isdecimal():
            return float(value) / per_second
    return None
