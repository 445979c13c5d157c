"""Following documents to their new addresses. A document keeps its versions and their ids."""

import sqlite3

from quoth.files import path_of
from quoth.workspace import Workspace


def move(connection: sqlite3.Connection, old: str, new: str) -> None:
    """Reports and notes go on citing the old address, so `moves` remembers it."""
    of_old = "source IN (SELECT id FROM sources WHERE url = :old)"
    for statement in (
        f"DELETE FROM entries WHERE {of_old} AND EXISTS (SELECT 1 FROM sources WHERE url = :new)",
        f"UPDATE entries SET url = :new WHERE {of_old}",
        "UPDATE sources SET url = :new, source = json_set(source, '$.url', :new) WHERE url = :old",
        "UPDATE OR REPLACE files SET url = :new WHERE url = :old",
        "UPDATE OR REPLACE urls_to_index SET url = :new WHERE url = :old",
        "UPDATE moves SET new = :new WHERE new = :old",
        "REPLACE INTO moves VALUES (:old, :new)",
        "DELETE FROM moves WHERE old = :new",
    ):
        connection.execute(statement, {"old": old, "new": new})


def follow_workspace(connection: sqlite3.Connection, workspace: Workspace) -> None:
    """If the workspace was moved or copied here, follow the documents that came with it."""
    root = workspace.root.resolve().as_uri()
    if _root(connection) == root:
        return
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        urls = stored_files(connection)
        known = _root(connection)
        for former in ({known} if known else _former_roots(urls, workspace)) - {root}:
            for old in (url for url in urls if url.startswith(f"{former}/")):
                new = root + old.removeprefix(former)
                if new.startswith(f"{root}/{workspace.uploads.name}/") or path_of(new).exists():
                    move(connection, old, new)
            move(connection, former, root)
        connection.execute("REPLACE INTO facts VALUES ('root', ?)", [root])


def stored_files(connection: sqlite3.Connection) -> list[str]:
    query = "SELECT DISTINCT url FROM sources WHERE url >= 'file:' AND url < 'file;'"
    return [url for (url,) in connection.execute(query)]


def _root(connection: sqlite3.Connection) -> str | None:
    row = connection.execute("SELECT value FROM facts WHERE name = 'root'").fetchone()
    return row[0] if row else None


def _former_roots(urls: list[str], workspace: Workspace) -> set[str]:
    """Format 1 did not record its place, but its uploads show it."""
    paths = (path for path in map(path_of, urls) if path.parent.name == workspace.uploads.name)
    return {
        path.parents[1].as_uri()
        for path in paths
        if (workspace.uploads / path.name).exists() and not path.exists()
    }
