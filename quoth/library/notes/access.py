"""Which notes a run may read, extend and link to."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from quoth.document.report import Report
from quoth.library.archive import Archive
from quoth.library.notes.page import NotePage
from quoth.library.notes.statements import statements_of
from quoth.records.documents import Evidence
from quoth.records.notes import Note


class NoteAccess:
    """A note is as private as all that its writers had seen, whatever it cites.

    With `my_files`, a run has every note. Without, it has those that research began, and whose
    writers saw no private text but what this run was given too.
    """

    def __init__(self, archive: Archive, request: str | None, evidence: Iterable[Evidence]):
        """`request` is the run's input, as JSON."""
        self._archive = archive
        self._given = _private_text(request, evidence)
        self._writers: dict[str, bool] = {}

    @classmethod
    def of_run(cls, archive: Archive, run: str, evidence: Iterable[Evidence]) -> Self:
        access = cls(archive, archive.value("SELECT input FROM runs WHERE id = ?", run), evidence)
        access._writers[run] = True
        return access

    def allows(self, note: Note) -> bool:
        if self._given is None:
            return True
        writers = self._archive.column(
            "SELECT DISTINCT run FROM filings WHERE note = ? AND changed", note.id
        )
        cited = {each.url for said in statements_of(note.text) for each in said.citations}
        return (
            self._as_filed(note) is not None
            and all(map(self._knew_no_more, writers))
            and all(self._was_given(url) or not self._is_private(url) for url in cited)
        )

    def shown(self, note: Note) -> Note | None:
        """Return the note as the run's models may see it: without the user's own words."""
        if self._given is None:
            return note
        return self._as_filed(note) if self.allows(note) else None

    def _as_filed(self, note: Note) -> Note | None:
        first = self._archive.row(
            "SELECT cause, text FROM revisions WHERE note = ? ORDER BY number LIMIT 1", note.id
        )
        if first is None or first["cause"] != "research":
            return None
        page = NotePage(first["text"])
        filed = {"title": page.title or "", "text": page.text, "tags": tuple(page.tags)}
        return note.model_copy(update=filed)

    def _knew_no_more(self, run: str) -> bool:
        if run not in self._writers:
            row = self._archive.row(
                "SELECT input, report FROM runs LEFT JOIN reports ON name = report_name "
                "WHERE id = ?",
                run,
            )
            request, report = row or (None, None)
            evidence = Report.model_validate_json(report).evidence if report else ()
            seen = _private_text(request, evidence)
            self._writers[run] = seen is not None and all(map(self._was_given, seen))
        return self._writers[run]

    def _was_given(self, url: str) -> bool:
        return any(url == each or url.startswith(f"{each}/") for each in self._given or ())

    def _is_private(self, url: str) -> bool:
        stored = self._archive.value("SELECT max(private) FROM sources WHERE url = ?", url)
        return not url.startswith(("http://", "https://")) or bool(stored)


def _private_text(request: str | None, evidence: Iterable[Evidence]) -> set[str] | None:
    """Return the addresses of the private documents and folders that a run had. None is all."""
    brief = json.loads(request or "{}") or {}
    if brief.get("my_files"):
        return None
    named = (Path(each) for each in brief.get("sources", ()))
    read = (item.passage.source for item in evidence)
    return {path.as_uri() for path in named if path.is_absolute()} | {
        source.url for source in read if source.private
    }
