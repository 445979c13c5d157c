"""Forgetting in files. Quoth's working files are deleted, and the user's are only found."""

import html
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO

from quoth.files import decode
from quoth.library.forgetting.traces import Traces
from quoth.workspace import Workspace

_CHUNK_BYTES = 4_000_000
_OVERLAP_BYTES = 8000
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,2000}>")
_DRAFT = re.compile(r"\.[0-9a-f]{32}\.tmp")


def files_in(*places: Path) -> Iterator[Path]:
    for place in places:
        if place.is_file():
            yield place
        for folder, folders, names in os.walk(place):
            folders[:] = sorted(set(folders) - {".git"})
            yield from filter(Path.is_file, (Path(folder, name) for name in sorted(names)))


def remove_working_files(workspace: Workspace, traces: Traces) -> None:
    """Delete the logs, and the drafts of killed writers, that have the text."""
    places = (*workspace.written, workspace.uploads)
    drafts = (path for path in files_in(*places) if _DRAFT.fullmatch(path.name))
    for path in holding([*files_in(workspace.state), *drafts], traces):
        path.unlink(missing_ok=True)


def holding(files: Iterable[Path], traces: Traces) -> list[Path]:
    return [path for path in dict.fromkeys(files) if _holds(path, traces)]


def _holds(path: Path, traces: Traces) -> bool:
    try:
        return any(map(traces.are_in, _texts(path)))
    except FileNotFoundError:
        return False
    except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        return True  # What cannot be read cannot be cleared.


def _texts(path: Path) -> Iterator[str]:
    """Backups and Word files are zip files."""
    if path.suffix.lower() == ".pdf" and "reports" in path.parts:
        yield from _pages(path)
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zip_:
            for member in zip_.infolist():
                with zip_.open(member) as file:
                    yield from _chunks(file)
    else:
        with path.open("rb") as file:
            yield from _chunks(file)


def _chunks(file: IO[bytes]) -> Iterator[str]:
    end = b""
    for chunk in iter(partial(file.read, _CHUNK_BYTES), b""):
        data, end = end + chunk, chunk[-_OVERLAP_BYTES:]
        text = data.decode(errors="replace")
        yield text
        if ("\ufffd" in text or "\0" in text) and len(data) < _CHUNK_BYTES:
            yield (text := decode(data) or "")
        if "</" in text and "\0" not in text:
            yield html.unescape(_TAG.sub(" ", text))


def _pages(path: Path) -> Iterator[str]:
    from pypdfium2 import PdfDocument

    with closing(PdfDocument(path)) as document:
        yield " ".join(page.get_textpage().get_text_range() for page in document)
