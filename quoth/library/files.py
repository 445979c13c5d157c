"""What is known of the user's files, so that only those that have changed are read again."""

import heapq
import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from quoth.files import path_of
from quoth.library.archive import Archive, array, moment
from quoth.library.moves import move, stored_files
from quoth.library.snapshots import Snapshots, source_of
from quoth.library.stamps import UNSETTLED, size_and_time
from quoth.records import now
from quoth.records.documents import Source
from quoth.text.terms import words

_SAME_DOCUMENT = 0.5
_SAMPLED_PAIRS = 64
_CANDIDATES = 5


class FileState(NamedTuple):
    """One file as it was last read: it gave a source, or has a problem, or was read in part."""

    url: str
    stamp: str
    source: str | None = None
    problem: str | None = None


class Files:
    def __init__(self, archive: Archive):
        self._archive = archive

    def readings(self, urls: Iterable[str]) -> list[FileState]:
        rows = self._archive.rows(
            "SELECT * FROM files WHERE url IN (SELECT value FROM json_each(?))", array(urls)
        )
        return [FileState(*row) for row in rows]

    def sources(self, ids: Iterable[str]) -> tuple[Source, ...]:
        """Describe stored sources, in the order given, without loading their text."""
        rows = self._archive.rows(
            """SELECT source, retrieved FROM json_each(?) AS wanted
            JOIN sources ON sources.id = value ORDER BY wanted.key""",
            array(ids),
        )
        return tuple(map(source_of, rows))

    def confirm(self, urls: Iterable[str]) -> None:
        """Record that these files still hold the text that is stored for them."""
        self._archive.change(
            """UPDATE sources SET retrieved = ? WHERE id IN
            (SELECT source FROM files WHERE url IN (SELECT value FROM json_each(?)))""",
            *(moment(now()), array(urls)),
        )

    def address(self, path: Path) -> Path:
        """Return where a file or folder is now, if it has gone and was followed."""
        for place in () if os.path.lexists(path) else (path, *path.parents):
            if new := self._archive.value("SELECT new FROM moves WHERE old = ?", place.as_uri()):
                return path_of(new) / path.relative_to(place)
        return path

    def record(self, reading: FileState) -> None:
        self._archive.change("REPLACE INTO files VALUES (?, ?, ?, ?)", *reading)


class MissingFiles:
    """Stored files that are no longer where they were. A new file may be one of them."""

    def __init__(self, archive: Archive):
        self._archive = archive
        self._snapshots = Snapshots(archive)

    def follow_unchanged(self, stamps: Mapping[str, str]) -> None:
        """Follow the files that were only moved, which keeps their size and time of writing."""
        new = {url: stamp for url, stamp in stamps.items() if not self._snapshots.latest_id(url)}
        if not new:
            return
        places: dict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for state in Files(self._archive).readings(self._urls):
            places[size_and_time(state.stamp)][0].append(state.url)
        for url, stamp in new.items():
            places[size_and_time(stamp)][1].append(url)
        places.pop(UNSETTLED, None)
        with self._archive.writing():
            for before, after in places.values():
                if len(before) == len(after) == 1:
                    self._follow(before[0], after[0])

    def follow_edited(self, url: str, text: str) -> None:
        """Follow to a new address the missing file that has most of its wording, if one has."""
        if self._snapshots.latest_id(url) or not self._urls:
            return
        pairs = _word_pairs(text)
        votes = Counter(old for pair in _sample(pairs) for old in self._by_pair.get(pair, ()))
        likeliest = [old for old, _ in votes.most_common() if old in self._urls][:_CANDIDATES]
        scores = {old: _likeness(pairs, self._pairs_of(old)) for old in likeliest}
        if scores and scores[best := max(scores, key=scores.__getitem__)] >= _SAME_DOCUMENT:
            self._follow(best, url)

    def inside(self, places: Iterable[Path]) -> list[str]:
        """Return those that were deleted from these folders. An absent disk deletes nothing."""
        folders = tuple(f"{place.as_uri()}/" for place in places if os.path.isdir(place))  # noqa: PTH112
        return sorted(url for url in self._urls if url.startswith(folders)) if folders else []

    @cached_property
    def _urls(self) -> set[str]:
        with self._archive.reading() as connection:
            return {url for url in stored_files(connection) if not os.path.lexists(path_of(url))}

    @cached_property
    def _by_pair(self) -> dict[int, list[str]]:
        index = defaultdict(list)
        for url in sorted(self._urls):
            for pair in _sample(self._pairs_of(url)):
                index[pair].append(url)
        return index

    def _pairs_of(self, url: str) -> set[int]:
        snapshot = self._snapshots.latest(url)
        return _word_pairs(snapshot.text if snapshot else "")

    def _follow(self, old: str, new: str) -> None:
        with self._archive.writing() as connection:
            move(connection, old, new)
        self._urls.discard(old)


def _word_pairs(text: str) -> set[int]:
    return {zlib.crc32(f"{one} {other}".encode()) for one, other in pairwise(words(text))}


def _sample(pairs: set[int]) -> list[int]:
    """Texts that are alike have many of their lowest hashes in common."""
    return heapq.nsmallest(_SAMPLED_PAIRS, pairs)


def _likeness(one: set[int], other: set[int]) -> float:
    return 2 * len(one & other) / (len(one) + len(other))
