"""Role cards: a role's prompt, tools and limits, as a Markdown file that users can override."""

import re
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from quoth.definitions import Definition, Texts, choices, parse_yaml, stands_for, validated
from quoth.errors import NotFoundError, UsageError
from quoth.files import read_text, write_atomically
from quoth.records import Names
from quoth.settings.chat import ChatSettings
from quoth.workspace import Workspace

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the cards inside the package, and a checkout beside it.
BUNDLED = _PACKAGE / "roles" if (_PACKAGE / "roles").is_dir() else _PACKAGE.parent / "roles"

TEAM = {
    "researcher": ("recall", "search", "read"),
    "editor": ("look", "request_research", "compare", "calculate", "query_table", "today"),
    "note-taker": ("find_notes", "write_note", "extend_note", "link_notes"),
    "checker": (),
}
"""The roles that research needs, and the tools that Quoth has for each."""
FOR_CUSTOM_ROLES = ("search", "recall", "calculate", "query_table", "today")
_FINALS = (
    "findings plan outline text quotes verdicts repairs question wordings cells queries "
    "needs revision"
)
RESERVED = frozenset(
    (
        *(name for names in TEAM.values() for name in names),
        *(f"submit_{name}" for name in _FINALS.split()),
        *("derive_plan", "finish", "decide"),
    )
)
"""Names that no plugin's tool may take."""

_OPTIONAL_PARTS = (
    "report",
    "outline",
    "follow-up",
    "columns",
    "row",
    "queries",
    "revision-needs",
    "revision",
)
"""An editor whose card has no `report` part writes section by section."""

