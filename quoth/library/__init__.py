"""Everything that Quoth keeps: sources, runs, notes, and the memory that finds them again."""

import logging
import threading
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.errors import QuothError
from quoth.handoffs import Result
from quoth.library.archive import Archive
from quoth.library.cells import Cells
from quoth.library.files import Files
from quoth.library.notes import Notes
from quoth.library.runs import Runs
from quoth.library.snapshots import Snapshots
from quoth.library.sources import Sources
from quoth.records.documents import Passage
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
        self.sources = Sources(self.archive)
        self.files = Files(self.archive)
        self.runs = Runs(self.archive)
        self.cells = Cells(self.archive)
        self.notes = Notes(self.archive, lambda: self.memory)
        self._settings = settings
        self._memory: Memory | None = None
        self._lock = threading.Lock()
        self._indexer = ThreadPoolExecutor(1, "quoth-indexer")
        self._indexing: list[Future[None]] = []

    @property
    def memory(self) -> "Memory":
        from quoth.library.memory import Memory

        with self._lock:
            self._memory = self._memory or Memory(self.archive, self._settings)
            return self._memory

    def index_ahead(self, read: Iterable[Passage], cited: Iterable[Passage]) -> None:
        """Do the slow part of filing a report while a model writes it and the cores are idle."""
        self._indexing = [self._indexer.submit(lambda: self.memory.prepare(read, cited))]

    def index_soon(self, result: Result) -> None:
        """Put what a run has filed and cited in Chroma, while its caller reads the result."""
        if result.report or result.evidence:
            self._indexing = [self._indexer.submit(self._index, result)]

    def forget(self, name: str) -> Forgotten:
        """Purge a note, by id or title, or a source, by id, URL or path."""
        from quoth.library.forgetting import Forgetting

        wait(self._indexing)
        return Forgetting(self).forget(name)

    def backup(self, path: Path | None = None) -> Path:
        from quoth.library.backups import Backups

        return Backups(self.archive, self.notes, self.runs).make(path)

    def restore(self, path: Path) -> Restored:
        from quoth.library.backups import Backups

        wait(self._indexing)
        return Backups(self.archive, self.notes, self.runs).restore(path)

    def close(self) -> None:
        wait(self._indexing)
        if self._memory:
            self._memory.index.close()
        self.archive.close()

    def _index(self, result: Result) -> None:
        try:
            report = self.runs.report(result.report.stem) if result.report else None
            made = report or result
            cited = {name for sentence in made.sentences for name in sentence.evidence}
            self.memory.take_in(result.run, (it.passage for it in made.evidence if it.id in cited))
        except (QuothError, OSError) as error:
            logging.getLogger(__name__).warning("`quoth index` will update memory/. %s", error)
