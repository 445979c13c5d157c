"""Finding past research again, by its words and by its meaning."""

import sqlite3
import time
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from itertools import islice
from typing import Literal

from quoth.errors import QuothError, UsageError
from quoth.events import Emit, Progress, as_notices, ignore
from quoth.library.archive import Archive, array
from quoth.library.memory.chroma import ChromaIndex, chroma_loads
from quoth.library.memory.documents import best_documents
from quoth.library.memory.entries import Entries, Priority, passage_of
from quoth.library.memory.fusion import Found, fuse, judged
from quoth.library.memory.hits import hits
from quoth.library.memory.keywords import KeywordQuery
from quoth.library.memory.scope import WITH_SOURCES, Scope
from quoth.library.memory.vectors import Vectors, vector_of
from quoth.library.notes.mirror import Mirror
from quoth.library.notes.store import NoteStore
from quoth.library.snapshots import Snapshots
from quoth.records.documents import Passage, Snapshot
from quoth.records.notes import Hit, HitKind
from quoth.retrieval.models.embedder import Embedder, load_embedder
from quoth.retrieval.models.onnx_model import Floats
from quoth.retrieval.models.preparing import folder_of
from quoth.settings.memory import MemorySettings

MAX_QUERY_CHARACTERS = 10_000
MAX_HITS = 200

_ONLY: dict[HitKind | None, Literal["note", "source"] | None] = {
    None: None,
    "note": "note",
    "evidence": "source",
}
_SHORTLIST = 60
_EMBEDDING_BATCH = 8
# How many entries, by what is searched: under a second's work. Researchers do not wait at all.
_EMBEDDING_BEFORE_A_SEARCH: dict[str | None, dict[Priority, int]] = {
    None: {Priority.NOTED: 32, Priority.USEFUL: 8},
    "note": {Priority.NOTED: 32},
    "source": {},
}
_SECONDS_AFTER_A_RUN = 30
_RETRY_MODEL_AFTER_SECONDS = 300
# Chroma's filters are slower than comparing this many vectors one by one.
_MAX_EXACT = 5000


