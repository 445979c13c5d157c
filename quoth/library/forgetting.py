"""Deleting a note or a source for good, with every copy of its text in the archive."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from urllib.parse import urldefrag

from quoth.errors import NotFoundError, UsageError
from quoth.files import read_text
from quoth.library.archive import Archive, array
from quoth.library.memory import Memory
from quoth.library.notes import Notes
from quoth.library.notes.page import NotePage
from quoth.library.notes.statements import statements_of, without_source
from quoth.records.notes import Forgotten, Note, Revision, Statement
from quoth.text.markup import safe_url

# Runs of text that Markdown and JSON both write as they are, and too long to match by chance.
_TELLING = re.compile(r"[^\"\\`*_\[\]<>&#$~|\n\t]{24,}|[\u3040-\ud7af，、]{10,}")
_MAX_TRACES = 300
_IN = "IN (SELECT value FROM json_each(?))"


class Forgetting:
    def __init__(self, archive: Archive, notes: Notes, memory: Memory):
        self._archive = archive
        self._notes = notes
        self._memory = memory

    def forget(self, name: str) -> Forgotten:
        with self._notes.mirror.editing():
            urls = self._urls(name.strip())
            forgotten = self._sources(urls) if urls else self._note(self._note_named(name))
            self._memory.vectors.begin_epoch()
        self._memory.index.clear()
        self._archive.scrub()
        return forgotten

    def _note_named(self, name: str) -> Note:
        path, folder = Path(name).expanduser().resolve(), self._archive.workspace.notes
        if path.is_relative_to(folder):
            file = path.relative_to(folder).as_posix()
            if at_path := self._notes.store.where("file = ? ORDER BY deleted", file):
                return at_path[0]
        try:
            return self._notes.get(name)
        except NotFoundError:
            raise NotFoundError(
                f"No note or source is called {name!r}. "
                "Give an id from `quoth notes` or `quoth recall`, a URL, or a path."
            ) from None

    def _urls(self, name: str) -> list[str]:
        """Return the addresses meant by a source's id, a hit's id, a URL, a file or a folder."""
        if not name or self._notes.store.get(name):
            return []
        path = Path(name).expanduser().resolve().as_uri()
        # A bare word is more likely a note's title than the folder of that name.
        paths = [] if self._notes.store.named(name) else [path]
        return self._archive.column(
            f"""SELECT DISTINCT url
            FROM (SELECT id, url FROM sources UNION ALL SELECT NULL, url FROM files) AS known
            WHERE id = ? OR url {_IN} OR EXISTS (SELECT 1 FROM json_each(?) WHERE
                substr(known.url, 1, length(value) + 1) = value || '/')""",
            name.partition(":")[0],
            array([name, urldefrag(name).url, *paths] if safe_url(name) else [name, *paths]),
            array(paths),
        )

    def _note(self, note: Note) -> Forgotten:
        history = self._notes.store.history(note.id)
        statements = [s for revision in history for s in statements_of(revision.text)]
        traces = _traces(statement.text for statement in statements)
        runs = self._archive.column("SELECT run FROM filings WHERE note = ?", note.id)
        self._purge_runs([note.id, *_traces([note.title]), *traces], runs)
        self._archive.change("DELETE FROM notes WHERE id = ?", note.id)
        if not note.deleted:
            self._archive.change("DELETE FROM note_files WHERE file = ?", note.file)
            self._notes.path(note).unlink(missing_ok=True)
        cited = [citation for statement in statements for citation in statement.citations]
        return Forgotten(
            what=f"the note “{note.title}”",
            reports=self._reports_holding([*traces, *_traces(c.quote for c in cited)]),
            sources=tuple(dict.fromkeys(citation.url for citation in cited)),
        )

    def _sources(self, urls: Collection[str]) -> Forgotten:
        ids = self._archive.column(f"SELECT id FROM sources WHERE url {_IN}", array(urls))
        written = {safe_url(url, files=True) or url for url in urls}
        citing = self._notes.store.citing(written)
        emptied = [n for n in citing if _rests_on(self._notes.store.history(n.id), written)]
        struck = [self._strike(note, written) for note in citing]
        # Their titles and tags were drawn from the source too.
        also = "".join(
            f", and {self._note(note).what}, which held nothing else" for note in emptied
        )
        said = _traces(statement.text for statements in struck for statement in statements)
        self._purge_runs([*ids, *(f'"{url}"' for url in urls), *said])
        for table in ("sources", "files", "urls_to_index"):
            self._archive.change(f"DELETE FROM {table} WHERE url {_IN}", array(urls))
        self._delete_holding("searches", "results", urls)
        what = f"{len(urls):,} sources" if len(urls) > 1 else f"the source {min(urls)}"
        return Forgotten(
            what=what + also,
            reports=self._reports_holding([*ids, *(url + e for url in written for e in ")#")]),
            notes=tuple(
                self._notes.path(note) for note in citing if not (note.deleted or note in emptied)
            ),
        )

    def _strike(self, note: Note, urls: Collection[str]) -> list[Statement]:
        """Take the statements that cite `urls` out of a note, and out of its past."""
        struck: list[Statement] = []
        for old in self._notes.store.history(note.id):
            kept = without_source(old.text, urls)
            struck += set(statements_of(old.text)) - set(statements_of(kept))
            self._archive.change(
                "UPDATE revisions SET text = ? WHERE note = ? AND number = ?",
                *(kept, note.id, old.number),
            )
        self._archive.change("DELETE FROM entries WHERE note = ?", note.id)
        self._archive.change(
            "DELETE FROM note_keys WHERE note = ? AND kind IN ('wording', 'quote')", note.id
        )
        if not note.deleted:
            page = NotePage(without_source(note.text, urls))
            self._notes.mirror.write(note.id, note.file, page, "forget")
        return struck

    def _purge_runs(self, traces: Collection[str], runs: Iterable[str] = ()) -> None:
        """Blank the whole journal of each run that met the text, as a model may have reworded it.

        The steps keep their names and costs for `trace`, and get new keys so that none is replayed.
        """
        touched = self._archive.column(
            "SELECT DISTINCT run FROM steps, json_each(?) WHERE instr(step, value)", array(traces)
        )
        chosen = array({*runs, *touched})
        self._archive.change(
            f"""UPDATE steps SET key = 'forgotten/' || rowid, step = json_set(step,
                '$.key', 'forgotten/' || rowid, '$.input', NULL, '$.output', NULL, '$.error', NULL)
            WHERE run {_IN}""",
            chosen,
        )
        self._archive.change(
            f"""UPDATE runs SET result = json_set(result,
                '$.answer', '', '$.message', '', '$.searched', json('[]')) WHERE id {_IN}""",
            chosen,
        )
        self._delete_holding("reports", "report", traces)

    def _delete_holding(self, table: str, column: str, traces: Iterable[str]) -> None:
        self._archive.change(
            f"""DELETE FROM {table}
            WHERE EXISTS (SELECT 1 FROM json_each(?) WHERE instr({column}, value))""",
            array(traces),
        )

    def _reports_holding(self, traces: Collection[str]) -> tuple[Path, ...]:
        folder = self._archive.workspace.reports
        files = (*folder.rglob("*.md"), *folder.rglob("*.json"))
        found = [path for path in files if _holds(path, traces)]
        # A record is listed only where its report has gone.
        return tuple(sorted({_report_of(path) for path in found}))


def _rests_on(history: Sequence[Revision], urls: Collection[str]) -> bool:
    """Whether a note began with these sources, and never held anything from elsewhere."""
    left = [NotePage(without_source(old.text, urls)).with_revision(0).text for old in history]
    is_edited = any(
        new.cause not in ("research", "merge", "forget") and before.split() != after.split()
        for new, (before, after) in zip(history[1:], pairwise(left), strict=True)
    )
    # A note that was recovered from its file still shows that Quoth wrote it.
    is_ours = history[0].cause != "editor" and NotePage(history[0].text).revision > 0
    return is_ours and not is_edited and not any(map(statements_of, left))


def _traces(texts: Iterable[str]) -> list[str]:
    """Return a piece of each text by which its copies are recognised."""
    pieces = (max(_TELLING.findall(text), key=len, default="").strip()[:80] for text in texts)
    return list(dict.fromkeys(filter(None, pieces)))[:_MAX_TRACES]


def _holds(path: Path, traces: Collection[str]) -> bool:
    try:
        text = read_text(path)
    except UsageError:
        return False
    return any(trace in text for trace in traces)


def _report_of(path: Path) -> Path:
    report = path.with_suffix(".md")
    return report if report.exists() else path
