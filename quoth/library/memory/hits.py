"""From scored entries to what `recall` shows."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator

from quoth.library.archive import Archive
from quoth.library.memory.entries import passage_of
from quoth.library.notes.statements import statements_of
from quoth.library.notes.store import NoteStore
from quoth.library.notices import Notices
from quoth.records.notes import Hit, Note

_PASSAGES_PER_SOURCE = 3


def hits(archive: Archive, found: Iterable[tuple[sqlite3.Row, float]]) -> Iterator[Hit]:
    """Yield each note once, and a few passages at most of each source."""
    shown: Counter[str] = Counter()
    for row, score in found:
        origin = row["note"] or row["url"]
        shown[origin] += 1
        if not row["note"]:
            if shown[origin] <= _PASSAGES_PER_SOURCE:
                yield _with_notices(archive, _evidence(row, score))
        elif shown[origin] == 1 and (note := NoteStore(archive).get(row["note"])):
            own_url = (archive.workspace.notes / note.file).as_uri()
            yield _with_notices(archive, _note(note, row, score, own_url))


def _with_notices(archive: Archive, hit: Hit) -> Hit:
    return hit.model_copy(update={"notices": Notices(archive).told([hit.source])})


def _evidence(row: sqlite3.Row, score: float) -> Hit:
    passage = passage_of(row)
    return Hit(
        id=f"{passage.source.id}:{passage.start}",
        kind="evidence",
        title=f"{passage.place}, p. {passage.page}" if passage.page else passage.place,
        text=passage.text,
        source=passage.source.url,
        date=passage.source.retrieved.date(),
        score=round(score, 4),
    )


def _note(note: Note, row: sqlite3.Row, score: float, own_url: str) -> Hit:
    text, url, day, structure = row["text"], row["url"], row["day"], json.loads(row["structure"])
    confirmed = structure.get("confirmed", True)
    if structure.get("title") and (statements := statements_of(note.text)):
        # It was found by its title, so its opening stands for it.
        text, confirmed = statements[0].text[:1000], statements[0].confirmed
        url, day = next(((c.url, c.retrieved) for c in statements[0].citations), (None, day))
    return Hit(
        id=note.id,
        kind="note",
        title=note.title,
        text=text,
        source=url or own_url,
        date=day,
        score=round(score, 4),
        tags=note.tags,
        confirmed=confirmed,
    )
