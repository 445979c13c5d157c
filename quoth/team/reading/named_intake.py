"""Bringing named sources into the archive. An interrupted intake keeps what it had read."""

import asyncio
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

from quoth.concurrency import all_of
from quoth.events import Emit, Notice, Progress
from quoth.files import path_of
from quoth.library import Library
from quoth.library.files import FileState, MissingFiles
from quoth.library.stamps import UNSETTLED, stamp
from quoth.records.documents import Skipped, Snapshot
from quoth.sources.errors import UnreadableError
from quoth.sources.extract.formats import OWN_OUTPUT
from quoth.sources.extract.pool import PROCESSES, ParserStoppedError
from quoth.sources.folders.opening import load
from quoth.sources.folders.walk import Walk
from quoth.team.reading.web import WebCollection


class Intake:
    def __init__(self, library: Library, web: WebCollection, emit: Emit):
        self._library = library
        self._web = web
        self._emit = emit
        self._readings: dict[str, FileState | None] = {}
        self._missing = MissingFiles(library.archive)
        self._unread: list[Skipped] = []
        self._done = self._total = 0
        # Cutting text holds the interpreter, so two threads at it would only slow each other.
        self._storing = asyncio.Lock()

    @property
    def sources(self) -> dict[str, str]:
        return {r.url: r.source for r in self._readings.values() if r and r.source}

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        readings = filter(None, self._readings.values())
        problems = (Skipped(url=r.url, reason=r.problem) for r in readings if r.problem)
        return (*sorted(self._unread, key=lambda skipped: skipped.url), *problems)

    def unread(self, named: Iterable[str]) -> list[Skipped]:
        """Return why each of these gave no text. A folder does not stand for the files in it."""
        addresses = {path.as_uri() if (path := _path_of(name)) else name for name in named}
        addresses -= self.sources.keys()
        return [each for each in self.skipped if each.url in addresses]

    def addresses(self, name: str) -> list[str]:
        """Return the documents that one of the names stands for, with those that gave no text."""
        if (path := _path_of(name)) is None:
            return [reading.url if (reading := self._readings.get(name)) else name]
        place = self._library.files.address(path).as_uri()
        unread = (each.url for each in self._unread if each.reason != OWN_OUTPUT)
        within = (url for url in (*self._readings, *unread) if f"{url}/".startswith(f"{place}/"))
        return sorted(set(within)) or [place]

    async def take(self, named: Sequence[str]) -> None:
        if not named:
            return
        paths = {name: _path_of(name) for name in named}
        urls = await asyncio.to_thread(self._wanted, [n for n, path in paths.items() if not path])
        self._readings = dict.fromkeys(urls)  # The order is that of naming, not of arrival.
        local = filter(None, paths.values())
        places = await asyncio.to_thread(list, map(self._library.files.address, local))
        changed = await self._changed(places)
        self._total = len(urls) + len(changed)
        waiting = iter(changed)
        # One more than there are parsers, so that none stands idle while a result is stored.
        readers = (self._read_files(waiting) for _ in range(PROCESSES + 1))
        await all_of([*map(self._read_url, urls), *readers])
        await asyncio.to_thread(self._drop_deleted, places)

    def _wanted(self, urls: Iterable[str]) -> list[str]:
        is_forgotten = self._library.snapshots.is_forgotten
        return [url for url in urls if not (self._web.again and is_forgotten(url))]

    def _drop_deleted(self, places: Sequence[Path]) -> None:
        with self._library.archive.writing():
            for url in self._missing.inside(places):
                self._library.memory.drop(url)
                self._library.files.record(FileState(url, UNSETTLED))

    async def _changed(self, paths: Sequence[Path]) -> list[tuple[Path, str]]:
        walk = await asyncio.to_thread(Walk, paths, self._library.workspace)
        if walk.notice:
            self._emit(Notice(text=walk.notice))
        self._unread += dict.fromkeys(walk.skipped)
        return await asyncio.to_thread(self._compare, walk.files)

    def _compare(self, files: dict[Path, os.stat_result]) -> list[tuple[Path, str]]:
        paths = {path.as_uri(): path for path in files}
        paths = {url: paths[url] for url in self._wanted(paths)}
        stamps = {url: _stamp(files[path]) for url, path in paths.items()}
        self._missing.follow_unchanged(stamps)
        known = self._library.files.readings(paths)
        same = {r.url: r for r in known if r.stamp == stamps[r.url] != UNSETTLED}
        self._readings |= {url: same.get(url) for url in paths}
        self._library.files.confirm(same)
        return [(path, stamps[url]) for url, path in paths.items() if url not in same]

    async def _read_url(self, url: str) -> None:
        fetched = await self._web.read_named(url)
        if not fetched.snapshots:
            self._unread += fetched.skipped
        for snapshot in fetched.snapshots:
            self._readings[url] = FileState(
                snapshot.source.url, "", snapshot.source.id, snapshot.omission
            )
        self._advance()

    async def _read_files(self, waiting: Iterator[tuple[Path, str]]) -> None:
        for path, file_stamp in waiting:
            self._readings[path.as_uri()] = await self._read_file(path, file_stamp)
            self._advance()

    async def _read_file(self, path: Path, file_stamp: str) -> FileState | None:
        url, raw, snapshot = path.as_uri(), None, None
        try:
            raw = await asyncio.to_thread(load, path)
            document = await self._web.parsers.parse(raw)
            snapshot = document.snapshot(url, path.name, {}, private=True)
            reading = FileState(url, file_stamp, snapshot.source.id, document.omission)
        except UnreadableError as error:
            # A busy machine or a missing permission is no verdict on the file: it is tried again.
            if raw is None or isinstance(error, ParserStoppedError):
                self._unread.append(Skipped(url=url, reason=str(error), state="unavailable"))
                return None
            reading = FileState(url, file_stamp, problem=str(error))
        async with self._storing:
            await asyncio.to_thread(self._store, reading, snapshot)
        return reading

    def _store(self, reading: FileState, snapshot: Snapshot | None) -> None:
        if snapshot:
            self._missing.follow_edited(reading.url, snapshot.text)
            self._library.memory.add(snapshot)
        else:
            self._library.memory.drop(reading.url)
        self._library.files.record(reading)

    def _advance(self) -> None:
        self._done += 1
        self._emit(Progress(text="Reading your sources", done=self._done, total=self._total))


def _path_of(name: str) -> Path | None:
    """Return the path that a name stands for, or None if it is a web address."""
    if name.startswith("file:"):
        return path_of(name)
    return Path(name) if Path(name).is_absolute() else None


def _stamp(status: os.stat_result) -> str:
    """Another version of Quoth may read the same bytes better."""
    own = stamp(status)
    return own if own == UNSETTLED else f"{own} {_version()}"


@cache
def _version() -> str:
    return version("quoth")
