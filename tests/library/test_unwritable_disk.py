"""A real full or read-only disk: a small one in memory, which only the test can see."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from quoth import Assistant

STORED = Path(__file__).parents[1] / "fixtures/workspace-0.1"
PROGRAM = """
import asyncio, json, os, shutil, sys
from quoth import Assistant
from quoth.errors import ArchiveError

stored, disk, spoil, is_used, backup = sys.argv[1:]
home = shutil.copytree(stored, f"{disk}/home")

async def read():
    async with Assistant(home) as assistant:
        report = next(assistant.workspace.reports.glob("how*.md"))
        return [
            [await assistant.standing(run) for run in await assistant.runs()],
            sorted(note.title for note in await assistant.notes()),
            sorted(hit.text for hit in await assistant.recall("bulb turbines", limit=3)),
            (await assistant.verify(report)).ok,
        ]

async def back_up():
    async with Assistant(home) as assistant:
        await assistant.backup(backup)
        try:
            assistant.library.archive.set_fact("filler", "x" * 100_000)
        except ArchiveError as error:
            return str(error)

before = is_used and asyncio.run(read())
os.system(spoil)
print(json.dumps([before, is_used and asyncio.run(read()), asyncio.run(back_up())]))
"""


@pytest.mark.parametrize("is_used", ["used", ""], ids=["up to date", "as 0.1 left it"])
@pytest.mark.parametrize("spoil", ["mount -o remount,ro {}", "cat /dev/zero > {}/filler"])
async def test_reading_and_backing_up_need_no_room_in_the_workspace(
    workspace, tmp_path, spoil, is_used
):
    (disk := tmp_path / "disk").mkdir()
    mount = f'mount -t tmpfs -o size=16m none {disk} && exec "$@"'
    within = ["unshare", "-rm", "sh", "-c", mount, "-"]
    if not shutil.which("unshare") or subprocess.call([*within, "true"]):
        pytest.skip("This system lets no user mount a disk.")
    backup = tmp_path / "backup.zip"
    arguments = [STORED, disk, spoil.format(disk), is_used, backup]

    printed = subprocess.check_output([*within, sys.executable, "-c", PROGRAM, *arguments])

    before, after, refusal = json.loads(printed)
    assert after == before and all(before)
    assert "Cannot" in refusal
    async with Assistant(workspace.root) as assistant:
        restored = await assistant.restore(backup)
    assert (restored.notes, restored.reports) == (4, 2)
