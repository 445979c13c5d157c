"""Where everything lives: the user's settings, and their work, which each project keeps apart."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from quoth.errors import UsageError

MAIN = "main"
"""The name of the workspace that is no project."""


@dataclass(frozen=True)
class Workspace:
    home: Path
    """Holds the settings, the main workspace and the projects."""
    name: str = MAIN

    @cached_property
    def root(self) -> Path:
        return (self.projects / self.name).resolve() if self.is_project else self.home

    @property
    def is_project(self) -> bool:
        return self.name != MAIN

    @property
    def projects(self) -> Path:
        return self.home / "projects"

    @property
    def dotenv(self) -> Path:
        return self.home / ".env"

    @property
    def drafts(self) -> Path:
        """Those sent to the web app, and their cited copies. Here they are never evidence."""
        return self.reports / "drafts"

    @property
    def roles(self) -> Path:
        return self.home / "roles"

    @property
    def plugins(self) -> Path:
        return self.home / "plugins"

    @property
    def mcp_servers(self) -> Path:
        return self.home / "mcp.json"

    @property
    def preferences(self) -> Path:
        """A project's own take the place of those that all share."""
        own = self.root / "preferences.md"
        return own if own.exists() else self.home / own.name

    @property
    def notes(self) -> Path:
        return self.root / "notes"

    @property
    def archive(self) -> Path:
        return self.notes / "archive.db"

    @property
    def memory(self) -> Path:
        return self.root / "memory"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def uploads(self) -> Path:
        return self.root / "uploads"

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    @property
    def lessons(self) -> Path:
        return self.root / "lessons.md"

    @property
    def written(self) -> tuple[Path, ...]:
        """Where Quoth's own words and its guidance are kept. None of that is ever evidence."""
        return self.notes, self.reports, self.memory, self.roles, self.preferences, self.lessons

    @property
    def state(self) -> Path:
        """Locks and other working files, apart from the folders that users sync or delete."""
        return self.root / ".quoth"

    def relative(self, path: Path) -> Path:
        """Return a path as it is stored, so that it holds when the workspace is moved or copied."""
        return path.relative_to(self.root) if path.is_relative_to(self.root) else path

    def all_projects(self) -> list["Workspace"]:
        """A folder that the user put in `projects/` for other reasons is not one."""
        names = sorted((path.name for path in self.projects.glob("[!.]*")), key=str.casefold)
        found = (Workspace(self.home, name) for name in names if name != MAIN)
        return [each for each in found if each.state.is_dir() or each.archive.exists()]

    def foreign_places(self) -> dict[Path, str]:
        """Return where the other workspaces keep their work, with each one's name."""
        places = {each.root: each.name for each in self.all_projects() if each != self}
        if self.is_project:
            main = Workspace(self.home)
            work = (main.notes, main.reports, main.memory, main.uploads, main.backups, main.lessons)
            places |= {place.resolve(): MAIN for place in work}
        return places

    def refuse_foreign(self, path: Path) -> None:
        path = path.expanduser().resolve()
        for place, owner in self.foreign_places().items():
            if path.is_relative_to(place):
                raise UsageError(f"{path}: {belongs_to(owner)}")


def belongs_to(owner: str) -> str:
    return f"It belongs to the project “{owner}”. Work in that project, or make a copy of it."
