"""The notebook: Markdown files that belong to the user, with their history in the archive."""

import builtins
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.document.alerts import Alert
from quoth.errors import ConflictError, NotFoundError, UsageError
from quoth.handoffs import NoteDraft
from quoth.labels import labels
from quoth.library.archive import Archive
from quoth.library.notes import links
from quoth.library.notes.folder import free_name
from quoth.library.notes.mirror import Mirror, new_id
from quoth.library.notes.page import NotePage, tidy_tags, tidy_title
from quoth.library.notes.statements import statements_of, with_mark
from quoth.library.notes.store import TAGGED, NoteStore
from quoth.library.notices import Notices
from quoth.records import now
from quoth.records.documents import Evidence
from quoth.records.notes import Citation, Graph, Note, Revision, RevisionCause
from quoth.text.markup import printable

if TYPE_CHECKING:
    from quoth.library.memory import Memory

_GIST_STATEMENTS = 3
_GIST_CHARACTERS = 200


class EditCollisionError(ConflictError):
    """The note changed while it was being edited. The edit is kept in its history."""

    def __init__(self, current: Note, kept_as: int):
        super().__init__(
            f"“{current.title}” was changed while you were editing it. Your text is kept as "
            f"revision {kept_as}. Compare it with revision {current.revision}, and save again."
        )
        self.current = current
        self.kept_as = kept_as


