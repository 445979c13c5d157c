"""The archive's formats. Each numbered folder holds the SQL that leads to that format.

A released folder never changes: a new format is a new folder, and a higher `FORMAT`.
"""

import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.errors import QuothError

if TYPE_CHECKING:
    from sqlite_utils import Database, Migrations

FORMAT = 2


def format_of(connection: sqlite3.Connection, name: object) -> int:
    """Return the archive's format, and refuse one that only a later Quoth can read."""
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise QuothError(
            f"{name} was written by a newer Quoth (format {found}; this one reads up to "
            f"{FORMAT}). Nothing was changed. Upgrade Quoth to open it."
        )
    return found


def create(path: Path) -> None:
    """Make an archive that appears whole, so that an empty file can only mean damage."""
    draft = path.with_name(f"{path.name}.new")
    logs = [Path(f"{each}-{log}") for each in (draft, path) for log in ("wal", "shm")]
    for leftover in (draft, *logs):
        leftover.unlink(missing_ok=True)
    migrate(draft)
    draft.replace(path)


def migrate(path: Path) -> None:
    """Bring the archive up to date, in one transaction for each format."""
    from sqlite_utils import Database, Migrations

    migrations = Migrations("quoth")
    for number in range(1, FORMAT + 1):
        _register(migrations, number)
    with Database(sqlite3.connect(path, timeout=60), execute_plugins=False) as database:
        database.enable_wal()
        migrations.apply(database)


def _register(migrations: "Migrations", number: int) -> None:
    @migrations(name=f"{number:03}")
    def apply(database: "Database") -> None:
        for script in sorted((Path(__file__).parent / f"{number:03}").glob("*.sql")):
            database.executescript(script.read_text(encoding="utf-8"))
        if number == 2:
            from quoth.library.migrations.identities import identify_sources

            identify_sources(database.conn)
        database.execute(f"PRAGMA user_version = {number}")
