"""Reports to work on, and a scripted editor's replies for `revise`."""

import asyncio
import json
import re
import shutil

from quoth import Assistant
from quoth.settings import Settings
from tests.support.chat import calls, computed
from tests.support.team import id_of


def researched(home, environment, *topics):
    """Research the topics once for many tests, and return the last report."""

    async def research():
        async with Assistant(settings=Settings.load(home, environment)) as assistant:
            return [await assistant.research(topic) for topic in topics][-1].report

    return asyncio.run(research())


def copied(report, workspace):
    """Copy the report's whole workspace into this one."""
    shutil.copytree(report.parents[1], workspace.root, dirs_exist_ok=True)
    return workspace.reports / report.name


def needs(*questions):
    missing = [{"question": each, "query": each} for each in questions]
    return calls("submit_needs", missing=missing).when(tool="submit_needs")


def part(request, words, markdown):
    """Return the replacement of the report's last part that holds `words`."""
    shown = request.text.partition("The report, titled")[2].partition("Its sources")[0]
    number = re.findall(r"^<(\d+)>$", shown[: shown.rindex(words)], re.MULTILINE)[-1]
    return {"parts": [int(number)], "markdown": markdown}


def revision(arguments):
    """`arguments` takes the request. In them, {words} cites the passage that has those."""

    def reply(request):
        text = json.dumps(arguments(request))
        cited = re.sub(r"\{([\w ]+)\}", lambda found: f"[{id_of(request, found[1])}]", text)
        return calls("submit_revision", **json.loads(cited))

    return computed(reply).when(tool="submit_revision")
