"""Deleting a note or a source for good, with every copy of its text that is Quoth's to delete."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urldefrag

from quoth.errors import ConflictError, NotFoundError, UsageError
from quoth.files import path_of, read_text
from quoth.library.archive import array
from quoth.library.backups import Backups
from quoth.library.files import MissingFiles
from quoth.library.forgetting import copies, tables
from quoth.library.forgetting.notebook import Notebook
from quoth.library.forgetting.quotes import Authorship, QuoteRemover, quotes_in
from quoth.library.forgetting.traces import Traces, words_of
from quoth.library.notes.statements import statements_of
from quoth.library.stamps import stamp
from quoth.records import digest
from quoth.records.notes import Forgotten, Note
from quoth.text.markup import safe_url

if TYPE_CHECKING:
    from quoth.library import Library

_IN = "IN (SELECT value FROM json_each(?))"


class Forgetting:
    """One `forget`."""

    def __init__(self, library: "Library"):
        self._library = library
        self._archive = library.archive
        self._notes = library.notes
        self._workspace = library.workspace
        self._backups = Backups(library.archive, library.notes, library.runs)
        self._notebook = Notebook(library.notes)

    def forget(self, name: str) -> Forgotten:
        with self._backups.alone():
            self._scrub()  # In case the last one was killed.
            with self._notes.mirror.editing():
                urls = self._urls(name.strip())
                note = None if urls else self._note_named(name)
                forgotten, traces = self._note(note) if note else self._sources(urls)
                tables.sweep(self._archive, traces)
                self._library.memory.vectors.begin_epoch()
                self._archive.set_fact("unscrubbed", "yes")
            self._scrub()
            copies.remove_working_files(self._workspace, traces)
            return self._with_copies(forgotten, traces)

    def _scrub(self) -> None:
        if self._archive.fact("unscrubbed"):
            self._library.memory.index.clear()
            self._archive.scrub()
            self._archive.change("DELETE FROM facts WHERE name = 'unscrubbed'")

    def _note_named(self, name: str) -> Note:
        path, folder = Path(name).expanduser().resolve(), self._workspace.notes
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
        path = Path(name).expanduser().resolve()
        # A bare word is more likely a note's title than the folder of that name.
        paths = [] if self._notes.store.named(name) else [path.as_uri()]
        typed = [name, urldefrag(name).url, *paths] if safe_url(name) else [name, *paths]
        stored = self._archive.column(
            f"""SELECT DISTINCT present FROM (
                SELECT id, url, url AS present FROM sources
                UNION ALL SELECT NULL, url, url FROM files
                UNION ALL SELECT NULL, old, new FROM moves
                WHERE new IN (SELECT url FROM sources) AND old NOT IN (SELECT url FROM sources)
            ) AS known
            WHERE id = ? OR url {_IN} OR EXISTS (SELECT 1 FROM json_each(?) WHERE
                substr(known.url, 1, length(value) + 1) = value || '/')""",
            *(name.partition(":")[0], array(typed), array(paths)),
        )
        # Notes outlive a lost archive, and a file may have moved since it was last read.
        cited = [url for url in typed if self._notes.store.citing(_as_linked([url]))]
        return stored or cited or (self._moved_to(path) if paths else [])

    def _moved_to(self, path: Path) -> list[str]:
        if not path.is_file() or any(map(path.is_relative_to, self._workspace.written)):
            return []
        missing, url = MissingFiles(self._archive), path.as_uri()
        missing.follow_unchanged({url: stamp(path.stat())})
        with suppress(UsageError):
            missing.follow_edited(url, read_text(path))
        return [url] if self._library.snapshots.latest_id(url) else []

    def _note(self, note: Note) -> tuple[Forgotten, Traces]:
        history = self._notes.store.history(note.id)
        statements = {each for old in history for each in statements_of(old.text)}
        cited = [citation for each in statements for citation in each.citations]
        texts = [note.title, *(each.text for each in statements)]
        traces = Traces(texts, [note.id])
        traces.spare(self._kept_sources(()))
        filers = self._archive.column("SELECT run FROM filings WHERE note = ?", note.id)
        runs = self._runs_that_met(traces, [*filers, *_marks_of(note)])
        self._notebook.delete(note)
        self._notebook.drop_dead_links()
        tables.blank_runs(self._archive, runs, traces)
        # Its quotes stay in their sources, but whoever forgets them wants to know where else.
        quoted = Traces([*texts, *(citation.quote for citation in cited)], ())
        forgotten = Forgotten(
            what=f"the note “{note.title}”",
            files=tuple(copies.holding(copies.files_in(self._workspace.reports), quoted)),
            sources=tuple(sorted({citation.url for citation in cited})),
        )
        return forgotten, traces

    def _sources(self, urls: Collection[str]) -> tuple[Forgotten, Traces]:
        archive, notebook = self._archive, self._notebook
        rows = archive.rows(
            f"""SELECT id, private, first_seen, json_extract(body, '$.text') AS text
            FROM sources WHERE url {_IN}""",
            array(urls),
        )
        former = archive.column(
            f"SELECT old FROM moves WHERE new {_IN} AND old NOT IN (SELECT url FROM sources)",
            array(urls),
        )
        addresses = {*urls, *former, *_as_linked([*urls, *former])}
        citing = self._notes.store.citing(addresses)
        research = Authorship((self._notes.store.history(n.id) for n in citing), addresses)
        quoted = [quote for note in citing for quote in quotes_in(note.text, addresses)]
        # Where only notes are left of a source, their quotes are all that is known of its text.
        texts = [row["text"] for row in rows] or quoted
        traces = Traces([*texts, *research.said], (row["id"] for row in rows), addresses)
        copied = traces.spare(self._kept_sources(urls))
        runs = self._runs_that_met(traces, ())

        remover = QuoteRemover(research, texts, traces)
        first_seen = min((row["first_seen"] for row in rows), default="")
        for note in notebook.holding(traces):
            notebook.remove_quotes(note, remover, first_seen)
        if any(row["private"] for row in rows) or any(url.startswith("file:") for url in urls):
            typed = words_of(" ".join(archive.column("SELECT topic FROM runs")))
            secret = traces.own_words - set(typed)
            told = set(words_of(" ".join([*research.said, *quoted])))
            for note in citing:
                notebook.retitle(note.id, secret, told)
        notebook.drop_dead_links()
        if marks := [
            m for note in (*notebook.deleted, *notebook.retitled) for m in _marks_of(note)
        ]:
            runs |= tables.runs_that_met(archive, Traces((), ()), marks)
        tables.blank_runs(archive, runs, traces)
        archive.change(f"DELETE FROM sources WHERE url {_IN}", array(urls))
        archive.change(
            "REPLACE INTO forgotten SELECT value FROM json_each(?)", array(map(digest, addresses))
        )
        for path in (path_of(url) for url in urls if url.startswith("file:")):
            if path.is_relative_to(self._workspace.uploads):  # It is Quoth's copy.
                path.unlink(missing_ok=True)

        what = f"{len(urls):,} sources" if len(urls) > 1 else f"the source {min(urls)}"
        also = (f", and the note “{n.title}”, which held nothing else" for n in notebook.deleted)
        forgotten = Forgotten(
            what=what + "".join(also),
            notes=tuple(notebook.changed),
            shortened=tuple(notebook.shortened),
            files=tuple(notebook.titled),
            sources=tuple(copied),
        )
        return forgotten, traces

    def _kept_sources(self, gone: Collection[str]) -> Iterator[tuple[str, str]]:
        query = f"""SELECT url,
            json_extract(source, '$.title') || ' ' || json_extract(body, '$.text')
            FROM sources WHERE url NOT {_IN}"""
        with self._archive.reading() as connection:
            yield from connection.execute(query, [array(gone)])

    def _runs_that_met(self, traces: Traces, marks: Collection[str]) -> set[str]:
        runs = tables.runs_that_met(self._archive, traces, marks)
        unfinished = "SELECT id FROM runs WHERE status IN ('running', 'waiting')"
        for run in runs.intersection(self._archive.column(unfinished)):
            if self._library.runs.is_live(run):
                raise ConflictError(
                    f"Run {run} is using that text, and would store it again. "
                    "Wait for it or stop it. Nothing was forgotten."
                )
        return runs

    def _with_copies(self, forgotten: Forgotten, traces: Traces) -> Forgotten:
        """Look through what is left, so that the user is told of every file that has the text."""
        backups = self._backups.known()
        filed = set(self._archive.column("SELECT url FROM files WHERE source IS NOT NULL"))
        files = [path for path in self._backups.files() if path.as_uri() not in filed]
        held = {*forgotten.files, *copies.holding(files, traces)}
        # An export has no ids or paths, and may quote too few words to be known by them.
        in_reports = (path for path in files if path.is_relative_to(self._workspace.reports))
        held |= {path for path in in_reports if path.with_suffix(".md") in held}
        reports = {
            report if (report := path.with_suffix(".md")).exists() else path
            for path in held
            if path.is_relative_to(self._workspace.reports)
        }
        return forgotten.model_copy(
            update={
                "reports": tuple(sorted(reports)),
                "backups": tuple(copies.holding(backups, traces)),
                "files": tuple(sorted(held - reports)),
            }
        )


def _as_linked(urls: Collection[str]) -> set[str]:
    return {safe_url(url, files=True) or url for url in urls}


def _marks_of(note: Note) -> list[str]:
    """Return what shows in JSON that a run knew of a note, however short its text."""
    title, file = (json.dumps(it, ensure_ascii=False) for it in (note.title, f"notes/{note.file}"))
    return [f'"title":{title}', file]
