"""Finding the note that a draft would duplicate."""

import re
from collections.abc import Iterator, Sequence

from quoth.library.archive import array
from quoth.library.memory import Memory
from quoth.library.notes import fingerprints
from quoth.library.notes.store import NoteStore
from quoth.records.documents import Passage
from quoth.records.notes import Note
from quoth.text.terms import terms

_SAME_MEANING = 0.92
_NEIGHBOURS = 5


class Duplicates:
    def __init__(self, store: NoteStore, memory: Memory):
        self._store = store
        self._memory = memory

    def by_meaning(self, title: str) -> str | None:
        """Return the id of a note whose title says the same in other words. This is slow."""
        # Embeddings hardly tell one version or year from the next.
        neighbours = [
            note
            for note in map(self._store.get, self._memory.related_notes(title, _NEIGHBOURS))
            if note and re.findall(r"\d+|[+#]", note.title) == re.findall(r"\d+|[+#]", title)
        ]
        likeness = self._memory.likeness(title, [note.title for note in neighbours])
        alike = (n.id for n, x in zip(neighbours, likeness, strict=True) if x >= _SAME_MEANING)
        return next(alike, None)

    def by_record(self, title: str, passages: Sequence[Passage], run: str) -> Iterator[Note]:
        """Yield the notes that the archive shows to be on the same subject, surest first."""
        yield from self._store.with_keys("subject", [fingerprints.of_subject(title)])
        yield from self._on_same_passages(passages, run)
        wanted = set(terms(" ".join([title, title, *(passage.text for passage in passages)])))
        yield from sorted(
            self._on_same_topic(run),
            key=lambda note: (_shared(title, note.title), len(wanted & set(terms(note.text)))),
            reverse=True,
        )

    def _on_same_passages(self, passages: Sequence[Passage], run: str) -> list[Note]:
        """One run may draw two subjects from a passage, so only other runs' notes count."""
        keys = set(map(fingerprints.of_passage, passages))
        return self._store.where(
            """id IN (SELECT note FROM note_keys
                WHERE kind = 'passage' AND key IN (SELECT value FROM json_each(?))
                GROUP BY note HAVING 2 * count(*) > ?)
            AND id NOT IN (SELECT note FROM filings WHERE run = ?) AND NOT deleted""",
            *(array(keys), len(keys), run),
        )

    def _on_same_topic(self, run: str) -> list[Note]:
        return self._store.where(
            """id IN (SELECT note FROM runs AS this, runs AS earlier
                JOIN filings ON run = earlier.id
                WHERE this.id = ? AND earlier.id <> this.id AND earlier.status = 'complete'
                AND lower(trim(earlier.topic, ' ?.')) = lower(trim(this.topic, ' ?.')))
            AND NOT deleted""",
            run,
        )


def _shared(one: str, other: str) -> int:
    return len(set(terms(one)) & set(terms(other)))
