"""Every tool that a card may name, and every role."""

from typing import Any

from quoth.agent.messages import Json
from quoth.errors import UsageError
from quoth.events import Emit, Notice
from quoth.extensions.plugin_tools import added_for, open_catalog
from quoth.records import Record
from quoth.settings import Settings
from quoth.team.cards import TEAM, Card, Cards


class ToolInfo(Record):
    name: str
    description: str
    origin: str = "Quoth"
    roles: tuple[str, ...] = ()
    """Those whose cards name it."""
    needs_approval: bool = False
    parameters: Json | None = None
    """Given for added tools. Those of Quoth's own vary with the task."""


class RoleInfo(Record):
    name: str
    path: str
    description: str = ""
    tools: tuple[str, ...] = ()
    fault: str | None = None


async def list_roles(settings: Settings) -> list[RoleInfo]:
    cards, roles = Cards(settings.workspace), []
    async with open_catalog(settings) as catalog:
        for name in cards.names:
            known: dict[str, Any] = {"name": name, "path": str(cards.path(name))}
            try:
                card = cards.complete(name)
                known |= {"description": card.description, "tools": card.tools}
                await added_for(card, catalog)
            except UsageError as error:
                known["fault"] = str(error)
            roles.append(RoleInfo(**known))
    return roles


async def list_tools(settings: Settings, emit: Emit) -> list[ToolInfo]:
    async with open_catalog(settings) as catalog:
        found = await catalog.everything()
    for broken in found.broken:
        emit(Notice(text=str(broken)))
    cards = _readable(Cards(settings.workspace), emit)

    def roles(tool: str) -> tuple[str, ...]:
        return tuple(card.name for card in cards if card.names_tool(tool))

    own = (
        ToolInfo(name=name, description=description, roles=roles(name))
        for name, description in _own_tools().items()
    )
    added = (
        ToolInfo(
            name=each.tool.name,
            description=each.tool.description,
            parameters=each.tool.parameters,
            origin=each.origin,
            roles=roles(each.tool.name),
            needs_approval=each.tool.side_effects,
        )
        for each in found.tools
    )
    return [*own, *added]


def _readable(cards: Cards, emit: Emit) -> list[Card]:
    read = []
    for name in cards.names:
        try:
            read.append(cards[name])
        except UsageError as error:
            emit(Notice(text=str(error)))
    return read


def _own_tools() -> dict[str, str]:
    from quoth.checking import calculator
    from quoth.team.editor.tools import EditorTools
    from quoth.team.note_taker import NoteTaker
    from quoth.team.researcher.tools import ResearchTools
    from quoth.team.table_queries import TableQueries

    owners = (calculator, ResearchTools, EditorTools, TableQueries, NoteTaker)
    functions = {name: each for owner in owners for name, each in vars(owner).items()}
    names = (name for role in ("researcher", "editor", "note-taker") for name in TEAM[role])
    return {name: " ".join(functions[name].__doc__.split()) for name in names}
