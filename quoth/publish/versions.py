"""Writing a report's next version: the user's edits are merged, and the last version is kept."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from quoth.document.page import Document, label
from quoth.document.report import Report
from quoth.errors import NotFoundError, QuothError
from quoth.files import decode, write_atomically
from quoth.labels import labels
from quoth.publish import FORMATS
from quoth.publish.compose import compose
from quoth.publish.edits import Edits, Merged, Written
from quoth.publish.edits.format_1 import FirstLayout
from quoth.publish.markdown import to_markdown
from quoth.publish.record import VERDICTS, amend_record, load_record, raw_record, to_json
from quoth.records import digest, now

EARLIER = "earlier"
_COMING = "coming"
"""Where a record announces the next text, so that a kill cannot make that pass for the user's."""
_COPY = re.compile(r"(?P<name>.+)-(?P<day>\d{8})(?:-(?P<count>\d{1,6}))?\.md")


@dataclass(frozen=True)
class Version:
    is_edited: bool = False
    """Whether the file holds more or less than Quoth wrote."""
    earlier: Path | None = None
    """The copy of what it replaced."""
    collisions: tuple[str, ...] = ()


def current_version(path: Path) -> Report:
    if not (path.is_file() and path.with_suffix(".json").is_file()):
        raise NotFoundError(
            f"{path} is not a Quoth report with its .json record beside it. "
            "Check the path, or research the topic afresh."
        )
    return load_record(path)


def write_version(report: Report, path: Path) -> Version:
    """Write the Markdown and its record. Whoever rewrites a report must hold its lock."""
    try:
        return _rewrite(report, path) if path.exists() else _write_first(report, path)
    except OSError as error:
        raise QuothError(
            f"Cannot write {path}: {error.strerror}. Check the path, and close the file if open."
        ) from error


def edits_in(path: Path) -> Edits:
    """Return what the user has done to the Markdown since Quoth wrote it."""
    return Edits(_last_written(path), markdown_of(path))


def markdown_of(path: Path) -> str:
    return _text_of(path.read_bytes())


def write_edit(path: Path, markdown: str) -> None:
    """Save the user's own text. The record stays, so that it is known for theirs."""
    _keep(path)
    change_text(path, lambda _: markdown)


def go_back(path: Path, earlier: Path) -> None:
    """Bring back an earlier version. The record goes on naming every run that the report had."""
    runs, files = load_record(path).runs, {}
    for suffix in (".md", ".json"):
        files[path.with_suffix(suffix)] = earlier.with_suffix(suffix).read_bytes()
    load_record(earlier)  # A damaged copy must not replace a sound report.
    _keep(path)
    for file, content in files.items():
        write_atomically(file, content)
    amend_record(path, earlier_runs=runs)


def earlier_versions(path: Path, names: Collection[str] | None = None) -> list[Path]:
    """Return the copies that were kept under any of these names, or else all, oldest first."""
    folder = path.parent / EARLIER
    files = {each.name for each in folder.iterdir()} if folder.is_dir() else set()
    copies = [
        copy
        for copy in filter(None, map(_COPY.fullmatch, files))
        if names is None or copy["name"] in names
        if f"{copy[0].removesuffix('.md')}.json" in files
    ]
    copies.sort(key=lambda it: (it["day"], it["name"] == path.stem, int(it["count"] or 1)))
    return [folder / copy[0] for copy in copies]


def change_text(path: Path, change: Callable[[str], str]) -> None:
    """Edit the Markdown as its owner would. The caller must hold the report's lock."""
    file = path.read_bytes()
    write_atomically(path, _saved_like(file, change(_text_of(file))))


def formats_beside(path: Path) -> list[str]:
    """Return the extra formats that the report has, which would otherwise go stale."""
    extra = ((name, each) for name, each in FORMATS.items() if name != "html")
    return [name for name, each in extra if path.with_suffix(each.suffix).exists()]


def _write_first(report: Report, path: Path) -> Version:
    written = Written(markdown=to_markdown(compose(report)))
    # The record goes first, so that no report is ever without one.
    _write_record(report, written, path)
    write_atomically(path, written.markdown)
    return Version()


