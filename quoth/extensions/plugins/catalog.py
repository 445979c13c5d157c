"""All the added tools of a workspace. Nothing is imported or started until a name needs it."""

import asyncio
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Self

from quoth.definitions import stands_for
from quoth.errors import UsageError
from quoth.extensions.plugins.extension import Broken, Extension, FoundTools
from quoth.extensions.plugins.running import VARIABLES
from quoth.extensions.plugins.server_list import read_server, read_server_list
from quoth.workspace import Workspace

if TYPE_CHECKING:
    from quoth.extensions.plugins.connection import Connection


class Catalog:
    """An MCP tool is called SERVER__TOOL, and `SERVER__*` stands for all of a server's."""

    def __init__(
        self, workspace: Workspace, variables: Mapping[str, str], reserved: Collection[str]
    ):
        self._workspace = workspace
        self._variables = variables
        self._reserved = reserved
        self._connections: dict[str, Connection] = {}

    async def __aenter__(self) -> Self:
        self._outer = VARIABLES.set(self._variables)
        return self

    async def __aexit__(self, *failure: object) -> None:
        VARIABLES.reset(self._outer)
        await asyncio.gather(*(each.aclose() for each in self._connections.values()))

    async def everything(self) -> FoundTools:
        return _joined([await asyncio.shield(self._plugins), await self._served(None)])

    async def near(self, name: str) -> FoundTools:
        """Return the tools of the one server, or of the plugins, where `name` would be."""
        prefix, is_served, _ = name.partition("__")
        return await (self._served(prefix) if is_served else asyncio.shield(self._plugins))

    async def named(self, name: str) -> list[Extension]:
        tools = (await self.near(name)).tools
        return [each for each in tools if stands_for(name, each.tool.name)]

    @cached_property
    def _plugins(self) -> asyncio.Task[FoundTools]:
        from quoth.extensions.plugins.loading import load_plugins

        loading = asyncio.to_thread(load_plugins, self._workspace.plugins, self._reserved)
        return asyncio.create_task(loading)

    async def _served(self, wanted: str | None) -> FoundTools:
        path = self._workspace.mcp_servers
        try:
            entries = await asyncio.to_thread(read_server_list, path)
        except UsageError as error:
            return FoundTools(broken=[Broken(origin=path.name, reason=str(error))])
        owners: dict[str, str] = {}
        starts = (
            self._start(name, entry, owners.setdefault(_prefix(name), name))
            for name, entry in entries.items()
            if wanted in (None, _prefix(name))
        )
        return _joined(await asyncio.gather(*starts))

    async def _start(self, name: str, entry: Any, owner: str) -> FoundTools:
        origin, prefix = f"MCP server {name}", _prefix(name)
        try:
            if owner != name:
                raise UsageError(f"Its tools would be named like those of {owner}. Rename it.")
            server = read_server(entry, self._workspace.mcp_servers, self._variables)
        except UsageError as error:
            return FoundTools(broken=[Broken(origin=origin, reason=str(error))])
        if server.disabled:
            return FoundTools()
        connect = await asyncio.to_thread(
            resolve_name, "quoth.extensions.plugins.connection:Connection"
        )
        if prefix not in self._connections:
            self._connections[prefix] = connect(prefix, origin, server, self._workspace)
        return await self._connections[prefix].found()


def _prefix(server: str) -> str:
    return re.sub(r"[^A-Za-z0-9-]+", "_", server).strip("_")


def _joined(founds: Sequence[FoundTools]) -> FoundTools:
    return FoundTools(
        [tool for found in founds for tool in found.tools],
        [broken for found in founds for broken in found.broken],
    )
