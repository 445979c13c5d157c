"""Connections to `notes/archive.db`, for many threads and many processes at once."""

import json
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quoth.errors import ArchiveError as ArchiveError
from quoth.library.migrations import FORMAT, create, format_of, migrate
from quoth.library.moves import follow_workspace
from quoth.workspace import Workspace

if TYPE_CHECKING:
    from filelock import BaseFileLock

_PATIENCE_SECONDS = 120
_LEAST_FREE_BYTES = 2_000_000
_DAMAGED = (
    "Run `quoth restore` with a backup. "
    "Without one, move archive.db aside: your notes are recovered from their files."
)
_REMEDIES = {
    sqlite3.SQLITE_BUSY: "Another program is holding it. Close that program and try again.",
    sqlite3.SQLITE_FULL: "Free some disk space and try again. Nothing saved so far is lost.",
    sqlite3.SQLITE_IOERR: "Check the disk and its free space, and try again.",
    sqlite3.SQLITE_CANTOPEN: "Check that its folder exists and that you may write to it.",
    sqlite3.SQLITE_READONLY: "Check the disk's free space, and that you may write to its folder.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


class DamagedArchiveError(ArchiveError):
    """The file is not, or no longer, a sound database."""


class _Connection(sqlite3.Connection):
    inode: int | None
    """None for a connection that is not to be used twice."""


@contextmanager
def decoding(what: str) -> Iterator[None]:
    """Wrap code that only turns rows into records. Quoth wrote them, so a fault is damage."""
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedArchiveError(
            f"A stored {what} in notes/archive.db is damaged. {_DAMAGED}"
        ) from error


def moment(time: datetime) -> str:
    """Write a time so that sorting the text sorts the times."""
    return time.astimezone(UTC).isoformat(timespec="microseconds")


def array(values: Iterable[object]) -> str:
    """Pass any number of values as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps(list(values), ensure_ascii=False)


class Archive:
    """Calls made inside `reading` or `writing` join that thread's connection and transaction."""

    def __init__(self, workspace: Workspace):
        self.workspace = workspace
        self._idle: list[_Connection] = []
        self._borrowed = threading.local()
        self._pool_lock = threading.Lock()
        # Threads queue here, which is fairer and quicker than polling SQLite's lock.
        self._write_lock = threading.RLock()

    @property
    def is_writable(self) -> bool:
        """On a full or read-only disk, whatever only reads leaves its housekeeping for later."""
        folder = self.workspace.notes
        if not folder.exists():
            return True
        return os.access(folder, os.W_OK) and shutil.disk_usage(folder).free >= _LEAST_FREE_BYTES

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        if held := getattr(self._borrowed, "connection", None):
            yield held
            return
        with self._explained():
            connection = self._borrowed.connection = self._take()
            try:
                yield connection
            finally:
                self._borrowed.connection = None
                with self._pool_lock:
                    self._idle.append(connection)

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Hold the one write lock of all processes. Everything inside is kept, or nothing."""
        with self._write_lock, self.reading() as connection:
            if connection.in_transaction:
                yield connection
                return
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection

    def rows(self, sql: str, *parameters: object) -> list[sqlite3.Row]:
        with self.reading() as connection:
            return connection.execute(sql, _storable(parameters)).fetchall()

    def row(self, sql: str, *parameters: object) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *parameters)), None)

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def change(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        with self.writing() as connection:
            return connection.execute(sql, _storable(parameters))

    def fact(self, name: str) -> str | None:
        found: str | None = self.value("SELECT value FROM facts WHERE name = ?", name)
        return found

    def set_fact(self, name: str, value: str) -> None:
        self.change("REPLACE INTO facts VALUES (?, ?)", name, value)

    def lock(self, name: str) -> "BaseFileLock":
        """Return a lock among processes. The system frees it if its holder is killed."""
        from filelock import FileLock

        return FileLock(self.workspace.state / "locks" / f"{name}.lock", thread_local=False)

    def scrub(self) -> None:
        """Rewrite the files, because SQLite leaves deleted text in its pages and its log."""
        with self._write_lock:
            self.rows("VACUUM")
            if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                raise ArchiveError(
                    f"Deleted text is still in the log of {self.workspace.archive}, which another "
                    "program is reading. Close that program, and run `quoth forget` again."
                )

    def copy_to(self, path: Path) -> None:
        """Write a whole copy. If the archive cannot be written to, it keeps its older format."""
        connect = self._take if self.is_writable else self._connect
        with self._explained(), closing(connect()) as connection:
            connection.execute("VACUUM INTO ?", [str(path)])

    def set_aside(self, path: Path) -> None:
        self.close()
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                shutil.move(f"{self.workspace.archive}{suffix}", f"{path}{suffix}")

    def close(self) -> None:
        with self._pool_lock:
            while self._idle:
                self._idle.pop().close()

    def _take(self) -> _Connection:
        path = self.workspace.archive
        if not path.exists():
            self._prepare()
        status = path.stat()
        if not status.st_size:  # SQLite would begin a new database in it, and delete its log.
            raise DamagedArchiveError(f"Cannot use {path}: the file is empty. {_DAMAGED}")
        inode = status.st_ino
        with self._pool_lock:
            while self._idle:
                # An old connection would go on writing to a file that has been deleted.
                if (idle := self._idle.pop()).inode == inode:
                    return idle
                idle.close()
        connection = self._connect()
        try:
            return self._configured(connection)
        except BaseException:
            connection.close()
            raise

    def _connect(self) -> _Connection:
        path = self.workspace.archive
        connection = _open(path)
        connection.inode = path.stat().st_ino
        log = Path(f"{path}-wal")
        try:
            connection.execute("PRAGMA user_version")
        except sqlite3.DatabaseError:
            connection.close()
            if self.is_writable or (log.exists() and log.stat().st_size):
                raise
            # Even a reader makes files beside the archive, unless it is promised no changes.
            connection = _open(f"{path.resolve().as_uri()}?immutable=1")
            connection.inode = None
        return connection

    def _configured(self, connection: _Connection) -> _Connection:
        path = self.workspace.archive
        if (found := format_of(connection, path)) == 0:
            raise DamagedArchiveError(f"Cannot use {path}: it holds no archive. {_DAMAGED}")
        if found < FORMAT:
            self._prepare()
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA foreign_keys = ON")
        if self.is_writable:
            follow_workspace(connection, self.workspace)
        return connection

    def _prepare(self) -> None:
        try:
            self.workspace.notes.mkdir(parents=True, exist_ok=True)
            with self.lock("migration"):
                (migrate if self.workspace.archive.exists() else create)(self.workspace.archive)
        except OSError as error:
            raise ArchiveError(
                f"Cannot create {error.filename}: {error.strerror}. "
                "Set QUOTH_HOME to a folder that you may write to."
            ) from error

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            # The low byte of an extended result code is its primary code.
            remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            # A value that is not UTF-8, or not JSON, has no code of its own.
            if str(error).startswith(("Could not decode", "malformed JSON")):
                remedy = _DAMAGED
            if remedy is None:
                raise
            kind = DamagedArchiveError if remedy == _DAMAGED else ArchiveError
            cause = str(error).partition(" with text ")[0]
            raise kind(f"Cannot use {self.workspace.archive}: {cause}. {remedy}") from error


def _open(name: Path | str) -> _Connection:
    return sqlite3.connect(
        name,
        _PATIENCE_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        factory=_Connection,
        uri=isinstance(name, str),
    )


def _storable(parameters: Iterable[object]) -> list[object]:
    """Replace the lone surrogates that stand for undecodable bytes in arguments and names."""
    return [
        value.encode(errors="replace").decode() if isinstance(value, str) else value
        for value in parameters
    ]
