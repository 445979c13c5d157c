"""Keeps a caller that is not at the keyboard to the folders that it was given."""

from collections.abc import Iterable
from pathlib import Path

from quoth.errors import UsageError
from quoth.workspace import Workspace


def confine(path: str | Path, root: Path, also: Iterable[Path] = ()) -> Path:
    """Return `path` with its links resolved, if it lies in `root` or in one of `also`.

    A relative path starts at `root`. Hidden files and `mcp.json` are refused, since they
    hold secrets, and so are the projects inside `root`. The refusal is the same whether or not
    the file exists.
    """
    folders = [folder.resolve() for folder in (root, *also)]
    try:
        resolved = (root / Path(path).expanduser()).resolve()
    except (OSError, RuntimeError, ValueError):
        raise UsageError(f"{str(path)!r} is not a path that can be read.") from None
    places = [resolved.relative_to(folder) for folder in folders if resolved.is_relative_to(folder)]
    if not places:
        allowed = " or ".join(map(str, folders))
        raise UsageError(f"{str(path)!r} is outside {allowed}. Copy it there, or give a URL.")
    hidden = all(any(part.startswith(".") for part in place.parts) for place in places)
    if hidden or resolved.name.lower() == Workspace(root).mcp_servers.name:
        raise UsageError(f"{str(path)!r} is hidden, as it may hold secrets. Name another file.")
    Workspace(root).refuse_foreign(resolved)
    return resolved
