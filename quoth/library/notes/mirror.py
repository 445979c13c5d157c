"""Keeping the archive and the folder in step.

A file is the truth about its note's current text. Quoth writes a file only under the archive's
write lock, after reading in the user's changes and before committing, so a crash at any point
looks like an ordinary edit.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from quoth.errors import UsageError
from quoth.files import write_atomically
from quoth.library.archive import array
from quoth.library.notes import folder
from quoth.library.notes.index_page import index_page, is_generated
from quoth.library.notes.merge import merge_pages
from quoth.library.notes.page import NotePage
from quoth.library.notes.stale_saves import stale_base
from quoth.library.notes.store import NoteStore
from quoth.library.stamps import UNSETTLED
from quoth.records import digest
from quoth.records.notes import Note, RevisionCause

_ID_LENGTH = 10
_SMALL_NOTEBOOK = 500
_GLANCE_SECONDS = 30


class Mirror:
    def __init__(self, store: NoteStore):
        self._store = store
        self._archive = store.archive
        self._folder = store.archive.workspace.notes
        self._subfolders = {""}
        self._glanced: dict[str, int] = {}
        self._next_glance = 0.0

    def glance(self) -> None:
        """Sync for what is read all the time.

        A large notebook is looked through only now and then, or if a file has come or gone.
        """
        stamps = {name: _modified(self._folder / name) for name in self._subfolders}
        if stamps != self._glanced or time.monotonic() >= self._next_glance:
            self._glanced, self._next_glance = stamps, time.monotonic() + _GLANCE_SECONDS
            self.sync()
            files = self._archive.column("SELECT file FROM note_files")
            self._subfolders = {"", *(file.rpartition("/")[0] for file in files)}
            if len(files) <= _SMALL_NOTEBOOK:
                self._next_glance = 0

    def sync(self) -> None:
        """Read in whatever the user has changed in the folder."""
        if not self._archive.is_writable:
            return
        changed, gone = self._differences(self._scan())
        if changed or gone or not (self._folder / folder.INDEX).exists():
            with self.editing():
                pass

    def is_current(self, note: Note) -> bool:
        seen = self._archive.value("SELECT stamp FROM note_files WHERE file = ?", note.file)
        return bool(seen != UNSETTLED and seen == folder.stamp_of(self._folder / note.file))

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Hold the write lock, with the archive up to date and the index page to follow."""
        with self._archive.writing():
            self._read_changes()
            yield
            self._write_index_page()

    def write(self, note_id: str, file: str, page: NotePage, cause: RevisionCause) -> Note:
        """Save a new revision to the folder and the archive. Call this while `editing`."""
        if cause == "research":
            page = self._with_late_edit(note_id, page)
        page = page.with_revision(self._store.next_revision(note_id))
        if len(page.text.encode()) > folder.MAX_NOTE_BYTES:
            raise UsageError(f"A note holds at most {folder.MAX_NOTE_BYTES:,} bytes. Split it.")
        # A note may be a link to a file elsewhere, and should stay one.
        write_atomically((self._folder / file).resolve(), page.text)
        self._saw(file, UNSETTLED)
        return self._store.record(note_id, file, page, cause)

    def problems(self) -> list[str]:
        """Say why some files could not be read as notes."""
        return self._archive.column("SELECT problem FROM note_files WHERE problem IS NOT NULL")

    def _with_late_edit(self, note_id: str, page: NotePage) -> NotePage:
        """An editor takes no lock, and may have saved since the folder was read."""
        note = self._store.get(note_id)
        if note is None or not (self._folder / note.file).exists():
            return page
        saved = NotePage(folder.read(self._folder, note.file))
        if saved.text == note.text:
            return page
        self._store.record(note.id, note.file, saved, "file")
        return merge_pages(NotePage(note.text), saved, page)

    def _scan(self) -> dict[str, str]:
        with self._archive.reading():  # Creates the folder on first use.
            return folder.scan(self._folder)

    def _differences(self, stamps: dict[str, str]) -> tuple[list[str], set[str]]:
        seen = dict(map(tuple, self._archive.rows("SELECT file, stamp FROM note_files")))
        changed = [
            file for file, stamp in stamps.items() if stamp == UNSETTLED or stamp != seen.get(file)
        ]
        return sorted(changed), seen.keys() - stamps.keys()

    def _read_changes(self) -> None:
        stamps = self._scan()
        changed, gone = self._differences(stamps)
        # A note whose file is gone counts as deleted until it turns up under another name.
        missing = self._store.where(
            "file IN (SELECT value FROM json_each(?)) AND NOT deleted", array(gone)
        )
        for note in missing:
            self._store.mark_deleted(note.id)
        self._archive.change(
            "DELETE FROM note_files WHERE file IN (SELECT value FROM json_each(?))", array(gone)
        )
        missing_by_text = {note.text: note.id for note in missing}
        for file in changed:
            self._read_file(file, stamps[file], missing_by_text)

    def _read_file(self, file: str, stamp: str, missing_by_text: dict[str, str]) -> None:
        known = next(iter(self._store.where("file = ? AND NOT deleted", file)), None)
        try:
            page = NotePage(folder.read(self._folder, file))
        except UsageError as problem:
            if known:
                # Otherwise a run might extend the old text, and write that over the file.
                self._store.mark_deleted(known.id)
            self._saw(file, stamp, str(problem))
            return
        self._saw(file, stamp)
        if known is None:
            note_id = missing_by_text.pop(page.text, None) or self._identify(file, page)
            self._store.record(note_id, file, page, "file")
        elif known.text != page.text:
            self._take_edit(known, page)

    def _identify(self, file: str, page: NotePage) -> str:
        """Return the id of the note that a new file brings back, or else a new id."""
        if page.id and ((holder := self._store.get(page.id)) is None or holder.deleted):
            return page.id
        if page.id is None and (former := self._store.where("file = ? AND deleted", file)):
            return former[-1].id
        # Made from the name, so that it comes out the same if the archive is ever lost.
        ids = (digest(file, str(attempt))[:_ID_LENGTH] for attempt in count())
        return next(note_id for note_id in ids if self._store.get(note_id) is None)

    def _take_edit(self, note: Note, page: NotePage) -> None:
        base = stale_base(note, self._store.history(note.id), page)
        self._store.record(note.id, note.file, page, "file")
        if base is not None:
            # If the two are too long together, the other is still in the history.
            with suppress(UsageError):
                merged = merge_pages(NotePage(base), page, NotePage(note.text))
                self.write(note.id, note.file, merged, "merge")

    def _saw(self, file: str, stamp: str, problem: str | None = None) -> None:
        self._archive.change("REPLACE INTO note_files VALUES (?, ?, ?)", file, stamp, problem)

    def _write_index_page(self) -> None:
        path = self._folder / folder.INDEX
        if self._archive.fact("contents") == "current" and path.exists():
            return
        if path.exists() and not is_generated(path.read_text("utf-8-sig", errors="replace")):
            path.rename(self._folder / folder.free_name(self._folder, "my index"))
            self._read_changes()
        write_atomically(path, index_page(self._archive))
        self._archive.set_fact("contents", "current")


def _modified(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


def new_id() -> str:
    """It begins with a letter, or YAML would read `0123456789` and `12e4567890` as numbers."""
    return secrets.choice("abcdef") + secrets.token_hex(_ID_LENGTH)[: _ID_LENGTH - 1]
