"""Which of the researchers' passages reach the editor."""

from collections import Counter
from collections.abc import Sequence

from quoth.handoffs import Depth, Findings
from quoth.records.documents import Passage
from quoth.retrieval.passages import size
from quoth.retrieval.selection import select, votes

ROOM: dict[Depth, int] = {"quick": 16_000, "standard": 39_000, "deep": 80_000}
"""Bytes of passages, for all the questions together."""
ROOM_TO_WRITE: dict[Depth, int] = {"quick": 20_000, "standard": 58_000, "deep": 110_000}
"""A model makes use of what stands around the answer, and reads it in under a second more."""
_FIRST_CHOICE = 100.0
_PARTS_OF_A_TABLE = 8


def allot(topic: str, findings: Sequence[Findings], room: int) -> list[list[Passage]]:
    """Return each question's passages, best first. One that serves two questions counts once."""
    worth = votes(found.passages for found in findings)
    # However long it is, and however many questions there are.
    worth |= {found.passages[0]: _FIRST_CHOICE for found in findings if found.passages}
    chosen = {it for found in findings for it in found.passages if it.key in found.chosen}
    rest = {passage: value for passage, value in worth.items() if passage not in chosen}
    rest = _sampled(rest)
    kept = {*chosen, *select(rest, topic, room - sum(map(_size, chosen)), _size)}
    return [[passage for passage in found.passages if passage in kept] for found in findings]


def _sampled(worth: dict[Passage, float]) -> dict[Passage, float]:
    """A few parts of a long table show what it holds. For the whole, the editor has a query."""
    parts: Counter[object] = Counter()
    kept = set()
    for passage in sorted(worth, key=lambda it: -worth[it]):
        table = passage.table and (passage.source.id, passage.table.caption, passage.table.columns)
        parts[table or passage] += 1
        kept |= {passage} if parts[table or passage] <= _PARTS_OF_A_TABLE else set()
    return {passage: value for passage, value in worth.items() if passage in kept}


def _size(passage: Passage) -> int:
    return size(passage.with_heads())
