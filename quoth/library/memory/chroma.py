"""The Chroma index in `memory/`: a copy of the archive's vectors, with their text and source.

Chroma's embedded client is safe neither among processes nor against a kill. So every use holds
a file lock, and a state file says what the index holds. A writer removes that file first and
writes a new one once it has closed its client. An index without the file is never opened, only
rebuilt, and a reader that finds a new file opens its client again.
"""

import os
import re
import secrets
import shutil
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import ValidationError

from quoth.files import write_atomically
from quoth.library.archive import Archive
from quoth.library.memory.vectors import Changes, Vectors
from quoth.records import Record
from quoth.retrieval.models.onnx_model import Floats

if TYPE_CHECKING:
    from chromadb import Collection

_BATCH = 2000
# Vectors that Chroma does not have yet are searched exactly. A few cost less than a write does.
_MAX_LAG = 256
# All that we delete in `memory/`. The folder called `chroma` held the index of 0.1.
_INDEX_FILE = re.compile(r"chroma(?:\.sqlite3.*)?|[0-9a-f]{8}(?:-[0-9a-f]+){4}")


class _State(Record):
    epoch: str
    build: str
    """New for each rebuild, so that no reader takes the new index for the one that it has open."""
    last_change: int = 0
    files: dict[str, int] = {}  # noqa: RUF012


class _Client:
    """A process's one client for a workspace. Chroma would share a second one's stale state."""

    def __init__(self, path: Path):
        self.lock = threading.RLock()
        self._path = path
        self._client: Any = None
        self._failures = 0
        self._opened: tuple[_State, Collection] | None = None

    def collection(self, state: _State, model: str) -> "Collection":
        if self._opened is None or self._opened[0] != state:
            self.close()
            self._opened = state, self._open(model)
        return self._opened[1]

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
        self._client = self._opened = None

    def _open(self, model: str) -> "Collection":
        from chromadb import PersistentClient
        from chromadb.config import Settings

        settings = Settings(anonymized_telemetry=False, _env_file=None)  # type: ignore[call-arg]
        # Chroma keeps one system for each spelling of a path, even one that it failed to start.
        # Ours is thus neither such a one, nor that of a plain client in this process.
        self._failures += 1
        self._client = PersistentClient(f"{self._path}{'/.' * self._failures}", settings)
        self._failures -= 1
        collection: Collection = self._client.get_or_create_collection(
            "entries",
            metadata={"embedding_model": model},
            configuration={"hnsw": {"space": "cosine"}},
            embedding_function=None,
        )
        return collection


_client_of = cache(_Client)


@cache
def chroma_loads() -> bool:
    """Chroma reads `.env` in the current folder as it is imported, and may choke on it.

    Recall is then exact, and slower in a large archive.
    """
    try:
        import chromadb  # noqa: F401
    except ValueError:
        return False
    return True


class ChromaIndex:
    def __init__(self, archive: Archive, vectors: Vectors):
        self._archive = archive
        self._vectors = vectors
        self._path = archive.workspace.memory
        self._state_file = archive.workspace.memory / "state.json"
        self._client = _client_of(self._path)

    def nearest(self, query: Floats, limit: int) -> list[int]:
        """Return the nearest entries, and with them all that are too new to be in the index."""
        if not (self._archive.is_writable and chroma_loads()):
            return self._vectors.changed_after(0)
        with self._locked():
            state = self._state()
            if not state.last_change or len(self._lag(state)) > _MAX_LAG:
                state = self._apply_batch(state)
            found = self._query(state, query, limit) if state.last_change else []
            return found + self._lag(self._state())

    def catch_up(self) -> bool:
        """Take in a batch of the archive's changes, and say whether there were any."""
        if not self._lag(self._state()) or not chroma_loads():
            return False
        with self._locked():
            state = self._state()
            return self._apply_batch(state).last_change > state.last_change

    def clear(self) -> None:
        with self._locked():
            self._wipe()

    def close(self) -> None:
        with self._client.lock:
            self._client.close()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._client.lock, self._archive.lock("memory"):
            try:
                yield
            finally:
                for header in self._path.glob("*/header.bin"):
                    _blank_unused_slots(header)

    def _lag(self, state: _State) -> list[int]:
        return self._vectors.changed_after(state.last_change)

    def _state(self) -> _State:
        empty = _State(epoch=self._vectors.epoch, build=secrets.token_hex(8))
        with suppress(FileNotFoundError, ValidationError):
            state = _State.model_validate_json(self._state_file.read_bytes())
            if state.epoch == empty.epoch and state.files == self._files():
                return state
        return empty

    def _files(self) -> dict[str, int]:
        """The sizes of the index's files, by which a partly lost or copied index is noticed."""
        return {path.name: path.stat().st_size for path in self._path.glob("*/*.bin")}

    def _collection(self, state: _State) -> "Collection":
        return self._client.collection(state, self._vectors.model)

    def _query(self, state: _State, query: Floats, limit: int) -> list[int]:
        with self._wiped_if_damaged():
            found = self._collection(state).query(query, n_results=limit, include=[])
            return list(map(int, found["ids"][0]))
        return []

    def _apply_batch(self, state: _State) -> _State:
        changes = self._vectors.changes_after(state.last_change, _BATCH)
        if changes.last == state.last_change:
            return state
        if not state.last_change:
            self._wipe()
        self._state_file.unlink(missing_ok=True)
        with self._wiped_if_damaged():
            _apply(self._collection(state), changes)
            self._client.close()
            new = state.model_copy(update={"last_change": changes.last, "files": self._files()})
            write_atomically(self._state_file, new.model_dump_json())
        return self._state()

    @contextmanager
    def _wiped_if_damaged(self) -> Iterator[None]:
        """Nothing is lost with the index: the archive's vectors are searched until it is back."""
        from chromadb.errors import ChromaError

        try:
            yield
        except (ChromaError, OSError):
            self._wipe()

    def _wipe(self) -> None:
        self._client.close()
        self._state_file.unlink(missing_ok=True)
        for path in (each for each in self._path.glob("*") if _INDEX_FILE.fullmatch(each.name)):
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()


def _blank_unused_slots(header: Path) -> None:
    """Chroma saves its spare room uninitialised, and so whatever this process had in memory.

    That may be a key, or forgotten text. See chroma-core/chroma#7688.
    """
    with suppress(OSError, struct.error):  # A damaged index is rebuilt when it is next used.
        version, _, _, used, slot_bytes = struct.unpack_from("=i4Q", header.read_bytes())
        for name, size in (("data_level0.bin", slot_bytes), ("length.bin", 4)) * (version == 1):
            with header.with_name(name).open("r+b") as file:
                file.seek(end := min(used * size, file.seek(0, os.SEEK_END)))
                if (spare := file.read()).strip(b"\0"):
                    file.seek(end)
                    file.write(bytes(len(spare)))


def _apply(collection: "Collection", changes: Changes) -> None:
    if changes.removed:
        collection.delete(list(map(str, changes.removed)))
    if changes.added:
        vectors, texts, facts = zip(*changes.added.values(), strict=True)
        collection.upsert(
            list(map(str, changes.added)), np.array(vectors), list(facts), list(texts)
        )
