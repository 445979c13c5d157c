"""A report's present version, and the keeping of earlier ones."""

from pathlib import Path

from quoth.document.report import Report
from quoth.errors import NotFoundError
from quoth.files import write_atomically
from quoth.publish import FORMATS
from quoth.publish.record import load_record

EARLIER = "earlier"


def current_version(path: Path) -> Report:
    if not (path.is_file() and path.with_suffix(".json").is_file()):
        raise NotFoundError(
            f"{path} is not a Quoth report with its .json record beside it. "
            "Check the path, or research the topic afresh."
        )
    return load_record(path)


def keep_version(path: Path, report: Report, run: str) -> Path:
    """Copy the report's files, with any edits, before they are replaced. Return the copy."""
    # Named for the run that replaces it: a version may be put back, edited and replaced again.
    copy = path.parent / EARLIER / f"{path.stem}-{report.created:%Y%m%d}-{run}.md"
    for suffix in (".md", ".json", *(each.suffix for each in FORMATS.values())):
        file, kept = path.with_suffix(suffix), copy.with_suffix(suffix)
        # A resumed update must not put its own output over the copy.
        if file.exists() and not kept.exists():
            write_atomically(kept, file.read_bytes())
    return copy


def formats_beside(path: Path) -> list[str]:
    """Return the extra formats that the report has, which would otherwise go stale."""
    extra = ((name, each) for name, each in FORMATS.items() if name != "html")
    return [name for name, each in extra if path.with_suffix(each.suffix).exists()]
