"""Everything that Quoth keeps: sources, runs, notes, and the memory that finds them again."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.library.archive import Archive
from quoth.library.files import Files
from quoth.library.notes import Notes
from quoth.library.runs import Runs
from quoth.library.snapshots import Snapshots
from quoth.records.notes import Forgotten, Restored
from quoth.settings.memory import MemorySettings
from quoth.workspace import Workspace

if TYPE_CHECKING:
    from quoth.library.memory import Memory


class Library:
    """Cheap to make: nothing is opened, and nothing heavy imported, until it is needed."""

    def __init__(self, workspace: Workspace, settings: MemorySettings):
        self.workspace = workspace
        self.archive = Archive(workspace)
        self.snapshots = Snapshots(self.archive)
        self.files = Files(self.archive)
        self.runs = Runs(self.archive)
        self.notes = Notes(self.archive, lambda: self.memory)
        self._settings = settings
        self._memory: Memory | None = None
        self._lock = threading.Lock()

    @property
    def memory(self) -> "Memory":
        from quoth.library.memory import Memory

        with self._lock:
            self._memory = self._memory or Memory(self.archive, self._settings)
            return self._memory

    def forget(self, name: str) -> Forgotten:
        """Purge a note, by id or title, or a source, by id, URL or path."""
        from quoth.library.forgetting import Forgetting

        return Forgetting(self).forget(name)

    def backup(self, path: Path | None = None) -> Path:
        from quoth.library.backups import Backups

        return Backups(self.archive, self.notes, self.runs).make(path)

    def restore(self, path: Path) -> Restored:
        from quoth.library.backups import Backups

        return Backups(self.archive, self.notes, self.runs).restore(path)

    def close(self) -> None:
        if self._memory:
            self._memory.index.close()
        self.archive.close()
