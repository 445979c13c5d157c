"""A report's versions: editing it, listing and comparing them, and going back to one."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from quoth.commands.reports.changing import alone
from quoth.commands.update.forgotten import without_forgotten
from quoth.document.blocks import Aside, Blocks, Heading
from quoth.document.differences import differences
from quoth.document.report import Change
from quoth.document.sentence import plain
from quoth.errors import ConflictError, NotFoundError, QuothError, UsageError
from quoth.handoffs import Instruction
from quoth.library import Library
from quoth.publish import export
from quoth.publish.reader import MAX_MARKDOWN_BYTES, read_markdown
from quoth.publish.record import raw_record
from quoth.publish.verdicts import as_checked
from quoth.publish.versions import (
    current_version,
    earlier_versions,
    formats_beside,
    go_back,
    markdown_of,
    write_edit,
)
from quoth.records import Record
from quoth.text.markup import printable


class ReportVersion(Record):
    number: int
    """From 1, the oldest. The last is the report as it is now."""
    path: Path
    saved: datetime
    cause: str


def versions(library: Library, path: Path) -> list[ReportVersion]:
    report, names = current_version(path), {path.stem}
    for run in report.runs:  # They know the names that the report had before.
        with suppress(NotFoundError):
            names |= {each.stem for each in [library.runs.get(run).result.report] if each}
    records = ((each, raw_record(each)) for each in (*earlier_versions(path, names), path))
    own = [(each, record) for each, record in records if record.get("topic") == report.topic]
    return [
        ReportVersion(
            number=number,
            path=each,
            saved=datetime.fromtimestamp(each.stat().st_mtime, UTC),
            cause=_cause(library, each, record),
        )
        for number, (each, record) in enumerate(own, start=1)
    ]


def _cause(library: Library, path: Path, record: dict[str, Any]) -> str:
    cause = "Written"
    with suppress(NotFoundError):
        run = library.runs.get(str(record.get("run")))
        if run.kind == "revise":
            cause = f"Revised: {Instruction.model_validate(run.input).text}"
        elif run.kind == "update":
            cause = "Updated"
    is_edited = "written" in record and record["written"].get("markdown") != markdown_of(path)
    return f"{cause}, with your edits" if is_edited else cause


def numbered(listed: Sequence[ReportVersion], number: int | None) -> ReportVersion:
    """None is the present version."""
    if number is not None and not 1 <= number <= len(listed):
        raise NotFoundError(f"The report has no version {number}. Choose from 1 to {len(listed)}.")
    return listed[(number or len(listed)) - 1]


def compare(listed: Sequence[ReportVersion], old: int, new: int | None) -> tuple[Change, ...]:
    return differences(*(_text(numbered(listed, each).path) for each in (old, new)))


def _text(path: Path) -> Blocks:
    document = as_checked(path).document
    said = (it for it in document.blocks if not (isinstance(it, Aside) and it.role == "notice"))
    return Heading(plain(document.title), 1), *said


def restore(library: Library, path: Path, number: int) -> None:
    """The present version is kept too, so this can be undone."""
    with alone(library, path):
        listed = versions(library, path)
        if (chosen := numbered(listed, number)) == listed[-1]:
            raise UsageError(f"Version {number} is the report as it is now. Name an earlier one.")
        go_back(path, chosen.path)
        report = without_forgotten(current_version(path), library.snapshots)
        library.runs.save_report(report, path.stem)
        export_again(path)


def edit(library: Library, path: Path, old: str, new: str, at: int | None) -> None:
    """Put `new` in the place of `old`, so that an edit made elsewhere meanwhile is not lost."""
    if not old:
        raise UsageError("Give the text that is to be replaced.")
    with alone(library, path):
        record, text = current_version(path), markdown_of(path)
        if at is None or not text.startswith(old, at):
            if (count := text.count(old)) != 1:
                found = "stands several times in" if count else "is no longer in"
                raise ConflictError(
                    f"The text that you are editing {found} the report. Nothing was saved. "
                    "Copy your words, and open the report again."
                )
            at = text.index(old)
        after = text[at + len(old) :]
        edited = text[:at] + (printable(new) + after if new else after.removeprefix("\n\n"))
        if len(edited.encode()) > MAX_MARKDOWN_BYTES or not edited.strip():
            raise UsageError(f"A report holds from 1 to {MAX_MARKDOWN_BYTES:,} bytes of Markdown.")
        read_markdown(edited, record)  # What could not be read again is refused here.
        if edited != text:
            write_edit(path, edited)


def export_again(path: Path) -> None:
    for name in ("html", *formats_beside(path)):
        with suppress(QuothError):  # The Markdown is saved, and `export` will say what is wrong.
            export(path, name)
