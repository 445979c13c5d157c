"""Parser processes, so that a parser that hangs or crashes costs one document and not the run."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable, Sequence
from contextlib import suppress

from quoth.sources.errors import UnreadableError
from quoth.sources.extract.document import Extracted
from quoth.sources.extract.formats import SNIFFED_BYTES, Raw, is_packed
from quoth.sources.extract.worker import MAX_SECONDS, REPLY, REQUEST

# -P keeps the current folder, which may hold anyone's files, off the import path.
_COMMAND = (sys.executable, "-P", "-m", "quoth.sources.extract.worker")
_SLOW_SECONDS = 2.0
PROCESSES = max(2, min(4, os.cpu_count() or 1))


class ParserStoppedError(UnreadableError):
    """The parser gave no answer. It might on a less busy machine."""


class Parsers:
    """A few processes, started when they are first needed and replaced when they fail."""

    def __init__(self, command: Sequence[str] = _COMMAND, max_seconds: float = MAX_SECONDS):
        self._command = command
        self._max_seconds = max_seconds
        self._places = asyncio.Semaphore(PROCESSES)
        self._idle: list[Process] = []
        self._warming: asyncio.Task[None] | None = None

    def warm(self) -> None:
        self._warming = self._warming or asyncio.create_task(self._start_spare())

    async def parse(self, raw: Raw, on_slow: Callable[[], None] = lambda: None) -> Extracted:
        async with self._places:
            process = self._idle.pop() if self._idle else await self._start()
            timer = asyncio.get_running_loop().call_later(_SLOW_SECONDS, on_slow)
            try:
                read, reply = await self._ask(process, raw)
            except BaseException:
                await _end(process)
                raise
            finally:
                timer.cancel()
            self._idle.append(process)
        if not read:
            raise UnreadableError(reply.decode())
        return await asyncio.to_thread(Extracted.model_validate_json, reply)

    async def aclose(self) -> None:
        if self._warming:
            await self._warming
        while self._idle:
            await _end(self._idle.pop())

    async def _start_spare(self) -> None:
        async with self._places:
            if not self._idle:
                self._idle.append(await self._start())

    async def _start(self) -> Process:
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        return await asyncio.create_subprocess_exec(
            *self._command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment, limit=2**20
        )

    async def _ask(self, process: Process, raw: Raw) -> tuple[bool, bytes]:
        assert process.stdin and process.stdout
        seconds = self._max_seconds / (1 if is_packed(raw.data[:SNIFFED_BYTES]) else 3)
        description = json.dumps(raw[1:]).encode()
        try:
            async with asyncio.timeout(seconds):
                process.stdin.write(REQUEST.pack(len(description), len(raw.data)) + description)
                process.stdin.write(raw.data)
                await process.stdin.drain()
                read, length = REPLY.unpack(await process.stdout.readexactly(REPLY.size))
                return read, await process.stdout.readexactly(length)
        except TimeoutError:
            raise ParserStoppedError(f"Reading it took more than {seconds:.0f} seconds.") from None
        except (asyncio.IncompleteReadError, ConnectionError):
            raise ParserStoppedError("It crashed the parser, so it is probably damaged.") from None


async def _end(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    if process.stdin:
        process.stdin.close()
    await process.communicate()
