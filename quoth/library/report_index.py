"""Finding and sorting the files in `reports/`, without opening each of them."""

import sqlite3
import zlib
from collections.abc import Sequence
from itertools import combinations

from quoth.library.archive import Archive, array, moment
from quoth.records.reports import ReportFacts, ReportQuery
from quoth.text.terms import terms

_MOST_TERMS = 12


class ReportIndex:
    """The reports that are in use, or else those that were deleted."""

    def __init__(self, archive: Archive, *, deleted: bool):
        self._archive = archive
        self._deleted = deleted

    def stamps(self) -> dict[str, str]:
        query = "SELECT name, stamp FROM report_files WHERE deleted = ?"
        return dict(map(tuple, self._archive.rows(query, self._deleted)))

    def put(self, name: str, stamp: str, facts: ReportFacts | None, title: str, text: str) -> None:
        """A report without `facts` is damaged, and is never found."""
        stored = (moment(facts.created), facts.model_dump_json()) if facts else (None, None)
        indexed = (" ".join(_checksums(terms(each))) for each in (title, text))
        with self._archive.writing():
            self.drop([name])
            row = self._archive.change(
                "INSERT INTO report_files VALUES (NULL, ?, ?, ?, ?, ?)",
                *(self._deleted, name, stamp, *stored),
            ).lastrowid
            self._archive.change(
                "INSERT INTO report_terms (rowid, title, body) VALUES (?, ?, ?)", row, *indexed
            )

    def drop(self, names: Sequence[str]) -> None:
        self._archive.change(
            """DELETE FROM report_files
            WHERE deleted = ? AND name IN (SELECT value FROM json_each(?))""",
            *(self._deleted, array(names)),
        )

    def find(self, sought: ReportQuery, limit: int, offset: int) -> list[sqlite3.Row]:
        """Return the name, stamp and facts of each report that matches. A limit of -1 is none."""
        cited = " ".join(_checksums(terms(sought.citing)))
        parts = [self._match(sought.words), cited and f'body: "{cited}"']
        match = " AND ".join(f"({part})" for part in parts if part)
        joined = "report_terms(?1) CROSS JOIN report_files ON report_files.id = report_terms.rowid"
        ranking = "bm25(report_terms, 5, 1), " if match and sought.order == "best" else ""
        return self._archive.rows(
            f"""SELECT name, stamp, facts FROM {joined if match else "report_files"}
            WHERE deleted = ?2 AND created >= ?3
            ORDER BY {ranking} created {"ASC" if sought.order == "oldest" else "DESC"}
            LIMIT ?4 OFFSET ?5""",
            *(match, self._deleted, str(sought.since or ""), limit, offset),
        )

    def _match(self, query: str) -> str:
        """Ask for every word. If no report has them all, a longer query may lack one."""
        sought = list(dict.fromkeys(_checksums(terms(query))))[:_MOST_TERMS]
        if not sought:
            return "nothing" if query.strip() else ""  # No checksum is a word.
        whole = " ".join(sought)
        if len(sought) < 3 or self._is_in_any(whole):
            return whole
        fewer = map(" ".join, combinations(sought, len(sought) - 1))
        return " OR ".join(f"({some})" for some in filter(self._is_in_any, fewer)) or whole

    def _is_in_any(self, match: str) -> bool:
        return bool(self._archive.row("SELECT 1 FROM report_terms(?) LIMIT 1", match))


def _checksums(stems: Sequence[str]) -> list[str]:
    return [str(zlib.crc32(stem.encode(errors="replace"))) for stem in stems]
