"""Private documents, their notes and the user's own notes go only where they are sent."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from mcp import Client
from typer.testing import CliRunner

from quoth.cli import app
from quoth.commands.batch_topics import read_batch
from quoth.commands.options import make_brief
from quoth.errors import UsageError
from quoth.mcp_server import build_server
from quoth.text.ages import with_age
from tests.runs.test_privacy import MEMO, SECRET
from tests.support.site import TOPIC, Reply, page


@pytest.fixture
def memo(tmp_path):
    (path := tmp_path / "hr-memo.md").write_text(MEMO)
    return path


async def seen_by(assistant, result):
    """Return all that the run's roles were told or wrote."""
    steps = (step.model_dump_json() for step in await assistant.trace(result.run))
    files = (*result.notes, *result.report.parent.glob(f"{result.report.stem}.*"))
    return " ".join([*steps, *map(str, files), *(path.read_text() for path in files)]).lower()


async def notes_found_by(assistant, result):
    steps = await assistant.trace(result.run)
    return {note["title"] for step in steps if step.name == "find_notes" for note in step.output}


async def test_a_memo_and_its_notes_stay_out_of_a_later_web_run(assistant, memo):
    private = await assistant.research(TOPIC, sources=memo)
    before = {path: path.read_text() for path in private.notes}

    public = await assistant.research(TOPIC)

    assert before and public.notes
    assert SECRET.lower() not in await seen_by(assistant, public)
    assert await notes_found_by(assistant, public) == set()
    assert {path: path.read_text() for path in before} == before
    assert not before.keys() & set(public.notes)


@pytest.mark.parametrize("asking", ["my_files", "the file", "its folder"])
async def test_a_run_that_asks_for_the_memo_has_it_and_its_notes(assistant, memo, tmp_path, asking):
    (folder := tmp_path / "hr").mkdir()
    memo = memo.rename(folder / memo.name)
    private = await assistant.research(TOPIC, sources=memo)
    options = {
        "my_files": {"my_files": True},
        "the file": {"sources": memo},
        "its folder": {"sources": folder},
    }[asking]

    again = await assistant.research(TOPIC, **options)

    assert SECRET in again.report.read_text()
    titles = {note.title for note in await assistant.notes_from(private.run)}
    assert titles & await notes_found_by(assistant, again)


async def test_the_users_own_note_is_neither_shown_extended_nor_linked(assistant):
    first = await assistant.research(TOPIC)
    title = (await assistant.notes_from(first.run))[0].title
    for path in first.notes:
        await assistant.forget(path.name)
    own = await assistant.save_note(title, f"The Marrow Bay barrage is sold to {SECRET}.")

    plain = await assistant.research(TOPIC)

    assert SECRET.lower() not in await seen_by(assistant, plain)
    assert (await assistant.note(own.id)).text == own.text
    assert await assistant.backlinks(own.id) == []
    assert SECRET.lower() in await seen_by(
        assistant, await assistant.research(TOPIC, my_files=True)
    )


async def test_a_note_that_the_user_edited_is_shown_without_their_words(assistant):
    first = await assistant.research(TOPIC)
    filed = await assistant.notes_from(first.run)
    for path in first.notes:
        path.write_text(re.sub(r"(?m)^# .*", rf"\g<0> {SECRET}\n\nAsk {SECRET}.", path.read_text()))

    again = await assistant.research(TOPIC)

    steps = [step.model_dump_json() for step in await assistant.trace(again.run)]
    assert SECRET not in " ".join(steps)
    assert await notes_found_by(assistant, again) & {note.title for note in filed}
    assert all(f"Ask {SECRET}." in path.read_text() for path in first.notes)


@pytest.mark.parametrize("given", [False, True])
async def test_mcp_passes_the_option_on(assistant, memo, given):
    await assistant.add(memo)
    async with Client(build_server(assistant, ())) as client:
        options = {"my_files": True} if given else {}
        reply = await client.call_tool("research", {"topic": TOPIC, **options})

    assert (SECRET in reply.structured_content["markdown"]) is given


@pytest.mark.parametrize("command", ["research", "batch"])
def test_the_command_line_passes_the_option_on(workspace, site, memo, tmp_path, command):
    (topics := tmp_path / "topics.txt").write_text(TOPIC)
    runner = CliRunner(env={**site.environment, "QUOTH_HOME": str(workspace.root)})
    runner.invoke(app, ["add", str(memo)])

    subject = TOPIC if command == "research" else str(topics)
    printed = runner.invoke(app, [command, subject, "--my-files", "--json"]).stdout

    assert json.loads(printed)
    assert any(SECRET in path.read_text() for path in workspace.reports.glob("*.md"))
    for words in (["ask", f"What will the {SECRET} turbines do?"], ["recall", SECRET]):
        assert re.search(r"\d{4}-\d\d-\d\d, (today|1 day ago)", runner.invoke(app, words).stdout)


def test_an_age_is_given_in_words():
    day = datetime.now(UTC).date() - timedelta(days=300)
    assert with_age(day) == f"{day}, 10 months ago"


def test_a_hash_begins_a_comment_only_in_a_plan_file(tmp_path):
    lines = ["# of days of leave?", "Who approves it?"]
    (plan := tmp_path / "plan.txt").write_text("\n".join(lines))

    assert make_brief("Leave", plan=plan).questions == ("Who approves it?",)
    assert make_brief("Leave", plan=lines).questions == tuple(lines)


@pytest.mark.parametrize("last", ["Total,5", "Grand total:,5", "2,TOTAL"])
def test_a_total_row_is_named_and_not_researched(tmp_path, last):
    (path := tmp_path / "topics.csv").write_text(f"topic,votes\nTides,2\nWaves,3\n{last}\n,\n")

    with pytest.raises(UsageError, match=rf"Row 4 of .*topics.csv looks like a total.*{last}"):
        read_batch(path)


def test_a_topic_that_only_has_the_word_total_is_kept(tmp_path):
    rows = "firm,topic\nShell,Total\nBP,Total knee replacement\nTotal,Its emissions\n"
    (path := tmp_path / "topics.csv").write_text(rows)

    topics = [brief.topic for brief in read_batch(path)[1]]

    assert topics == ["Total", "Total knee replacement", "Its emissions"]


async def test_a_document_that_was_deleted_is_left_out(assistant, memo):
    await assistant.add(memo)
    memo.unlink()

    result = await assistant.research(TOPIC, my_files=True)

    assert result.status == "complete" and SECRET not in result.report.read_text()
    assert memo.name in result.report.read_text()


@pytest.mark.parametrize(
    ("code", "status"), [(503, "partial"), (403, "partial"), (404, "complete")]
)
async def test_an_intranet_page_that_cannot_be_read_is_not_used(assistant, site, code, status):
    site.pages["/wiki"] = Reply(page("Plan", MEMO))
    await assistant.add(url := f"{site.url}/wiki")
    site.pages["/wiki"] = Reply(status=code)

    result = await assistant.research(TOPIC, my_files=True)

    assert (result.status, url in result.message) == (status, status == "partial")
    assert SECRET not in result.report.read_text()
