"""A workspace that version 0.1 wrote from the sample site. Every later version must open it.

Never write the fixture again or open it in place. For a new format, add another beside it.
"""

import re
import shutil
from pathlib import Path

import pytest

from quoth import Assistant
from quoth.settings import Settings
from quoth.team.guidance.preferences import read_preferences
from tests.support.site import CHINESE_TOPIC, TOPIC
from tests.support.team import TURBINES, published, record_of

STORED = Path(__file__).parents[1] / "fixtures" / "workspace-0.1"
REMARK = "Ask the harbour master about the quilted turbine covers."


@pytest.fixture
def old(assistant_with, workspace):
    shutil.copytree(STORED, workspace.root)
    return assistant_with()


@pytest.mark.parametrize(
    "stored", sorted(STORED.parent.glob("workspace-*")), ids=lambda it: it.name
)
def test_no_fixture_names_a_path_of_the_machine_that_wrote_it(stored):
    files = [path for path in stored.rglob("*") if path.is_file()]
    assert stored / "notes" / "archive.db" in files
    paths = re.compile(rb"file:/(?!//elsewhere)|/(?:tmp|home|root|work|Users)/")
    assert [file for file in files if paths.search(file.read_bytes())] == []


async def test_its_notes_memory_and_settings_open(old):
    note = await old.note("Marrow Bay turbines")
    history = await old.note_history(note.id)

    assert len(await old.notes()) == 4 and note.tags == ("tides",)
    assert [(r.cause, REMARK in r.text) for r in history] == [("research", False), ("file", True)]
    assert (await old.recall("quilted covers"))[0].text == REMARK
    assert (await old.recall("boat capacity Marlow"))[0].source.endswith("/ferry.txt")
    assert read_preferences(old.workspace.preferences).avoid == ("example.net",)
    (watch,) = old.watches().all()
    assert (old.library.runs.report(watch.report).topic, watch.every_hours) == (TOPIC, 168)


async def test_its_runs_and_reports_open(old):
    stopped, quoted, written = await old.runs()

    assert await old.standing(stopped) == "interrupted"
    assert (quoted.topic, record_of(quoted.result)["model"]) == (CHINESE_TOPIC, None)
    assert f"{TURBINES}." in published(written.result)
    assert [len(await old.trace(run.id)) for run in (stopped, quoted, written)] == [7, 43, 47]
    for result in (quoted.result, written.result):
        for path in (result.report, *result.notes):
            assert path.is_file() and path.is_relative_to(old.workspace.root)
        verification = await old.verify(result.report)
        assert verification.ok and verification.sentences and not verification.unstored
    page = await old.export(written.result.report, "html", old.workspace.root / "page.html")
    assert "192 megawatts" in page.read_text(encoding="utf-8")


async def test_work_goes_on_in_it(old):
    resumed = await old.resume()
    new = await old.research(TOPIC, depth="quick")

    assert (resumed.run, resumed.status) == ("eb28979486", "complete")
    assert new.status == "complete" and new.report.stem.endswith("-2")
    assert REMARK in (await old.note("Marrow Bay turbines")).text


async def test_an_update_that_is_resumed_in_a_copy_leaves_the_original(assistant, site, tmp_path):
    report = (await assistant.research(TOPIC, depth="quick")).report
    run = await assistant.submit_update(report)
    assistant.library.close()
    copy = shutil.copytree(assistant.workspace.root, tmp_path / "copy")
    site.pages["/wildlife"] = site.pages["/wildlife"].replace("28 percent", "31 percent")

    async with Assistant(settings=Settings.load(copy, site.environment)) as moved:
        result = await moved.resume(run.id)

    assert result.report == copy / "reports" / report.name
    assert "31 percent" in result.report.read_text() and "31 percent" not in report.read_text()
    assert str(tmp_path) not in result.message
