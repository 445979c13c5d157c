"""A folder of reports: finding one by its name, and many by their words."""

import codecs
import json
import os
import shlex
import threading
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from quoth.confinement import confine
from quoth.errors import NotFoundError, UsageError
from quoth.files import decode
from quoth.labels import labels
from quoth.library import Library
from quoth.library.report_index import ReportIndex
from quoth.library.stamps import UNSETTLED, stamp
from quoth.publish import opening
from quoth.records import now
from quoth.records.reports import ReportFacts, ReportQuery, ReportSummary

DELETED = "deleted"
_MAX_INDEXED_BYTES = 2_000_000


class ReportFolder:
    """`reports/`, or the folder in it to which deleted reports go."""

    def __init__(self, library: Library, *, deleted: bool = False):
        reports = library.workspace.reports
        self.folder = reports / DELETED if deleted else reports
        self._kind = "deleted report" if deleted else "report"
        self._root = library.workspace.root
        self._archive = library.archive
        self._index = ReportIndex(library.archive, deleted=deleted)
        self._seen = UNSETTLED
        self._syncing = threading.Lock()

    def path(self, name: str) -> Path:
        with suppress(UsageError):
            path = confine(f"./{name}.md", self.folder)
            # Path.is_file raises on a name that is too long.
            if path.stem == name and all(map(os.path.isfile, (path, path.with_suffix(".json")))):
                return path
        if os.path.isfile(self.folder / DELETED / f"{Path(name).name}.md"):  # noqa: PTH113
            undo = f"quoth reports restore {shlex.quote(name)}"
            raise NotFoundError(f"The report {name!r} was deleted. `{undo}` brings it back.")
        raise NotFoundError(
            f"There is no {self._kind} {name!r}. It may have been moved or deleted."
        )

    def named(self, given: str | Path) -> Path:
        """Take a name, or the path of any of the report's files, as people type them."""
        path = Path(given)
        is_here = (
            path.name == str(given) or path.expanduser().resolve().parent == self.folder.resolve()
        )
        if not (is_here or (self._root / path).parent == self.folder):
            raise NotFoundError(f"{given} is not in {self.folder}. Name a {self._kind} that is.")
        return self.path(path.name if self.has(path.name) or not self.has(path.stem) else path.stem)

    def has(self, name: str) -> bool:
        with suppress(NotFoundError):
            return bool(self.path(name))
        return False

    def title(self, name: str) -> str:
        """Return the report's title, or its name if it is gone."""
        return opening.title_of(_text(self.folder / f"{name}.md", opening.OPENING_BYTES)) or name

    def text(self, name: str) -> str:
        return _text(self.folder / f"{name}.md", _MAX_INDEXED_BYTES)

    def summary(self, path: Path) -> ReportSummary:
        """One whose record is damaged can still be renamed or deleted."""
        facts = _read_record(path)[0] or ReportFacts(created=now(), sources=0, counts={})
        return _summary.__wrapped__(self.folder, path.stem, "", facts.model_dump_json())

    def find(self, sought: ReportQuery, limit: int, offset: int) -> list[ReportSummary]:
        """One whose record is damaged is left out."""
        if sought.order == "title":
            rows = self._index.find(sought, -1, 0)
            place = str(self.folder)  # Quicker to hash than a path.
            rows.sort(key=lambda row: _sort_key(place, row["name"], row["stamp"]))
            rows = rows[offset : offset + limit]
        else:
            rows = self._index.find(sought, limit, offset)
        return [_summary(self.folder, *row) for row in rows]

    def sync(self, *, thorough: bool = True) -> None:
        """Index the files as they are now. Unless `thorough`, only if some have come or gone."""
        looks = stamp(self.folder.stat()) if self.folder.is_dir() else ""
        if not thorough and looks == self._seen != UNSETTLED:
            return
        with self._syncing:
            present, known = self._stamps(), self._index.stamps()
            if present != known and self._archive.is_writable:
                self._index.drop(list(known.keys() - present.keys()))
                for name, own in present.items() - known.items():
                    self._read_in(name, own)
            self._seen = looks

    def _stamps(self) -> dict[str, str]:
        try:
            entries = {entry.name: entry for entry in os.scandir(self.folder)}
        except FileNotFoundError:
            return {}
        stamps = {}
        records = (file for file in entries if file.endswith(".json") and file[0] != ".")
        for name in (file.removesuffix(".json") for file in records):
            # It may have been deleted just now, or be a broken link.
            with suppress(KeyError, FileNotFoundError):
                text, record = entries[f"{name}.md"].stat(), entries[f"{name}.json"].stat()
                marks = text.st_ino, text.st_size, text.st_mtime_ns, record.st_mtime_ns
                stamps[name] = str(marks)
        return stamps

    def _read_in(self, name: str, own_stamp: str) -> None:
        text, (facts, language) = self.text(name), _read_record(self.folder / f"{name}.md")
        # What Quoth says about a report is much the same in all of them.
        body = text.rpartition(f"\n## {labels(language).about}")[0] or text
        self._index.put(name, own_stamp, facts, opening.title_of(text), body)


def _read_record(path: Path) -> tuple[ReportFacts | None, str]:
    """Return its facts and its language. Building the whole `Report` takes ten times as long."""
    try:
        record = json.loads(path.with_suffix(".json").read_bytes())
        cited = {name for sentence in record["sentences"] for name in sentence["evidence"]}
        sources = {item["source"] for item in record["evidence"] if item["id"] in cited}
        if "verdicts" in record:  # It was checked again after an edit.
            from quoth.publish.verdicts import counts

            record["counts"] |= counts(path)
        return ReportFacts.model_validate({**record, "sources": len(sources)}), record["language"]
    except (OSError, UsageError, ValueError, KeyError, TypeError, RecursionError):
        return None, "en"


def _text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes)
    except OSError:
        return ""
    try:
        # This decoder does not mind a last letter that was cut in two.
        return codecs.getincrementaldecoder("utf-8-sig")().decode(data)
    except UnicodeDecodeError:
        return decode(data) or ""


@lru_cache(maxsize=1000)
def _summary(folder: Path, name: str, own_stamp: str, facts: str) -> ReportSummary:
    path = folder / f"{name}.md"
    text = _text(path, opening.OPENING_BYTES)
    title, gist = opening.title_of(text) or name, opening.gist_of(text)
    return ReportSummary(**json.loads(facts), name=name, title=title, gist=gist, path=path)


@lru_cache(maxsize=20_000)
def _sort_key(folder: str, name: str, own_stamp: str) -> str:
    return opening.sort_key(_text(Path(folder, f"{name}.md"), opening.OPENING_BYTES)) or name
