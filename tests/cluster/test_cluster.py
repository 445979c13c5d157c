"""Whole runs through a real Temporal server."""

import asyncio
import os
import random
import re
import subprocess
import sys
import threading
import zlib
from contextlib import ExitStack, contextmanager

import pytest

from quoth.cluster import dispatcher, parcels
from quoth.errors import QuothError
from quoth.records import now
from quoth.runner import Runner
from quoth.team.web import WebView
from tests.support.chat import ScriptedModel, calls, computed, fails, trickles
from tests.support.site import PAGES, TOPIC, page
from tests.support.team import published, script
from tests.tables.test_table import script as table_script

SECRET = "The vault code of the Marrow Bay barrage is 7391 and is kept by Ingrid Voss."


@contextmanager
def command(environment, *arguments):
    with subprocess.Popen(
        [sys.executable, "-m", "quoth", *map(str, arguments)],
        env=os.environ | environment,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def text_of(result):
    """Return the report, but for the run's id and the time of day."""
    text = result.report.read_text(encoding="utf-8").replace(result.run, "")
    return re.sub(r"\d\d:\d\d(:[\d.]+)?", "", text)


async def test_a_worker_dies_in_mid_assignment_and_the_report_is_the_same(
    machine, coordinating, queue, site, tmp_path
):
    workers, killed, events = {}, [], []

    def kill_the_caller(request):
        killed.append(request.headers["Authorization"].removeprefix("Bearer "))
        workers[killed[0]].kill()
        return calls("submit_findings")

    # The turn before the kill has been paid for, and must not be asked for or counted again.
    first = calls("search", query="eels salmon fish pass").when(
        "Your question: What has", tool="submit_findings"
    )
    submit = calls("submit_findings").when(tool="submit_findings").always()
    fatal = computed(kill_the_caller).when("Your question: What has", tool="submit_findings")

    with (
        ScriptedModel(first, fatal, submit) as researchers,
        ScriptedModel(*script(research=[])) as writers,
        ExitStack() as running,
    ):
        for key in ("key-one", "key-two"):
            own = {"OPENAI_API_KEY": key, "QUOTH_HOME": str(tmp_path / key)}
            environment = queue | site.environment | researchers.environment | own
            workers[key] = running.enter_context(command(environment, "worker"))
        for worker in workers.values():
            assert any("serves" in line for line in worker.stderr)
        assistant = machine(coordinating | writers.environment | {"QUOTH_WORKER_TIMEOUT": "4"})
        result = await assistant.research(TOPIC, on_event=events.append)
    with ScriptedModel(first, *script()) as model:
        local = await machine(site.environment | model.environment).research(TOPIC)

    assert len(killed) == 1
    assert result.status == local.status == "complete"
    assert text_of(result) == text_of(local)
    assert result.usage.calls == local.usage.calls
    said = [event.text for event in events if event.kind == "activity"]
    assert any(text.startswith("taken over by worker") for text in said)
    assert any("eels salmon fish pass" in text for text in said)
    steps = await assistant.trace(result.run)
    assert sum(step.usage.calls for step in steps) == result.usage.calls
    assert (await assistant.verify(result.report)).ok
    assert not any((tmp_path / key).exists() for key in workers)


async def test_with_no_worker_a_run_says_so_and_goes_on_when_one_comes(
    machine, coordinating, start_worker, until, site, monkeypatch
):
    monkeypatch.setattr(dispatcher, "_LOOKING_SECONDS", 0.1)
    assistant, events = machine(coordinating), []
    running = asyncio.create_task(assistant.research(TOPIC, on_event=events.append))
    await until(lambda: any(event.kind == "notice" for event in events) or running.done())

    (notice,) = (event.text for event in events if event.kind == "notice")
    assert "quoth worker" in notice
    assert coordinating["QUOTH_TEMPORAL_ADDRESS"] in notice
    start_worker()
    assert (await running).status == "complete"

    site.requests.clear()
    assert (await assistant.research(TOPIC)).status == "complete"
    assert not any(path in PAGES for path in site.requests)


async def test_a_run_gives_up_on_workers_when_its_time_is_spent(machine, coordinating, monkeypatch):
    monkeypatch.setattr(dispatcher, "_SHORTEST_WAIT_SECONDS", 0.1)
    with pytest.raises(QuothError, match=r"No worker .* `quoth worker`"):
        await machine(coordinating).research(TOPIC, max_seconds=0.1)


async def test_files_stay_home_while_workers_read_named_pages_and_update(
    machine, coordinating, start_worker, site, tmp_path, monkeypatch
):
    sent, split = [], parcels._split
    monkeypatch.setattr(
        parcels, "_split", lambda message: sent.append(repr(message)) or split(message)
    )
    (file := tmp_path / "confidential.txt").write_text(
        f"{SECRET}\n\n{SECRET[4:]} It works by tide."
    )
    assistant = machine(coordinating)
    start_worker()

    result = await assistant.research(TOPIC, sources=[file, f"{site.url}/costs"], web=True)
    site.pages["/barrage"] = PAGES["/barrage"].replace("ebb tide", "flood tide")
    updated = await assistant.update(result.report)

    assert any("flood tide" in change.after.text for change in updated.changes if change.after)
    assert site.fetched["/costs"]
    assert any("ebb tide" in message for message in sent)
    assert not any(word in message for message in sent for word in ("Voss", "confidential"))


async def test_a_named_page_on_the_intranet_needs_no_worker(machine, coordinating, site):
    assistant = machine(coordinating | {"QUOTH_ALLOW_HOSTS": site.host})
    await assistant.add(f"{site.url}/costs")
    assert assistant.library.snapshots.latest(f"{site.url}/costs").source.private


async def test_a_run_on_files_alone_needs_no_server(machine, tmp_path):
    (file := tmp_path / "vault.txt").write_text(SECRET)
    with ScriptedModel() as not_temporal:
        assistant = machine({"QUOTH_TEMPORAL_ADDRESS": f"127.0.0.1:{not_temporal.server_port}"})
        result = await assistant.research("Who keeps the vault code of the barrage?", sources=file)

    assert SECRET in published(result)


async def test_workers_share_the_runs_one_budget(machine, coordinating, start_worker):
    questions = [f"What has the barrage done to {what}?" for what in ("birds", "fish", "mudflats")]
    searches = (calls("search", query=f"barrage turbines {n}").always() for n in range(1000))
    with ScriptedModel(computed(lambda _: next(searches)).always()) as model:
        start_worker(model.environment)
        result = await machine(coordinating).research(TOPIC, plan=questions, max_tokens=6000)

    assert result.status == "partial"
    assert "6,000 tokens" in result.message
    assert 0 < result.usage.tokens <= 6000 / 2
    assert result.usage.calls == len(model.requests)


async def test_cancelling_a_run_frees_its_worker(machine, coordinating, start_worker, until):
    with ScriptedModel(trickles().always()) as model:
        news = start_worker(model.environment)
        running = asyncio.create_task(machine(coordinating).research(TOPIC, plan=[TOPIC]))
        await until(lambda: model.requests or running.done())
        running.cancel()
        await until(lambda: "stopped an errand" in news or any("dropped" in text for text in news))

    assert running.cancelled()


async def test_a_worker_that_is_stopped_hands_its_assignment_on(
    machine, coordinating, start_worker, until
):
    assistant = machine(coordinating | {"QUOTH_WORKER_TIMEOUT": "3600"})
    with ScriptedModel(trickles()) as model:
        start_worker(model.environment)
        running = asyncio.create_task(assistant.research(TOPIC, plan=[TOPIC]))
        await until(lambda: model.requests or running.done())
        start_worker.stop_first()
        start_worker()
        await until(running.done)

    assert running.result().status == "complete"


async def test_a_workers_wrong_key_is_named_and_the_run_can_be_resumed(
    machine, coordinating, start_worker
):
    assistant = machine(coordinating)
    with ScriptedModel(fails(401, "Incorrect API key")) as model:
        start_worker(model.environment)
        with pytest.raises(QuothError, match=r"^Worker \d+@.*OPENAI_API_KEY"):
            await assistant.research(TOPIC, plan=[TOPIC])
        model.add(calls("submit_findings"))
        assert (await assistant.resume()).status == "complete"


async def test_a_batch_loses_no_run_when_its_coordinator_is_killed(
    machine, coordinating, start_worker, site, until, tmp_path
):
    topics = ["How is Orlen cheese ripened?", TOPIC, "What does the Marrow Bay barrage cost?"]
    (file := tmp_path / "topics.txt").write_text("\n".join(topics))
    asked, let_go = threading.Event(), threading.Event()

    def reply(request):
        if "wildlife?" in request.text and not asked.is_set():
            asked.set()
            let_go.wait()
        return calls("submit_findings")

    with ScriptedModel(computed(reply).always()) as model:
        start_worker(model.environment | {"QUOTH_WORKER_TIMEOUT": "3"})
        home = {"QUOTH_HOME": str(tmp_path / "one")}
        with command(coordinating | home, "batch", file, "--jobs", 1) as first:
            await until(lambda: asked.is_set() or first.poll() is not None)
        let_go.set()
        assistant = machine(coordinating, "one")
        begun = {run.id for run in await assistant.runs()}
        summary = await assistant.batch(file)

    assert [(e.result.status, e.earlier) for e in summary.entries] == [
        ("complete", True),
        ("complete", False),
        ("complete", False),
    ]
    assert begun == {entry.result.run for entry in summary.entries[:2]}
    assert len(await assistant.runs()) == len(list(assistant.workspace.reports.glob("*.md"))) == 3


async def test_a_page_larger_than_temporals_limit_comes_home(
    machine, coordinating, start_worker, site
):
    noise = random.Random(1)
    paragraphs = [f"Log entry {noise.randbytes(500).hex(' ', 8)}." for _ in range(4000)]
    site.pages["/log"] = page("Log", *paragraphs)
    start_worker()
    assistant = machine(coordinating)
    view = WebView(reuse_after=now())
    async with Runner(assistant.settings, assistant.library).open_web(view, print) as web:
        (snapshot,) = (await web.read(f"{site.url}/log")).snapshots

    assert len(zlib.compress(snapshot.text.encode())) > 2_000_000
    assert snapshot == assistant.library.snapshots.latest(f"{site.url}/log")


async def test_a_tables_rows_are_researched_by_workers(machine, coordinating, start_worker):
    asked = calls("submit_findings").when("Marrow Bay barrage: Turbines", tool="submit_findings")
    with ScriptedModel(asked) as researchers, ScriptedModel(*table_script()) as writers:
        start_worker(researchers.environment)
        assistant = machine(coordinating | writers.environment)
        result = await assistant.table("Barrages", ["Turbines"], rows=["Marrow Bay barrage"])
    assert result.table.rows[0].cells[0].text == "16 bulb turbines"
