"""Search by words: SQLite shortlists by the rarest ones, and BM25 scores the shortlist."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from quoth.library.archive import Archive, array
from quoth.library.memory.scope import WITH_SOURCES, Scope
from quoth.text.terms import terms

_MAX_TERMS = 64
# Ranking costs time for every entry that matches, so common words only rescore what rare ones
# found. That keeps a search about as quick in a large archive as in a small one.
_MAX_MATCHES = 3000
_SATURATION = 1.2
_LENGTH_PENALTY = 0.75


class KeywordQuery:
    def __init__(self, archive: Archive, query: str):
        self._archive = archive
        wanted = list(dict.fromkeys(terms(query)))[:_MAX_TERMS]
        counts = archive.rows(
            "SELECT term, doc FROM term_counts WHERE term IN (SELECT value FROM json_each(?))",
            array(wanted),
        )
        self._counts: dict[str, int] = dict(map(tuple, counts))
        # FTS5 keeps one small row for each entry here, which is far quicker to count.
        total = archive.value("SELECT count(*) FROM entry_terms_docsize")
        self._weights = {term: _rarity(self._counts.get(term, 0), total) for term in wanted}

    @property
    def any_word(self) -> str:
        """An FTS5 query for all the words that occur at all."""
        return _either(self._counts)

    def shortlist(self, scope: Scope, limit: int) -> list[int]:
        rarest = sorted(self._counts, key=self._counts.__getitem__)
        matches = accumulate(self._counts[term] for term in rarest)
        rare = rarest[: max(1, sum(total <= _MAX_MATCHES for total in matches))]
        found = self._matching(rare, scope, limit)
        if len(found) < limit and rare != rarest:
            found += self._matching(rarest[len(rare) :], scope, limit, ranked=scope != Scope())
        return found

    def scores(self, entries: Iterable[int]) -> dict[int, float]:
        """Score entries so that one of usual length with each word of the query once gets 1."""
        rows = self._archive.rows(
            "SELECT rowid, terms FROM entry_terms WHERE rowid IN (SELECT value FROM json_each(?))",
            array(entries),
        )
        texts = {entry: text.split() for entry, text in rows}
        usual = sum(map(len, texts.values())) / (len(texts) or 1) or 1
        whole = sum(self._weights.values()) or 1
        return {entry: self._bm25(words, usual) / whole for entry, words in texts.items()}

    def _bm25(self, words: Sequence[str], usual_length: float) -> float:
        counts = Counter(word for word in words if word in self._weights)
        damping = _SATURATION * (1 + _LENGTH_PENALTY * (len(words) / usual_length - 1))
        return sum(
            self._weights[term] * count * (_SATURATION + 1) / (count + damping)
            for term, count in counts.items()
        )

    def _matching(
        self, any_of: Sequence[str], scope: Scope, limit: int, ranked: bool = True
    ) -> list[int]:
        if not any_of:
            return []
        condition, parameters = scope.condition()
        joined = "" if scope == Scope() else f"CROSS JOIN {WITH_SOURCES}"
        same = "AND entries.id = entry_terms.rowid" if joined else ""
        return self._archive.column(
            f"""SELECT entry_terms.rowid FROM entry_terms {joined}
            WHERE {condition} {same} AND entry_terms MATCH ?
            ORDER BY {"bm25(entry_terms)" if ranked else "entry_terms.rowid DESC"} LIMIT ?""",
            *(*parameters, _either(any_of), limit),
        )


def _either(words: Iterable[str]) -> str:
    return " OR ".join(f'"{word}"' for word in words)


def _rarity(count: int, total: int) -> float:
    return math.log(1 + (total - count + 0.5) / (count + 0.5))
