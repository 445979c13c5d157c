"""One MCP server's tools, for as long as a run needs them."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client

from quoth.agent.messages import Json
from quoth.agent.tools import Tool
from quoth.errors import ToolError, UsageError
from quoth.extensions.plugins.extension import Broken, Extension, FoundTools, cause_of, extension
from quoth.extensions.plugins.server_list import ServerEntry
from quoth.workspace import Workspace

_MAX_PAGES = 50


class Connection:
    """The client lives in a task of its own: it must be closed by the task that opened it."""

    def __init__(self, prefix: str, origin: str, server: ServerEntry, workspace: Workspace):
        self._prefix = prefix
        self._origin = origin
        self._server = server
        self._home = workspace.home
        self._log = workspace.state / f"mcp-{prefix}.log"
        self._found: asyncio.Future[FoundTools] = asyncio.get_running_loop().create_future()
        self._closing = asyncio.Event()
        self._task = asyncio.create_task(self._hold())

    async def found(self) -> FoundTools:
        return await asyncio.shield(self._found)

    async def aclose(self) -> None:
        self._closing.set()
        if not self._found.done():
            self._task.cancel()
        await asyncio.wait([self._task])

    async def _hold(self) -> None:
        try:
            async with asyncio.timeout(self._server.timeout) as start, AsyncExitStack() as stack:
                client = await stack.enter_async_context(Client(await self._transport(stack)))
                self._found.set_result(self._offered(client, await _listed(client)))
                start.reschedule(None)
                await self._closing.wait()
        except Exception as error:  # noqa: BLE001  It is someone else's program.
            if not self._found.done():
                broken = Broken(origin=self._origin, reason=self._explain(error))
                self._found.set_result(FoundTools(broken=[broken]))

    async def _transport(self, stack: AsyncExitStack) -> Any:
        server = self._server
        if server.url and server.type == "sse":
            return sse_client(server.url, headers=server.headers)
        if server.url:
            http = httpx2.AsyncClient(headers=server.headers, timeout=None)
            await stack.enter_async_context(http)
            # Or one dropped request would end the server's part in the run.
            return streamable_http_client(
                server.url, http_client=http, keep_open_on_network_error=True
            )
        self._log.parent.mkdir(parents=True, exist_ok=True)
        program = StdioServerParameters(
            command=server.command or "",
            args=list(server.args),
            env=server.env,
            cwd=self._home / Path(server.cwd).expanduser(),  # noqa: ASYNC240
        )
        return stdio_client(program, errlog=stack.enter_context(self._log.open("w")))

    def _explain(self, error: Exception) -> str:
        server = self._server
        late = f"no answer in {server.timeout:g} s"
        cause = late if isinstance(error, TimeoutError) else cause_of(error)
        if server.url:  # An address may hold a key.
            cause = re.sub(r"https?://\S+", "its address", cause)
            return f"It could not be reached ({cause}). Check its `url` and `headers`."
        return f"It did not start ({cause}). Check its `command`, and {self._log}."

    def _offered(self, client: Client, tools: list[types.Tool]) -> FoundTools:
        found = FoundTools()
        for tool in tools:
            try:
                found.tools.append(self._extension(client, tool, found.tools))
            except UsageError as error:
                found.broken.append(Broken(origin=f"a tool of {self._origin}", reason=str(error)))
        return found

    def _extension(self, client: Client, tool: types.Tool, others: list[Extension]) -> Extension:
        async def call(arguments: Json) -> Any:
            return _value(await client.call_tool(tool.name, arguments))

        name = f"{self._prefix}__{re.sub(r'[^A-Za-z0-9_-]', '_', tool.name)}"
        if any(other.tool.name == name for other in others):
            raise UsageError(f"The name `{name}` is taken by another of its tools.")
        says_so = tool.annotations and tool.annotations.read_only_hint
        made = Tool.from_schema(
            name,
            " ".join((tool.description or tool.name).split()),
            {"properties": {}, **tool.input_schema},  # MCP needs none, but OpenAI does.
            call,
            side_effects=not (says_so or tool.name in self._server.read_only),
            timeout=self._server.timeout,
        )
        return extension(made, self._origin, public=self._server.public)


async def _listed(client: Client) -> list[types.Tool]:
    tools, cursor = [], None
    for _ in range(_MAX_PAGES):
        page = await client.list_tools(cursor=cursor)
        tools += page.tools
        if not (cursor := page.next_cursor):
            break
    return tools


def _value(result: types.CallToolResult) -> Any:
    text = "\n\n".join(filter(None, map(_text, result.content)))
    if result.is_error:
        raise ToolError(text[:2000] or "The tool failed, and gave no reason.")
    data = result.structured_content
    # Servers wrap a result that is not an object, and a text under any key that they like.
    if isinstance(data, Mapping) and (list(data) == ["result"] or list(data.values()) == [text]):
        return next(iter(data.values()))
    return text if data is None else data


def _text(part: types.ContentBlock) -> str:
    if isinstance(part, types.ResourceLink):
        return ": ".join(filter(None, (part.title or part.name, part.description, str(part.uri))))
    return getattr(getattr(part, "resource", part), "text", "")
