"""A workspace that version 0.2 wrote from the sample site. Every later version must open it.

Never write the fixture again or open it in place. Its archives are as they were written, except
that they give the workspace's place as /elsewhere, and were vacuumed into smaller pages.
"""

import shutil
from pathlib import Path

import pytest

from tests.support.drafts import TRUE, UNKNOWN, WRONG, standings
from tests.support.site import TOPIC
from tests.support.team import MUDFLATS, TURBINES

STORED = Path(__file__).parents[1] / "fixtures" / "workspace-0.2"
REPORT = "how-does-the-marrow-bay-tidal-barrage-work-and-what-has-it-done-to-wildlife.md"
EDIT = "Ask Ann about the winter count."
REVISED = "In an average year it delivers 410 gigawatt-hours."


@pytest.fixture
def old(assistant_with, workspace):
    shutil.copytree(STORED, workspace.root)
    return assistant_with()


@pytest.fixture
def report(workspace):
    return workspace.reports / REPORT


async def run_of(assistant, kind):
    (run,) = (each for each in await assistant.runs() if each.kind == kind)
    return run


async def test_its_runs_and_reports_open(old):
    runs, reports = await old.runs(), await old.reports()

    kinds = ["research", "revise", "ask", "ask", "table", "cite", "flow", "ask"]
    assert [run.kind for run in reversed(runs)] == kinds
    for run in runs:
        assert run.result.status == "complete" and await old.trace(run.id)
    assert {each.title for each in reports} == {"The Marrow Bay barrage", "Barrage"}
    for path in {run.result.report for run in runs} - {None}:
        assert path.is_relative_to(old.workspace.root)
        verification = await old.verify(path)
        assert verification.sentences and not verification.unstored
        assert {each.text for each in verification.sentences if each.failed} <= {EDIT}


async def test_its_report_has_the_edit_the_revision_and_the_earlier_version(old, report):
    _, revised = await old.versions(report)
    page = await old.export(report, "html")

    assert revised.cause == "Revised: give the yearly output, with your edits"
    assert EDIT in page.read_text(encoding="utf-8")
    assert REVISED in str(await old.compare_versions(report, 1))
    await old.restore_version(report, 1)
    text = report.read_text(encoding="utf-8")
    assert EDIT in text and REVISED not in text


async def test_its_conversation_goes_on(old, report):
    turns = await old.conversation(report)
    await old.ask("When was the fish pass added?", about=report, after=turns[-1].id)

    assert [turn.result.answer for turn in turns] == [f"{TURBINES}.", f"{MUDFLATS}."]
    assert len(await old.conversation(report)) == 3


async def test_its_table_opens(old):
    result = (await run_of(old, "table")).result
    sheet = await old.export(result.report, "csv")

    ((cell,),) = (row.cells for row in result.table.rows)
    assert "every winter since 2005" in cell.text and cell.text in sheet.read_text(encoding="utf-8")


async def test_its_cited_draft_is_found_where_the_workspace_is_now(old):
    found = await old.citations((await run_of(old, "cite")).id)
    checked = await old.verify(found.cited_copy)

    assert standings(found) == {TRUE: "supported", WRONG: "contradicted", UNKNOWN: "unfound"}
    assert found.report == old.workspace.drafts / "memo.md"
    assert found.cited_copy == old.workspace.drafts / "memo.cited.md"
    assert [each.verdict for each in checked.sentences] == ["supported", "contradicted"]


async def test_its_notes_and_its_project_open(old, assistant_with):
    project = assistant_with({"QUOTH_PROJECT": "Orlen"})

    assert [note.title for note in await old.backlinks("Marrow Bay turbines")] == ["Site visit"]
    assert "harbour master" in (await old.recall("quilted covers"))[0].text
    assert [each.name for each in await old.projects()] == ["Orlen"]
    assert [note.title for note in await project.notes()] == ["Cheese order"]
    assert "nine wheels" in (await project.recall("slate caves"))[0].text
    assert await old.note_problems() == await project.note_problems() == []


async def test_its_flow_opens_and_runs_again(old):
    stored = (await run_of(old, "flow")).result
    again = await old.flow(old.workspace.root / "flows" / "turbines.yaml")

    assert stored.outputs["answer"]["text"] == f"{TURBINES}."
    assert again.status == "complete" and TURBINES in again.answer


async def test_work_goes_on_in_it(old, report):
    revised = await old.revise(report, "cut it by half")
    new = await old.research(TOPIC, depth="quick")

    assert revised.status == "complete" and EDIT in report.read_text(encoding="utf-8")
    assert new.status == "complete" and new.report.stem.endswith("-2")
