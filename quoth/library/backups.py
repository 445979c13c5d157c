"""A workspace in one zip file, and back.

Keys stay out, because backups get shared. So do plugins, because restoring must not install
code, and the Chroma index, which is rebuilt and never imported.
"""

import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path, PurePosixPath

from quoth.errors import UsageError
from quoth.files import path_of, slug, write_atomically
from quoth.library.archive import Archive, DamagedArchiveError
from quoth.library.migrations import format_of, migrate
from quoth.library.moves import follow_workspace
from quoth.library.notes import Notes
from quoth.library.runs import Runs
from quoth.records import now
from quoth.records.notes import Restored
from quoth.workspace import MAIN

_ARCHIVE = "notes/archive.db"
_WORK = ("runs", "sources", "notes")
_MAX_FILES = 1_000_000


class Backups:
    def __init__(self, archive: Archive, notes: Notes, runs: Runs):
        self._archive = archive
        self._notes = notes
        self._runs = runs
        self._workspace = workspace = archive.workspace
        self._folder = workspace.backups
        self._list = workspace.state / "backups.txt"
        own = ("preferences.md", "flows", *(() if workspace.is_project else ("roles",)))
        self._kept = (
            *(workspace.notes, workspace.reports, workspace.uploads, workspace.lessons),
            *(workspace.root / name for name in own),
        )

    def make(self, path: Path | None = None) -> Path:
        """Write a backup to a new file, or into a folder: by default `backups/`."""
        stem = f"quoth-{slug(self._workspace.name)}" if self._workspace.is_project else "quoth"
        path = self._destination(path or self._folder, stem)
        if not self._archive.is_writable:
            self._write(path, with_archive=True)
            return path
        with self.alone():
            self._notes.sync()
            self._write(path, with_archive=True)
        return path

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keep other backups, restores and `forget` waiting, and clear up after killed ones."""
        with self._archive.lock("backups"):
            unfinished = [
                *self._workspace.state.glob("tmp*"),
                *self._folder.glob(".????????"),  # Where 0.1 made its backups.
            ]
            for folder in filter(Path.is_dir, unfinished):
                shutil.rmtree(folder)
            for path in self._listed():
                for draft in _drafts_of(path):
                    draft.unlink(missing_ok=True)
            yield

    def known(self) -> list[Path]:
        """Return the files in `backups/`, and the backups made or restored from elsewhere."""
        return sorted(filter(Path.is_file, {*self._folder.rglob("*"), *self._listed()}))

    def _listed(self) -> list[Path]:
        lines = self._list.read_text("ascii", "ignore").split() if self._list.exists() else []
        return list(map(path_of, lines))

    def _remember(self, path: Path) -> None:
        """The list is kept outside the archive, which a restore would take back in time."""
        paths = {*filter(Path.exists, self._listed()), path.expanduser().resolve()}
        write_atomically(self._list, "".join(f"{each.as_uri()}\n" for each in sorted(paths)))

    def restore(self, path: Path) -> Restored:
        """Put back all that the backup holds. Files made since then stay."""
        self._workspace.state.mkdir(parents=True, exist_ok=True)
        with self.alone(), tempfile.TemporaryDirectory(dir=self._workspace.state) as scratch:
            staged = Path(scratch)
            names = self._unpack(path, staged)
            self._remember(path)
            previous, present = self._save_present()
            self._replace_archive(staged / _ARCHIVE)
            with self._archive.writing():
                # A note that was renamed since would otherwise stand beside its restored self.
                for identity, name in self._places().items():
                    if name in names and present.get(identity, name) not in names:
                        (self._workspace.root / present[identity]).unlink(missing_ok=True)
                for name in names:
                    (self._workspace.root / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(staged / name, self._workspace.root / name)
        with self._archive.reading() as connection:
            follow_workspace(connection, self._workspace)
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # The log has the old archive.
        self._notes.sync()
        return Restored(
            notes=self._archive.value("SELECT count(*) FROM notes WHERE NOT deleted"),
            reports=sum(
                n.startswith("reports/") and n.endswith(".json") and not n.endswith(".csl.json")
                for n in names
            ),
            previous=previous,
        )

    def _places(self) -> dict[str, str]:
        """Return each note's file, by something that no note of another workspace shares."""
        rows = self._archive.rows(
            """SELECT id, file, instr(text, id) AS bears_id,
                (SELECT min(saved) FROM revisions WHERE note = id) AS born
            FROM current_notes WHERE NOT deleted"""
        )
        # The id of a note that does not bear one was made from its first file name.
        return {
            row["id"] + ("" if row["bears_id"] else row["born"]): f"notes/{row['file']}"
            for row in rows
        }

    def _destination(self, path: Path, stem: str) -> Path:
        path = path.expanduser().resolve()
        self._workspace.refuse_foreign(path)
        if path.is_dir() or path == self._folder:
            path /= f"{stem}-{now():%Y%m%d-%H%M%S-%f}"[:-3] + ".zip"
        if path.exists():
            raise UsageError(f"{path} exists already. Choose another name.")
        if self._belongs(path):
            raise UsageError(f"{path} is inside a folder that is backed up. Choose another place.")
        return path

    def _belongs(self, path: Path) -> bool:
        is_database = path.parent == self._workspace.notes and path.name.startswith("archive.db")
        return any(map(path.is_relative_to, self._kept)) and not is_database

    def files(self) -> Iterator[Path]:
        """Yield the user's files in the workspace: all that a backup holds but the archive."""
        for kept in self._kept:
            inside = (p for p in sorted(kept.rglob("*")) if ".git" not in p.relative_to(kept).parts)
            yield from (path for path in (kept, *inside) if path.is_file() and self._belongs(path))

    def _write(self, path: Path, *, with_archive: bool) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        if self._archive.is_writable:
            self._remember(path)
        with ExitStack() as cleanup:
            draft, copy, _ = drafts = _drafts_of(path)
            for each in drafts:
                each.unlink(missing_ok=True)
                cleanup.callback(each.unlink, missing_ok=True)
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zip_:
                zip_.comment = self._workspace.name.encode()
                # The archive goes first: a file that is newer than it is just an edit.
                if with_archive:
                    self._archive.copy_to(copy)
                    zip_.write(copy, _ARCHIVE, compresslevel=1)
                for file in self.files():
                    zip_.write(file, _storable(file.relative_to(self._workspace.root)))
            draft.replace(path)

    def _unpack(self, path: Path, staged: Path) -> set[str]:
        """Check the whole backup before anything in the workspace is touched."""
        try:
            with zipfile.ZipFile(path.expanduser()) as zip_:
                self._refuse_mixing(path, zip_.comment.decode(errors="replace") or MAIN)
                members = [info for info in zip_.infolist() if self._is_ours(info)]
                _check_room(members, staged, path)
                zip_.extractall(staged, [zip_.getinfo(_ARCHIVE), *members])
            _check_archive(staged / _ARCHIVE, path)
        except (FileNotFoundError, IsADirectoryError) as error:
            raise UsageError(f"There is no backup file at {path}. Check the path.") from error
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, sqlite3.DatabaseError) as error:
            raise UsageError(
                f"{path} is damaged, or was not made by `quoth backup`. Nothing was changed."
            ) from error
        return {info.filename for info in members} - {_ARCHIVE}

    def _refuse_mixing(self, path: Path, owner: str) -> None:
        """Files made since a backup stay, so another project's would be mixed with them."""
        here = self._workspace.name
        if owner == here or not self._workspace.archive.exists():
            return
        with suppress(DamagedArchiveError):
            if any(self._archive.row(f"SELECT 1 FROM {table} LIMIT 1") for table in _WORK):
                raise UsageError(
                    f"{path} is a backup of “{owner}”, and “{here}” has work of its own. "
                    "Restore it in its own project, or in a new one."
                )

    def _is_ours(self, info: zipfile.ZipInfo) -> bool:
        name = PurePosixPath(info.filename)
        if info.is_dir() or name.is_absolute() or ".." in name.parts or "\\" in info.filename:
            return False
        return info.filename == _ARCHIVE or self._belongs(self._workspace.root / name)

    def _save_present(self) -> tuple[Path | None, dict[str, str]]:
        """Return a backup of what is here, and the places of its notes."""
        if not self._workspace.archive.exists() and not any(self.files()):
            return None, {}
        path = self._destination(self._folder, "before-restore")
        try:
            self._refuse_live_runs()
            self._notes.sync()
            places = self._places()
            self._write(path, with_archive=True)
        except DamagedArchiveError:
            self._write(path, with_archive=False)
            self._archive.set_aside(path.with_suffix(".damaged.db"))
            self._notes.sync()
            places = self._places()
        return path, places

    def _refuse_live_runs(self) -> None:
        for run in self._archive.column(
            "SELECT id FROM runs WHERE status IN ('running', 'waiting')"
        ):
            if self._runs.is_live(run):
                raise UsageError(f"Run {run} is still going. Restore when it has ended.")

    def _replace_archive(self, staged: Path) -> None:
        """Copy through SQLite, so that other processes see the old archive or the new one."""
        with closing(sqlite3.connect(staged)) as source, self._archive.reading() as target:
            with source:
                # Chroma's index belongs to the archive that is being replaced.
                source.execute("REPLACE INTO facts VALUES ('epoch', hex(randomblob(8)))")
                source.execute("DELETE FROM facts WHERE name = 'contents'")
            source.backup(target)


def _drafts_of(path: Path) -> list[Path]:
    """The zip, and the archive's copy with its journal. The workspace may have no room for them."""
    return [path.with_name(f".{path.name}.{end}") for end in ("part", "db", "db-journal")]


def _storable(name: Path) -> str:
    """A zip file's names are Unicode, so a byte that is not valid there is written as `%E9`."""
    return re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", str(name))


def _check_room(members: list[zipfile.ZipInfo], staged: Path, path: Path) -> None:
    if len(members) > _MAX_FILES:
        raise UsageError(f"{path} holds over {_MAX_FILES:,} files, so it is no backup of ours.")
    needed = 2 * sum(info.file_size for info in members)
    if needed > shutil.disk_usage(staged).free:
        raise UsageError(f"Restoring {path} needs {needed:,} bytes of disk. Free some space.")


def _check_archive(database: Path, backup: Path) -> None:
    with closing(sqlite3.connect(database)) as connection:
        is_ours = format_of(connection, backup) > 0
        if not is_ours or connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError("not a sound archive")
    migrate(database)
