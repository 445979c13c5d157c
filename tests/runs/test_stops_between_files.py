"""A run that rewrites a report is stopped after each of its files in turn, and resumed."""

import shutil
from itertools import count
from pathlib import Path

import pytest

from quoth import Assistant
from quoth.settings import Settings
from tests.support.site import TOPIC
from tests.support.stopping import outcome_of


class Stop(BaseException):
    pass


async def finished(base, home, site, writes):
    """Finish the waiting run in a copy. Return what it leaves, and whether it was stopped."""
    settings, replace = Settings.load(shutil.copytree(base, home), site.environment), Path.replace
    written = count(1)

    def stops(draft, path):
        replace(draft, path)
        if home / "reports" in path.parents and next(written) == writes:
            raise Stop

    async with Assistant(settings=settings) as assistant:
        try:
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(Path, "replace", stops)
                await assistant.resume()
        except* Stop:
            await assistant.resume()
    return outcome_of(settings), next(written) > writes


async def edited_report(assistant):
    report = (await assistant.research(TOPIC, depth="quick")).report
    text = report.read_text(encoding="utf-8").replace("\n## ", "\nAsk Ann about this.\n\n## ", 1)
    assert "28 percent" in text
    report.write_text(text.replace("28 percent", "fully 28 percent", 1), encoding="utf-8")
    return report


async def revision(assistant, site):
    await assistant.submit_revision(await edited_report(assistant), "cut it by half")


async def update(assistant, site):
    await assistant.submit_update(await edited_report(assistant))
    site.pages["/wildlife"] = site.pages["/wildlife"].replace("28 percent", "31 percent")


async def new_column(assistant, site):
    table = await assistant.table("Barrage", ["Birds"], sources=f"{site.url}/wildlife")
    await assistant.submit_table(table.report, ["Fish"])


@pytest.mark.parametrize("queue", [revision, update, new_column])
async def test_it_leaves_what_an_undisturbed_run_does(assistant, site, tmp_path, queue):
    await queue(assistant, site)
    assistant.library.close()
    base = assistant.workspace.root
    whole, _ = await finished(base, tmp_path / "whole", site, writes=0)
    assert whole["changes"] and len(whole["earlier versions"]) == 1

    for writes in count(1):
        outcome, was_stopped = await finished(base, tmp_path / str(writes), site, writes)
        for part in whole:
            assert outcome[part] == whole[part], f"other {part} after {writes} files"
        if not was_stopped:
            break
    assert writes > 6
