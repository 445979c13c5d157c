import asyncio
import sys
import threading
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from quoth import Assistant
from quoth.mcp_server import build_server
from quoth.settings import Settings
from tests.support.site import TOPIC, UNANSWERABLE_TOPIC, Reply, Site

KETTLE = "The office kettle is descaled with citric acid on the first Monday of every month."


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
async def assistant(workspace, site):
    async with Assistant(settings=Settings.load(workspace.root, site.environment)) as assistant:
        yield assistant


@pytest.fixture
def allowed(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    (folder / "kettle.md").write_text(f"# The office kettle\n\n{KETTLE}\n")
    return folder


async def use(client, tool, on_progress=None, **arguments):
    result = await client.call_tool(tool, arguments, progress_callback=on_progress)
    assert not result.is_error, result.content[0].text
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_the_official_client_drives_each_tool_over_stdio(workspace, site, allowed):
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "quoth", "mcp", "--allow", str(allowed)],
        env=site.environment | {"QUOTH_HOME": str(workspace.root)},
    )
    progress = []

    async def on_progress(done, total, message):
        progress.append((done, message))

    async with Client(server) as client:
        offered = {tool.name for tool in (await client.list_tools()).tools}
        researched = await use(client, "research", on_progress, topic=TOPIC)
        resumed = await use(client, "resume", run=researched["run"])
        hits = (await use(client, "recall", query="turbines"))["result"]
        answer = await use(client, "ask", question="How many turbines does the barrage have?")
        verified = await use(client, "verify", report=researched["report"])
        exported = await use(client, "export", report=researched["report"], format="ris")
        assert exported["text"].startswith("TY  - ELEC\n")
        unjudged = await refusal(client, "verify", report=researched["report"], judge=True)
        assert "needs a chat model" in unjudged
        saved = await use(client, "save_note", title="Plans", text="Visit 青岚 in May.")
        read = await use(client, "read_note", name="plans")
        own = await use(client, "research", topic="Descaling the kettle", sources=[str(allowed)])

    assert offered == {
        *("export", "cite", "cite_from_web"),
        *("list_reports", "rename_report", "restore_report", "read_source"),
        "research",
        "table",
        "resume",
        "recall",
        "ask",
        *("conversation", "revise", "versions", "compare_versions", "restore_version"),
        "projects",
        "verify",
        "save_note",
        "read_note",
    }
    assert researched["status"] == "complete"
    assert researched["markdown"] == Path(researched["report"]).read_text(encoding="utf-8")
    assert resumed == researched
    assert progress[0] == (1, f"Run {researched['run']}")
    assert [done for done, _ in progress] == list(range(1, len(progress) + 1))
    assert any(message.startswith("researcher -> editor") for _, message in progress)
    assert any("16 bulb turbines" in hit["text"] for hit in hits)
    (sentence,) = (each for each in answer["sentences"] if "16 bulb" in each["text"])
    assert answer["evidence"][sentence["evidence"][0]]["url"] == f"{site.url}/barrage"
    assert verified["ok"] and verified["counts"]["supported"] > 3
    assert read == saved
    assert "Visit 青岚 in May." in read["text"]
    assert KETTLE in own["markdown"]


async def test_files_outside_the_given_folders_are_refused(assistant, workspace, allowed, tmp_path):
    (outside := tmp_path / "diary.md").write_text("Private.")
    (allowed / "link.md").symlink_to(outside)
    workspace.root.mkdir(exist_ok=True)
    (workspace.root / ".env").write_text("OPENAI_API_KEY=secret")
    names = {
        str(outside): "is outside",
        "../diary.md": "is outside",
        str(allowed / "link.md"): "is outside",
        ".env": "is hidden",
    }
    async with Client(build_server(assistant, [allowed])) as client:
        for name, why in names.items():
            assert why in await refusal(client, "research", topic="Diary", sources=[name])
            assert why in await refusal(client, "verify", report=name)
        await refusal(client, "research", topic="Diary", sources=[outside.as_uri()])
    assert await assistant.runs() == []


