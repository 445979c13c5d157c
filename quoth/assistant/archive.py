"""Searching the archive, its notes, and what it gains and loses."""

import asyncio
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.assistant.runs import RunMethods
from quoth.commands.options import (
    locate,
    read_date,
)
from quoth.events import Emit, Notice, from_threads, ignore
from quoth.library.notes.parts import NoteParts
from quoth.records.notes import Forgotten, Graph, Hit, HitKind, Note, Restored, Revision

if TYPE_CHECKING:
    from quoth.commands.add import Added


class ArchiveMethods(RunMethods):
    async def recall(
        self,
        query: str,
        limit: int = 10,
        tag: str | None = None,
        since: date | str | None = None,
        source: str | None = None,
        on_event: Emit = ignore,
        *,
        kind: HitKind | None = None,
    ) -> list[Hit]:
        """Return notes and evidence from past research, best first, with no chat model or web."""
        memory, day = self.library.memory, read_date(since) if since else None
        emit = from_threads(on_event)
        hits = await asyncio.to_thread(memory.recall, query, limit, tag, day, source, emit, kind)
        if notice := await asyncio.to_thread(lambda: memory.notice):
            on_event(Notice(text=notice))
        return hits

    async def notes(
        self, tag: str | None = None, limit: int = 50, offset: int = 0, *, deleted: bool = False
    ) -> list[Note]:
        """Return notes, the most recently changed first."""
        return await asyncio.to_thread(self.library.notes.list, tag, limit, offset, deleted=deleted)

    async def note(self, name: str) -> Note:
        """Return the note with this id, title or file name."""
        return await asyncio.to_thread(self.library.notes.read, name)

    async def linked_note(self, target: str) -> Note | None:
        """Return the note that `[[target]]` leads to, if there is one."""
        return await asyncio.to_thread(self.library.notes.linked, target)

    async def notes_from(self, *runs: str) -> list[Note]:
        """Return the notes that hold the findings of these runs."""
        filed = (note for run in runs for note in self.library.notes.filed_by(run))
        return list(dict.fromkeys(await asyncio.to_thread(list, filed)))

    async def note_problems(self) -> list[str]:
        """Say which files could not be read as notes when the folder was last seen, and why."""
        return await asyncio.to_thread(self.library.notes.problems)

    @staticmethod
    def note_parts(text: str) -> NoteParts:
        """Take a note's text apart, to show it or edit it."""
        return NoteParts(text)

    async def save_note(
        self, title: str, text: str, id: str | None = None, base_revision: int | None = None
    ) -> Note:
        """Create a note, or replace the text of the one that has `id`."""
        return await asyncio.to_thread(self.library.notes.save, title, text, id, base_revision)

    async def note_history(self, name: str) -> list[Revision]:
        return await asyncio.to_thread(self.library.notes.history, name)

    async def restore_note(self, name: str, revision: int | None = None) -> Note:
        """Make an old revision the newest, or bring back a deleted note."""
        return await asyncio.to_thread(self.library.notes.restore, name, revision)

    async def backlinks(self, name: str) -> list[Note]:
        return await asyncio.to_thread(self.library.notes.backlinks, name)

    async def graph(self, *, fresh: bool = True) -> Graph:
        return await asyncio.to_thread(self.library.notes.graph, fresh=fresh)

    async def tags(self, *, fresh: bool = True) -> dict[str, int]:
        """A caller that has just listed notes can save a second scan with `fresh=False`."""
        return await asyncio.to_thread(self.library.notes.tags, fresh=fresh)

    async def add(
        self, sources: str | Path | Iterable[str | Path], on_event: Emit = ignore
    ) -> "Added":
        """File documents, folders and URLs, so that `recall` and `ask` find them."""
        from quoth.commands.add import add

        return await add(locate(sources), self.library, self._web(on_event), on_event)

    async def index(self, on_event: Emit = ignore) -> None:
        """Make every stored passage findable by meaning. Otherwise that happens as it is used."""
        emit = from_threads(on_event)
        await asyncio.to_thread(self.library.memory.catch_up, emit=emit, everything=True)

    async def forget(self, name: str) -> Forgotten:
        """Purge a note or a source for good."""
        from quoth.team.reading.pages import stored_address

        name = await asyncio.to_thread(stored_address, self.library.snapshots, name)
        return await asyncio.to_thread(self.library.forget, name)

    async def backup(self, path: str | Path | None = None) -> Path:
        return await asyncio.to_thread(self.library.backup, Path(path) if path else None)

    async def restore(self, path: str | Path) -> Restored:
        return await asyncio.to_thread(self.library.restore, Path(path))