class Notes:
    """Every method sees the folder as it is now. A note is named by its id, title or file."""

    def __init__(self, archive: Archive, memory: Callable[[], "Memory"]):
        self._archive = archive
        self._memory = memory
        self.store = NoteStore(archive)
        self.mirror = Mirror(self.store)

    def sync(self) -> None:
        self.mirror.sync()

    def problems(self) -> builtins.list[str]:
        """Say which files could not be read as notes when the folder was last seen, and why."""
        return self.mirror.problems()

    def list(
        self, tag: str | None = None, limit: int = 50, offset: int = 0, *, deleted: bool = False
    ) -> builtins.list[Note]:
        """Return notes, the most recently changed first."""
        self.sync()
        return self.store.where(
            f"""deleted = ?2 AND (?1 IS NULL OR id IN ({TAGGED}))
            ORDER BY updated DESC LIMIT ?3 OFFSET ?4""",
            *(tag and "".join(tidy_tags([tag])), deleted, limit, offset),
        )

    def get(self, name: str) -> Note:
        """Return the note, even a deleted one."""
        note = self.store.get(name)
        if note and not note.deleted and self.mirror.is_current(note):
            return note
        self.sync()
        found = self.store.named(name)
        live = [note for note in found if not note.deleted]
        if not found:
            raise NotFoundError(f"There is no note {name!r}. `quoth notes` lists them.")
        if len(live) > 1:
            choices = ", ".join(f"{note.id} ({note.file})" for note in live[:5])
            raise UsageError(f"Several notes are called {name!r}: {choices}. Give an id.")
        return found[0]

    def read(self, name: str) -> Note:
        """Return the note with all that its reader must be told."""
        note = self.get(name)
        cited = (each.url for said in statements_of(note.text) for each in said.citations)
        return note.model_copy(update={"notices": Notices(self._archive).told(cited)})

    def path(self, note: Note) -> Path:
        return self._archive.workspace.notes / note.file

    def gist(self, note: Note) -> tuple[str, ...]:
        """Return the note's first few statements, as short plain text."""
        statements = statements_of(note.text)[:_GIST_STATEMENTS]
        return tuple(statement.text[:_GIST_CHARACTERS] for statement in statements)

    def related(self, query: str, limit: int = 5) -> builtins.list[Note]:
        self.sync()
        return list(filter(None, map(self.store.get, self._memory().related_notes(query, limit))))

    def file(
        self,
        draft: NoteDraft,
        evidence: Mapping[str, Evidence],
        *,
        run: str,
        report: str,
        language: str,
    ) -> Note | None:
        """Add the draft's new statements to a note. Return None if it has none."""
        from quoth.library.notes.filing import Filing

        return Filing(
            self.store, self.mirror, self._memory(), draft, evidence, run, report, language
        ).file()

    def heed(self, urls: Iterable[str], alerts: Iterable[Alert] = ()) -> None:
        """Keep the notices among `alerts`. Mark what quotes these sources while theirs stand."""
        if not self._archive.is_writable:
            return
        notices = Notices(self._archive)
        notices.put(alerts)
        found = sorted(notices.on(urls), key=lambda each: each.stands)
        for (url, label), stands in {(it.url, it.label): it.stands for it in found}.items():
            mark = getattr(labels(self._archive.fact("language") or "en"), label)
            self.mark(url, partial(_cites, url), mark, holds=stands)

    def mark(
        self, url: str, applies: Callable[[Citation], bool], mark: str, *, holds: bool = True
    ) -> None:
        """Put a warning on the statements that have such a citation of `url`, or take it off."""
        with self.mirror.editing():
            for note in self.store.citing([url]):
                if not note.deleted:
                    marked = with_mark(note.text, applies, mark, holds=holds)
                    self._replace(note, NotePage(marked), "research")

    def filed_by(self, run: str) -> builtins.list[Note]:
        """Return the notes that hold a run's findings, even if they held them before it."""
        return self.store.where(
            "id IN (SELECT note FROM filings WHERE run = ?) AND NOT deleted ORDER BY file", run
        )

    def save(
        self, title: str, text: str, id: str | None = None, base_revision: int | None = None
    ) -> Note:
        """Create a note, or replace one's text. Text without front matter keeps the note's own."""
        title, page = tidy_title(title), NotePage(printable(text))
        if not title:
            raise UsageError("A note needs a title. Give it one.")
        with self.mirror.editing():
            if id is None:
                return self._create(title, page)
            note = self.get(id)
            page = page if page.head else NotePage(note.text).with_body(f"\n{page.text}")
            if base_revision in (None, note.revision):
                saved = self._replace(note, page.with_title(title), "editor")
                if saved.title != note.title:
                    self._relink(saved, note.title)
                return saved
            kept_as = self.store.next_revision(note.id)
            self.store.add_revision(note.id, kept_as, page.with_title(title).text, "collision")
        raise EditCollisionError(note, kept_as)

    def history(self, name: str) -> builtins.list[Revision]:
        """Return every revision, oldest first."""
        return self.store.history(self.get(name).id)

    def restore(self, name: str, revision: int | None = None) -> Note:
        """Make an old revision the newest. With none given, bring back a deleted note."""
        with self.mirror.editing():
            note = self.get(name)
            texts = {old.number: old.text for old in self.store.history(note.id)}
            chosen = note.revision if revision is None and note.deleted else revision
            if chosen not in texts:
                raise UsageError(
                    f"Name one of the revisions of “{note.title}” to restore. "
                    f"`quoth notes history {note.id}` lists them."
                )
            return self._replace(note, NotePage(texts[chosen]), "restore")

    def linked(self, target: str) -> Note | None:
        """Return the note that `[[target]]` leads to, even a deleted one."""
        self.sync()
        return next(iter(self.store.named(target)), None)

    def backlinks(self, name: str) -> builtins.list[Note]:
        self.mirror.glance()
        return links.linking_to(self.store, self.get(name))

    def graph(self, *, fresh: bool = True) -> Graph:
        """A caller that has just read the folder can save a second scan with `fresh=False`."""
        if fresh:
            self.sync()
        titles = self._archive.rows("SELECT id, title FROM notes WHERE NOT deleted")
        return Graph(titles=dict(map(tuple, titles)), links=tuple(links.all_links(self.store)))

    def tags(self, *, fresh: bool = True) -> dict[str, int]:
        """Return how many notes have each tag, the commonest first."""
        if fresh:
            self.sync()
        rows = self._archive.rows(
            """SELECT key, count(*) FROM note_keys JOIN notes ON id = note
            WHERE kind = 'tag' AND NOT deleted GROUP BY key ORDER BY 2 DESC, key"""
        )
        return dict(map(tuple, rows))

    def _relink(self, note: Note, old_title: str) -> None:
        """Another note may take the old title, so links go by the file and show the new one."""
        keys = links.keys_to(self.store, note)
        for other in links.linking_to(self.store, note):
            page = NotePage(other.text).relinked(keys, note.file, old_title, note.title)
            self._replace(other, page, "editor")

    def _create(self, title: str, page: NotePage) -> Note:
        note_id, file = new_id(), free_name(self._archive.workspace.notes, title)
        page = page if page.head else NotePage.new(note_id, title, now().date(), page.text)
        return self.mirror.write(note_id, file, page.with_title(title), "editor")

    def _replace(self, note: Note, page: NotePage, cause: RevisionCause) -> Note:
        if not note.deleted and page.text == note.text:
            return note
        taken = note.deleted and self.path(note).exists()
        file = free_name(self._archive.workspace.notes, note.title) if taken else note.file
        return self.mirror.write(note.id, file, page, cause)


def _cites(url: str, citation: Citation) -> bool:
    return citation.url == url