def _rewrite(report: Report, path: Path) -> Version:
    written = _last_written(path)
    while True:
        file = path.read_bytes()
        merged = _merged(report, written, _text_of(file))
        content = _saved_like(file, merged.markdown)
        earlier = None if content == file else _keep(path)
        if earlier and path.with_suffix(".json").exists():
            coming = {"file": digest(merged.markdown), "written": merged.written.model_dump()}
            amend_record(path, **{_COMING: coming})
        if path.read_bytes() == file:  # Otherwise the user has just saved it again.
            break
    write_atomically(path, content)
    _write_record(report, merged.written, path)
    return Version(merged.markdown != merged.written.markdown, earlier, merged.collisions)


def _merged(report: Report, written: Written, file: str) -> Merged:
    text = to_markdown(compose(report))
    if not file.strip() or (file == written.markdown and not written.struck):
        return Merged(text, Written(markdown=text))
    if written.merged == (mark := digest(report.run, text)):
        return Merged(file, written)
    edits = Edits(written, file)
    words, new = labels(report.language), to_markdown(_page_for(edits, report))
    merged = edits.merged_with(new, f"**{label(words.changed, words).text}**")
    return replace(merged, written=merged.written.model_copy(update={"merged": mark}))


def _page_for(edits: Edits, report: Report) -> Document:
    """Neither the list of changes nor a shared footnote may bring a struck sentence back."""
    struck = {it.text for it in report.sentences if edits.has_struck(it.text)}
    listed = []
    for change in report.changes:
        sides = [it.text for it in (change.before, change.after) if it]
        if any(map(edits.has_struck, sides)):
            struck.update(sides)
        else:
            listed.append(change)
    report = report.model_copy(update={"changes": tuple(listed)})
    was = {it.after.text: it.before.text for it in listed if it.after and it.before}
    texts = (it.text for it in report.sentences)
    edited = struck | {text for text in texts if edits.has_reworded(was.get(text, text))}
    page = compose(report, edited)
    lean = compose(report.revised(lambda it: [it] * (it.text not in struck)))
    quoting = {name: note for note in lean.footnotes for name in note.ids}
    notes = (
        replace(
            next((quoting[name] for name in it.ids if name in quoting), replace(it, listed=())),
            number=it.number,
        )
        for it in page.footnotes
    )
    return replace(page, footnotes=tuple(notes))


def _last_written(path: Path) -> Written:
    if not path.with_suffix(".json").exists():
        return Written(markdown="")  # All of the file is the user's, for all that we know.
    report, record = load_record(path), raw_record(path)
    if (coming := record.get(_COMING)) and coming["file"] == digest(markdown_of(path)):
        return Written.model_validate(coming["written"])
    if "written" in record:
        return Written.model_validate(record["written"])
    return Written(markdown=FirstLayout(record, report).markdown())


def _write_record(report: Report, written: Written, path: Path) -> None:
    """Later verdicts are kept without their reasons, which may quote what has been forgotten."""
    file, more = path.with_suffix(".json"), {"written": written.model_dump()}
    if kept := raw_record(path).get(VERDICTS) if path.exists() and file.exists() else None:
        more[VERDICTS] = {key: {**each, "reason": ""} for key, each in kept.items()}
    write_atomically(file, to_json(report, **more))


def _text_of(file: bytes) -> str:
    try:
        text = file.decode("utf-8-sig")
    except UnicodeDecodeError:
        return decode(file) or ""
    return text.replace("\r\n", "\n") if _ends_lines_as_windows(file) else text


def _saved_like(file: bytes, text: str) -> bytes:
    content = (text.replace("\n", "\r\n") if _ends_lines_as_windows(file) else text).encode()
    return BOM_UTF8 + content if file.startswith(BOM_UTF8) else content


def _ends_lines_as_windows(file: bytes) -> bool:
    return file.count(b"\r\n") == file.count(b"\n") > 0


def _keep(path: Path) -> Path:
    """Copy the report's files as they are, edits and all, and return the copy."""
    text, stem, saved = path.read_bytes(), f"{path.stem}-{now():%Y%m%d}", path.stat().st_mtime_ns
    copies = (path.parent / EARLIER / f"{stem}{f'-{n}' * (n > 1)}.md" for n in count(1))
    # A rewrite that was cut short may have made the copy already.
    copy = next(
        each
        for each in copies
        if not each.exists() or (each.stat().st_mtime_ns == saved and each.read_bytes() == text)
    )
    for suffix in (".json", *(each.suffix for each in FORMATS.values()), ".md"):
        if (file := path.with_suffix(suffix)).exists():
            write_atomically(copy.with_suffix(suffix), file.read_bytes(), modified_ns=saved)
    return copy
