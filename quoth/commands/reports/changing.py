"""Renaming, deleting and restoring a report. Only `erase` cannot be undone."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, count
from pathlib import Path

from quoth.commands.reports.folder import ReportFolder
from quoth.errors import ConflictError, QuothError, UsageError
from quoth.library import Library
from quoth.library.watches import Watches
from quoth.publish import FORMATS, export, opening
from quoth.publish.record import raw_record
from quoth.publish.seal import is_replaceable
from quoth.publish.versions import change_text, earlier_versions
from quoth.records.reports import Renamed, ReportSummary
from quoth.team.delivery import report_lock
from quoth.text.markup import one_line

MAX_TITLE_CHARACTERS = 300
_PATIENCE_SECONDS = 2


def rename(library: Library, report: str | Path, title: str) -> Renamed:
    """The files keep their names, so that links to them and scripts still work."""
    if not 1 <= len(title := one_line(title)) <= MAX_TITLE_CHARACTERS:
        raise UsageError(f"Give a title of 1 to {MAX_TITLE_CHARACTERS} characters.")
    folder = ReportFolder(library)
    with alone(library, path := folder.named(report)):
        former = folder.title(path.stem)
        change_text(path, lambda text: opening.retitled(text, title))
        if (page := path.with_suffix(".html")).exists() and is_replaceable(page):
            export(path, "html")
        return Renamed(**dict(folder.summary(path)), former_title=former)


def move(library: Library, report: str | Path, *, back: bool) -> ReportSummary:
    """Move a report to the deleted ones or `back`, under another name if its own is taken."""
    path = ReportFolder(library, deleted=back).named(report)
    to = ReportFolder(library, deleted=not back)
    with alone(library, path), ExitStack() as undoing:
        to.folder.mkdir(exist_ok=True)
        files = _files_of(path)
        stems = chain([path.stem], (f"{path.stem}-{n}" for n in count(2)))
        suffixes = [file.name.removeprefix(path.stem) for file in files]
        choices = ([to.folder / (stem + suffix) for suffix in suffixes] for stem in stems)
        places = next(each for each in choices if not any(map(Path.exists, each)))
        for file, place in zip(files, places, strict=True):
            undoing.callback(file.rename(place).rename, file)
        undoing.pop_all()
    return to.summary(places[0])


def erase(library: Library, report: str | Path) -> ReportSummary:
    deleted, in_use = ReportFolder(library, deleted=True), ReportFolder(library)
    with alone(library, path := deleted.named(report)):
        summary, versions = deleted.summary(path), list(_versions_of(path, in_use))
        # If a new report has taken the name, the watch is that report's.
        if not in_use.has(path.stem):
            watches = Watches(library.archive, library.runs, has_webhook=False)
            for watch in (each for each in watches.all() if each.report == path.stem):
                watches.remove(watch.id)
        for file in chain(*map(_files_of, (*versions, path))):
            file.unlink(missing_ok=True)
    deleted.sync()
    return summary


def _versions_of(path: Path, in_use: ReportFolder) -> Iterator[Path]:
    """Names change and are used again, so a version is known by the run that wrote it."""
    own, as_it_was = _runs_of(path), in_use.folder / path.name
    others = (it for it in (*in_use.folder.glob("*.md"), *path.parent.glob("*.md")) if it != path)
    theirs = set(chain.from_iterable(map(_runs_of, others)))
    named = set() if in_use.has(path.stem) else set(earlier_versions(as_it_was, [path.stem]))
    for version in earlier_versions(as_it_was):
        runs = _runs_of(version)
        is_ours, is_theirs = bool(runs & own), bool(runs & theirs)
        # A report that was copied shares its runs, and then only the name can tell.
        if version in named if is_ours == is_theirs else is_ours:
            yield version


def _runs_of(path: Path) -> set[str]:
    try:
        record = raw_record(path)
        return {record["run"], *record.get("earlier_runs", ())}
    except (QuothError, KeyError, TypeError):
        return set()


def _files_of(path: Path) -> list[Path]:
    """A file beside it that the user made or edited, such as NAME.docx, is not the report's."""
    exports = (path.with_suffix(each.suffix) for each in FORMATS.values())
    own = (file for file in exports if file.exists() and is_replaceable(file))
    return [path, path.with_suffix(".json"), *own]


@contextmanager
def alone(library: Library, path: Path) -> Iterator[None]:
    try:
        with report_lock(library, path).acquire(timeout=_PATIENCE_SECONDS):
            yield
    except TimeoutError:
        raise ConflictError("A run is changing this report. Wait for it, or stop it.") from None
    except OSError as error:
        raise QuothError(
            f"Cannot change {path.name}: {error.strerror}. Close its files if they are open."
        ) from error
