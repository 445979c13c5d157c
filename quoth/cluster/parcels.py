"""Messages of any size, in parts that fit Temporal's limit of 2 MB."""

import zlib
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic import ConfigDict
from pydantic_core import from_json, to_json

from quoth.errors import QuothError
from quoth.records import Record

MAX_MESSAGE_BYTES = 200_000_000
PART_BYTES = 300_000
"""In base64 this stays under the 512 KB at which the server and the SDK begin to warn."""


class Chunk(Record):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    data: bytes = b""
    more: bool = False


async def exchange(message: object, send: Callable[[Chunk], Awaitable[Chunk]]) -> Any:
    """Send a message part by part, and then collect the reply likewise."""
    for part in _split(message):
        answer = await send(part)
    reply = _Arriving()
    while not reply.add(answer):
        answer = await send(Chunk())
    return reply.message()


class Receiver:
    """The other end of `exchange`, for one caller."""

    def __init__(self, answer: Callable[[Any], Awaitable[object]]):
        self._answer = answer
        self._request = _Arriving()
        self._reply: list[Chunk] = []

    async def receive(self, part: Chunk) -> Chunk:
        if not self._reply and self._request.add(part):
            request, self._request = self._request, _Arriving()
            self._reply = _split(await self._answer(request.message()))
        return self._reply.pop(0) if self._reply else Chunk()


class _Arriving:
    def __init__(self) -> None:
        self._inflater = zlib.decompressobj()
        self._json = bytearray()

    def add(self, part: Chunk) -> bool:
        """Return whether the message is now whole."""
        self._json += self._inflater.decompress(part.data, MAX_MESSAGE_BYTES + 1 - len(self._json))
        if len(self._json) > MAX_MESSAGE_BYTES:
            raise QuothError(
                f"A message is over the cluster's limit of {MAX_MESSAGE_BYTES:,} bytes. "
                "Unset QUOTH_TEMPORAL_ADDRESS to do this run on one machine."
            )
        return not part.more

    def message(self) -> Any:
        return from_json(self._json)


def _split(message: object) -> list[Chunk]:
    data = zlib.compress(to_json(message), level=3)
    return [
        Chunk(data=data[at : at + PART_BYTES], more=at + PART_BYTES < len(data))
        for at in range(0, len(data), PART_BYTES)
    ]
