"""Which note a `[[link]]` leads to. The app, backlinks and the graph all agree on it."""

from collections.abc import Collection

from quoth.library.archive import array
from quoth.library.notes.store import NAMES, NoteStore, distance
from quoth.records.notes import Note


def targets(store: NoteStore, keys: Collection[str]) -> dict[str, str]:
    """Return the id of the note that each key leads to, if it leads to any."""
    rivals: dict[str, list[tuple[str, ...]]] = {}
    for key, *rival in store.archive.rows(
        f"""SELECT key, note, kind, file, title FROM note_keys CROSS JOIN notes ON id = note
        WHERE kind IN {NAMES} AND key IN (SELECT value FROM json_each(?)) AND NOT deleted
        ORDER BY updated DESC""",
        array(keys),
    ):
        rivals.setdefault(key, []).append(tuple(rival))
    return {key: _best(key, own) for key, own in rivals.items()}


def keys_to(store: NoteStore, note: Note) -> set[str]:
    """Return the keys that lead to the note, and not to another that has a better claim."""
    own = store.archive.column(
        f"SELECT key FROM note_keys WHERE note = ? AND kind IN {NAMES}", note.id
    )
    return {key for key, target in targets(store, own).items() if target == note.id}


def linking_to(store: NoteStore, note: Note) -> list[Note]:
    found = (each for each in store.with_keys("link", keys_to(store, note)) if each.id != note.id)
    return sorted(found, key=lambda each: each.title)


def all_links(store: NoteStore) -> list[tuple[str, str]]:
    rows = store.archive.rows(
        """SELECT note, key FROM note_keys CROSS JOIN notes ON id = note
        WHERE kind = 'link' AND NOT deleted"""
    )
    leads = targets(store, {key for _, key in rows})
    links = ((origin, leads.get(key, origin)) for origin, key in rows)
    return list(dict.fromkeys(link for link in links if link[0] != link[1]))


def _best(key: str, rivals: list[tuple[str, ...]]) -> str:
    if len({note for note, *_ in rivals}) == 1:
        return rivals[0][0]
    return min(rivals, key=lambda each: distance(key, *each[1:]))[0]