class Memory:
    """Text is found by its words at once, and by its meaning when its vector has been made."""

    def __init__(self, archive: Archive, settings: MemorySettings):
        self._archive = archive
        self._model = settings.embedding_model
        self._failure: tuple[str, float] | None = None
        self._entries = Entries(archive)
        self._mirror = Mirror(NoteStore(archive))
        self.vectors = Vectors(archive)
        self.index = ChromaIndex(archive, self.vectors)

    @property
    def notice(self) -> str | None:
        """Why recall goes by keywords alone, for all entries or for some that matter."""
        if self._failure:
            return f"Recall is by keyword only. {self._failure[0]}"
        if waiting := self.vectors.waiting(Priority.USEFUL):
            return f"{waiting:,} passages are found by keyword only so far. Run `quoth index`."
        return None

    def add(self, snapshot: Snapshot) -> None:
        """Store a document, and index its words now."""
        Snapshots(self._archive).put(snapshot)
        self._entries.refresh_source(snapshot.source.url)

    def drop(self, url: str) -> None:
        """Stop finding a document that no longer has any text. Its versions stay, for `verify`."""
        self._entries.drop(url)

    def favour(self, sources: Iterable[str]) -> None:
        """Mark stored documents that the user chose, to be embedded first."""
        self._entries.refresh_sources()
        with self._archive.writing():
            for source in sources:
                self._entries.want(source)

    def embed_sources(self, ids: Collection[str], seconds: float, emit: Emit = ignore) -> None:
        """Embed what time allows of documents that are about to be searched, and nothing else."""
        self._entries.refresh_sources()
        embedder, deadline = self._embedder(emit), time.monotonic() + seconds
        while embedder and time.monotonic() < deadline:
            if not self.vectors.embed_some(embedder, _EMBEDDING_BATCH, Priority.STORED, ids):
                return

    def documents(self, query: str, among: Collection[str]) -> list[str]:
        """Rank the sources that have these ids by their words, leaving out those with none."""
        self._entries.refresh_sources()
        return best_documents(self._archive, query, among)

    def remember(self, passages: Iterable[Passage], priority: Priority = Priority.USEFUL) -> None:
        """Mark the passages of stored sources that proved useful, to be embedded first."""
        useful = list(passages)
        for url in {passage.source.url for passage in useful}:
            self._entries.refresh_source(url)
        with self._archive.writing():
            for passage in useful:
                self._entries.want(passage.source.id, passage.start, passage.end, priority)

    def prepare(self, read: Iterable[Passage], cited: Iterable[Passage]) -> None:
        """Make `remember` and `take_in` quick. Downloads, and telling of faults, are theirs."""
        for url in {passage.source.url for passage in read}:
            self._entries.refresh_source(url)
        if folder_of("embedding", self._model).is_dir():
            embedder = load_embedder(self._model)
            for passage in cited:
                vector_of(embedder, passage.place, passage.text)  # The embedder remembers it.
        chroma_loads()

    def take_in(self, run: str, cited: Iterable[Passage]) -> None:
        """Put a run's notes and cited passages in Chroma. Whatever else waits may go on waiting."""
        self.remember(cited, Priority.FILED)
        self._entries.want_notes_of(run)
        if self.vectors.waiting(Priority.FILED) and (embedder := self._embedder()):
            self._embed(embedder, time.monotonic() + _SECONDS_AFTER_A_RUN, ignore, Priority.FILED)
        self._update_index(time.monotonic() + _SECONDS_AFTER_A_RUN)

    def catch_up(
        self, seconds: float | None = None, emit: Emit = ignore, *, everything: bool = False
    ) -> int:
        """Embed notes and useful passages, or `everything`. Return how many are left."""
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        least = Priority.STORED if everything else Priority.USEFUL
        self._mirror.sync()
        self._entries.refresh_notes()
        self._entries.refresh_sources()
        if embedder := self._embedder(emit):
            self._embed(embedder, deadline, emit, least)
            # Recall is right without the index, so nobody with a deadline waits long for it.
            self._update_index(deadline if seconds is None else min(deadline, time.monotonic() + 1))
        elif everything and seconds is None:
            raise QuothError(self.notice)
        return self.vectors.waiting(least)

    def recall(
        self,
        query: str,
        limit: int = 10,
        tag: str | None = None,
        since: date | None = None,
        source: str | None = None,
        emit: Emit = ignore,
        kind: HitKind | None = None,
    ) -> list[Hit]:
        """Return the notes and passages that bear on the query, best first."""
        if not query.strip() or len(query) > MAX_QUERY_CHARACTERS:
            raise UsageError(f"Give a query of 1 to {MAX_QUERY_CHARACTERS:,} characters.")
        if not 1 <= limit <= MAX_HITS:
            raise UsageError(f"Ask for 1 to {MAX_HITS} results.")
        if kind != "evidence":
            self._mirror.sync()
        self._entries.refresh_sources()
        scope = Scope(only=_ONLY[kind], tag=tag, since=since, source=source)
        found = judged(query, *self._search(query, limit, scope, emit))
        return list(islice(hits(self._archive, found), limit))

    def passages(
        self,
        query: str,
        limit: int,
        *,
        private: bool,
        retrieved_after: datetime | None = None,
        before: datetime | None = None,
        among: Collection[str] | None = None,
        without: Collection[str] = (),
    ) -> list[Passage]:
        """Return source text for a run to use, best first. It never waits for new vectors."""
        self._entries.refresh_sources(before)
        scope = Scope(
            only="source",
            since=retrieved_after,
            before=before,
            private=private,
            among=among,
            without=without,
        )
        # Not judged: a run ranks what it is given with all else that it reads.
        found, _ = self._search(query, limit, scope)
        return [passage_of(row) for row, _ in found[:limit]]

    def related_notes(self, query: str, limit: int) -> list[str]:
        found, _ = self._search(query, limit, Scope(only="note"))
        return list(dict.fromkeys(row["note"] for row, _ in found))[:limit]

    def likeness(self, text: str, others: Sequence[str]) -> list[float]:
        """Return how near each of `others` is to `text` in meaning, or 0 if we cannot tell."""
        embedder = self._embedder() if others else None
        if embedder is None:
            return [0.0] * len(others)
        return list(map(float, embedder.embed(others) @ embedder.embed([text])[0]))

    def _search(
        self, query: str, limit: int, scope: Scope, emit: Emit = ignore
    ) -> tuple[Found, dict[int, float]]:
        """Return the entries, best first, and the cosine of each that has a vector."""
        if scope.only != "source":
            self._entries.refresh_notes()
        if not self._rows(scope, None):
            return [], {}
        length = max(_SHORTLIST, 3 * limit)
        keywords = KeywordQuery(self._archive, query)
        shortlist = set(keywords.shortlist(scope, length))
        meaning: dict[int, float] = {}
        if embedder := self._embedder(emit):
            for least, count in _EMBEDDING_BEFORE_A_SEARCH[scope.only].items():
                if self._archive.is_writable:
                    self.vectors.embed_some(embedder, count, least)
            vector = embedder.embed([query])[0]
            shortlist.update(self._nearest(vector, scope, length))
            meaning = self.vectors.likeness(vector, shortlist)
        scores = fuse(keywords.scores(shortlist), meaning)
        found = [(row, scores[row["id"]]) for row in self._rows(scope, scores)]
        found.sort(key=lambda item: (-item[1], item[0]["id"]))
        return found, meaning

    def _nearest(self, vector: Floats, scope: Scope, limit: int) -> list[int]:
        if scope == Scope():
            candidates = self.index.nearest(vector, limit)
        elif len(candidates := self.vectors.within(scope, _MAX_EXACT + 1)) > _MAX_EXACT:
            candidates = [row["id"] for row in self._rows(scope, self.index.nearest(vector, 1000))]
        likeness = self.vectors.likeness(vector, candidates)
        return sorted(likeness, key=likeness.__getitem__, reverse=True)[:limit]

    def _rows(self, scope: Scope, entries: Iterable[int] | None) -> list[sqlite3.Row]:
        condition, parameters = scope.condition()
        select = f"""SELECT entries.id, entries.url, note, day, start, place, text, structure,
            sources.source, retrieved FROM {WITH_SOURCES} WHERE {condition}"""
        if entries is None:
            return self._archive.rows(f"{select} LIMIT 1", *parameters)
        return self._archive.rows(
            f"{select} AND entries.id IN (SELECT value FROM json_each(?))",
            *(*parameters, array(entries)),
        )

    def _embed(self, embedder: Embedder, deadline: float, emit: Emit, least: Priority) -> None:
        done, total = 0, self.vectors.waiting(least)
        while done < total and time.monotonic() < deadline:
            count = self.vectors.embed_some(embedder, _EMBEDDING_BATCH, least)
            done = min(total, done + count) if count else total
            emit(Progress(text="Embedding passages", done=done, total=total))

    def _update_index(self, deadline: float) -> None:
        while self.index.catch_up() and time.monotonic() < deadline:
            pass

    def _embedder(self, emit: Emit = ignore) -> Embedder | None:
        if self._failure and time.monotonic() < self._failure[1]:
            return None
        try:
            embedder = load_embedder(self._model, as_notices(emit))
            self.vectors.use(embedder)
        except QuothError as error:
            self._failure = str(error), time.monotonic() + _RETRY_MODEL_AFTER_SECONDS
            return None
        self._failure = None
        return embedder
