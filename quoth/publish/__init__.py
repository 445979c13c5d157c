"""Reports as files. Each renderer is imported when it is first used, to keep commands quick."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from quoth.document.page import Document
from quoth.document.report import Report
from quoth.errors import QuothError, UsageError
from quoth.extras import require
from quoth.files import write_atomically
from quoth.publish.seal import is_replaceable, make_room, sealed

if TYPE_CHECKING:
    from quoth.publish.versions import Version


@dataclass(frozen=True)
class Format:
    suffix: str
    renderer: str

    def render(self, document: Document, style: str | None = None) -> bytes:
        from quoth.publish.sharing import shareable

        document = shareable(document)
        if style:
            from quoth.publish.restyling import restyled

            document = restyled(document, style)
        content = resolve_name(f"{__name__}.{self.renderer}")(document)
        return sealed(content, self.suffix)


FORMATS = {
    "html": Format(".html", "html:to_html"),
    "pdf": Format(".pdf", "pdf:to_pdf"),
    "docx": Format(".docx", "docx:to_docx"),
    "xlsx": Format(".xlsx", "sheets:to_xlsx"),
    "csv": Format(".csv", "sheets:to_csv"),
    "bibtex": Format(".bib", "bibtex:to_bibtex"),
    "ris": Format(".ris", "ris:to_ris"),
    "csl-json": Format(".csl.json", "csl:to_csl_json"),
}
STYLED = ("docx", "pdf", "html")
"""The formats that can show a citation style. The others hold data."""
_OTHER_NAMES = {"bib": "bibtex", "word": "docx", "excel": "xlsx", "htm": "html", "csl": "csl-json"}
_ALWAYS_WRITTEN = frozenset({"md", "markdown", "json", "html"})


def check_formats(formats: Iterable[str], topic: str = "") -> tuple[str, ...]:
    """Return the formats to write besides the usual three, so that a bad one fails before a run."""
    names = (_normal(name) for listed in formats for name in listed.split(",") if name.strip())
    extra = tuple(dict.fromkeys(_available(name) for name in names if name not in _ALWAYS_WRITTEN))
    if topic and "pdf" in extra:
        from quoth.publish.pdf import check_fonts

        check_fonts(topic)
    return extra


def publish(report: Report, path: Path, formats: Iterable[str] = ()) -> "Version":
    """Write NAME.md at `path`, and beside it the record, the HTML and any other `formats`.

    If the report is there already, the user's edits are merged into it.
    """
    from quoth.publish.compose import compose
    from quoth.publish.verdicts import as_checked
    from quoth.publish.versions import write_version

    formats, version = check_formats(formats), write_version(report, path)
    document = as_checked(path).document if version.is_edited else compose(report)
    for name in ("html", *formats):
        write_file(
            make_room(path.with_suffix(FORMATS[name].suffix)), FORMATS[name].render(document)
        )
    return version


def export(path: Path, format: str, output: Path | None = None, style: str | None = None) -> Path:
    """Convert the Markdown at `path`, as the user left it, and return the new file's path."""
    from quoth.publish.verdicts import as_checked

    chosen = FORMATS[name := _available(_normal(format))]
    if style and name not in STYLED:
        raise UsageError(f"{name} holds data, and has no style. Choose {', '.join(STYLED)}.")
    beside = path.with_suffix(chosen.suffix)
    content = chosen.render(as_checked(path).document, style)
    if output is None or output.is_dir():
        target = make_room(output / beside.name if output else beside)
    elif is_replaceable(output) and output.resolve() != path.with_suffix(".json").resolve():
        target = output
    else:
        raise UsageError(f"That would overwrite {output}. Choose another name for the output.")
    write_file(target, content)
    return target


def _normal(name: str) -> str:
    name = name.strip().lower().removeprefix(".")
    return _OTHER_NAMES.get(name, name)


def _available(name: str) -> str:
    if name not in FORMATS:
        raise UsageError(f"Cannot export to {name!r}. Choose from {', '.join(FORMATS)}.")
    if name == "pdf":
        require("pdf", "typst", "PDF export")
    return name


def write_file(path: Path, content: str | bytes) -> None:
    try:
        write_atomically(path, content)
    except OSError as error:
        raise QuothError(
            f"Cannot write {path}: {error.strerror}. Check the path, and close the file if open."
        ) from error
