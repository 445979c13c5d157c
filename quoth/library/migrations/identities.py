"""Format 2: the sources of format 1 get their identity, and their passages are indexed by it."""

import json
import sqlite3
from collections.abc import Iterator

from quoth.records.documents import Block, Passage, Snapshot
from quoth.retrieval.keywords import index_terms
from quoth.retrieval.table_heads import heads_of_rows, is_figure, is_next_row
from quoth.text.cover import identified


def identify_sources(connection: sqlite3.Connection) -> None:
    for (source_id,) in connection.execute("SELECT id FROM sources").fetchall():
        query = "SELECT source, retrieved, body FROM sources WHERE id = ?"
        source, retrieved, body = connection.execute(query, (source_id,)).fetchone()
        try:
            described = {**json.loads(source), "retrieved": retrieved}
            snapshot = Snapshot.model_validate({**json.loads(body), "source": described})
        except ValueError:
            continue  # A damaged row is reported when it is used, and must not lock the rest away.
        blocks = tuple(_with_heads_marked(snapshot))
        snapshot = snapshot.model_copy(update={"source": identified(snapshot), "blocks": blocks})
        connection.execute(
            "UPDATE sources SET source = ?, body = ? WHERE id = ?",
            (
                snapshot.source.model_dump_json(exclude={"retrieved"}),
                snapshot.model_dump_json(exclude={"source"}),
                source_id,
            ),
        )
        _index_again(connection, snapshot)
    notes = connection.execute("SELECT id, place, text FROM entries WHERE note IS NOT NULL")
    connection.executemany(
        "UPDATE entry_terms SET terms = ? WHERE rowid = ?",
        [(index_terms(place, text), entry) for entry, place, text in notes.fetchall()],
    )


def _with_heads_marked(snapshot: Snapshot) -> Iterator[Block]:
    """Format 1 did not say which rows are heads. Words above a row of figures are."""
    blocks = snapshot.blocks

    def has_figures(row: Block) -> bool:
        return any(map(is_figure, snapshot.text[row.start : row.end].split("\t")))

    for at, block in enumerate(blocks):
        first = not (at and is_next_row(blocks[at - 1], block))
        below = blocks[at + 1 : at + 2] if first else ()
        is_head = any(is_next_row(block, row) and has_figures(row) for row in below)
        yield block._replace(head=is_head and not has_figures(block))


def _index_again(connection: sqlite3.Connection, snapshot: Snapshot) -> None:
    """Entries keep their rows and vectors, so that recall is whole at once."""
    tables = heads_of_rows(snapshot)
    heads = {block.start for block in snapshot.blocks if block.head}
    query = "SELECT id, start, text, structure FROM entries WHERE source = ?"
    for entry, start, text, structure in connection.execute(query, [snapshot.source.id]).fetchall():
        passage = Passage(source=snapshot.source, start=start, text=text, **json.loads(structure))
        blocks = tuple(each._replace(head=start + each.start in heads) for each in passage.blocks)
        table = next(filter(None, (tables.get(start + each.start) for each in blocks)), None)
        passage = passage.model_copy(update={"blocks": blocks, "table": table})
        connection.execute(
            "UPDATE entries SET place = ?, structure = ? WHERE id = ?",
            (passage.place, passage.model_dump_json(exclude={"source", "start", "text"}), entry),
        )
        words = index_terms(passage.place, passage.with_heads())
        connection.execute("UPDATE entry_terms SET terms = ? WHERE rowid = ?", (words, entry))