_FRONT_MATTER = re.compile(r"\A(\s*)---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
_TASK = re.compile(r"^## +(\S+)[ \t]*$", re.MULTILINE)


class FrontMatter(Definition):
    description: str = ""
    tools: Names = ()
    max_turns: int = Field(default=6, ge=1, le=100)
    model: str | None = None
    descriptions: dict[str, str] = Field(default_factory=dict)
    """What the role is told of a tool, in place of the tool's own words."""
    choices: Texts = ()
    """A custom role ends by deciding on one of these."""
    check: bool = True
    """Whether a custom role's sentences are checked against what its tools returned."""


class Card(FrontMatter):
    name: str
    path: Path
    text: str

    @model_validator(mode="after")
    def _fits_its_role(self) -> Self:
        if self.name in TEAM and (self.choices or not self.check):
            raise ValueError("`choices` and `check` are for custom roles. Remove them")
        if self.name == "checker" and self.tools:
            raise ValueError("tools: the checker judges by the passages alone. Remove them")
        if not (self.text or self.name in TEAM):
            raise ValueError("it has no prompt. Write one after the second `---` line")
        if any("," in choice for choice in self.choices):
            raise ValueError("choices: write them as a list, such as [yes, no]")
        for name in self.descriptions:
            if not (name in RESERVED or self.names_tool(name)):
                raise ValueError(f"descriptions: `{name}` is not among the card's tools")
        return self

    @property
    def own_tools(self) -> tuple[str, ...]:
        return TEAM.get(self.name, FOR_CUSTOM_ROLES)

    @property
    def added_tools(self) -> list[str]:
        """The names that must be those of plugins' or MCP servers' tools."""
        return [name for name in self.tools if name not in self.own_tools]

    def names_tool(self, tool: str) -> bool:
        return any(stands_for(written, tool) for written in self.tools)

    def has_part(self, name: str) -> bool:
        return name in self._parts()

    def instructions(self, part: str) -> str:
        """Return the text for all tasks, followed by the part under `## PART`.

        A copy that was made before the bundled card gained a part goes by the bundled one.
        """
        if not part:
            return self.text
        parts = self._parts()
        own = (
            parts[part] if part in parts else read_card(BUNDLED / f"{self.name}.md")._parts()[part]
        )
        return f"{parts[''].strip()}\n\n{own.strip()}".strip()

    def _parts(self) -> dict[str, str]:
        common, *rest = _TASK.split(self.text)
        parts = {name.lower(): part for name, part in zip(rest[::2], rest[1::2], strict=True)}
        if len(parts) * 2 != len(rest):
            raise UsageError(f"{self.path} has two `## ` parts of one name. Join them.")
        return {"": common, **parts}


def read_card(path: Path) -> Card:
    found = _FRONT_MATTER.match(read_text(path))
    if found is None:
        raise UsageError(f"{path} has no front matter. Begin it with settings between `---` lines.")
    # The blank lines keep the line numbers in messages right.
    settings = parse_yaml("\n" * (found[1].count("\n") + 1) + found[2], path)
    front = validated(FrontMatter, settings or {}, path)
    text = "\n".join(line.rstrip() for line in found[3].strip().splitlines())
    return validated(Card, dict(front, name=_role(path), path=path, text=text), path)


def _role(path: Path) -> str:
    return re.sub(r"[\s_]+", "-", path.stem.strip().lower())


def cards_in(folder: Path) -> dict[str, Path]:
    paths: dict[str, Path] = {}
    for path in sorted(folder.glob("[!.]*.[mM][dD]")):
        if paths.setdefault(_role(path), path) != path:
            raise UsageError(f"{paths[_role(path)]} and {path} name one role. Remove one.")
    return {name: path for name, path in paths.items() if name != "readme"}


class Cards:
    """The bundled cards, then the workspace's, then those in `more`. The later wins."""

    def __init__(self, workspace: Workspace, *more: Path):
        self._workspace = workspace
        folders = (BUNDLED, workspace.roles, *more)
        self._paths = {name: path for each in folders for name, path in cards_in(each).items()}
        self._read: dict[str, Card] = {}

    @property
    def names(self) -> list[str]:
        return sorted(self._paths)

    def __getitem__(self, name: str) -> Card:
        path = self.path(name)
        if _role(path) not in self._read:
            self._read[_role(path)] = read_card(path)
        return self._read[_role(path)]

    def complete(self, name: str) -> Card:
        """Return the card, if it has just the parts of the bundled one whose place it takes."""
        card = self[name]
        if card.name in TEAM and card.path.parent != BUNDLED:
            tasks = _TASK.findall(read_text(BUNDLED / f"{card.name}.md"))
            for task in tasks:
                if not (card.has_part(task) or task in _OPTIONAL_PARTS):
                    raise UsageError(
                        f"{card.path} has no `## {task}` part. Add one, or delete the card."
                    )
            for name in _TASK.findall(card.text):
                if tasks and name.lower() not in tasks:
                    raise UsageError(
                        f"{card.path}: `## {name}` is no task of the {card.name}, so its text "
                        f"would never be read. Write `### {name}` to keep it in the part above."
                    )
        return card

    def custom(self, name: str, chat: ChatSettings) -> Card:
        """Return the card of a role that can be given a task by itself."""
        card = self[name]
        if card.name in TEAM:
            raise UsageError(f"The {card.name} works only as part of research. Name a custom role.")
        if chat.endpoint(card.name, card.model) is None:
            raise UsageError(
                f"The role {card.name} needs a chat model. Set OPENAI_API_KEY or OPENAI_BASE_URL."
            )
        return card

    def path(self, name: str) -> Path:
        if path := self._paths.get(_role(Path(f"{name}.md"))):
            return path
        raise NotFoundError(f"There is no role `{name}`. {choices(name, self.names)}")

    def use(self, card: Card) -> None:
        """Have `card` stand for its role, though it is in no file."""
        self._paths[card.name] = Path(f"{card.name}.md")
        self._read[card.name] = card

    def copy(self, name: str) -> Path:
        """Put a bundled card in the workspace, where it can be edited, and return its path."""
        path = self.path(name)
        if path.parent == self._workspace.roles:
            raise UsageError(f"The workspace has that card already. Edit {path}.")
        copy = self._workspace.roles / path.name
        write_atomically(copy, path.read_bytes())
        return copy
