"""Projects: workspaces of their own under one set of settings, so that work never mixes."""

import unicodedata
from pathlib import Path

from quoth.errors import ConflictError, NotFoundError, UsageError
from quoth.records import Record
from quoth.workspace import MAIN, Workspace

MAX_NAME_CHARACTERS = 60


class Project(Record):
    name: str
    path: Path

    @classmethod
    def of(cls, workspace: Workspace) -> "Project":
        return cls(name=workspace.name, path=workspace.root)


def find_project(home: Path, name: str) -> Workspace:
    if found := _named(home, name):
        return found
    from quoth.definitions import choices

    names = [each.name for each in Workspace(home).all_projects()]
    raise NotFoundError(
        f"There is no project {name!r}. {choices(name, names)} `quoth projects new` makes one."
    )


def create_project(home: Path, name: str) -> Workspace:
    name = _tidy(name)
    is_plain = all(unicodedata.category(each)[0] in "LMN" or each in " -_" for each in name)
    if not (is_plain and name[:1].isalnum() and len(name) <= MAX_NAME_CHARACTERS):
        raise UsageError(
            f"{name!r} cannot name a project. Use up to {MAX_NAME_CHARACTERS} letters, digits, "
            "spaces, - and _, and begin with a letter or a digit."
        )
    if taken := _named(home, name):
        raise ConflictError(f"There is a project “{taken.name}” already. Choose another name.")
    project = Workspace(home, name)
    project.state.mkdir(parents=True)
    # The home may lie in any repository, and not only in Quoth's own.
    if not (ignored := project.projects / ".gitignore").exists():
        ignored.write_text("*\n")
    return project


def _named(home: Path, name: str) -> Workspace | None:
    """Case is ignored on every system, since some ignore it in the names of folders."""
    main, wanted = Workspace(home), _tidy(name).casefold()
    if wanted == MAIN:
        return main
    return next((it for it in main.all_projects() if _tidy(it.name).casefold() == wanted), None)


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())
