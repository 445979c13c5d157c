"""One score from words and from meaning, and the judge's last word on the best.

Both sides keep their own scales rather than being reduced to ranks. So words decide when an
entry holds most of the query, and meaning decides when none does, as across languages.
"""

import math
import sqlite3
from collections.abc import Mapping, Sequence
from statistics import median

from quoth.library.memory.entries import passage_of
from quoth.retrieval.ranking import as_read
from quoth.retrieval.relevance import relevance
from quoth.text.terms import coverage

MEANING_WEIGHT = 0.35
# Unrelated texts reach about this cosine.
_CHANCE = 0.2
_JUDGED = 30
_JUDGED_FOR_MEANING = 10
_UNRELATED = -4.0
_ALIKE = 0.35
_ODDS_OF_A_MATCH = 8.0
_ODDS_OF_MEANING = 8.0

Found = list[tuple[sqlite3.Row, float]]


def fuse(words: Mapping[int, float], meaning: Mapping[int, float]) -> dict[int, float]:
    """Score the entries that share a word with the query or come near it in meaning."""
    # An entry that is still waiting for its vector is taken to be like the others that match.
    usual = median([meaning[e] for e in meaning if words.get(e)] or [_CHANCE])
    return {
        entry: (1 - MEANING_WEIGHT) * score + MEANING_WEIGHT * max(0, meaning.get(entry, usual))
        for entry, score in words.items()
        if score or meaning.get(entry, 0) > _CHANCE
    }


def judged(
    query: str, found: Sequence[tuple[sqlite3.Row, float]], meaning: Mapping[int, float]
) -> Found:
    """Reorder the entries, which are best first, and drop those that only share a word."""
    # Chance matches of a rare word would crowd out all that says the same in other words.
    near = (row["id"] for row, _ in found if meaning.get(row["id"], 0) > _CHANCE)
    nearest = sorted(near, key=meaning.__getitem__, reverse=True)[:_JUDGED_FOR_MEANING]
    first = sorted(found, key=lambda item: item[0]["id"] not in nearest)
    texts = [
        f"{row['place']}\n{row['text']}" if row["note"] else as_read(passage_of(row), query)
        for row, _ in first[:_JUDGED]
    ]
    if not (odds := relevance(query, texts)):
        return list(found)
    odds += [min(*odds, _UNRELATED)] * (len(found) - len(odds))
    kept = [
        (row, _chance(own, score, meaning.get(row["id"], 0)))
        for (row, score), own in zip(first, odds, strict=True)
        if own > _UNRELATED
        # A search need not be a question, so the judge alone drops nothing.
        or meaning.get(row["id"], 0) > _ALIKE
        or 2 * coverage(query, f"{row['place']} {row['text']}") >= 1
    ]
    return sorted(kept, key=lambda item: -item[1])


def _chance(judged: float, fused: float, cosine: float) -> float:
    odds = judged + _ODDS_OF_A_MATCH * (fused - 1) + _ODDS_OF_MEANING * max(0, cosine - _CHANCE)
    return 1 / (1 + math.exp(-odds / 4))
