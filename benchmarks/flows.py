"""What workflows and added tools cost at their usual size and at ten times that, in CPU time."""

import asyncio
import json
import tempfile
import time
from pathlib import Path

from quoth import Assistant
from quoth.extensions.citing import keep
from quoth.extensions.plugins.catalog import Catalog
from quoth.settings import Settings

MANIFEST = {"name": "echo", "version": "1", "description": "", "entry": "echo.py"}
PLUGIN = 'from quoth.plugins import tool\n@tool\ndef echo(n: int):\n    "Echo."\n    return n\n'
FLOW = """
inputs: {{items: [1]}}
steps:
  - at_most: {rounds}
    repeat: [{{id: a, for_each: inputs.items, tool: echo, with: {{n: "{{{{ item }}}}"}}}}]
"""


async def steps(assistant, rounds):
    flow = assistant.workspace.root / "flow.yaml"
    flow.write_text(FLOW.format(rounds=rounds))
    began = time.process_time()
    result = await assistant.flow(flow, {"items": list(range(100))})
    assert result.status == "complete"
    return time.process_time() - began


async def citing(assistant, records):
    async with Catalog(assistant.workspace, {}, ()) as catalog:
        (echo,) = await catalog.named("echo")
    rows = [{"id": n, "title": f"Ticket {records + n} on a slow query"} for n in range(records)]
    began = time.process_time()
    keep(echo, {}, rows, "Which queries are slow?", assistant.library.snapshots)
    return time.process_time() - began


async def main():
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home, "plugins", "echo")
        folder.mkdir(parents=True)
        (folder / "manifest.json").write_text(json.dumps(MANIFEST))
        (folder / "echo.py").write_text(PLUGIN)
        async with Assistant(settings=Settings.load(home, {})) as assistant:
            for name, measure, size in (("100 steps", steps, 1), ("1,500 records", citing, 1500)):
                await measure(assistant, 1)
                small, large = [await measure(assistant, size * times) for times in (1, 10)]
                print(f"{name}: {small:.2f} s; ten times as many cost {large / small:.1f}x")


if __name__ == "__main__":
    asyncio.run(main())
