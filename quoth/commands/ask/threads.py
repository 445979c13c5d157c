"""Which questions belong together. A thread is the runs themselves, so `forget` reaches it."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from quoth.commands.options import clean_topic
from quoth.document.report import Report
from quoth.errors import NotFoundError, UsageError
from quoth.handoffs import Enquiry, Run
from quoth.library import Library
from quoth.publish.record import load_record
from quoth.text.markup import printable

MOST_TURNS = 200


def make_enquiry(
    library: Library,
    question: str,
    after: str | None,
    about: str | Path | None,
    source: str | Sequence[str] | None,
) -> Enquiry:
    """A question takes up where `after` left off, or else where the report's thread did."""
    enquiry = Enquiry(question=clean_topic(question))
    previous = library.runs.get(after) if after else None
    if previous and previous.kind == "ask":
        kept = Enquiry.model_validate(previous.input).model_dump(exclude={"question", "after"})
        enquiry = Enquiry(question=enquiry.question, **kept)
    elif previous and previous.result.report and not about:
        path = _followed(library, previous.result.report, previous.id)
        about = path if path.exists() else None
    if about:
        path, report = find_report(library, about)
        previous = previous or next(iter(library.runs.questions_on(report.origin, 1)), None)
        is_at_home = path.parent == library.workspace.reports
        name = path.stem if is_at_home else str(path)
        enquiry = enquiry.model_copy(update={"about": name, "origin": report.origin})
    held = enquiry.sources if source is None else _held_to(library, source)
    return enquiry.model_copy(update={"after": previous and previous.id, "sources": held})


def thread_of(library: Library, run: Run, most: int = MOST_TURNS) -> list[Run]:
    """Return the run after those that it follows, oldest first."""
    thread = [run]
    while len(thread) < most and thread[0].kind == "ask":
        if not (after := Enquiry.model_validate(thread[0].input).after):
            break
        thread.insert(0, library.runs.get(after))
    return thread


def conversation(library: Library, about: str | Path | None, run: str | None) -> list[Run]:
    """Return all the questions on a report, or those that led to a run's, oldest first."""
    if about:
        return library.runs.questions_on(find_report(library, about)[1].origin, MOST_TURNS)
    if not run:
        raise UsageError("Name a report, or the run of an answer.")
    found = library.runs.get(run)
    if found.kind == "ask" and (origin := Enquiry.model_validate(found.input).origin):
        return library.runs.questions_on(origin, MOST_TURNS)
    return [each for each in thread_of(library, found) if each.kind == "ask"]


def find_report(library: Library, about: str | Path) -> tuple[Path, Report]:
    """`about` is a report's name in the workspace, or its path."""
    name = str(about).removesuffix(".md")
    for path in (library.workspace.reports / f"{name}.md", Path(f"{name}.md")):
        with suppress(OSError):
            if path.is_file() and path.with_suffix(".json").is_file():
                library.workspace.refuse_foreign(path.resolve())
                return path.resolve(), load_record(path)
    if (stored := library.runs.report(name)) and stored.run:  # Its files were deleted.
        return library.workspace.reports / f"{name}.md", stored
    raise NotFoundError(f"There is no report called {name!r} in this workspace.")


def report_of(library: Library, enquiry: Enquiry) -> tuple[Path, Report] | None:
    """Return the report that a question is about, under whatever name it has now."""
    if not enquiry.about:
        return None
    path = _followed(library, library.workspace.reports / f"{enquiry.about}.md", enquiry.origin)
    with suppress(NotFoundError):
        return find_report(library, path if path.exists() else enquiry.about)
    return None


def _followed(library: Library, path: Path, run: str | None) -> Path:
    """Return `path`, or if the report that `run` wrote is no longer there, its new name."""
    records = chain([path.with_suffix(".json")], library.workspace.reports.glob("*.json"))
    for record in records if run else ():
        with suppress(OSError, UsageError):
            if f'"{run}"'.encode() in record.read_bytes() and run in load_record(record).runs:
                return record.with_suffix(".md")
    return path


def _held_to(library: Library, source: str | Sequence[str]) -> tuple[str, ...]:
    given = [source] if isinstance(source, str) else source
    named = tuple(filter(None, (printable(each).strip() for each in given)))
    for text in named:
        if not library.snapshots.addressed(text):
            raise NotFoundError(
                f"No stored source has {text!r} in its address or path. "
                "Check the spelling, or file the source first."
            )
    return named
