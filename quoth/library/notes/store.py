"""Notes in the archive: their revisions, and the keys by which they are looked up."""

import json
import sqlite3
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import Literal

from quoth.library.archive import Archive, array, decoding, moment
from quoth.library.notes.page import NotePage, link_key, name_key, tidy_title
from quoth.library.notes.statements import statements_of
from quoth.records import now
from quoth.records.notes import Note, Revision, RevisionCause

# The first four describe the current text. The others add up over a note's life, so that links
# outlive a rename, and a statement that the user struck out is not filed again.
KeyKind = Literal["name", "subject", "tag", "link", "former", "file", "wording", "quote", "passage"]
NAMES = "('name', 'file', 'former')"
_ALIAS = 3
# The notes that have the first parameter as a tag, or a tag nested below it.
TAGGED = """SELECT note FROM note_keys
    WHERE kind = 'tag' AND (key = ?1 OR key > ?1 || '/' AND key < ?1 || '0')"""


class NoteStore:
    def __init__(self, archive: Archive):
        self.archive = archive

    def where(self, condition: str, *parameters: object) -> list[Note]:
        rows = self.archive.rows(f"SELECT * FROM current_notes WHERE {condition}", *parameters)
        return [_note(row) for row in rows]

    def get(self, note_id: str) -> Note | None:
        return next(iter(self.where("id = ?", note_id)), None)

    def with_keys(self, kind: KeyKind, keys: Iterable[str]) -> list[Note]:
        """Return the notes that have any of the keys, oldest first, but no deleted one."""
        return self.where(
            """id IN (SELECT note FROM note_keys
                WHERE kind = ? AND key IN (SELECT value FROM json_each(?)))
            AND NOT deleted ORDER BY updated""",
            *(kind, array(keys)),
        )

    def citing(self, urls: Iterable[str]) -> list[Note]:
        """Return the notes that link to any of the addresses, or once did."""
        return self.where(
            """id IN (SELECT note FROM revisions, json_each(?)
                WHERE instr(text, '](' || value || ')'))""",
            array(urls),
        )

    def known(self, kind: KeyKind, keys: Iterable[str]) -> set[str]:
        """Return those of the keys that some note has."""
        return set(
            self.archive.column(
                """SELECT key FROM note_keys CROSS JOIN notes ON id = note
                WHERE kind = ? AND key IN (SELECT value FROM json_each(?)) AND NOT deleted""",
                *(kind, array(keys)),
            )
        )

    def named(self, name: str) -> list[Note]:
        """Return the notes with that id, file name, title or alias, or else that once had it.

        The one that a link leads to comes first, and a deleted one only if no other fits.
        """
        if found := self.where("id = ?", name.strip()):
            return found
        target = name.strip().removeprefix("[[").removesuffix("]]").partition("|")[0]
        keys = list(dict.fromkeys((name_key(name), name_key(target), link_key(target))))
        rows = self.archive.rows(
            f"""SELECT * FROM note_keys CROSS JOIN current_notes ON id = note WHERE kind IN {NAMES}
            AND key IN (SELECT value FROM json_each(?)) ORDER BY updated DESC""",
            array(keys),
        )

        def claim(row: sqlite3.Row) -> tuple[int, int, bool, int]:
            near = distance(row["key"], row["kind"], row["file"], row["title"])
            return row["deleted"], keys.index(row["key"]), near > _ALIAS, near

        rows.sort(key=claim)
        alike = (row for row in rows if claim(row)[:3] == claim(rows[0])[:3])
        return list({row["id"]: _note(row) for row in alike}.values())

    @decoding("revision of a note")
    def history(self, note_id: str) -> list[Revision]:
        rows = self.archive.rows("SELECT * FROM revisions WHERE note = ? ORDER BY number", note_id)
        return [Revision.model_validate(dict(row)) for row in rows]

    def next_revision(self, note_id: str) -> int:
        last = self.archive.value("SELECT max(number) FROM revisions WHERE note = ?", note_id)
        return int(last or 0) + 1

    def record(self, note_id: str, file: str, page: NotePage, cause: RevisionCause) -> Note:
        """Make `page` the note's current text. Unchanged text makes no new revision."""
        old = self.get(note_id)
        same = old if old and old.text == page.text else None
        note = Note(
            id=note_id,
            file=file,
            title=page.title or tidy_title(PurePosixPath(file).stem),
            tags=tuple(page.tags),
            revision=same.revision if same else max(self.next_revision(note_id), page.revision),
            updated=same.updated if same else now(),
            text=page.text,
        )
        self.archive.change(
            """INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, 0) ON CONFLICT (id) DO UPDATE SET
            (file, title, tags, revision, updated, deleted) = (excluded.file, excluded.title,
                excluded.tags, excluded.revision, excluded.updated, 0)""",
            *(note.id, file, note.title, array(note.tags), note.revision, moment(note.updated)),
        )
        if not same:
            self.add_revision(note_id, note.revision, page.text, cause)
        self.describe(note)
        return note

    def add_revision(self, note_id: str, number: int, text: str, cause: RevisionCause) -> None:
        self.archive.change(
            "INSERT INTO revisions VALUES (?, ?, ?, ?, ?)",
            *(note_id, number, moment(now()), cause, text),
        )

    def add_keys(self, note_id: str, kind: KeyKind, keys: Iterable[str]) -> None:
        self.archive.change(
            "INSERT OR IGNORE INTO note_keys SELECT ?, value, ? FROM json_each(?)",
            *(kind, note_id, array(keys)),
        )

    def mark_deleted(self, note_id: str) -> None:
        self.archive.change(
            "UPDATE notes SET deleted = 1, updated = ? WHERE id = ?", moment(now()), note_id
        )

    def describe(self, note: Note) -> None:
        keys = _keys(note)
        self.archive.change(
            """UPDATE OR IGNORE note_keys SET kind = 'former' WHERE note = ? AND kind = 'name'
            AND key NOT IN (SELECT value FROM json_each(?))""",
            *(note.id, array(keys["name"])),
        )
        self.archive.change(
            "DELETE FROM note_keys WHERE note = ? AND kind IN ('name', 'subject', 'tag', 'link')",
            note.id,
        )
        for kind, own in keys.items():
            self.add_keys(note.id, kind, own)
        self.remember_statements(note.id, note.text)

    def remember_statements(self, note_id: str, text: str) -> None:
        from quoth.library.notes import fingerprints

        sourced = [statement for statement in statements_of(text) if statement.citations]
        self.add_keys(note_id, "wording", map(fingerprints.of_wording, sourced))
        self.add_keys(note_id, "quote", set().union(*map(fingerprints.of_quotes, sourced)))


def distance(key: str, kind: str, file: str, title: str) -> int:
    """Rank a note's claim to a key: its path, its file's name, its title, an alias, an old name."""
    path = PurePosixPath(file).with_suffix("")
    present = [name_key(each) for each in (str(path), path.name, title)]
    return present.index(key) if key in present else _ALIAS if kind == "name" else _ALIAS + 1


def _keys(note: Note) -> dict[KeyKind, Iterable[str]]:
    from quoth.library.notes import fingerprints

    page, file = NotePage(note.text), PurePosixPath(note.file).with_suffix("")
    return {
        "name": list(map(name_key, [note.title, *page.aliases])),
        "subject": [fingerprints.of_subject(note.title)],
        "tag": note.tags,
        "link": page.links,
        "file": map(name_key, [str(file), file.name]),
    }


@decoding("note")
def _note(row: sqlite3.Row) -> Note:
    return Note.model_validate({**row, "tags": json.loads(row["tags"])})
