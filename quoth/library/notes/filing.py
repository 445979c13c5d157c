"""Filing a run's draft: into a new note, or into the one that it would duplicate."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from quoth.handoffs import NoteDraft
from quoth.labels import labels
from quoth.library.memory import Memory
from quoth.library.notes import fingerprints
from quoth.library.notes.access import NoteAccess
from quoth.library.notes.citing import passages_of, statement_of
from quoth.library.notes.duplicates import Duplicates
from quoth.library.notes.folder import MAX_NOTE_BYTES, free_name
from quoth.library.notes.mirror import Mirror, new_id
from quoth.library.notes.page import NotePage, tidy_title, wiki_link
from quoth.library.notes.statements import render, with_blocks
from quoth.library.notes.store import NoteStore
from quoth.records import digest, now
from quoth.records.documents import Evidence, Passage
from quoth.records.notes import Note, Statement

_MAX_TAGS = 8


@dataclass
class Filing:
    store: NoteStore
    mirror: Mirror
    memory: Memory
    draft: NoteDraft
    evidence: Mapping[str, Evidence]
    run: str
    report: str
    language: str

    def file(self) -> Note | None:
        """Return the note that gained statements, also when a resumed run asks again."""
        # Models are asked before the lock is taken, so that other writers need not wait for them.
        alike = Duplicates(self.store, self.memory).by_meaning(self._title)
        with self.mirror.editing():
            earlier = self.store.archive.row(
                "SELECT * FROM filings WHERE run = ? AND draft = ?", self.run, self._key
            )
            if earlier:
                return self._live(earlier["note"]) if earlier["changed"] else None
            existing, new = self._existing(alike), self._not_yet_noted(self._statements)
            note = self._write(existing, new) if new else existing or self._note_with_same_quotes()
            if note:
                self.store.archive.change(
                    "INSERT INTO filings VALUES (?, ?, ?, ?)",
                    *(self.run, self._key, note.id, bool(new)),
                )
        return note if new else None

    @cached_property
    def _key(self) -> str:
        return digest(self.draft.model_dump_json())

    @cached_property
    def _title(self) -> str:
        return tidy_title(self.draft.title) or labels(self.language).notes

    @cached_property
    def _statements(self) -> list[Statement]:
        words = labels(self.language)
        made = (statement_of(each, self.evidence, words) for each in self.draft.statements)
        return list(filter(None, made))

    @cached_property
    def _passages(self) -> list[Passage]:
        return [p for s in self.draft.statements for p in passages_of(s, self.evidence)]

    @cached_property
    def _report_link(self) -> str:
        return wiki_link(f"../reports/{self.report}.md", self.report)

    @cached_property
    def _access(self) -> NoteAccess:
        return NoteAccess.of_run(self.store.archive, self.run, self.evidence.values())

    def _live(self, name: str | None) -> Note | None:
        named = self.store.named(name) if name else []
        return next((n for n in named if not n.deleted and self._access.allows(n)), None)

    def _existing(self, alike: str | None) -> Note | None:
        candidates = chain(
            [self._live(self.draft.extends), self._live(self._title), self._live(alike)],
            Duplicates(self.store, self.memory).by_record(self._title, self._passages, self.run),
        )
        with_room = (n for n in candidates if n and len(n.text.encode()) < MAX_NOTE_BYTES / 2)
        return next(filter(self._access.allows, with_room), None)

    def _note_with_same_quotes(self) -> Note | None:
        """Return a note that already says what the draft does."""
        quotes = chain.from_iterable(map(fingerprints.of_quotes, self._statements))
        notes = self.store.with_keys("quote", quotes)
        # One that links to this report is the run's own, written just before it was killed.
        return next(
            (n for n in notes if self._report_link in n.text or self._access.allows(n)), None
        )

    def _not_yet_noted(self, statements: Iterable[Statement]) -> list[Statement]:
        distinct = {fingerprints.of_wording(statement): statement for statement in statements}
        said = self.store.known("wording", distinct)
        return [s for key, s in distinct.items() if key not in said and not self._is_quoted(s)]

    def _is_quoted(self, statement: Statement) -> bool:
        quotes = fingerprints.of_quotes(statement)
        return self.store.known("quote", quotes) == quotes

    def _write(self, existing: Note | None, statements: Sequence[Statement]) -> Note:
        note_id = existing.id if existing else new_id()
        file = (
            existing.file
            if existing
            else free_name(self.store.archive.workspace.notes, self._title)
        )
        page = (
            NotePage(existing.text)
            if existing
            else NotePage.new(note_id, self._title, now().date())
        )
        page = self._linked(self._extended(page, note_id, statements), note_id)
        note = self.mirror.write(note_id, file, page, "research")
        self.store.add_keys(note_id, "passage", map(fingerprints.of_passage, self._passages))
        self.store.archive.set_fact("language", self.language)
        if (older := self._live(self.draft.conflicts_with)) and older.id != note_id:
            marked = self._with_link(NotePage(older.text), labels(self.language).conflict, note)
            self.mirror.write(older.id, older.file, marked, "research")
        return note

    def _extended(self, page: NotePage, note_id: str, statements: Sequence[Statement]) -> NotePage:
        words = labels(self.language)
        blocks = [render(statement, words.unconfirmed) for statement in statements]
        if (older := self._live(self.draft.conflicts_with)) and older.id == note_id:
            blocks.insert(0, f"**{words.conflict_above}{words.colon.strip()}**")
        room = max(0, _MAX_TAGS - len(page.tags))
        return with_blocks(page, blocks).with_tags(self.draft.tags[:room])

    def _linked(self, page: NotePage, note_id: str) -> NotePage:
        words = labels(self.language)
        related = ((words.related, name) for name in self.draft.links)
        for label, name in [(words.conflict, self.draft.conflicts_with), *related]:
            if (other := self._live(name)) and other.id != note_id:
                page = self._with_link(page, label, other)
        return page.with_link(words.reports + words.colon.strip(), self._report_link)

    def _with_link(self, page: NotePage, label: str, other: Note) -> NotePage:
        colon = labels(self.language).colon.strip()
        return page.with_link(label + colon, wiki_link(other.file, other.title))
