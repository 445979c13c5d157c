"""The MCP tools, through the official client in this process."""

import secrets

from mcp import Client

from benchmarks.wide.stage import QUESTION, TOPIC
from quoth.mcp_server import build_server
from quoth.mcp_server.tools import Tools


async def exercise(stage):
    async with stage.assistant() as assistant, Client(build_server(assistant)) as client:

        async def call(tool, **arguments):
            with stage.timing(f"MCP {tool}"):
                result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content

        await assistant.recall(TOPIC)  # Opens the index, which no one tool should pay for.
        await call("recall", query=QUESTION)
        await call("ask", question=QUESTION)
        await call("research", topic=TOPIC, depth="quick")
        await call("resume", run=(await assistant.submit(TOPIC, depth="quick")).id)
        await call("projects")
        await call("list_reports", query=QUESTION)
        await call("rename_report", report=stage.report.stem, title=TOPIC)
        await call("read_source", name=stage.source.id)
        await call("read_note", name=stage.note)
        await call("save_note", title=secrets.token_hex(4), text="First.")
        await call("cite", draft=str(stage.draft()))
        await call("export", report=str(stage.report), format="ris")
        await call("revise", report=str(stage.report), instruction="shorter")
        for tool in ("conversation", "versions"):
            await call(tool, report=str(stage.report))
        await call("compare_versions", report=str(stage.report), old=1)
        await call("restore_version", report=str(stage.report), number=1)
        await call("verify", report=str(stage.report))


def names():
    return [f"MCP {n}" for n, it in vars(Tools).items() if callable(it) and not n.startswith("_")]
