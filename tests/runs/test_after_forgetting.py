"""A report stays of use after something that it drew on is forgotten or moved."""

import pytest

from tests.library.test_forget import files_holding
from tests.runs.test_privacy import MEMO, SECRET
from tests.support.site import TOPIC, Reply, redirect


@pytest.fixture
def memo(tmp_path):
    (tmp_path / "private").mkdir()
    (path := tmp_path / "private/memo.md").write_text(MEMO)
    return path


@pytest.mark.parametrize("kind", ["note", "source"])
async def test_a_follow_up_is_still_answered(assistant, memo, kind):
    result = await assistant.research(TOPIC, sources=memo, web=True)
    told = await assistant.forget(str(memo if kind == "source" else result.notes[0]))
    answer = await assistant.ask("How many turbines does it have?", about=result.report.stem)

    assert told.reports == (result.report,)
    assert "16 bulb turbines" in answer.answer


async def test_an_update_does_not_bring_a_forgotten_source_back(assistant, memo, workspace):
    result = await assistant.research(TOPIC, sources=memo.parent, web=True)
    await assistant.forget(str(memo))
    await assistant.verify(result.report, live=True)
    for _ in range(2):
        assert (await assistant.update(result.report)).status == "complete"

    assert {path.parent.name for path in files_holding(workspace, SECRET)} == {"earlier"}
    assert "ebb tide" in result.report.read_text("utf-8")
    assert (await assistant.add(memo)).sources


async def test_an_update_follows_a_file_that_was_renamed(assistant, memo):
    result = await assistant.research(TOPIC, sources=memo)
    renamed = memo.rename(memo.with_name("plan.md"))
    renamed.write_text(MEMO.replace("2031", "2034"))
    await assistant.add(renamed)
    updated = await assistant.update(result.report)

    assert (updated.status, updated.alerts) == ("complete", ())
    assert "from 2034" in updated.changes[0].after.text


@pytest.mark.parametrize("command", ["update", "resume"])
@pytest.mark.parametrize("result", ["/barrage", "/moved"])
async def test_a_search_that_is_repeated_passes_over_a_forgotten_page(
    assistant, site, workspace, command, result
):
    site.pages |= {"/moved": redirect("/barrage"), "/down": Reply(status=503)}
    site.results = [result, "/wildlife"]
    first = await assistant.research(TOPIC, sources=f"{site.url}/down", web=True)
    assert "Sluice" in first.report.read_text("utf-8")
    await assistant.forget(f"{site.url}/barrage")

    await (assistant.update(first.report) if command == "update" else assistant.resume(first.run))

    assert {path.parent.name for path in files_holding(workspace, "Sluice")} == {"earlier"}
    assert "Sluice" in (await assistant.research(TOPIC)).report.read_text("utf-8")


async def test_resume_does_not_bring_a_forgotten_file_back(assistant, site, memo, workspace):
    site.pages["/down"] = Reply(status=503)
    first = await assistant.research(TOPIC, sources=[memo, f"{site.url}/down"])
    await assistant.forget(str(memo))
    site.pages["/down"] = site.pages["/barrage"]

    assert (await assistant.resume(first.run)).status == "complete"
    assert {path.parent.name for path in files_holding(workspace, SECRET)} == {"earlier"}
