"""Forgetting in the notes: their files, every revision, and their titles and links."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from pathlib import Path, PurePosixPath

from quoth.labels import labels
from quoth.library.archive import moment
from quoth.library.forgetting.quotes import QuoteRemover
from quoth.library.forgetting.traces import Traces, cut, word_spans, words_of
from quoth.library.notes import Notes
from quoth.library.notes.folder import free_name
from quoth.library.notes.page import NotePage
from quoth.library.notes.statements import bare, statements_of, without_link
from quoth.records.notes import Note, Revision
from quoth.text.terms import terms


class Notebook:
    """Use it while the notes' mirror is `editing`."""

    def __init__(self, notes: Notes):
        self._notes = notes
        self._store = notes.store
        self._archive = notes.store.archive
        self.changed: list[Path] = []
        self.shortened: list[Path] = []
        self.deleted: list[Note] = []
        self.retitled: list[Note] = []
        self.titled: list[Path] = []
        """Notes that keep a title from the source, though it tells nothing that the source said."""

    def holding(self, traces: Traces) -> list[Note]:
        """Return the notes that have the text, or once had."""
        with self._archive.reading() as connection:
            rows = connection.execute("SELECT note, text FROM revisions")
            ids = {note for note, text in rows if traces.are_in(text)}
        return list(filter(None, map(self._store.get, sorted(ids))))

    def delete(self, note: Note) -> None:
        self._archive.change("DELETE FROM notes WHERE id = ?", note.id)
        if not note.deleted:
            self._archive.change("DELETE FROM note_files WHERE file = ?", note.file)
            self._notes.path(note).unlink(missing_ok=True)
        self.deleted.append(note)

    def remove_quotes(self, note: Note, remover: QuoteRemover, first_seen: str) -> None:
        history = self._store.history(note.id)
        before = (old.text for old in history if moment(old.saved) < first_seen)
        earlier = {bare(line) for text in before for line in text.split("\n")}
        texts = {old.number: remover.without(old.text, earlier)[0] for old in history}
        if all(old.text == texts[old.number] for old in history):
            return
        if _held_nothing_else(history, list(texts.values())):
            self.delete(note)
            return
        self._rewrite(note, texts)
        if not note.deleted:
            self.changed.append(self._notes.path(note))
            self.shortened += [self._notes.path(note)] * remover.without(note.text, earlier)[1]

    def retitle(self, note_id: str, secret: Collection[str], said: Collection[str]) -> None:
        """Take the `secret` words out of the title and tags that research gave to a note.

        `said` are the words of the forgotten statements.
        """
        note, history = self._store.get(note_id), self._store.history(note_id)
        if note is None or not _is_from_research(history):
            return
        first = NotePage(history[0].text)
        old = first.title or ""
        left = words_of(" ".join(s.text for each in history for s in statements_of(each.text)))
        named = set(words_of(" ".join([old, Path(note.file).stem, *first.tags]))) - set(left)
        gone = {word for word in named if word in secret and terms(word)}
        if gone.isdisjoint(said):
            self.titled += [self._notes.path(note)] * (bool(gone) and not note.deleted)
            return
        title = cut(old, [(a, b) for a, b in word_spans(old) if old[a:b].lower() in gone])
        if not terms(title):
            title = labels(self._archive.fact("language") or "en").notes
        tags = [tag for tag in first.tags if not gone.isdisjoint(words_of(tag))]
        texts = {r.number: NotePage(r.text).retitled(old, title, tags).text for r in history}
        is_telling = not gone.isdisjoint(words_of(Path(note.file).stem))
        folder = self._archive.workspace.notes
        self._rewrite(note, texts, free_name(folder, title) if is_telling else None)
        self.retitled.append(note)

    def drop_dead_links(self) -> None:
        """Drop research's links to the titles that have gone. The user's own links stay."""
        for gone in (*self.deleted, *self.retitled):
            target = PurePosixPath(gone.file).with_suffix("").as_posix()
            linking = "id IN (SELECT note FROM revisions WHERE instr(text, ?))"
            for note in self._store.where(linking, f"[[{target}|"):
                history = self._store.history(note.id)
                texts = {old.number: without_link(old.text, target) for old in history}
                if any(old.text != texts[old.number] for old in history):
                    self._rewrite(note, texts)

    def _rewrite(self, note: Note, texts: dict[int, str], file: str | None = None) -> None:
        """Replace every revision, and make again all that is drawn from them."""
        change = self._archive.change
        change("DELETE FROM entries WHERE note = ?", note.id)
        change("DELETE FROM note_keys WHERE note = ? AND kind IN ('wording', 'quote')", note.id)
        if file:
            self._rename(note, file)
        note = note.model_copy(update={"file": file or note.file})
        for number, text in texts.items():
            change(
                "UPDATE revisions SET text = ? WHERE note = ? AND number = ?", text, note.id, number
            )
            self._store.remember_statements(note.id, text)
        page = NotePage(texts[note.revision])
        if note.deleted or page.text == note.text:
            self._store.record(note.id, note.file, page, "forget")
        else:
            self._notes.mirror.write(note.id, note.file, page, "forget")
        change("DELETE FROM note_keys WHERE note = ? AND kind = 'former'", note.id)
        if note.deleted:
            self._store.mark_deleted(note.id)

    def _rename(self, note: Note, file: str) -> None:
        old, new = self._notes.path(note), self._archive.workspace.notes / file
        self._archive.change("DELETE FROM note_keys WHERE note = ? AND kind = 'file'", note.id)
        if not note.deleted:
            self._archive.change("DELETE FROM note_files WHERE file = ?", note.file)
            old.rename(new)
        for paths in (self.changed, self.shortened):
            paths[:] = [new if path == old else path for path in paths]


def _is_from_research(history: Sequence[Revision]) -> bool:
    """A note that was recovered from its file still shows that Quoth wrote it."""
    return history[0].cause != "editor" and NotePage(history[0].text).revision > 0


def _held_nothing_else(history: Sequence[Revision], left: Sequence[str]) -> bool:
    texts = [NotePage(text).with_revision(0).text for text in left]
    is_edited = any(
        new.cause not in ("research", "merge", "forget") and before.split() != after.split()
        for new, (before, after) in zip(history[1:], pairwise(texts), strict=True)
    )
    return _is_from_research(history) and not is_edited and not any(map(statements_of, texts))
