"""Cutting sources and notes into the entries that recall searches."""

import json
import re
import sqlite3
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

from quoth.library.archive import Archive, array, decoding, moment
from quoth.library.notes.page import NotePage
from quoth.library.notes.statements import statements_of
from quoth.library.notes.store import NoteStore
from quoth.library.snapshots import Snapshots, source_of
from quoth.records.documents import Passage, Snapshot
from quoth.records.notes import Note, Statement
from quoth.retrieval.keywords import index_terms
from quoth.retrieval.passages import USUAL_BYTES, size
from quoth.retrieval.usable import usable

_NOTES_PER_TRANSACTION = 200


class Priority(IntEnum):
    """Embedding is slow, so the highest goes first."""

    STORED = 0
    USEFUL = 1
    """Part of a report's evidence, or of a document that the user added."""
    NOTED = 2
    FILED = 3
    """A run's own notes and cited passages, which are embedded as soon as it has ended."""


class _Entry(NamedTuple):
    """The columns of an entry that its text decides."""

    url: str | None
    day: str | None
    start: int
    place: str
    text: str
    structure: str


class Entries:
    """Stores only mark what has changed. It is cut here, when somebody wants to search it."""

    def __init__(self, archive: Archive):
        self._archive = archive
        self._snapshots = Snapshots(archive)
        self._notes = NoteStore(archive)
        workspace = archive.workspace
        self._own_output = (f"{workspace.notes.as_uri()}/", f"{workspace.reports.as_uri()}/")

    def refresh_notes(self) -> None:
        waiting = f"SELECT note FROM notes_to_index LIMIT {_NOTES_PER_TRANSACTION}"
        while self._archive.row(waiting) and self._archive.is_writable:
            with self._archive.writing():
                for note in self._notes.where(f"id IN ({waiting})"):
                    self._index_note(note)

    def refresh_sources(self, before: datetime | None = None) -> None:
        """Index the addresses that are waiting, or only those that had been seen by then."""
        seen = "SELECT 1 FROM sources WHERE sources.url = waiting.url AND first_seen <= ?"
        query = f"SELECT url FROM urls_to_index AS waiting WHERE EXISTS ({seen})"
        for url in self._archive.column(query, moment(before) if before else "9999"):
            if self._archive.is_writable:
                self.refresh_source(url)

    def refresh_source(self, url: str) -> None:
        """Put the address's newest version in the place of any other."""
        queued = self._archive.row("SELECT 1 FROM urls_to_index WHERE url = ?", url)
        snapshot = self._snapshots.latest(url) if queued else None
        if snapshot is None:
            return
        source_id = snapshot.source.id
        entries = [] if self._is_indexed(source_id) else self._prepared(snapshot)
        with self._archive.writing():
            if self._snapshots.latest_id(url) != source_id:
                return  # A newer version arrived while this one was being cut.
            if not self._is_indexed(source_id):
                self._replace_versions(url, source_id, entries)
            self._archive.change("DELETE FROM urls_to_index WHERE url = ?", url)

    def drop(self, url: str) -> None:
        """Search no version of the address, until one is stored again."""
        with self._archive.writing():
            self._archive.change(
                "DELETE FROM entries WHERE source IN (SELECT id FROM sources WHERE url = ?)", url
            )
            self._archive.change("DELETE FROM urls_to_index WHERE url = ?", url)

    def want(
        self,
        source_id: str,
        start: int = 0,
        end: int | None = None,
        priority: Priority = Priority.USEFUL,
    ) -> None:
        """Have a source, or a span of it, embedded before the pages that were merely stored."""
        self._archive.change(
            """UPDATE entries SET wanted = max(wanted, ?)
            WHERE source = ? AND start + length(text) > ? AND start < coalesce(?, start + 1)""",
            *(priority, source_id, start, end),
        )

    def want_notes_of(self, run: str) -> None:
        with self._archive.writing():
            for note in self._notes.where("id IN (SELECT note FROM filings WHERE run = ?)", run):
                self._index_note(note)
                self._archive.change(
                    "UPDATE entries SET wanted = ? WHERE note = ?", Priority.FILED, note.id
                )

    def _is_indexed(self, source_id: str) -> bool:
        return bool(self._archive.row("SELECT 1 FROM entries WHERE source = ? LIMIT 1", source_id))

    def _prepared(self, snapshot: Snapshot) -> list[tuple[_Entry, str]]:
        if snapshot.source.url.startswith(self._own_output):
            return []  # Memory must not feed on itself.
        return [(_passage_entry(p), index_terms(p.place, p.with_heads())) for p in usable(snapshot)]

    def _replace_versions(
        self, url: str, source_id: str, entries: Sequence[tuple[_Entry, str]]
    ) -> None:
        old = self._archive.rows(
            "SELECT * FROM entries WHERE source IN (SELECT id FROM sources WHERE url = ?)", url
        )
        self._replace(old, entries, source=source_id, note=None)

    def _index_note(self, note: Note) -> None:
        old = self._archive.rows("SELECT * FROM entries WHERE note = ?", note.id)
        entries = [] if note.deleted else list(_note_entries(note))
        self._replace(
            old, [(e, index_terms(e.place, e.text)) for e in entries], source=None, note=note.id
        )
        self._archive.change("DELETE FROM notes_to_index WHERE note = ?", note.id)

    def _replace(
        self,
        old: Iterable[sqlite3.Row],
        new: Iterable[tuple[_Entry, str]],
        source: str | None,
        note: str | None,
    ) -> None:
        """An entry whose words are unchanged keeps its row, and so its vector."""
        unused: dict[tuple[str, str], list[int]] = {}
        for row in old:
            unused.setdefault((row["place"], row["text"]), []).append(row["id"])
        for entry, entry_terms in new:
            if same := unused.get((entry.place, entry.text)):
                self._move(same.pop(), entry, source)
            else:
                self._insert(entry, entry_terms, source, note)
        self._archive.change(
            "DELETE FROM entries WHERE id IN (SELECT value FROM json_each(?))",
            array(entry_id for ids in unused.values() for entry_id in ids),
        )

    def _move(self, entry_id: int, entry: _Entry, source: str | None) -> None:
        self._archive.change(
            """UPDATE entries SET (source, url, day, start, place, text, structure)
            = (?, ?, ?, ?, ?, ?, ?) WHERE id = ?""",
            *(source, *entry, entry_id),
        )

    def _insert(self, entry: _Entry, words: str, source: str | None, note: str | None) -> None:
        entry_id = self._archive.change(
            """INSERT INTO entries (source, note, wanted, url, day, start, place, text, structure)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(source, note, Priority.NOTED if note else Priority.STORED, *entry),
        ).lastrowid
        self._archive.change(
            "INSERT INTO entry_terms (rowid, terms) VALUES (?, ?)", entry_id, words
        )


@decoding("passage")
def passage_of(row: sqlite3.Row) -> Passage:
    """Read an entry that has been joined with its source."""
    fields = {"source": source_of(row), "start": row["start"], "text": row["text"]}
    return Passage.model_validate({**fields, **json.loads(row["structure"])})


def _passage_entry(passage: Passage) -> _Entry:
    structure = passage.model_dump_json(exclude={"source", "start", "text"}, exclude_defaults=True)
    return _Entry(passage.source.url, None, passage.start, passage.place, passage.text, structure)


def _note_entries(note: Note) -> Iterator[_Entry]:
    day = note.updated.date()
    page = NotePage(note.text)
    # The title stands alone too, so that a note is found by its subject, aliases and tags.
    names = ", ".join((*(each for each in page.aliases if each != note.title), *note.tags))
    yield _Entry(None, str(day), 0, note.title, names, json.dumps({"title": True}))
    properties = "; ".join(f"{name}: {value}" for name, value in page.properties.items())
    for statement in (*statements_of(note.text), Statement(text=properties)):
        cited = statement.citations[0] if statement.citations else None
        structure = json.dumps({"confirmed": statement.confirmed})
        for text in _pieces(statement):
            url = cited.url if cited else None
            yield _Entry(
                url, str(cited.retrieved if cited else day), 0, note.title, text, structure
            )


def _pieces(statement: Statement) -> list[str]:
    text = re.sub(r"^#+ ", "", statement.text)
    if size(text) <= 2 * USUAL_BYTES:
        return [text] if text else []
    return textwrap.wrap(text, USUAL_BYTES * len(text) // size(text))
