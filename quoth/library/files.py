"""What is known of the user's files, so that only those that have changed are read again."""

from collections.abc import Iterable
from typing import NamedTuple

from quoth.library.archive import Archive, array, moment
from quoth.library.snapshots import source_of
from quoth.records import now
from quoth.records.documents import Source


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

    def record(self, reading: FileState) -> None:
        self._archive.change("REPLACE INTO files VALUES (?, ?, ?, ?)", *reading)
