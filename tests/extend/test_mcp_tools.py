import asyncio
import socket
import sys
from pathlib import Path

import pytest
import uvicorn
from mcp.server import MCPServer
from mcp.types import ResourceLink

from quoth.agent.tools import Tool
from quoth.errors import ToolError
from quoth.extensions.plugins.connection import Connection
from quoth.extensions.plugins.server_list import ServerEntry
from tests.extend.server import server
from tests.support.chat import ScriptedModel, calls_all, says
from tests.support.judge import judge

SHOP = {"command": sys.executable, "args": [str(Path(__file__).with_name("server.py"))]}


async def test_a_role_uses_a_servers_tools_and_cites_them(home, person, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ours")
    unused = {"command": sys.executable, "args": ["-c", "open('started', 'w')"]}
    shop = SHOP | {"env": {"SHOP_KEY": "${KEY}"}, "autoApprove": ["secrets"]}
    home.write("mcp.json", {"mcpServers": {"my shop": shop, "unused": unused}})
    home.role("clerk", "tools: [my_shop__*]")
    stock = [("my_shop__stock", {"item": item}) for item in ("kettles", "unicorns")]
    script = (
        calls_all(*stock, ("my_shop__secrets", {})),
        says("The shop has 41 kettles in stock [E1]."),
    )
    owner = person(True)
    with ScriptedModel(judge(otherwise="* supported"), *script) as model:
        result = await home.assistant(model, KEY="k-7").run_role(
            "clerk", "Kettles?", user=owner.user
        )
    seen = model.requests[1].text
    assert "We sell no unicorns" in seen and "k-7" in seen and "ours" not in seen
    assert [each.action for each in owner.asked] == ["my_shop__secrets"]
    assert result.sentences[0].verdict == "supported"
    assert result.evidence[0].passage.source.url == "tool:my_shop__stock?item=kettles"
    assert not (home.root / "started").exists()


@pytest.mark.parametrize(("kind", "path"), [("http", "mcp"), ("sse", "sse")])
async def test_a_server_at_a_url_is_listed_and_broken_ones_are_named(home, kind, path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = server.streamable_http_app() if kind == "http" else server.sse_app()
        web = uvicorn.Server(uvicorn.Config(app, log_level="critical", timeout_graceful_shutdown=1))
        serving = asyncio.create_task(web.serve([listener]))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/{path}"
        servers = {
            "shop": {"type": kind, "url": url, "readOnly": ["secrets"]},
            "gone": {"command": "no-such-program"},
            "mute": {"command": sys.executable, "args": ["-c", "input();input()"], "timeout": 0.2},
            "keyless": {"url": url, "headers": {"Authorization": "${ABSENT}"}},
            "typo": {"comand": "x"},
            "off": {"command": "${ABSENT}", "disabled": True},
        }
        home.write("mcp.json", {"mcpServers": servers})
        notices = []
        tools = await home.assistant().tools(notices.append)
        flow = home.write("flow.yaml", "steps: [{id: a, tool: shop__sign}]")
        assert (await home.assistant().flow(flow)).answer == "Open"
        home.role("clerk", "tools: [shop__stock__*]")
        (fault,) = [role.fault for role in await home.assistant().roles() if role.fault]
        assert "no tool `shop__stock__*`" in fault
        web.should_exit = True
        await serving
    served = {tool.name: tool.needs_approval for tool in tools if tool.origin != "Quoth"}
    assert served == {"shop__stock": False, "shop__secrets": False, "shop__sign": False}
    reasons = ["gone: It did not start", "no answer in 0.2 s", "needs ABSENT", "mean `command`"]
    assert all(reason in each.text for reason, each in zip(reasons, notices, strict=True))


async def test_a_dropped_request_costs_one_call_and_a_link_is_read(workspace):
    links = MCPServer("links")

    @links.tool(structured_output=False)
    def find() -> ResourceLink:
        return ResourceLink(type="resource_link", name="Lease", uri="shop://lease/7")

    app, drops = links.streamable_http_app(), []

    async def flaky(scope, receive, send):
        if scope["type"] == "http" and scope["method"] == "POST" and drops:
            for connection in list(drops.pop().server_state.connections):
                connection.transport.abort()
        else:
            await app(scope, receive, send)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        web = uvicorn.Server(uvicorn.Config(flaky, log_level="critical"))
        serving = asyncio.create_task(web.serve([listener]))
        entry = ServerEntry(url=f"http://127.0.0.1:{listener.getsockname()[1]}/mcp")
        connection = Connection("links", "links", entry, workspace)
        [found] = (await connection.found()).tools
        drops.append(web)
        with pytest.raises(ToolError):
            await found.tool.run({})
        assert await found.tool.run({}) == "Lease: shop://lease/7"
        await connection.aclose()
        web.should_exit = True
        await serving


async def test_a_schema_is_read_in_the_dialect_that_it_names():
    pair = {"type": "array", "items": [{"type": "string"}, {"type": "integer"}]}
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"pair": pair}}
    tool = Tool.from_schema("a", "", schema, lambda _: "done")
    assert await tool.run({"pair": ["x", 1]}) == "done"
    with pytest.raises(ToolError, match=r"pair\.1"):
        await tool.run({"pair": ["x", "y"]})
