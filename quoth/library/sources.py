"""Browsing what is stored: which sources there are, and their text a part at a time."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path
from urllib.parse import quote

from quoth.errors import NotFoundError, UsageError
from quoth.files import path_of
from quoth.library.archive import Archive, array
from quoth.library.files import Files
from quoth.library.snapshots import Snapshots, source_of
from quoth.records.documents import Snapshot, Source
from quoth.records.sources import PART_CHARACTERS, SourcePart

MAX_QUOTE_CHARACTERS = 5000

_LEAD_CHARACTERS = 4000
"""How much is shown before the place that was asked for."""
_HIT = re.compile(r"(?P<source>[0-9a-f]{16}):(?P<offset>[0-9]{1,12})")
_OWN = """url IN (SELECT url FROM sources WHERE url >= 'file:' AND url < 'file;'
    UNION SELECT url FROM added CROSS JOIN sources ON id = added.source)"""

Spans = tuple[tuple[int, int], ...]


class Sources:
    def __init__(self, archive: Archive):
        self._archive = archive
        self._snapshots = Snapshots(archive)

    def mark_added(self, ids: Iterable[str]) -> None:
        self._archive.change(
            "INSERT OR IGNORE INTO added SELECT value FROM json_each(?)", array(ids)
        )

    def list(self, words: str, limit: int, offset: int, *, everything: bool) -> list[Source]:
        """Return each document's latest version, the most recently read first."""
        forms = {word: quote(word, "/:", errors="replace") for word in words.split()}
        rows = self._archive.rows(
            f"""SELECT source, retrieved FROM sources AS shown WHERE {everything or _OWN}
            AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(lower(url), lower(value))
                AND NOT instr(lower(json_extract(source, '$.title')), lower(key)))
            AND id = (SELECT id FROM sources WHERE url = shown.url
                ORDER BY retrieved DESC, rowid DESC LIMIT 1)
            ORDER BY retrieved DESC LIMIT ? OFFSET ?""",
            *(json.dumps(forms), limit, offset),
        )
        return list(map(source_of, rows))

    def read(self, name: str, start: int | None, words: str) -> SourcePart:
        """Return the part from `start`, or else that with `words`, or else that of a hit's id."""
        if len(words) > MAX_QUOTE_CHARACTERS:
            raise UsageError(f"Give a quote of at most {MAX_QUOTE_CHARACTERS:,} characters.")
        hit = _HIT.fullmatch(name := name.strip())
        snapshot, quoted = self._find(hit["source"] if hit else name, words)
        if start is None:
            place = quoted[0][0] if quoted else int(hit["offset"]) if hit else 0
            start = _start_before(snapshot, place)
        latest = self._snapshots.latest_id(snapshot.source.url)
        newer = None if latest == snapshot.source.id else latest
        return _part(snapshot, start).model_copy(update={"quoted": quoted, "newer": newer})

    def _find(self, name: str, words: str) -> tuple[Snapshot, Spans]:
        """An address means the latest version, unless only an earlier one has the words."""
        if snapshot := self._snapshots.get(name):
            return snapshot, _places(snapshot.text, words)
        for url in self._addresses(name):
            if latest := self._snapshots.latest(url):
                versions = chain([latest], self._snapshots.earlier(url)) if words else ()
                found = ((each, _places(each.text, words)) for each in versions)
                return next((pair for pair in found if pair[1]), (latest, ()))
        raise NotFoundError(
            "That source is not stored in this workspace. It may have been forgotten."
        )

    def _addresses(self, name: str) -> Iterator[str]:
        url = name.partition("#")[0]
        yield from (name, url)
        with suppress(OSError, RuntimeError, ValueError):  # It is no path.
            path = path_of(url) if url.startswith("file:") else Path(name).expanduser().resolve()
            yield Files(self._archive).address(path).as_uri()


def _places(text: str, words: str) -> Spans:
    """Find a quote however its lines were broken. An ellipsis stands for what it leaves out."""
    places, at = [], 0
    for piece in filter(None, (each.strip("“” ").split() for each in words.split("…"))):
        if found := re.compile(r"\s+".join(map(re.escape, piece)), re.IGNORECASE).search(text, at):
            places.append(found.span())
            at = found.end()
    return tuple(places)


def _start_before(snapshot: Snapshot, place: int) -> int:
    if place + _LEAD_CHARACTERS <= PART_CHARACTERS or len(snapshot.text) <= PART_CHARACTERS:
        return 0
    return _boundary(snapshot, min(place, len(snapshot.text)) - _LEAD_CHARACTERS)


def _boundary(snapshot: Snapshot, place: int) -> int:
    """Go back to the start of the block, unless that is far."""
    at = bisect_right(snapshot.blocks, place, key=lambda block: block.start)
    start = snapshot.blocks[at - 1].start if at else 0
    return start if place - start <= _LEAD_CHARACTERS else place


def _part(snapshot: Snapshot, start: int) -> SourcePart:
    text, length = snapshot.text, len(snapshot.text)
    start = _boundary(snapshot, max(0, min(start, length)))
    end = length
    if length - start > PART_CHARACTERS:
        end = _boundary(snapshot, start + PART_CHARACTERS)
    before = [block for block in snapshot.blocks if block.end <= start]
    blocks = tuple(
        block._replace(start=max(block.start, start), end=min(block.end, end))
        for block in takewhile(lambda it: it.start < end, snapshot.blocks[len(before) :])
    )
    is_in_table = blocks and blocks[0].kind == "row" and not blocks[0].head
    rows = takewhile(lambda block: block.kind == "row", reversed(before if is_in_table else ()))
    heads = next((text[row.start : row.end].split("\t") for row in rows if row.head), [])
    first = max(1, bisect_right(snapshot.page_starts, start))
    pages = enumerate(snapshot.page_starts[first - 1 :], first)
    return SourcePart(
        source=snapshot.source,
        start=start,
        end=end,
        length=length,
        text=text[start:end],
        blocks=blocks,
        columns=tuple(heads),
        pages={number: at for number, at in pages if at < end},
        last_page=len(snapshot.page_starts),
        omission=snapshot.omission,
    )
