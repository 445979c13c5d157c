"""Parser processes, so that a parser that hangs or crashes costs one document and not the run."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from quoth.concurrency import patience
from quoth.errors import UsageError
from quoth.extras import require
from quoth.sources.errors import UnavailableError, UnreadableError
from quoth.sources.extract.document import Extracted
from quoth.sources.extract.formats import SNIFFED_BYTES, Raw, is_packed
from quoth.sources.extract.worker import REPLY, REQUEST

# -P keeps the current folder, which may hold anyone's files, off the import path.
_COMMAND = (sys.executable, "-P", "-m", "quoth.sources.extract.worker")
MAX_SECONDS = 60
_SECONDS_A_SCAN = 20
_LARGE_BYTES = 2_000_000
PROCESSES = max(2, min(4, os.cpu_count() or 1))


class ParserStoppedError(UnavailableError):
    """The parser gave no answer. It might on a less busy or better equipped machine."""


class _Reply(NamedTuple):
    read: bool
    scans: int
    body: bytes


class Parsers:
    """A few processes, started when they are first needed and replaced when they fail."""

    def __init__(self, command: Sequence[str] = _COMMAND, max_seconds: float = MAX_SECONDS):
        self._command = command
        self._max_seconds = max_seconds
        self._places = asyncio.Semaphore(PROCESSES)
        self._idle: list[Process] = []
        self._warming: asyncio.Task[None] | None = None
        self._lacks_ocr: str | None = None
        self._scanner: Process | None = None
        self._recognising = asyncio.Lock()  # OCR uses every core, and much memory.

    def warm(self) -> None:
        self._warming = self._warming or asyncio.create_task(self._start_spare())

    async def parse(self, raw: Raw) -> Extracted:
        """Scans are read only in the user's own files: OCR would hold a search up for minutes."""
        is_large = len(raw.data) > _LARGE_BYTES or is_packed(raw.data[:SNIFFED_BYTES])
        seconds = self._max_seconds / (1 if is_large else 3)
        reply = await self._parse(raw, seconds)
        if reply.scans and raw.url.startswith("file:"):
            reply = await self._with_ocr(raw, reply, seconds + _SECONDS_A_SCAN * reply.scans)
        if not reply.read:
            raise UnreadableError(reply.body.decode())
        return await asyncio.to_thread(Extracted.model_validate_json, reply.body)

    async def aclose(self) -> None:
        if self._warming:
            await self._warming
        while self._idle:
            await _end(self._idle.pop())
        if self._scanner:
            await _end(self._scanner)
            self._scanner = None

    async def _parse(self, raw: Raw, seconds: float) -> _Reply:
        async with self._places:
            process = self._idle.pop() if self._idle else await self._start()
            try:
                reply = await _ask(process, raw, seconds)
            except BaseException:
                await _end(process)
                raise
            self._idle.append(process)
            return reply

    async def _with_ocr(self, raw: Raw, without: _Reply, seconds: float) -> _Reply:
        async with self._recognising:
            if self._lacks_ocr is None:
                self._lacks_ocr = await asyncio.to_thread(_why_no_ocr)
            if self._lacks_ocr and without.read:
                return without
            if self._lacks_ocr:
                raise ParserStoppedError(self._lacks_ocr)
            # In a process of its own, so that the others stay small.
            self._scanner = self._scanner or await self._start()
            try:
                return await _ask(self._scanner, raw._replace(ocr=True), seconds)
            except BaseException:
                scanner, self._scanner = self._scanner, None
                await _end(scanner)
                raise

    async def _start_spare(self) -> None:
        async with self._places:
            if not self._idle:
                self._idle.append(await self._start())

    async def _start(self) -> Process:
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        return await asyncio.create_subprocess_exec(
            *self._command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment, limit=2**20
        )


def _why_no_ocr() -> str:
    try:
        require("ocr", "rapidocr", "Reading a scan")
    except UsageError as error:
        return str(error)
    return ""


async def _ask(process: Process, raw: Raw, seconds: float) -> _Reply:
    assert process.stdin and process.stdout
    description = json.dumps(raw[1:]).encode()
    header = REQUEST.pack(round(seconds), len(description), len(raw.data))
    try:
        async with patience(seconds):
            process.stdin.write(header + description)
            process.stdin.write(raw.data)
            await process.stdin.drain()
            read, scans, length = REPLY.unpack(await process.stdout.readexactly(REPLY.size))
            return _Reply(read, scans, await process.stdout.readexactly(length))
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
