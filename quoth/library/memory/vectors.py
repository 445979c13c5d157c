"""Vectors in the archive, which is their record. Chroma only indexes them."""

import secrets
import sqlite3
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from quoth.library.archive import Archive, array
from quoth.library.memory.entries import Priority
from quoth.library.memory.scope import WITH_SOURCES, Scope
from quoth.retrieval.models.embedder import Embedder
from quoth.retrieval.models.onnx_model import Floats
from quoth.retrieval.passages import size
from quoth.text.sentences import Bounds, sentence_spans

_WINDOW_BYTES = 350


class Embedded(NamedTuple):
    vector: Floats
    text: str
    facts: dict[str, str | int]
    """Its kind, title, source and date, for whoever reads the index without Quoth."""


class Changes(NamedTuple):
    added: dict[int, Embedded]
    removed: list[int]
    last: int


class Vectors:
    def __init__(self, archive: Archive):
        self._archive = archive

    @property
    def epoch(self) -> str:
        """Names this set of vectors. An index that was built in another epoch is useless."""
        return self._archive.fact("epoch") or ""

    @property
    def model(self) -> str:
        return (self._archive.fact("embedding model") or "").rpartition(" (")[0]

    def begin_epoch(self) -> None:
        self._archive.set_fact("epoch", secrets.token_hex(8))

    def use(self, embedder: Embedder) -> None:
        """Drop the vectors of any other model, so that they are made again."""
        if not self._made_by(embedder):
            with self._archive.writing():
                if not self._made_by(embedder):
                    self._archive.change("DELETE FROM vectors")
                    self._archive.change("DELETE FROM vector_changes")
                    self._archive.set_fact("embedding model", _model(embedder))
                    self.begin_epoch()

    def waiting(self, least: Priority) -> int:
        count: int = self._archive.value(
            "SELECT count(*) FROM entries WHERE embedded = 0 AND wanted >= ?", least
        )
        return count

    def embed_some(
        self, embedder: Embedder, limit: int, least: Priority, among: Collection[str] | None = None
    ) -> int:
        """Embed the most pressing entries, or those of some sources. Return how many there were."""
        condition, parameters = Scope(among=among).condition()
        rows = self._archive.rows(
            f"""SELECT id, place, text FROM entries WHERE {condition} AND embedded = 0
            AND wanted >= ? ORDER BY wanted DESC, id DESC LIMIT ?""",
            *(*parameters, least, limit),
        )
        vectors = np.array([vector_of(embedder, row["place"], row["text"]) for row in rows])
        return len(rows) if rows and self.put([row["id"] for row in rows], vectors, embedder) else 0

    def put(self, entries: Sequence[int], vectors: Floats, embedder: Embedder) -> bool:
        """Store vectors, unless another process has changed the model meanwhile."""
        with self._archive.writing() as connection:
            if not self._made_by(embedder):
                return False
            connection.executemany(
                "INSERT INTO vectors SELECT id, ? FROM entries WHERE id = ? AND NOT embedded",
                zip((vector.astype("<f4").tobytes() for vector in vectors), entries, strict=True),
            )
        return True

    def likeness(self, query: Floats, entries: Iterable[int]) -> dict[int, float]:
        """Return the exact cosine of each entry that has a vector."""
        rows = self._archive.rows(
            """SELECT entry, vector FROM vectors
            WHERE entry IN (SELECT value FROM json_each(?)) AND length(vector) = ?""",
            *(array(entries), query.nbytes),
        )
        matrix = _floats(b"".join(row["vector"] for row in rows)).reshape(len(rows), len(query))
        return dict(zip((row["entry"] for row in rows), (matrix @ query).tolist(), strict=True))

    def within(self, scope: Scope, limit: int) -> list[int]:
        condition, parameters = scope.condition()
        return self._archive.column(
            f"SELECT entries.id FROM {WITH_SOURCES} WHERE {condition} AND embedded LIMIT ?",
            *(*parameters, limit),
        )

    def changed_after(self, number: int) -> list[int]:
        return self._archive.column("SELECT entry FROM vector_changes WHERE number > ?", number)

    def changes_after(self, number: int, limit: int) -> Changes:
        rows = self._archive.rows(
            """SELECT number, entry, vector, text, place, entries.url, note, file,
                coalesce(day, substr(retrieved, 1, 10)) AS date,
                json_extract(structure, '$.page') AS page
            FROM vector_changes LEFT JOIN vectors USING (entry)
            LEFT JOIN entries ON entries.id = entry LEFT JOIN notes ON notes.id = note
            LEFT JOIN sources ON sources.id = entries.source
            WHERE number > ? ORDER BY number LIMIT ?""",
            *(number, limit),
        )
        return Changes(
            added={row["entry"]: self._embedded(row) for row in rows if row["vector"]},
            removed=sorted({row["entry"] for row in rows if not row["vector"]}),
            last=rows[-1]["number"] if rows else number,
        )

    def _embedded(self, row: sqlite3.Row) -> Embedded:
        facts = {
            "kind": "note" if row["note"] else "evidence",
            "title": row["place"],
            "source": row["url"] or (self._archive.workspace.notes / row["file"]).as_uri(),
            "date": row["date"],
            "page": row["page"],
            "note": row["note"],
        }
        known = {name: value for name, value in facts.items() if value}
        return Embedded(_floats(row["vector"]), row["text"] or row["place"], known)

    def _made_by(self, embedder: Embedder) -> bool:
        return self._archive.fact("embedding model") == _model(embedder)


def vector_of(embedder: Embedder, place: str, text: str) -> Floats:
    """Average over a few sentences at a time. A model reads only so far, and blurs long text."""
    windows: list[Bounds] = []
    for start, end in sentence_spans(text):
        if windows and size(text[windows[-1][0] : end]) <= _WINDOW_BYTES:
            start = windows.pop()[0]
        windows.append((start, end))
    texts = [f"{place}\n{text[start:end]}".strip() for start, end in windows or [(0, 0)]]
    total: Floats = embedder.embed(texts).sum(axis=0)
    return total / np.float32(np.linalg.norm(total) or 1)


def _model(embedder: Embedder) -> str:
    return f"{embedder.name} ({embedder.dimensions})"


def _floats(data: bytes) -> Floats:
    return np.frombuffer(data, dtype="<f4")
