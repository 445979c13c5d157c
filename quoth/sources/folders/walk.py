"""Which files a list of paths stands for, and why the rest are left out."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path

from quoth.errors import UsageError
from quoth.records.documents import Skipped
from quoth.sources.extract.formats import CONVERTIBLE, OWN_OUTPUT, SUFFIXES
from quoth.sources.folders.ignores import Ignores
from quoth.workspace import Workspace, belongs_to

MAX_DOCUMENTS = 50_000
MAX_ENTRIES = 500_000

_Entry = os.DirEntry[str]
_NAMES_SHOWN = 10
_TOOL_FOLDERS = frozenset({"node_modules", "site-packages", "__pycache__", "__MACOSX"})


class Walk:
    """A path that the user names is read even if it is hidden or ignored. What it holds is not."""

    def __init__(self, named: Iterable[Path], workspace: Workspace):
        self.files: dict[Path, os.stat_result] = {}
        self.skipped: list[Skipped] = []
        self._hidden = 0
        self._others: list[str] = []
        self._entries = 0
        self._barred = {place.resolve(): OWN_OUTPUT for place in workspace.written} | {
            place: belongs_to(owner) for place, owner in workspace.foreign_places().items()
        }
        for path in named:
            self._take_named(path)

    @property
    def notice(self) -> str | None:
        """Tell what was left out as a matter of course. Hidden names stay out of every record."""
        counts = [f"{self._hidden:,} hidden or ignored"] if self._hidden else []
        if others := self._others:
            names = ", ".join(others[:_NAMES_SHOWN]) + ", …" * (len(others) > _NAMES_SHOWN)
            counts.append(f"{len(others):,} not documents ({names})")
        return f"Files and folders left out: {' and '.join(counts)}." if counts else None

    def _take_named(self, path: Path) -> None:
        if reason := next(filter(None, map(self._barred.get, (path, *path.parents))), None):
            self._skip(path, reason)
        elif Path(os.path.realpath(path)) != path:
            # Paths were resolved when they were named, so this one has been replaced since.
            self._skip(path, "It has become a link. Name the place that it leads to.")
        elif os.path.isdir(path):  # noqa: PTH112  (`Path.is_dir` raises if it may not look.)
            self._take_folder(path)
        else:
            self._take_file(path)

    def _take_folder(self, root: Path) -> None:
        known = len(self.skipped)
        waiting = [(root, Ignores.above(root))]
        while waiting:
            folder, ignores = waiting.pop()
            try:
                entries, ignores = self._entries_of(folder), ignores.inside(folder)
            except OSError as error:
                self._cannot_open(folder, error)
                continue
            waiting += ((inner, ignores) for inner in self._sort_out(entries, ignores, root)[::-1])
        if len(self.skipped) == known and not any(p.is_relative_to(root) for p in self.files):
            self._skip(root, "It holds no document, other than any that are hidden or ignored.")

    def _entries_of(self, folder: Path) -> list[_Entry]:
        entries = []
        with os.scandir(folder) as scan:
            for entry in scan:
                entries.append(entry)
                self._entries += 1
                if self._entries > MAX_ENTRIES:
                    raise _too_many(f"{MAX_ENTRIES:,} files and folders")
        return sorted(entries, key=lambda entry: entry.name)

    def _sort_out(self, entries: list[_Entry], ignores: Ignores, root: Path) -> list[Path]:
        """Take one folder's documents, and return the folders in it."""
        folders = []
        # A browser saves a page's pictures and scripts in a folder beside it.
        pages = (Path(each.name) for each in entries if each.name.endswith((".html", ".htm")))
        parts = {f"{page.stem}_files" for page in pages}
        for entry in entries:
            path, is_folder = Path(entry.path), entry.is_dir(follow_symlinks=False)
            if (
                _is_hidden(entry)
                or entry.name in parts
                or ignores.covers(path, is_folder=is_folder)
            ):
                self._hidden += 1
            elif path in self._barred:
                self._skip(path, self._barred[path])
            elif entry.is_symlink() or _is_junction(entry):
                # What a link within the folder leads to is judged in its own place.
                if not Path(os.path.realpath(path)).is_relative_to(root):
                    self._skip(path, "It is a link that leads out of the folder.")
            elif is_folder:
                folders.append(path)
            elif path.suffix.lower() in SUFFIXES or path.suffix.lower() in CONVERTIBLE:
                self._take_file(path)
            else:
                self._others.append(path.relative_to(root).as_posix())
        return folders

    def _take_file(self, path: Path) -> None:
        try:
            status = path.stat()
        except OSError as error:
            self._cannot_open(path, error)
            return
        if not stat.S_ISREG(status.st_mode):
            self._skip(path, "It is a device or a pipe. Save its contents in a file.")
        elif better := CONVERTIBLE.get(path.suffix.lower()):
            self._skip(path, f"Quoth does not read {path.suffix} files. Save it as {better}.")
        else:
            self.files[path] = status
        if len(self.files) > MAX_DOCUMENTS:
            raise _too_many(f"{MAX_DOCUMENTS:,} documents")

    def _cannot_open(self, path: Path, error: OSError) -> None:
        skipped = Skipped(
            url=path.as_uri(),
            reason=cannot_open(error),
            state="gone" if isinstance(error, FileNotFoundError) else "unavailable",
        )
        self.skipped.append(skipped)

    def _skip(self, path: Path, reason: str) -> None:
        self.skipped.append(Skipped(url=path.as_uri(), reason=reason))


def cannot_open(error: OSError) -> str:
    return f"It cannot be opened: {error.strerror}."


def _is_hidden(entry: _Entry) -> bool:
    # Word keeps a lock file named ~$NAME beside each open document.
    if entry.name.startswith((".", "~$")) or entry.name in _TOOL_FOLDERS:
        return True
    return bool(_on_windows(entry, "st_file_attributes") & stat.FILE_ATTRIBUTE_HIDDEN)


def _is_junction(entry: _Entry) -> bool:
    return _on_windows(entry, "st_reparse_tag") == getattr(stat, "IO_REPARSE_TAG_MOUNT_POINT", -1)


def _on_windows(entry: _Entry, field: str) -> int:
    return getattr(entry.stat(follow_symlinks=False), field) if os.name == "nt" else 0


def _too_many(limit: str) -> UsageError:
    return UsageError(
        f"The sources hold over {limit}, which is the limit. "
        "Name a smaller folder, or list what to leave out in a .quothignore file."
    )
