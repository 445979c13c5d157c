"""Every version of every document that was read, and recent search results."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from datetime import datetime
from urllib.parse import quote

from quoth.library.archive import Archive, array, decoding, moment
from quoth.records import digest, now
from quoth.records.documents import Snapshot, Source


@decoding("source")
def source_of(row: sqlite3.Row) -> Source:
    """Read the `source` and `retrieved` columns of the table of sources."""
    return Source.model_validate({**json.loads(row["source"]), "retrieved": row["retrieved"]})


def holds(column: str) -> str:
    """Return SQL that tells whether an address has either of the two `spellings` in it."""
    return f"(instr(lower({column}), lower(?)) OR instr(lower({column}), lower(?)))"


def spellings(text: str) -> list[object]:
    return [text, quote(text.replace("\\", "/"), safe="/:", errors="replace")]


class Snapshots:
    """A stored source's `retrieved` is when its text was last seen at its address."""

    def __init__(self, archive: Archive):
        self._archive = archive

    def put(self, snapshot: Snapshot) -> Snapshot:
        source = snapshot.source
        with self._archive.writing():
            self._archive.change(
                """INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
                retrieved = max(retrieved, excluded.retrieved),
                url = excluded.url, private = excluded.private,
                source = excluded.source, body = excluded.body""",
                source.id,
                source.url,
                moment(source.retrieved),
                moment(source.retrieved),
                source.private,
                source.model_dump_json(exclude={"retrieved"}),
                snapshot.model_dump_json(exclude={"source"}),
            )
            self._queue_for_recall(source.id)
        return snapshot

    def get(self, source_id: str) -> Snapshot | None:
        return _snapshot(self._archive.row("SELECT * FROM sources WHERE id = ?", source_id))

    def get_all(self, ids: Iterable[str]) -> list[Snapshot]:
        return list(filter(None, map(self.get, ids)))

    def source(self, source_id: str) -> Source | None:
        """Describe a document without loading its text."""
        row = self._archive.row("SELECT source, retrieved FROM sources WHERE id = ?", source_id)
        return None if row is None else source_of(row)

    def latest(self, url: str) -> Snapshot | None:
        source_id = self.latest_id(url)
        return self.get(source_id) if source_id else None

    def latest_id(self, url: str) -> str | None:
        source_id: str | None = self._archive.value(
            "SELECT id FROM sources WHERE url = ? ORDER BY retrieved DESC, rowid DESC LIMIT 1", url
        )
        return source_id

    def successor(self, source_id: str) -> str | None:
        """Return the id of the document's latest version, wherever it has moved."""
        url = self._archive.value("SELECT url FROM sources WHERE id = ?", source_id)
        return self.latest_id(url) if url else None

    def addressed(self, text: str) -> list[str]:
        """Return the latest version's id for each document with `text` in its address or path."""
        query = f"SELECT url FROM sources WHERE {holds('url')} GROUP BY url"
        return list(
            filter(None, map(self.latest_id, self._archive.column(query, *spellings(text))))
        )

    def earlier(self, url: str) -> Iterator[Snapshot]:
        """Yield every version of the document but the latest, oldest first."""
        query = "SELECT id FROM sources WHERE url = ? AND id != ? ORDER BY first_seen, rowid"
        return filter(None, map(self.get, self._archive.column(query, url, self.latest_id(url))))

    def as_of(self, url: str, when: datetime) -> Snapshot | None:
        """Return the newest version of the document that had been seen by then."""
        query = """SELECT * FROM sources WHERE url IN (?1, (SELECT new FROM moves WHERE old = ?1))
            AND first_seen <= ?2 ORDER BY retrieved DESC"""
        return _snapshot(self._archive.row(query, url, moment(when)))

    def is_forgotten(self, url: str) -> bool:
        """Tell whether the user forgot the document, and has not had it read again since."""
        was = self._archive.row("SELECT 1 FROM forgotten WHERE address = ?", digest(url))
        return bool(was) and not self.latest_id(url)

    def discard(self, source_id: str, first_seen_after: datetime) -> None:
        """Take back a version that has only just been stored, so that the one before it stands."""
        with self._archive.writing():
            self._queue_for_recall(source_id)
            self._archive.change(
                "DELETE FROM sources WHERE id = ? AND first_seen >= ?",
                *(source_id, moment(first_seen_after)),
            )

    def private(self) -> dict[str, str]:
        """Return the id of each private document that can be searched, by its address."""
        rows = self._archive.rows(
            """SELECT url, id FROM sources WHERE private AND (url IN urls_to_index
            OR EXISTS (SELECT 1 FROM entries WHERE entries.source = sources.id))
            ORDER BY url, retrieved, rowid"""
        )
        return {row["url"]: row["id"] for row in rows}

    def count_known(self, ids: Iterable[str], before: datetime) -> int:
        """Return how many of these versions of public pages had been stored by then."""
        count: int = self._archive.value(
            """SELECT count(*) FROM sources WHERE NOT private AND first_seen < ?
            AND id IN (SELECT value FROM json_each(?))""",
            *(moment(before), array(ids)),
        )
        return count

    def put_search(self, key: str, results: str) -> None:
        self._archive.change("REPLACE INTO searches VALUES (?, ?, ?)", key, moment(now()), results)

    def get_search(self, key: str, after: datetime) -> str | None:
        results: str | None = self._archive.value(
            "SELECT results FROM searches WHERE key = ? AND made >= ?", key, moment(after)
        )
        return results

    def _queue_for_recall(self, source_id: str) -> None:
        self._archive.change(
            "INSERT OR IGNORE INTO urls_to_index SELECT url FROM sources WHERE id = ?", source_id
        )


@decoding("source")
def _snapshot(row: sqlite3.Row | None) -> Snapshot | None:
    if row is None:
        return None
    return Snapshot.model_validate({**json.loads(row["body"]), "source": source_of(row)})
