"""A report stays of use after something that it drew on is forgotten or moved."""

import pytest

from tests.library.test_forget import files_holding
from tests.runs.test_privacy import MEMO, SECRET
from tests.support.site import TOPIC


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
