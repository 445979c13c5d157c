"""Search by words: SQLite shortlists by the rarest ones, and BM25 scores the shortlist."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

from quoth.library.archive import Archive, array
from quoth.library.memory.scope import WITH_SOURCES, Scope
from quoth.retrieval.keywords import LANGUAGE_MARK, KeywordIndex, rarity, sought

# Ranking costs time for every entry that matches, so common words only rescore what rare ones
# found. That keeps a search about as quick in a large archive as in a small one.
_MAX_MATCHES = 3000


class KeywordQuery:
    def __init__(self, archive: Archive, query: str):
        self._archive = archive
        marks = archive.column(
            "SELECT term FROM term_counts WHERE term BETWEEN ? AND ?",
            *(f"{LANGUAGE_MARK}aa", f"{LANGUAGE_MARK}zz"),
        )
        wanted = sought(query, {"en", *(mark.removeprefix(LANGUAGE_MARK) for mark in marks)})
        rows = archive.rows(
            "SELECT term, doc FROM term_counts WHERE term IN (SELECT value FROM json_each(?))",
            array(form for term in wanted for form in term),
        )
        counts: dict[str, int] = dict(map(tuple, rows))
        # FTS5 keeps one small row for each entry here, which is far quicker to count.
        total = archive.value("SELECT count(*) FROM entry_terms_docsize")
        self._weights = {
            term: weight * rarity(max(counts.get(form, 0) for form in term), total)
            for term, weight in wanted.items()
        }
        weightiest = (term for term in wanted if wanted[term] == max(wanted.values()))
        self._counts = {form: counts[form] for term in weightiest for form in term & counts.keys()}

    @property
    def any_word(self) -> str:
        """An FTS5 query for all the words that occur at all."""
        return _either(self._counts)

    def shortlist(self, scope: Scope, limit: int) -> list[int]:
        rarest = sorted(self._counts, key=lambda form: (self._counts[form], form))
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
        scores = KeywordIndex([Counter(text.split()) for _, text in rows]).scores(self._weights)
        whole = sum(self._weights.values()) or 1
        return {row[0]: float(score) / whole for row, score in zip(rows, scores, strict=True)}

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
