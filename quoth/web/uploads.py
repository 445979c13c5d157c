"""The documents that users send, kept in the workspace's `uploads/`."""

import hashlib
import itertools
import shutil
import uuid
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from quoth.errors import NotFoundError, UsageError
from quoth.files import slug
from quoth.records import Record
from quoth.sources.extract.formats import SUFFIXES
from quoth.workspace import Workspace

MAX_UPLOAD_BYTES = 100_000_000


class Upload(Record):
    name: str
    source: str
    """What to give in a run's `sources`."""
    bytes: int
    added: datetime


def safe_name(given: str) -> PurePosixPath:
    name = PurePosixPath(given.replace("\\", "/"))
    if name.suffix.lower() not in SUFFIXES:
        kinds = ", ".join(sorted(SUFFIXES))
        raise UsageError(f"{name.name!r} is not a kind of file that Quoth reads. Send {kinds}.")
    return PurePosixPath(slug(name.stem) + name.suffix.lower())


def keep(folder: Path, name: PurePosixPath, content: BinaryIO) -> Path:
    """Store the file, never over another. The same file sent twice is kept once."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f".{uuid.uuid4().hex}.tmp"
    try:
        with draft.open("wb") as file:
            shutil.copyfileobj(content, file)
        numbered = (name.with_stem(f"{name.stem}-{n}") for n in itertools.count(2))
        paths = (folder / each for each in itertools.chain([name], numbered))
        return next(path for path in paths if _claimed(path, draft))
    finally:
        draft.unlink(missing_ok=True)


def listed(workspace: Workspace) -> list[Upload]:
    """Return the uploads, newest first."""
    files = (path for path in workspace.uploads.glob("[!.]*") if path.is_file())
    return sorted(map(_described, files), key=lambda upload: upload.added, reverse=True)


def find(workspace: Workspace, name: str) -> Path:
    if not any(upload.name == name for upload in listed(workspace)):
        raise NotFoundError(f"No upload is called {name!r}.")
    return workspace.uploads / name


def _claimed(path: Path, draft: Path) -> bool:
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return path.is_file() and _digest(path) == _digest(draft)
    draft.replace(path)
    return True


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _described(path: Path) -> Upload:
    status = path.stat()
    return Upload(
        name=path.name,
        source=f"{path.parent.name}/{path.name}",
        bytes=status.st_size,
        added=datetime.fromtimestamp(status.st_mtime, UTC),
    )