async def test_a_report_is_questioned_revised_and_restored(assistant):
    report = str((await assistant.research(TOPIC, depth="quick")).report)
    async with Client(build_server(assistant)) as client:
        answer = await use(client, "ask", question="How many turbines has it?", about=report)
        [turn] = (await use(client, "conversation", report=report))["result"]
        revised = await use(client, "revise", report=report, instruction="shorter")
        changes = (await use(client, "compare_versions", report=report, old=1))["result"]
        restored = await use(client, "restore_version", report=report, number=1)
        listed = (await use(client, "versions", report=report))["result"]
        unworded = await refusal(client, "revise", report=report, instruction="for a lawyer")

    assert turn["answer"] == answer and "16 bulb" in answer["sentences"][0]["text"]
    assert len(changes) == len(revised["changes"]) > 0
    assert listed[2] == restored and "needs a chat model" in unworded


async def test_a_note_is_replaced_only_by_someone_who_read_it(assistant):
    async with Client(build_server(assistant)) as client:
        note = await use(client, "save_note", title="Plans", text="First.")
        edit = {"title": "Plans", "id": note["id"], "revision": note["revision"]}
        await use(client, "save_note", text="Second.", **edit)

        assert "changed while" in await refusal(client, "save_note", text="Stale.", **edit)
        assert "`revision`" in await refusal(client, "save_note", title="P", text="", id=note["id"])
    assert "Second." in (await assistant.note("Plans")).text


async def test_a_mistake_is_told_with_its_remedy(assistant):
    asked = await assistant.submit_ask("Why?")
    async with Client(build_server(assistant)) as client:
        assert "topic is empty" in await refusal(client, "research", topic=" ")
        assert "is not a date" in await refusal(client, "recall", query="tides", since="May")
        assert "There is no note" in await refusal(client, "read_note", name="Nothing")
        assert "No research is waiting" in await refusal(client, "resume")
        assert "is not research" in await refusal(client, "resume", run=asked.id)


async def test_finding_nothing_is_an_answer_and_a_broken_search_is_an_error(assistant, site):
    async with Client(build_server(assistant)) as client:
        nothing = await use(client, "research", topic=UNANSWERABLE_TOPIC, sources=[" "])
        assert site.queries, "A blank source is no source, and so the web is searched."
        site.pages["/search"] = Reply("Forbidden", 403)
        assert "failed" in await refusal(client, "research", topic=TOPIC)
    assert (nothing["status"], nothing["markdown"]) == ("no_evidence", "")


async def test_a_quiet_call_keeps_its_client_and_a_cancelled_one_can_be_resumed(
    assistant, site, monkeypatch
):
    monkeypatch.setattr("quoth.mcp_server.progress.HEARTBEAT_SECONDS", 0.02)
    released, repeated, told = threading.Event(), asyncio.Event(), []
    site.pages["/search"] = lambda request: released.wait(60) and site.search(request)

    async def on_progress(done, total, message):
        if site.queries and told[-1:] == [message]:
            repeated.set()
        told.append(message)

    async with Client(build_server(assistant)) as client:
        calling = asyncio.create_task(use(client, "research", on_progress, topic=TOPIC))
        await repeated.wait()
        calling.cancel()
        (run,) = await assistant.runs()
        while assistant.library.runs.is_live(run.id):
            await asyncio.sleep(0.01)
        released.set()
        resumed = await use(client, "resume")

    assert (resumed["run"], resumed["status"]) == (run.id, "complete")


async def test_a_draft_s_queries_are_sent_only_by_a_second_call(assistant, site, allowed):
    cheese = "Orlen is a hard cheese made from the milk of mountain goats."
    (draft := allowed / "draft.md").write_text(cheese)
    async with Client(build_server(assistant, [allowed])) as client:
        assert "outside" in await refusal(client, "cite", draft=str(allowed.parent / "x.md"))
        waiting = await use(client, "cite", draft=str(draft), web=True)
        assert len(waiting["proposed"]) == 1 and site.requests == []

        found = await use(client, "cite_from_web", run=waiting["run"], approved=waiting["proposed"])

    assert site.queries == waiting["proposed"]
    assert found["sentences"][0]["passages"][0]["text"] == cheese
